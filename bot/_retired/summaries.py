"""The summariser's entry points before it became `bot.summary`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from bot.model.readme import Readme
from bot.sources.prose.document import Passage
from bot.sources.prose.paragraphs import opening_paragraphs
from bot.sources.readme import index_readme
from bot.sources.readme_sections import read_sections
from bot.summary import feature_summary, listing, post_line


def summarise_post(title: str, passages: Sequence[Passage], description: str = "") -> str:
    return post_line(title, opening_paragraphs(passages, description)).text


def summarise_preview(titles: Sequence[str]) -> str:
    return listing("Ahead: ", titles)


def summarise_kep(title: str, readme: str) -> str:
    return feature_summary(title, read_sections(readme).openings).text


def openings(readme: str) -> Iterator[list[str]]:
    for _, section in groupby(read_sections(readme).openings, itemgetter(0)):
        yield [text for _, text in section]


def read_readme(text: str, number: int | None) -> Readme:
    return index_readme(read_sections(text), number)
