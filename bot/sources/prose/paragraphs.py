"""A post's passages as the paragraphs that the summariser reads."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from bot.sources.prose.document import Passage
from bot.summary import Origin, Paragraph, with_items

_OPENING = 16


def opening_paragraphs(passages: Sequence[Passage], description: str = "") -> list[Paragraph]:
    """`description` is the author's own teaser, if there is one."""
    body = ((Origin.POST, text) for text in islice(_prose(passages), _OPENING))
    return [(Origin.TEASER, " ".join(description.split())), *body]


def section_paragraphs(passages: Sequence[Passage]) -> list[Paragraph]:
    return [(Origin.RELEASE_POST, text) for text in _prose(passages)]


def _prose(passages: Sequence[Passage]) -> Iterator[str]:
    """The paragraphs. A list counts only where it completes one."""
    last = ""
    for tag, run in groupby((passage for passage in passages if not passage.aside), attrgetter("tag")):
        texts = [passage.text for passage in run]
        if last:
            yield (tag == "li" and with_items(last, texts)) or last
        *whole, last = texts if tag == "p" else [""]
        yield from whole
    if last:
        yield last
