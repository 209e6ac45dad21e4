"""Which features a word points to, and how much that says.

A word's postings are gathered when it is first asked for. A one-shot command thus pays for the few
words of its query, and not for an index of them all.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from bot.catalogue.search.entry import Entry
from bot.model.words import STOP_WORDS, stems


class Corpus:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.named: dict[str, dict[int, float]] = defaultdict(dict)
        for place, entry in enumerate(entries):
            for name in sorted(entry.names, key=lambda name: name.weight):
                for word in name.words:
                    self.named[word][place] = name.weight
        self.words = sorted(set(self.named).union(*(entry.text for entry in entries)) - STOP_WORDS)
        self.stem = dict(zip(self.words, stems(self.words), strict=True))
        self.forms: dict[str, list[str]] = {}
        for word, stem in self.stem.items():
            self.forms.setdefault(stem, []).append(word)
        self.postings = lru_cache(maxsize=2048)(self._postings)
        self.name_rarity = lru_cache(maxsize=None)(self._name_rarity)

    def _postings(self, stem: str) -> dict[int, float]:
        """How much each entry, by its place, is about a word."""
        found: dict[int, float] = {}
        for form in self.forms.get(stem, ()):
            written = [(at, entry.text[form]) for at, entry in enumerate(self.entries) if form in entry.text]
            for place, strength in (*written, *self.named.get(form, {}).items()):
                if strength > found.get(place, 0):
                    found[place] = strength
        return found

    def rarity(self, spread: float) -> float:
        """The inverse document frequency of something that `spread` entries are about."""
        return math.log(1 + (len(self.entries) + 1) / (spread + 2))

    def _name_rarity(self, stem: str) -> float:
        return self.rarity(sum(len(self.named.get(form, ())) for form in self.forms[stem]))
