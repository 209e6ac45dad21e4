"""What each feature is called and what is written about it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.catalogue.search.reference import folder_of
from bot.model.catalogue import Catalogue
from bot.model.feature import Feature
from bot.model.post import Post, PostKind
from bot.model.words import STOP_WORDS, split_words

# How surely a word in each place says what the feature is.
_TITLE = 1.0
_GATE = 0.95
_OTHER_GATE = 0.8
_MENTION = 0.92
_POST = 0.85
_SHARED_POST = 0.6
_BY_RANK = [0.25 + 0.75 / (1 + rank / 12) for rank in range(200)]
_BY_POST_RANK = [0.8 * strength for strength in _BY_RANK]

# Words of process, which a title may carry but which name no feature.
PROCESS_WORDS = frozenset(
    """
    add adding allow allows alpha beta enable enhancement feature ga graduate graduated graduates graduation
    implement introduce introducing move moves new now promote promoted promoting proposal reaches stable
    support supporting supports
    """.split()  # noqa: SIM905
)
_POST_LABEL = re.compile(r"\bv?1\.\d+\b|generally available|general availability", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]  # with the small ones, which count in an acronym
    weight: float


@dataclass(frozen=True, slots=True)
class Entry:
    feature: Feature
    names: tuple[Name, ...]
    text: dict[str, float]  # a word or identifier in lower case, and how much the feature is about it
    gist: frozenset[str]
    fame: float  # from 0 to 1, by the KEPs and posts that refer to it
    seniority: float  # from 0 for the newest KEP to 1 for the oldest


def entries(catalogue: Catalogue) -> list[Entry]:
    posts: dict[int | None, list[Post]] = defaultdict(list)
    mentions: dict[int | None, list[str]] = defaultdict(list)
    for post in catalogue.posts:
        for kep in post.keps if post.kind is PostKind.POST else ():
            posts[kep].append(post)
        for mention in post.mentions:
            if mention.kep is not None:
                mentions[mention.kep].append(mention.title)
    citations = Counter(kep for feature in catalogue.features for kep in feature.readme.keps)
    owners = {gate.name: gate.features[0] for gate in catalogue.gates if gate.features}
    newest = max((feature.kep or 1 for feature in catalogue.features), default=1)
    return [
        Entry(
            feature,
            _distinct(_names(feature, owners, mentions[feature.kep], posts[feature.kep])),
            _text(feature, posts[feature.kep]),
            frozenset(feature.readme.gist),
            _fame(citations[feature.kep or 0] + len(posts[feature.kep]) + len(mentions[feature.kep])),
            1 - feature.kep / newest if feature.kep else 0.5,
        )
        for feature in catalogue.features
    ]


def _names(
    feature: Feature, owners: dict[str, str], mentions: Sequence[str], posts: Sequence[Post]
) -> Iterator[tuple[str, float]]:
    yield feature.title, _TITLE
    yield feature.readme.heading, _TITLE
    yield folder_of(feature).lstrip("0123456789"), _TITLE
    for place, gate in enumerate(feature.gates):
        if owners.get(gate, feature.id) == feature.id:
            yield gate, _OTHER_GATE if place else _GATE
    for title in mentions:
        yield title, _MENTION
    for post in posts:
        yield _POST_LABEL.sub("", post.title), _POST if post.keps[0] == feature.kep else _SHARED_POST


def _distinct(names: Iterator[tuple[str, float]]) -> tuple[Name, ...]:
    weights: dict[tuple[str, ...], float] = {}
    for text, weight in names:
        words = tuple(word for word in split_words(text) if word not in PROCESS_WORDS)
        if not STOP_WORDS.issuperset(words) and weight > weights.get(words, 0):
            weights[words] = weight
    return tuple(Name(words, weight) for words, weight in weights.items())


def _text(feature: Feature, posts: Sequence[Post]) -> dict[str, float]:
    readme = feature.readme
    text: dict[str, float] = {}
    # The stronger evidence comes later, and overwrites the weaker.
    for post in posts:
        if post.keps[0] == feature.kep:
            text.update(zip(post.terms, _BY_POST_RANK, strict=False))
    text.update(zip(readme.terms, _BY_RANK, strict=False))
    identifiers = " ".join(readme.names).lower().replace("-", "").split()
    text.update(reversed(list(zip(identifiers, _BY_RANK, strict=False))))
    return text


def _fame(references: int) -> float:
    return min(1.0, math.log1p(references) / math.log(30))
