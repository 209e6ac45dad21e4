"""A KEP's README, reduced to search terms, identifiers and references to other KEPs."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.model.readme import Readme
from bot.sources.prose.markdown import markdown_to_html
from bot.text.words import VAGUE_WORDS, split_words, stems

_MOST_TERMS = 150
_MOST_NAMES = 50
_MOST_GIST = 45


class _Part(Enum):
    SUMMARY = auto()
    PURPOSE = auto()
    DESIGN = auto()
    CODE = auto()
    ROLLOUT = auto()  # the template's prose, but this is where gates are named
    ASIDE = auto()  # the template's prose, or what the KEP chose not to do


# A section whose heading is not listed belongs to the same part as the section around it.
_PARTS = {
    _Part.SUMMARY: r"summary$|abstract$|overview$|introduction$",
    _Part.PURPOSE: r"motivation$|goals$|user stories|use cases",
    _Part.DESIGN: r"proposal$|design details$",
    _Part.ROLLOUT: r"graduation criteria|feature enablement|upgrade ?/ ?downgrade|version skew",
    _Part.ASIDE: r"release sign-? ?off|table of contents|non[- ]?goals|test(ing)? plan|production readiness"
    r"|rollout, upgrade|monitoring requirements|dependencies$|scalability$|troubleshooting$"
    r"|implementation history|drawbacks|alternative|infrastructure needed|references$",
}
_WEIGHTS = {_Part.SUMMARY: 6, _Part.PURPOSE: 2, _Part.DESIGN: 1}
_NO_TITLES = {
    "title",
    "your short, descriptive title",
    "summary",
    "table of contents",
    "release signoff checklist",
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "ul", "ol", "pre", "table", "blockquote"}

_URL = re.compile(r"https?://\S+")
_SEPARATORS = str.maketrans(dict.fromkeys(string.punctuation.replace("-", ""), " "))
_IDENTIFIER = re.compile(
    r"[A-Za-z][A-Za-z\d]*(?:[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}|[A-Z]{2}v\d)[A-Za-z\d]*"  # hostUsers, HPAScale
    r"|(?:--)?[a-z]+(?:-[a-z\d]+){2,}|--[a-z]+(?:-[a-z\d]+)?"  # full-pcpus-only, --dry-run
)
_GATE_TALK = re.compile(r"[Ff]eature[- ]?(?:[Gg]ate|[Ff]lag)")
_KEP_LINK = re.compile(
    r"enhancements/issues/(\d{1,5})\b|(?:kep|features)\.k8s\.io/(\d{1,5})\b"
    r"|(?:keps/(?:[a-z-]+/)+|\.\./(?:[a-z-]+/)*)(\d{2,5})-[A-Za-z]"
)
_KEP_NUMBER = re.compile(r"KEP[- #]{0,2}(\d{2,5})\b")
_HEADING_LABEL = re.compile(r"^\W*(?:KEP)?[- #]*(?:\d+|N{4})\b\W*|^KEP\W+", re.IGNORECASE)
_REPLACED = re.compile(
    r"his\s+(?:KEP|proposal|enhancement)\s+(?:is|was|has\s+been)\s+(?:now\s+|being\s+)?"
    r"(?:replaced|super[sc]eded|withdrawn|obsoleted|merged\s+into)"
)


@dataclass
class _Document:
    heading: str = ""
    texts: dict[_Part, list[str]] = field(default_factory=lambda: {part: [] for part in _Part})
    successors: list[int] = field(default_factory=list)


def read_readme(text: str, number: int | None) -> Readme:
    """`number` is the KEP's own, which does not count as a reference."""
    tree = LexborHTMLParser(markdown_to_html(text.removeprefix("\ufeff")))
    document = _sort_into_parts(tree)
    texts = {part: "\n".join(blocks) for part, blocks in document.texts.items()}
    tokens = {part: _tokens(texts[part]) for part in (*_WEIGHTS, _Part.CODE, _Part.ROLLOUT)}
    return Readme(
        terms=_terms(tokens),
        names=_names(tokens, document),
        keps=_others(_references(tree.root, "\n".join(texts.values())), number),
        successors=_others(document.successors, number),
        heading=document.heading,
        gist=_gist(texts[_Part.SUMMARY]),
    )


