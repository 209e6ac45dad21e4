"""From a query to a winner, a short list or nothing."""

from dataclasses import dataclass

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature
from bot.search.corpus import Corpus
from bot.search.indexed_feature import entries
from bot.search.query import QueryParser, shortened, subject, unaccented
from bot.search.reference import References
from bot.search.related import Relations
from bot.search.scores import gather
from bot.search.spelling import Speller
from bot.search.verdict import judge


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
        self._reader = QueryParser(self._corpus)
        self._speller = Speller(self._corpus)
        self._relations = Relations(self._corpus)

    def prepare(self) -> None:
        """Take a moment now, to make every later query quicker."""
        self._corpus.prepare()
        self._speller.prepare()

    def find(self, query: str) -> Found:
        query = unaccented(query)
        # A typo can hide what words make together: an identifier, a compound or an acronym.
        corrected = self._speller.correct(query)
        tried: dict[str, Found] = {}
        for text in dict.fromkeys([corrected, query, shortened(corrected)]):
            found = tried[text] = self._find(text)
            if found.winner:
                return found
        return tried[query]

    def _find(self, query: str) -> Found:
        best = self._references.resolve(query)
        if best is None:
            best = self._references.resolve(subject(query))
        if best is None:
            best, sure = self._search(query)
        elif best:
            sure = len(best) == 1
        else:
            # The number itself is not known, so its title yields a suggestion at most.
            best, sure = self._search(unaccented(self._references.title_of(subject(query))))
            return Found(None, tuple(best[:1] if sure else ()))
        return Found(best[0], self._relations.of(best[0])) if sure else Found(None, tuple(best))

    def _search(self, text: str) -> tuple[list[Feature], bool]:
        words = self._reader.read(text)
        verdict = judge(gather(self._corpus, words), len(words.telling))
        return [self._corpus.entries[place].feature for place in verdict.best], verdict.sure
