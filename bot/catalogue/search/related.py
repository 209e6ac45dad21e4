"""The few features that someone reading about one would also want to know of."""

from bot.catalogue.search.corpus import Corpus
from bot.model.feature import Feature

_MOST = 3
_ENOUGH = 1.0


def related(corpus: Corpus, place: int) -> list[Feature]:
    """A link alone may be a passing remark, and like names alone a coincidence, so it takes both."""
    feature = corpus.entries[place].feature
    scores: dict[int, float] = {}
    for at, entry in enumerate(corpus.entries):
        other = entry.feature
        if at == place or (other.withdrawn and other.replaced_by != feature.id):
            continue
        if other.id == feature.replaced_by:
            scores[at] = 10
        elif tie := _tie(feature, other) + _tie(other, feature):
            score = min(tie, 0.9) + 1.5 * _kinship(corpus, place, at)
            if score >= _ENOUGH:
                scores[at] = score + 0.3 * entry.fame + 0.3 * (other.current is not None) - other.withdrawn
    return [corpus.entries[at].feature for at in sorted(scores, key=lambda at: -scores[at])[:_MOST]]


def _tie(feature: Feature, other: Feature) -> float:
    tie = 0.0
    if other.id in feature.see_also or feature.replaced_by == other.id:
        tie += 0.45
    if other.kep in feature.readme.keps:
        tie += 0.3
    if other.gates and other.gates[0] in feature.gates:
        tie += 0.3
    elif other.gates and other.gates[0] in feature.readme.names:
        tie += 0.3
    return tie


def _kinship(corpus: Corpus, one: int, other: int) -> float:
    """The largest overlap between a name of one and a name of the other."""
    return max(
        (
            sum((share + theirs[stem]) / 2 for stem, share in ours.items() if stem in theirs)
            for ours in map(corpus.shares, corpus.names_of(one)[:4])
            for theirs in map(corpus.shares, corpus.names_of(other)[:4])
        ),
        default=0,
    )
