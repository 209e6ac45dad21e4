"""From a query to a winner, a short list or nothing."""

import math
from dataclasses import dataclass

from bot.catalogue.search.corpus import Corpus
from bot.catalogue.search.entry import entries
from bot.catalogue.search.query import Reader
from bot.catalogue.search.reference import References
from bot.catalogue.search.related import related
from bot.catalogue.search.signs import Signs, gather
from bot.model.catalogue import Catalogue
from bot.model.feature import Feature

# Scores are log-odds, fitted to the tuning queries: one point more is 2.7 times as likely.
_WEIGHTS = Signs(
    present=3,
    coverage=5,
    weakest=1.5,
    about=6,
    identifier=3.5,
    likeness=4.5,
    exact=4.5,
    standing=3.5,
    seniority=3,
    shipped=1,
    withdrawn=-7,
    bare_gate=-2,
)
_MOSTLY = 0.65
_CLEAR_LEAD = 0.15
_CLEAR_SHARE = 0.25
_LISTED_WITHIN = 3
_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class Found:
    """A winner and the features related to it; or no winner and a short list, best first; or nothing."""

    winner: Feature | None = None
    candidates: tuple[Feature, ...] = ()


class Index:
    """Cheap to build, and safe to share between threads."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._references = References(catalogue)
        self._corpus = Corpus(entries(catalogue))
        self._reader = Reader(self._corpus)
        self._places = {feature.id: place for place, feature in enumerate(catalogue.features)}

    def find(self, query: str) -> Found:
        named = self._references.resolve(query)
        if named is not None:
            return self._won(self._places[named[0].id]) if len(named) == 1 else Found(None, tuple(named))
        signs = gather(self._corpus, self._reader.read(query))
        scores = {place: _score(each) for place, each in signs.items() if _is_plausible(each)}
        if not scores:
            return Found()
        ranked = sorted(scores, key=lambda place: -scores[place])
        behind = [scores[ranked[0]] - scores[place] for place in ranked]
        if _is_convincing(signs[ranked[0]]) and _is_clear(behind):
            return self._won(ranked[0])
        listed = [place for place, gap in zip(ranked, behind, strict=True) if gap < _LISTED_WITHIN]
        return Found(None, tuple(self._corpus.entries[place].feature for place in listed[:_MOST_LISTED]))

    def _won(self, place: int) -> Found:
        return Found(self._corpus.entries[place].feature, tuple(related(self._corpus, place)))


def _score(signs: Signs) -> float:
    return sum([weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True)])


def _is_plausible(signs: Signs) -> bool:
    if signs.present < _MOSTLY:
        # A stray word is forgiven only if the other words are most of a name.
        return signs.present >= 0.5 and signs.likeness >= signs.present / 2
    return signs.coverage >= 0.47


def _is_convincing(signs: Signs) -> bool:
    return signs.coverage + signs.likeness / 3 + signs.identifier / 5 >= 0.55


def _is_clear(behind: list[float]) -> bool:
    """Whether the best leads both the runner-up and the crowd, given how far behind it each one is."""
    share = 1 / sum(math.exp(-gap) for gap in behind)
    return share >= _CLEAR_SHARE and all(gap >= _CLEAR_LEAD for gap in behind[1:])
