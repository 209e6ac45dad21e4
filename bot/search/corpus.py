"""Which features a word points to, and how much that says.

Most look-ups are worked out when they are first asked for. A one-shot command thus pays for the few
words of its query, and not for an index of them all.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from bot.search.bm25 import frequency_at
from bot.search.indexed_feature import IndexedFeature
from bot.search.lines import Lines, WordLists
from bot.text.words import FILLER_WORDS, STOP_WORDS, split_words, stems

# How much a text is about a word: 1 for its first term, falling with the rank towards _LAST_TERM.
_LAST_TERM = 0.25
_IN_GIST = 0.4


def _root(stem: str) -> str:
    """What every form begins with. Stemming may change the last letter: "policy" gives "polici"."""
    return stem[:-1] if len(stem) > 3 else stem


class Uses(NamedTuple):
    """The entries that have a word, by where they have it."""

    names: set[int]
    texts: list[tuple[int, float, int]]  # with the text's weight, and the word's rank in it
    purposes: list[tuple[int, int]]  # with the word's rank
    summaries: set[int]


class Corpus:
    """Entries and names are known by their places in `entries` and `names`."""

    def __init__(self, entries: Sequence[IndexedFeature]) -> None:
        self.entries = entries
        self.names = [(place, name) for place, entry in enumerate(entries) for name in entry.names]
        self._first_names = [0, *accumulate(len(entry.names) for entry in entries)]
        places: dict[str, list[int]] = defaultdict(list)
        for place, (_, name) in enumerate(self.names):
            for word in name.words:
                places[word].append(place)
        self.name_words = sorted(places)
        self._stem = dict(zip(self.name_words, stems(self.name_words), strict=True))
        self._names_with: dict[str, set[int]] = {}
        for word, stem in self._stem.items():
            self._names_with.setdefault(stem, set()).update(places[word])
        self._sources = [(place, text.weight) for place, entry in enumerate(entries) for text in entry.texts]
        terms = [text.terms for entry in entries for text in entry.texts]
        gists = [entry.feature.readme.gist for entry in entries]
        self._terms, self._gists = WordLists(terms), WordLists(gists)
        self.words = sorted(set(places).union(*terms, *gists))
        self.written = lru_cache(maxsize=4096)(self._written)
        self.runs_like = lru_cache(maxsize=4096)(self._runs_like)
        self.shares = lru_cache(maxsize=None)(self._shares)
        self._name_rarity = lru_cache(maxsize=None)(self._rarity_in_names)

    def prepare(self) -> None:
        """Work out now what most queries will need, as a process that answers many of them should."""
        self._terms.index()
        self._gists.index()
        self._purposes.index()
        self._summaries.index()
        for place in range(len(self.names)):
            self.shares(place)
        _ = self._initials, self._endings

    def names_of(self, entry: int) -> range:
        return range(self._first_names[entry], self._first_names[entry + 1])

    def names_with(self, stem: str) -> set[int]:
        return self._names_with.get(stem, set())

    def users(self, stem: str) -> set[int]:
        """The entries that have a word in a name or in their text."""
        return self._owners(self.names_with(stem)).union(self.written(stem))

    def uses(self, stem: str) -> Uses:
        forms = self._forms(stem)
        return Uses(
            self._owners(self.names_with(stem)),
            [(*self._sources[line], rank) for line, rank in self._terms.ranks(forms)],
            list(self._purposes.ranks([stem])),
            {line for line, _ in self._summaries.ranks(forms)},
        )

    def knows(self, stem: str) -> bool:
        return stem in self._names_with or bool(self.written(stem))

    def rarity(self, spread: float) -> float:
        """The inverse document frequency of something that `spread` entries are about."""
        return math.log(1 + (len(self.entries) + 1) / (spread + 3))

    def _runs_like(self, stem: str) -> list[tuple[str, ...]]:
        """The runs of words in a name that may have this stem when they are joined up."""
        root = _root(stem)
        joined, endings = self._endings
        runs: list[tuple[str, ...]] = []
        for words in endings[bisect_left(joined, root) : bisect_left(joined, root + "~")]:
            end = bisect_left([0, *accumulate(map(len, words))], len(root))
            runs += (words[:end], words[: end + 1])
        return [run for run in dict.fromkeys(runs) if len(run) > 1]

    @cached_property
    def _endings(self) -> tuple[list[str], list[tuple[str, ...]]]:
        """Every name from each of its words on, joined up and as words, in alphabetical order."""
        names = {name.words for _, name in self.names}
        endings = sorted({words[start:] for words in names for start in range(len(words) - 1)})
        endings.sort(key="".join)
        return list(map("".join, endings)), endings

    @cached_property
    def _purposes(self) -> WordLists:
        return WordLists(entry.feature.readme.purpose.split() for entry in self.entries)

    @cached_property
    def _summaries(self) -> WordLists:
        words = (dict.fromkeys(split_words(entry.summary)) for entry in self.entries)
        return WordLists([word for word in each if word not in FILLER_WORDS] for each in words)

    def runs_abbreviated(self, letters: str) -> Iterator[tuple[int, Sequence[str], bool]]:
        """The runs of words with these initials: the entry, the words, and whether they are a whole name."""
        spellings, initials = self._initials
        for line, column in initials.holding(letters):
            entry, words = spellings[line]
            yield entry, words[column : column + len(letters)], len(words) == len(letters)

    @cached_property
    def _initials(self) -> tuple[list[tuple[int, Sequence[str]]], Lines]:
        # Small words count in some acronyms (IPPR) and not in others (APF).
        spellings: list[tuple[int, Sequence[str]]] = [(entry, name.words) for entry, name in self.names]
        spellings += [
            (entry, [word for word in words if word not in STOP_WORDS])
            for entry, words in spellings
            if not STOP_WORDS.isdisjoint(words)
        ]
        return spellings, Lines(["".join([word[0] for word in words]) for _, words in spellings])

    def _written(self, stem: str) -> dict[int, float]:
        """How much the text of each entry is about a word."""
        forms = self._forms(stem)
        found: dict[int, float] = {}
        for line, rank in self._terms.ranks(forms):
            entry, weight = self._sources[line]
            strength = weight * (_LAST_TERM + (1 - _LAST_TERM) * frequency_at(rank))
            if strength > found.get(entry, 0):
                found[entry] = strength
        for entry in {line for line, _ in self._gists.ranks(forms)}:
            found[entry] = _IN_GIST + (1 - _IN_GIST) * found.get(entry, 0)
        return found

    def _forms(self, stem: str) -> list[str]:
        root = _root(stem)
        near = self.words[bisect_left(self.words, root) : bisect_left(self.words, root + "~")]
        return [word for word, cut in zip(near, stems(near), strict=True) if cut == stem] if near else []

    def _shares(self, place: int) -> dict[str, float]:
        """The stems of a name, each with its share in the name's meaning."""
        own = [self._stem[word] for word in self.names[place][1].words if word not in STOP_WORDS]
        rarities = {stem: self._name_rarity(stem) for stem in own}
        total = sum(rarities.values())
        return {stem: rarity / total for stem, rarity in rarities.items()}

    def _rarity_in_names(self, stem: str) -> float:
        return self.rarity(len(self._owners(self._names_with[stem])))

    def _owners(self, names: Iterable[int]) -> set[int]:
        return {self.names[place][0] for place in names}
