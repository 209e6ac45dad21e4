"""The release notes in one CHANGELOG-1.NN.md."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborNode

from bot.model.upgrade import Note, ReleaseNotes
from bot.model.version import Version
from bot.model.vulnerability import CVE_ID, record_page
from bot.sources.cve_text import changelog_advisories
from bot.sources.note_text import note_blocks, note_text, unquoted
from bot.text.decoding import decode

_KINDS = {
    "deprecation": "deprecation",
    "api change": "api-change",
    "feature": "feature",
    "bug or regression": "bug",
}
_RELEASE = re.compile(r"v\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?")
_CREDIT = re.compile(r"\((?:#\d+,? )+@?[\w-]+(?:, @[\w-]+)*\)?")
_AFTER_A_CREDIT = re.compile(r"(\(\[#\d+\].*\n)  - ")  # In a pre-release, such a note only looks nested.
_SIGS = re.compile(r"\[SIG ([^\[\]]+)\]", re.I)
_ACTION = re.compile(r"(?<!no )(?<!no further )\baction.required\b", re.I)
_ACTION_LABEL = re.compile(
    r"['\"]?(?:\[(?i:action.required)\]:?|\b(?i:action.required) ?:|ACTION.REQUIRED\b)"
)
_ACTION_FOR = re.compile(r"\baction.required for\b", re.I)


def parse_changelog(data: bytes) -> list[ReleaseNotes]:
    """Newest first. While the version has only pre-releases, all their notes go by the bare minor."""
    text = decode(data)
    if not text.strip():
        raise ValueError("the changelog is empty")
    contents, sections = _sections(text)
    if not sections:
        raise ValueError("the text has no heading such as '# v1.35.0': it is cut short, or not a changelog")
    if missing := [name for name in contents if name not in sections]:
        raise ValueError(f"the changelog is cut short: it lists {missing[0]}, but ends before it")
    published = {name: nodes for name, nodes in sections.items() if "-" not in name}
    if not published and (upcoming := Version.parse(next(iter(sections)))):
        so_far = (note for nodes in sections.values() for note in _notes(nodes) if note.pull)
        return [ReleaseNotes(upcoming.release, _once_each(so_far, set()))]
    # The final notes sometimes file under an ordinary kind what a pre-release called urgent.
    once_urgent = {
        note.url
        for name in sections.keys() - published.keys()
        for note in _notes(sections[name], only_urgent=True)
        if note.url
    }
    advisories = changelog_advisories(text)
    return [
        ReleaseNotes(
            version,
            _once_each(_notes(nodes), once_urgent if version.patch == 0 else set()),
            advisories.get(version, ()),
        )
        for name, nodes in published.items()
        if (version := Version.parse(name))
    ]


def _sections(text: str) -> tuple[list[str], dict[str, list[LexborNode]]]:
    """The versions that the table of contents names, and the blocks under each version's heading."""
    # Urgent notes after the first are indented by one space, which would detach their later paragraphs.
    blocks = note_blocks(_AFTER_A_CREDIT.sub(r"\1- ", text.replace("\n - ", "\n- ")))
    contents: list[str] = []
    sections: dict[str, list[LexborNode]] = {}
    nodes = None
    for node in blocks:
        if node.tag == "h1" and _RELEASE.fullmatch(name := node.text().strip()):
            nodes = sections.setdefault(name, [])
        elif nodes is not None:
            nodes.append(node)
        else:
            contents += (link.text() for link in node.css("a") if _RELEASE.fullmatch(link.text()))
    return contents, sections


def _notes(nodes: list[LexborNode], *, only_urgent: bool = False) -> Iterator[Note]:
    part = kind = ""
    for node in nodes:
        if node.tag == "h2":
            part, kind = node.text().strip().lower(), "other"
        elif ("urgent" in part or "upgrade" in part) and node.tag == "ul":
            yield from _listed(node, "urgent")
        elif only_urgent:
            continue
        elif part.startswith("important security") and node.tag == "h3":
            yield _vulnerability(note_text(node).replace("`", ""))
        elif part.startswith("changes by kind") and node.tag == "h3":
            kind = _KINDS.get(node.text().strip().lower(), "other")
        elif part.startswith("changes by kind") and node.tag == "ul":
            yield from _listed(node, kind)


def _vulnerability(heading: str) -> Note:
    name = CVE_ID.search(heading)
    return Note(heading, "security", ("security",), record_page(name[0]) if name else "")


def _listed(items: LexborNode, kind: str) -> Iterator[Note]:
    for item in items.iter():
        text = note_text(item)
        pulls = [link for link in item.css("a[href*='/pull/']") if link.text().startswith("#")]
        sigs = (_label(name) for tag in _SIGS.findall(text) for name in re.split(r",| and ", tag))
        words = _SIGS.sub("", _CREDIT.sub("", text))
        if urgent := "required" in text.lower() and _ACTION.search(text):
            words = _ACTION_LABEL.sub("", _ACTION_FOR.sub("For", words)).rstrip(" '")
        # A note that is all code is a stray piece of the pull request template.
        if (words := " ".join(words.split())) and not (
            words.count("`") == 2 and words[0] == words[-1] == "`"
        ):
            yield Note(
                text=unquoted(words),
                kind="urgent" if urgent else kind,
                sigs=tuple(dict.fromkeys(filter(None, sigs))),
                url=(pulls[-1].attributes["href"] or "") if pulls else "",
            )


def _label(name: str) -> str:
    return "-".join(name.lower().rpartition("sig ")[2].split())


def _once_each(notes: Iterator[Note], urgent_urls: set[str]) -> tuple[Note, ...]:
    """A pull request has one note, but editors sometimes leave it in twice, reworded."""
    kept: dict[str, Note] = {}
    for note in notes:
        key = note.url or note.text
        if key not in kept or (note.kind == "urgent" and kept[key].kind != "urgent"):
            kept[key] = replace(note, kind="urgent") if note.url in urgent_urls else note
    return tuple(kept.values())
