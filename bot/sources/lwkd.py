"""One issue of Last Week in Kubernetes Development (LWKD), which people write by hand."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from itertools import filterfalse

from selectolax.lexbor import LexborNode

from bot.model.merge_reports import LwkdIssue, LwkdMerge, LwkdSection
from bot.sources.lwkd_news import developer_news, kep_of_the_week
from bot.sources.lwkd_releases import links_in, prereleases_in, releases_in
from bot.sources.note_text import note_blocks, note_text
from bot.sources.prose.document import Link, Passage
from bot.sources.prose.references import kep_references
from bot.sources.source import File
from bot.sources.yamlfile import scalar, split_front_matter
from bot.summary import benefit
from bot.text.decoding import decode

# The folder goes back to 2018. Older issues have other forms, and are about versions that are long out.
_FIRST_WEEK = date(2026, 1, 1)

# Headings vary, so a section goes by the first of these words that its heading holds.
_TOPICS = ("featured", "promotion", "deprecat", "subproject", "merge", "news", "schedule", "kep of")
_LISTS = {
    "merge": LwkdSection.MERGES,
    "promotion": LwkdSection.PROMOTIONS,
    "deprecat": LwkdSection.DEPRECATED,
}
_PULL = re.compile(r"https?://github\.com/kubernetes/kubernetes/pull/(\d{1,9})\b")
_UNCLOSED_LINK = re.compile(rf"(?<![\]\s])(?=\({_PULL.pattern})")  # as in "[words(https://…)"
_DOUBLED_BRACKETS = re.compile(r"(?<=\]\()\((https?://[^\s()]*)\)")  # as in "[words]((https://…))"
_LINK_IN_CODE = re.compile(r"`\[(?=[^`\]]*`\]\()")  # as in "`[Name`](https://…)"
_WORD_AFTER_LINK = re.compile(r"(\]\(https?://[^\s)]*\))(?=[a-z]{2})")
_BARE_PULL = re.compile(rf"[ :(<]*{_PULL.pattern}[\w/#]*[)>]?")
_PERSON = re.compile(r"https://github\.com/[\w-]+/?")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_HOUR = re.compile(r"[ T](?:[01]\d|2[0-3])(?::[0-5]\d){1,2}(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d)?")
_NUMBERED = re.compile(r"(?:(?:PR )?#?\d+:? *)?(?:(?:feat|feature|fix|chore)(?:\([\w/ -]+\))?: *)?")


def read_lwkd(file: File[LwkdIssue]) -> list[LwkdIssue]:
    return [read_issue(file)] if _week_ending(file.name) >= _FIRST_WEEK else []


def read_issue(file: File[LwkdIssue]) -> LwkdIssue:
    front, body = split_front_matter(decode(file.data))
    published = _published(scalar(front.get("date")))
    sections = _sections(body)
    if not sections:
        raise ValueError("the issue has none of the usual sections, such as Other Merges")
    merges = [
        merge
        for topic, section in _LISTS.items()
        for merge in _listed(sections.get(topic, []), section, file.passed_over)
    ]
    news = _items([*sections.get("news", []), *sections.get("schedule", [])])
    releases = (
        *(releases_in(item, anywhere=True) for item in _items(sections.get("subproject", []))),
        *(releases_in(item, anywhere=False) for item in news),
    )
    paragraphs = list(filterfalse(_only_announces_a_release, _items(sections.get("news", []))))
    return LwkdIssue(
        _week_ending(file.name),
        published,
        merges=(*merges, *_featured(sections.get("featured", []))),
        releases=tuple(one for own in releases for one in own),
        prereleases=tuple(dict.fromkeys(name for item in news for name in prereleases_in(item))),
        news=(*developer_news(paragraphs), *kep_of_the_week(sections.get("kep of", []))),
    )


def _only_announces_a_release(item: LexborNode) -> bool:
    """A paragraph may instead tell of a problem, and end with the release that mends it."""
    found = releases_in(item, anywhere=False)
    return any(one.text or one.fixes_security or one.url == links_in(item)[0][1] for one in found)


def _week_ending(name: str) -> date:
    try:
        return date.fromisoformat(name.rpartition("/")[2][:10])
    except ValueError:
        raise ValueError("the file's name does not begin with a date") from None


def _published(stamp: str) -> date:
    """The day in UTC, from which the site makes the issue's address. A typo in its hour loses no issue."""
    written = re.sub(r" (?=[-+]\d)| ?(?:UTC|GMT)$", "", stamp)
    try:
        moment = datetime.fromisoformat(written if _HOUR.fullmatch(written[10:]) else written[:10])
    except ValueError:
        raise ValueError(f"cannot read the issue's date '{stamp}'") from None
    return (moment.astimezone(UTC) if moment.tzinfo else moment).date()


