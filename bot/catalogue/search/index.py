"""From a query to a winner, a short list or nothing."""

from dataclasses import dataclass

from bot.catalogue.search.corpus import Corpus
from bot.catalogue.search.entry import entries
from bot.catalogue.search.query import Reader, query_words
from bot.catalogue.search.rank import rank
from bot.catalogue.search.reference import References
from bot.model.catalogue import Catalogue
from bot.model.feature import Feature


@dataclass(frozen=True, slots=True)
class Found:
    """A winner and the features related to it; or no winner and a short list, best first; or nothing."""

    winner: Feature | None = None
    candidates: tuple[Feature, ...] = ()


class Index:
    def __init__(self, catalogue: Catalogue) -> None:
        self._references = References(catalogue)
        self._corpus = Corpus(entries(catalogue))
        self._reader = Reader(self._corpus)

    def find(self, query: str) -> Found:
        named = self._references.resolve(query)
        if named is not None:
            return Found(named[0]) if len(named) == 1 else Found(None, tuple(named))
        words = query_words(query)
        matches = [m for m in rank(self._corpus, words, self._reader.readings(words)) if m.coverage > 0.5]
        if not matches:
            return Found()
        if len(matches) == 1 or matches[0].score - matches[1].score > 0.01:
            return Found(matches[0].feature)
        return Found(None, tuple(match.feature for match in matches[:5]))
