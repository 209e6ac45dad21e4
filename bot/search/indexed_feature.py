"""What each feature is called and what is written about it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature
from bot.model.post import Post, PostKind
from bot.model.version import VERSION_PATTERN
from bot.search.reference import folder_of
from bot.text.words import PROCESS_WORDS, STOP_WORDS, split_words

# How surely each kind of name or text says what the feature is.
_TITLE = 1.0
_GATE = 0.95
_MENTION = 0.92
_POST = 0.85
_OTHER_GATE = 0.8
_INHERITED = 0.6  # from the KEP that it replaces
_README_TEXT = 1.0
_POST_TEXT = 0.6

_FAMOUS = 30  # references from other KEPs and from posts
_FOREIGN_WORDS = 2  # in a post's title, that the README lacks

_WITHOUT = re.compile(r"\b[Ww]ithout[- ](\w+)")
_POST_LABEL = re.compile(rf"{VERSION_PATTERN}|Kubernetes|[Gg]eneral(?:ly)? [Aa]vailab\w+")


class Name(NamedTuple):
    words: tuple[str, ...]  # with the small ones, which count in an acronym
    weight: float


class Text(NamedTuple):
    terms: tuple[str, ...]  # in lower case, weightiest first
    weight: float


class IndexedFeature(NamedTuple):
    feature: Feature
    names: tuple[Name, ...]  # its own come first
    texts: tuple[Text, ...]
    fame: float  # from 0 to 1
    seniority: float  # from 0 for the newest KEP to 1 for the oldest
    summary: str = ""  # its own, and its gates' descriptions


@dataclass
class _Elsewhere:
    """What the rest of the catalogue says of a feature."""

    posts: list[Post] = field(default_factory=list)  # those that are chiefly about it
    mentions: list[str] = field(default_factory=list)
    replaces: list[Feature] = field(default_factory=list)


def entries(catalogue: Catalogue) -> list[IndexedFeature]:
    elsewhere = _elsewhere(catalogue)
    citations = Counter(str(kep) for feature in catalogue.features for kep in feature.readme.keps)
    owners = {gate.name: gate.features[0] for gate in catalogue.gates if gate.features}
    described = {gate.name: gate.description for gate in catalogue.gates}
    newest = max((feature.kep or 1 for feature in catalogue.features), default=1)
    found = []
    for feature in catalogue.features:
        said = elsewhere[feature.id]
        references = citations[feature.id] + len(said.posts) + len(said.mentions)
        found.append(
            IndexedFeature(
                feature,
                _distinct(_names(feature, said, owners)),
                tuple(_texts(feature, said)),
                fame=min(1.0, math.log1p(references) / math.log(_FAMOUS)),
                seniority=1 - feature.kep / newest if feature.kep else 0.5,
                summary=" ".join([feature.summary, *(described.get(gate, "") for gate in feature.gates)]),
            )
        )
    return found


def _elsewhere(catalogue: Catalogue) -> dict[str, _Elsewhere]:
    by_id: dict[str, _Elsewhere] = defaultdict(_Elsewhere)
    for post in catalogue.posts:
        if post.keps and post.kind is PostKind.POST:
            by_id[str(post.keps[0])].posts.append(post)
        for mention in post.mentions:
            if mention.kep is not None:
                by_id[str(mention.kep)].mentions.append(mention.title)
    for feature in catalogue.features:
        if feature.replaced_by:
            by_id[feature.replaced_by].replaces.append(feature)
    return by_id


def _names(feature: Feature, said: _Elsewhere, owners: dict[str, str]) -> Iterator[tuple[str, float]]:
    for title in (feature.title, feature.readme.heading, _slug(feature)):
        yield title, _TITLE
    for place, gate in enumerate(feature.gates):
        if owners.get(gate, feature.id) == feature.id:
            yield gate, _OTHER_GATE if place else _GATE
    for title in said.mentions:
        yield title, _MENTION
    for post in said.posts:
        if _is_about(title := _POST_LABEL.sub("", post.title), feature):
            yield title, _POST
    for old in said.replaces:
        yield old.title, _INHERITED
        yield _slug(old), _INHERITED


def _is_about(title: str, feature: Feature) -> bool:
    """Whether a post's title could be a name for the feature, as that of an interview could not."""
    own = {term[:4] for term in feature.readme.terms}  # as good as stems here, and far cheaper
    words = set(split_words(title)) - STOP_WORDS - PROCESS_WORDS
    return sum(word[:4] not in own for word in words) <= _FOREIGN_WORDS


def _slug(feature: Feature) -> str:
    return folder_of(feature).partition("-")[2]


def _distinct(names: Iterable[tuple[str, float]]) -> tuple[Name, ...]:
    weights: dict[tuple[str, ...], float] = {}
    for text, weight in dict.fromkeys(names):
        # "Kubelet without Docker" is no name for Docker, so the two words count only together.
        parts = split_words(_WITHOUT.sub(lambda found: f"without{found[1].lower()}", text))
        words = tuple([word for word in parts if word not in PROCESS_WORDS])
        if weight > weights.get(words, 0) and not STOP_WORDS.issuperset(words):
            weights[words] = weight
    return tuple(map(Name._make, weights.items()))


def _texts(feature: Feature, said: _Elsewhere) -> Iterator[Text]:
    yield Text(feature.readme.terms, _README_TEXT)
    yield Text(tuple(" ".join(feature.readme.names).lower().replace("-", "").split()), _README_TEXT)
    for post in said.posts:
        yield Text(post.terms, _POST_TEXT)