def _sections(markdown: str) -> dict[str, list[LexborNode]]:
    sections: dict[str, list[LexborNode]] = {}
    blocks: list[LexborNode] = []
    for block in note_blocks(_with_links_mended(_COMMENT.sub("", markdown))):
        # Lower headings with a link are the titles of pull requests and KEPs.
        if block.tag in ("h1", "h2") or (block.tag == "h3" and not block.css_first("a")):
            topic = next((topic for topic in _TOPICS if topic in block.text().lower()), None)
            blocks = sections.setdefault(topic, []) if topic else []
        else:
            blocks.append(block)
    return sections


def _with_links_mended(markdown: str) -> str:
    markdown = _DOUBLED_BRACKETS.sub(r"\1", markdown)
    return _WORD_AFTER_LINK.sub(r"\1 ", _LINK_IN_CODE.sub("[`", _UNCLOSED_LINK.sub("]", markdown)))


def _items(blocks: list[LexborNode]) -> list[LexborNode]:
    return [item for block in blocks for item in (block.iter() if block.tag in ("ul", "ol") else [block])]


def _pulls(item: LexborNode) -> Iterator[tuple[int, str]]:
    """The pull requests that an item links to, each with the link's words."""
    return ((int(pull[1]), words) for words, url in links_in(item) if (pull := _PULL.match(url)))


def _listed(blocks: list[LexborNode], section: LwkdSection, passed_over: list[str]) -> Iterator[LwkdMerge]:
    for item in _items(blocks):
        text = note_text(item)
        # Later links lead to related work, or to the same change in another component.
        pulls = [*(pull for pull, _ in _pulls(item)), *map(int, _PULL.findall(text))]
        if pulls and (words := _BARE_PULL.sub("", text).strip()):
            yield LwkdMerge(pulls[0], section, words, _keps(item))
        elif item.tag == "li" and text and not links_in(item):
            passed_over.append(f"an item links to no pull request: '{text[:40]}'")


def _featured(blocks: list[LexborNode]) -> Iterator[LwkdMerge]:
    """A title is a link that is a heading, or else begins with the number."""
    write_ups: list[tuple[int, str, list[LexborNode]]] = []
    for item in _items(blocks):
        for pull, words in _pulls(item):
            title = _NUMBERED.sub("", words, 1)
            if title and (item.tag in ("h3", "h4") or str(pull) in words.removesuffix(title)):
                write_ups.append((pull, title, []))
        for *_, items in write_ups[-1:]:
            items.append(item)
    for pull, title, items in write_ups:
        texts = [note_text(items[0]).partition(title)[2].strip(), *map(note_text, items[1:])]
        # A write-up goes on to related proposals, but opens with its own.
        keps = tuple(number for item in items[:2] for number in _keps(item))[:1]
        yield LwkdMerge(pull, LwkdSection.FEATURED, title, keps, benefit(map(_without_author, texts, items)))


def _without_author(text: str, item: LexborNode) -> str:
    """Makes "added…" of "In this pull request, someone has added…"."""
    author = next((words for words, url in links_in(item) if _PERSON.fullmatch(url)), "")
    return re.sub(rf"^(?:In this [\w ]+?,? )?{re.escape(author)} (?:has )?", "", text) if author else text


def _keps(item: LexborNode) -> tuple[int, ...]:
    # A link to a pull request may have the KEP's number as its words.
    links = tuple(Link(*link) for link in links_in(item) if not _PULL.match(link[1]))
    return tuple(found.number for found in kep_references(Passage("li", item.text(), links)))
