"""The sections in which a KEP's README says what it is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from bot.sources.prose.document import Passage, read_markdown
from bot.sources.prose.lead_ins import states_a_change, without_aside
from bot.text.sentences import first_sentence, sentences

_SEARCHED = 40_000
_WINDOW = 5000
_PASSAGES_WITHOUT_HEADING = 8
_HEADINGS = [
    re.compile(rf"# +(?:{names})\W*\n", re.I)
    for names in (
        r"summary(?: and \w+)?|abstract",
        "goals?",
        "proposal",
        "overview|introduction|motivation|background",
    )
]
_NEXT_HEADING = re.compile(r"\n#+ ")


def openings(readme: str) -> Iterator[list[str]]:
    """The paragraphs of each section, best first. Parsing whole READMEs again would use up a poll's time."""
    found = False
    for pattern in _HEADINGS:
        if heading := pattern.search(readme, 0, _SEARCHED):
            found = True
            window = readme[heading.start() : heading.start() + _WINDOW]
            whole_blocks = window.rpartition("\n\n")[0] if len(window) == _WINDOW else window
            yield _paragraphs(read_markdown(_NEXT_HEADING.split(whole_blocks, maxsplit=1)[0]))
    if not found:
        yield _paragraphs(read_markdown(readme[:_WINDOW])[:_PASSAGES_WITHOUT_HEADING])


def _paragraphs(passages: Sequence[Passage]) -> list[str]:
    """The paragraphs, then the first item of each list: the others are mostly details."""
    paragraphs: list[str] = []
    items: list[str] = []
    prose = (passage for passage in passages if passage.tag in ("p", "li") and not passage.aside)
    for tag, run in groupby(prose, attrgetter("tag")):
        texts = [passage.text for passage in run]
        if tag == "p":
            paragraphs += texts
        elif paragraphs and _announces_changes(paragraphs[-1]):
            paragraphs[-1] += " " + "; ".join(first_sentence(text).rstrip(".;,:") for text in texts) + "."
        else:
            items.append(texts[0])
    return paragraphs + items


def _announces_changes(paragraph: str) -> bool:
    """As "This KEP adds two fields:" does."""
    return paragraph.endswith(":") and states_a_change(without_aside([*sentences(paragraph)][-1]))
