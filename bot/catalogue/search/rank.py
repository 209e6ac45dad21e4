"""Scoring features against the readings of a query."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from bot.catalogue.search.corpus import Corpus
from bot.catalogue.search.query import Reading, is_telling
from bot.model.feature import Feature


@dataclass(frozen=True, slots=True)
class Match:
    feature: Feature
    score: float
    coverage: float


def rank(corpus: Corpus, words: Sequence[str], readings: Sequence[Reading]) -> list[Match]:
    strengths: dict[int, dict[int, float]] = {at: {} for at, word in enumerate(words) if is_telling(word)}
    for reading in readings:
        first, *rest = (corpus.postings(stem) for stem in reading.stems)
        for place, strength in first.items():
            strength = reading.trust * min([strength, *(other.get(place, 0) for other in rest)])
            for at in range(reading.start, reading.end):
                if at in strengths and strength > strengths[at].get(place, 0):
                    strengths[at][place] = strength
    weights = {at: corpus.rarity(sum(found.values())) for at, found in strengths.items()}
    total = sum(weights.values())
    coverage: dict[int, float] = {}
    for at, found in strengths.items():
        for place, strength in found.items():
            coverage[place] = coverage.get(place, 0) + strength * weights[at] / total
    said = {stem for reading in readings for stem in reading.stems}
    matches = []
    for place in heapq.nlargest(40, coverage, key=coverage.__getitem__):
        entry = corpus.entries[place]
        best = 0.0
        for name in entry.names:
            own = {corpus.stem[word] for word in name.words if word in corpus.stem}
            named = sum(map(corpus.name_rarity, own & said)) / sum(map(corpus.name_rarity, own))
            best = max(best, named * name.weight)
        score = coverage[place] * (1 + 0.5 * best) + 0.3 * entry.standing
        matches.append(Match(entry.feature, score, coverage[place]))
    return sorted(matches, key=lambda match: -match.score)