def _sort_into_parts(tree: LexborHTMLParser) -> _Document:
    # Whole blocks are read, since taking 20 MB apart into passages would use up a poll's time.
    document = _Document()
    sections: list[tuple[int, _Part]] = []
    for block in _blocks(tree.body):
        text = block.text()
        if level := _HEADINGS.get(block.tag or "", 0):
            text = " ".join(text.split())
            if level == 1 and not sections and (title := _title(text)):
                document.heading = title
                sections.append((level, _Part.DESIGN))  # even if it is titled "Alternative Services"
                continue
            while sections and sections[-1][0] >= level:
                sections.pop()
            sections.append((level, _part(text, sections[-1][1] if sections else _Part.DESIGN)))
        elif _is_contents(block):
            continue
        elif block.tag in ("p", "blockquote") and _REPLACED.search(text):
            document.successors += _successor(block, text)
        part = sections[-1][1] if sections else _Part.DESIGN
        document.texts[_Part.CODE if block.tag == "pre" and part in _WEIGHTS else part].append(text)
    return document


def _blocks(root: LexborNode | None) -> Iterator[LexborNode]:
    """The outermost blocks. A stray tag, such as <name>, wraps all that follows it."""
    pending = [root] if root else []
    while pending:
        node = pending.pop()
        if node.tag in _BLOCKS:
            yield node
        elif node.is_element_node:
            pending += reversed(list(node.iter()))


def _is_contents(block: LexborNode) -> bool:
    if block.tag != "ul":
        return False
    link = block.css_first("li > a[href^='#']")
    return link is not None and block.text().lstrip().startswith(link.text() + "\n")


@lru_cache(maxsize=1024)  # most headings are the template's
def _part(heading: str, around: _Part) -> _Part:
    for part, pattern in _PARTS.items():
        if re.match(pattern, heading.lower()):
            # An alternative or a design may have a summary and goals of its own.
            return around if around is _Part.ASIDE and part in _WEIGHTS else part
    return around


def _title(heading: str) -> str:
    title = _HEADING_LABEL.sub("", heading)
    return "" if title.lower() in _NO_TITLES else title


def _tokens(text: str) -> Counter[str]:
    plain = _URL.sub(" ", text).encode("ascii", "replace").decode()
    return Counter(plain.translate(_SEPARATORS).split())


def _terms(tokens: dict[_Part, Counter[str]]) -> tuple[str, ...]:
    weights: dict[str, int] = {}
    for part, weight in _WEIGHTS.items():
        for token, count in tokens[part].items():
            for word in _words(token):
                weights[word] = weights.get(word, 0) + weight * count
    words = sorted(weights, key=weights.__getitem__, reverse=True)[: 3 * _MOST_TERMS]
    totals: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for word, stem in zip(words, stems(words), strict=True):
        totals[spelling.setdefault(stem, word)] += weights[word]
    return tuple(word for word, total in totals.most_common(_MOST_TERMS) if total > 1)


@lru_cache(maxsize=20_000)
def _words(token: str) -> tuple[str, ...]:
    """The words in a token that are worth a search. An identifier counts by its parts."""
    return tuple(filter(_is_term, split_words(token)))


def _is_term(word: str) -> bool:
    return word not in VAGUE_WORDS and 1 < len(word) < 40 and word[0].isalpha()


def _gist(summary: str) -> tuple[str, ...]:
    words = dict.fromkeys(filter(_is_term, split_words(_URL.sub(" ", summary))))
    return tuple(sorted(list(words)[:_MOST_GIST]))


def _names(tokens: dict[_Part, Counter[str]], document: _Document) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    gates: set[str] = set()
    for part, found in tokens.items():
        for token, count in found.items():
            if ("-" in token or not token[1:].islower()) and len(token) < 70 and _IDENTIFIER.fullmatch(token):
                counts[token] += count
        for block in document.texts[part]:
            if "eature" in block and _GATE_TALK.search(block):
                gates.update(token for token in _tokens(block) if token[0].isupper())
    del counts["--feature-gates"]
    # A name that prose uses only once is a passing remark.
    ranked = [
        name
        for name, count in counts.most_common()
        if count > 1 or name in gates or name in tokens[_Part.CODE]
    ]
    return (*ranked[:_MOST_NAMES], *[name for name in ranked[_MOST_NAMES:] if name in gates][:10])


def _references(node: LexborNode | None, text: str) -> list[int]:
    links = " ".join(link.attributes["href"] or "" for link in node.css("a[href]")) if node else ""
    linked = ["".join(groups) for groups in _KEP_LINK.findall(links)]
    return [int(number) for number in (*linked, *_KEP_NUMBER.findall(text))]


def _successor(block: LexborNode, text: str) -> list[int]:
    """The first KEP that a notice of replacement names."""
    bare = [int(number) for number in re.findall(r"(?<![\w/])#(\d{2,4})\b", text)]
    return (_references(block, text) or bare)[:1]


def _others(numbers: list[int], own: int | None) -> tuple[int, ...]:
    return tuple(number for number, _ in Counter(numbers).most_common() if number not in (own, 0))
