"""Ranking features for a description, which need not share a word with any title."""

from collections import Counter, defaultdict
from heapq import nlargest
from typing import NamedTuple

from bot.search.bm25 import frequency_at, word_scores
from bot.search.corpus import Corpus
from bot.search.query import Query, WordMeaning
from bot.search.weights import WEIGHTS, FieldWeights
from bot.text.words import STOP_WORDS

_MOST = 5
_LISTED_WITHIN = 0.7  # of the best score; the first three are listed anyway
_FEW_WORDS = 3  # in so short a query, a word that no feature has is its subject
_LEAST_SCORE = 3.0
_LENGTH_EFFECT = 0.3  # BM25's b


class Ranked(NamedTuple):
    entry: int
    score: float


class Descriptions:
    def __init__(self, corpus: Corpus, weights: FieldWeights = WEIGHTS.fields) -> None:
        self._corpus = corpus
        self._weights = weights
        lengths = [sum(len(text.terms) for text in entry.texts) for entry in corpus.entries]
        usual = sum(lengths) / len(lengths) if any(lengths) else 1
        self._lengths = [1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / usual for length in lengths]

    def rank(self, query: Query) -> list[Ranked]:
        """The likeliest entries, best first. None, if too little of the query is found in any one."""
        found = self._by_word(query)
        known = [scores for scores in found if scores]
        if len(found) <= _FEW_WORDS and len(known) < len(found):
            return []
        totals: dict[int, float] = defaultdict(float)
        for scores in known:
            for entry, score in scores.items():
                totals[entry] += score
        near = nlargest(4 * _MOST, totals, key=totals.__getitem__)
        said = {stem for reading in query.readings for stem in reading.stems}
        ranked = [Ranked(entry, totals[entry] * self._factor(entry, said)) for entry in near]
        ranked.sort(key=lambda each: -each.score)
        needed = min(len(found), _FEW_WORDS if len(found) <= _FEW_WORDS else 2)
        held = Counter(each.entry for each in ranked[:_MOST] for scores in known if each.entry in scores)
        if not ranked or ranked[0].score < _LEAST_SCORE or max(held.values()) < needed:
            return []
        least = _LISTED_WITHIN * ranked[0].score
        return ranked[:3] + [each for each in ranked[3:_MOST] if each.score >= least]

    def _by_word(self, query: Query) -> list[dict[int, float]]:
        """What each word adds to each entry, under its best reading. A repeated word counts once."""
        by_readings: dict[frozenset[tuple[str, ...]], dict[int, float]] = {}
        unknown: list[dict[int, float]] = []
        for place in query.telling:
            readings = [
                reading
                for reading in query.readings
                if place in reading.places and 1 in (len(reading.places), len(reading.stems))
            ]
            if not readings:
                unknown.append({})
                continue
            best = by_readings[frozenset(reading.stems for reading in readings)] = self._scores(readings[0])
            for reading in readings[1:]:
                for entry, score in self._scores(reading).items():
                    best[entry] = max(score, best.get(entry, 0))
        return [*by_readings.values(), *unknown]

    def _scores(self, reading: WordMeaning) -> dict[int, float]:
        found, *others = [self._of_stem(stem) for stem in reading.stems if stem not in STOP_WORDS] or [{}]
        for other in others:
            found = {entry: max(found[entry], other[entry]) for entry in found.keys() & other.keys()}
        return found if reading.trust == 1 else {entry: reading.trust * each for entry, each in found.items()}

    def _of_stem(self, stem: str) -> dict[int, float]:
        weights, uses = self._weights, self._corpus.uses(stem)
        counts: dict[int, float] = defaultdict(float, dict.fromkeys(uses.names, weights.name))
        for entry, weight, rank in uses.texts:
            counts[entry] += weights.text * weight * weight * frequency_at(rank)
        for entry in uses.gists:
            counts[entry] += weights.gist
        for entry in uses.summaries:
            counts[entry] += weights.summary
        lengths = self._lengths
        return word_scores({entry: count / lengths[entry] for entry, count in counts.items()}, len(lengths))

    def _factor(self, place: int, said: set[str]) -> float:
        """A feature is likelier if it is well known, and if the description has most of one of its names."""
        corpus, weights = self._corpus, self._weights
        entry = corpus.entries[place]
        shares = map(corpus.shares, corpus.names_of(place))
        named = max((sum(name[stem] for stem in said.intersection(name)) for name in shares), default=0)
        withdrawn = entry.feature.withdrawn
        return 1 + weights.named * named + weights.fame * entry.fame - weights.withdrawn * withdrawn
