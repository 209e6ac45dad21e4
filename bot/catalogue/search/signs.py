"""The evidence that a feature is the one that a query means."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.catalogue.search.corpus import Corpus
from bot.catalogue.search.query import Query, Reading
from bot.model.words import STOP_WORDS

_WEIGHED = 40  # the features that get a closer look
_IN_TEXT = 0.8  # a word in the text, against the same word in the title
_SCATTERED = 0.6  # the parts of one word, found anywhere in a text


class Signs(NamedTuple):
    """Each runs from 0 to 1. Rare words of the query count for more than common ones."""

    present: float  # how much of the query is found at all
    coverage: float  # the same, by how prominent each word is
    weakest: float  # how prominent the least prominent word is
    about: float  # how much the README and the posts dwell on the query's words
    identifier: float  # how much they use those words joined up, as an API field or a flag
    likeness: float  # how closely the query resembles one of the feature's names
    exact: float  # near 1 only when the query is such a name
    standing: float  # how well known the feature is, which counts only as far as every word fits
    seniority: float  # a parent is older than its follow-ups, which repeat its words
    shipped: float
    withdrawn: float
    bare_gate: float  # a gate that belongs to no KEP


@dataclass
class _Word:
    """Where one word of the query is found, under any of its readings, and how strongly."""

    names: dict[int, float] = field(default_factory=dict)
    texts: dict[int, float] = field(default_factory=dict)
    identifiers: dict[int, float] = field(default_factory=dict)
    entries: dict[int, float] = field(default_factory=dict)  # in a name or in the text
    share: float = 0.0


def gather(corpus: Corpus, query: Query) -> dict[int, Signs]:
    """The signs for the entries that hold most of the query."""
    by_place = {place: _Word() for place in query.telling}
    said: dict[int, set[str]] = defaultdict(set)  # the stems of each name that the query holds
    for reading in query.readings:
        names = dict.fromkeys(set.intersection(*map(corpus.names_with, reading.stems)), reading.trust)
        texts = _texts(corpus, reading)
        for name in names:
            said[name].update(reading.stems)
        for place in by_place.keys() & reading.places:
            _keep_best(by_place[place].names, names)
            _keep_best(by_place[place].texts, texts)
            if reading.identifier:
                _keep_best(by_place[place].identifiers, _scaled(texts, reading.identifier))
    found = list(by_place.values())
    _apportion(corpus, found)
    return {entry: _signs(corpus, entry, found, said) for entry in _promising(corpus, found)}


def _texts(corpus: Corpus, reading: Reading) -> dict[int, float]:
    found, *others = [corpus.written(stem) for stem in reading.stems if stem not in STOP_WORDS] or [{}]
    for other in others:
        found = {entry: min(found[entry], other[entry]) for entry in found.keys() & other.keys()}
    return _scaled(found, reading.trust * (_SCATTERED if len(reading.stems) > 1 else 1))


def _scaled(found: Mapping[int, float], factor: float) -> dict[int, float]:
    return dict(found) if factor == 1 else {key: factor * value for key, value in found.items()}


def _keep_best(best: dict[int, float], found: Mapping[int, float]) -> None:
    higher = {key: best[key] for key in best.keys() & found.keys() if best[key] > found[key]}
    best.update(found)
    best.update(higher)


def _apportion(corpus: Corpus, found: Sequence[_Word]) -> None:
    """Give each word its share of the query. An unknown word is the rarest, so it sinks every match."""
    for word in found:
        word.entries = _scaled(word.texts, _IN_TEXT)
        for place, trust in word.names.items():
            entry, name = corpus.names[place]
            if trust * name.weight > word.entries.get(entry, 0):
                word.entries[entry] = trust * name.weight
    rarities = [corpus.rarity(sum(word.entries.values())) for word in found]
    for word, rarity in zip(found, rarities, strict=True):
        word.share = rarity / sum(rarities)


def _promising(corpus: Corpus, found: Sequence[_Word]) -> list[int]:
    promise: dict[int, float] = {}
    for word in found:
        for entry, strength in word.entries.items():
            before = promise.get(entry) or corpus.entries[entry].fame / 5
            promise[entry] = before + word.share * (1 + strength)
    return sorted(sorted(promise), key=promise.__getitem__, reverse=True)[:_WEIGHED]


def _signs(corpus: Corpus, place: int, found: Sequence[_Word], said: Mapping[int, set[str]]) -> Signs:
    entry = corpus.entries[place]
    likeness = exact = 0.0
    for name in corpus.names_of(place):
        if name in said:
            of_query = sum([word.share * word.names.get(name, 0) for word in found])
            of_name = sum([share for stem, share in corpus.shares(name).items() if stem in said[name]])
            weight = corpus.names[name][1].weight
            likeness = max(likeness, weight * of_query * of_name)
            exact = max(exact, weight * (of_query * of_name) ** 4)
    weakest = min([word.entries.get(place, 0) for word in found])
    return Signs(
        present=sum([word.share for word in found if place in word.entries]),
        coverage=sum([word.share * word.entries.get(place, 0) for word in found]),
        weakest=weakest,
        about=sum([word.share * word.texts.get(place, 0) for word in found]),
        identifier=sum([word.share * word.identifiers.get(place, 0) for word in found]),
        likeness=likeness,
        exact=exact,
        standing=entry.fame * (0.2 + 0.8 * weakest),
        seniority=entry.seniority,
        shipped=entry.feature.current is not None,
        # A withdrawn KEP with no successor still answers to its own name.
        withdrawn=entry.feature.withdrawn * (1 if entry.feature.replaced_by else 1 - exact),
        bare_gate=entry.feature.id in entry.feature.gates,
    )
