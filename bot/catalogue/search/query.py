"""The ways in which a query's words may be read: as typed, joined, split, spelt out or corrected."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.catalogue.search.aliases import ALIASES
from bot.catalogue.search.corpus import Corpus
from bot.catalogue.search.entry import PROCESS_WORDS
from bot.model.words import STOP_WORDS, split_words, stems

_MOST_WORDS = 16
_FILLER = re.compile(
    r"\b(?:(?:what|which)(?:'s| is)?(?: the)? (?:stage|status|state|version|release)|(?:status|stage|state) of"
    r"|tell me|show me|feature[- ]?(?:gate|flag)|generally available|available(?= yet|\W*$| in)|please"
    r"|v?1\.\d+(?:\.\d+)?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Reading:
    """The query's words from `start` up to `end` may stand for these stems."""

    start: int
    end: int
    stems: tuple[str, ...]
    trust: float = 1.0


def query_words(query: str) -> list[str]:
    text = unicodedata.normalize("NFKC", query)
    return split_words(_FILLER.sub(" ", text))[:_MOST_WORDS]


def is_telling(word: str) -> bool:
    return word not in STOP_WORDS and word not in PROCESS_WORDS


class Reader:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._names = [(entry, name.words) for entry in corpus.entries for name in entry.names]
        self._joined = ["".join(words) for _, words in self._names]
        self._aliases: dict[str, list[Sequence[str]]] = {}
        for short, long in ALIASES:
            self._aliases.setdefault(_key([short]), []).extend((long.split(), [long.replace(" ", "")]))
            self._aliases.setdefault(_key(long.split()), []).append([short])

    def readings(self, words: Sequence[str]) -> list[Reading]:
        found: dict[tuple[int, int, tuple[str, ...]], float] = {}
        for start in range(len(words)):
            for end in range(start + 1, min(start + 6, len(words)) + 1):
                span = words[start:end]
                if not any(map(is_telling, span)):
                    continue
                for meant, trust in self._meanings(span):
                    cut = tuple(stems([word for word in meant if is_telling(word)]))
                    if cut and all(stem in self._corpus.forms for stem in cut):
                        found[start, end, cut] = max(trust, found.get((start, end, cut), 0))
        return [Reading(*reading, trust) for reading, trust in found.items()]

    def _meanings(self, span: Sequence[str]) -> Iterator[tuple[Sequence[str], float]]:
        word = "".join(span)
        yield [word], 1.0
        for alias in self._aliases.get(_key(span), ()):
            yield alias, 1.0
        if len(span) > 1:
            return
        parts = list(self._split(word))
        yield from ((words, 1.0) for words in parts)
        yield from self._spell_out(word)
        if not parts and _key(span) not in self._corpus.forms:
            for meant in self._correct(word):
                yield [meant], 0.9
                yield from ((words, 0.9) for words in self._split(meant))

    def _split(self, word: str) -> Iterator[Sequence[str]]:
        """The runs of words in a name that spell `word` when they are written together."""
        if len(word) < 5:
            return
        stem = _key([word])
        root = word.rstrip("s")
        for place in [place for place, joined in enumerate(self._joined) if root in joined]:
            words = self._names[place][1]
            for start, first in enumerate(words):
                if word.startswith(first):
                    for end in range(start + 2, len(words) + 1):
                        if _key(words[start:end]) == stem:
                            yield words[start:end]

    def _spell_out(self, word: str) -> Iterator[tuple[Sequence[str], float]]:
        if not 3 <= len(word) <= 5:
            return
        for entry, words in self._names:
            if word in entry.text and word in (initials := "".join(each[0] for each in words)):
                start = initials.index(word)
                yield words[start : start + len(word)], 0.95

    def _correct(self, word: str) -> list[str]:
        if len(word) < 5:
            return []
        near = process.extract(
            word, self._corpus.words, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2, limit=4
        )
        return [meant for meant, distance, _ in near if distance == near[0][1] and meant[0] == word[0]]


def _key(words: Sequence[str]) -> str:
    return stems(["".join(words)])[0]
