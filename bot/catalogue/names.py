"""The one name of each feature: of all that upstream calls it, the one that agrees most with the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.model.feature import Feature
from bot.summary import plain_heading
from bot.summary.sentence import STAGES, words_of
from bot.text.words import STOP_WORDS, split_words, stems

# These words say that it is new or whose it is, and not what it is.
_PADDING = re.compile(
    r"^(?:Kubernetes(?: v?1\.\d+)?:? )?(?:(?:Add|Implement|Introduc(?:e|ing)|Support(?:ing)?)(?: support)?"
    r"(?: for| of)? (?!to )|(?:Allows?(?: setting)?|Enable|Expose) (?!.* (?:to|for) \w+ing |.* to |for ))?"
    r"(?:(?:an?|the|new) )*|\s+(?:(?:in|for) Kubernetes|Design Doc)$|\.$",
    re.I,
)
_ADDED_TO = re.compile(r"(?<!ption)(?<!ility)(?<!olicy)(?<!pport)(?<!\)) to (?=the |[A-Z]|(?:\S+ ){1,2}\S+$)")
_RELEASE = re.compile(r"^Kubernetes v?1\.\d+: ")
_CLAUSE = re.compile(r" (?:forbids|reports|supports|uses|allows) |\bWay to\b")
_OWNER = re.compile(r"\b(?:[Kk]ube(?:let|ctl|rc|adm|-proxy)|Windows)\b")
_SLUG = re.compile(r"[a-z]+(?:-[a-z\d]+)+")
_PLAIN_WORD = re.compile(r"(?!kube|cgroup|etcd|[ni]\w+tables)[a-z-]+ ")
_LEAST_AGREEMENT = 0.5  # with some other source; a name that is far from all of them is of one part only
_PER_WORD = 0.015
_MOST_WORDS, _PER_FURTHER_WORD = 6, 0.04
_LONGEST_LABEL = 4  # words; a longer name that opens with a verb reads as an order
_LIKE_ITS_GATE = 0.25  # People type the gate's name, and so come to use its words.
# A name is a noun phrase.
_ORDER = re.compile(
    r"^(?:Allow|Authorize|Avoid|Configure|Consider|Decouple|Define|Discover|Enable|Ensure|Expose|Extend"
    r"|Improve|Integrate|Manage|Make|Provide|Report|Resize|Restrict|Take|Tune|Understand|Use)(?= )"
)
_AWKWARD = re.compile(
    _ORDER.pattern
    + r"|^(?:Only allows?|Allows|Accessing|Announcing|Extending|Graduat\w+|Increas\w+|Moving|Promot\w+"
    r"|Relaxing|Run) "
    r"|\b(?:to (?:GA|beta|stable)|General Availability|a\.k\.a|aka)\b|[{\"!:]"
)


def choose_name(feature: Feature, headings: Iterable[str], posts: Sequence[str], pages: Iterable[str]) -> str:
    """From release posts' headings and its own posts' titles, newest first, and the manual's headings."""
    own = [_trimmed(title) for title in (feature.title, feature.readme.heading) if title]
    announced, blogged, manual = (
        [_trimmed(plain_heading(_RELEASE.sub("", title))) for title in titles]
        for titles in (headings, posts, pages)
    )
    names = [name for name in (*announced, *own, *blogged, *manual) if name]
    gate = _words(" ".join(feature.follows[-1:]))
    votes = [_words(name) for name in (*dict.fromkeys(names), *feature.follows[-1:])]
    # A section's title relies on the page around it. In "X graduates to beta", X is meant to be recognised.
    favour = (
        {name: 0.04 if _words(name) == gate and len(gate) > 2 else -0.04 for name in manual}
        | dict.fromkeys(own, 0.0)
        | dict.fromkeys(announced, 0.04)
    )
    staged = (name for name, title in zip(blogged, posts, strict=True) if words_of(title.lower()) & STAGES)
    favour |= {next(staged, ""): 0.18}

    def agreement(name: str) -> float:
        words, length = _words(name), len(name.split())
        shares = sorted(_likeness(words, vote) for vote in votes)[:-1]
        if name not in own and max(shares, default=0) < _LEAST_AGREEMENT:
            return -1
        style = favour.get(name, 0) - 0.2 * bool(_AWKWARD.search(name.removeprefix("DRA: ")))
        style -= _PER_WORD * length + _PER_FURTHER_WORD * max(length - _MOST_WORDS, 0)
        return sum(shares) / max(len(shares), 1) + _LIKE_ITS_GATE * _likeness(words, gate) ** 2 + style

    fit = [name for name in names if _is_a_name(name, feature)]
    name = max(fit, key=agreement, default=feature.title)
    # Of the same words, the most careful spelling: with its hyphens, and with a kind's name in one piece.
    alike = (one for one in fit if stems(split_words(one)) == stems(split_words(name)))
    name = min(alike, key=lambda one: len(one.split()), default=name)
    if len(name.split()) > _LONGEST_LABEL:
        name = _ORDER.sub(lambda verb: verb[0].removesuffix("e") + "ing", name)
    is_dra = feature.title.startswith("DRA") and not re.search("DRA|dynamic resource", name, re.I)
    return f"DRA: {name}" if is_dra else name


def distinct(features: Sequence[Feature]) -> tuple[Feature, ...]:
    """Features that would share a name go by their KEPs' titles, but only live ones compete."""
    uses = Counter(feature.name.lower() for feature in features)
    live = Counter(feature.name.lower() for feature in features if not feature.withdrawn)
    return tuple(
        one if (uses if one.withdrawn else live)[one.name.lower()] == 1 else replace(one, heading="")
        for one in features
    )


def _is_a_name(name: str, feature: Feature) -> bool:
    """Not a bare gate or folder, and not one that leaves out whose feature it is."""
    is_bare = " " not in name and (name not in feature.title or bool(_SLUG.fullmatch(name)))
    is_clause = _CLAUSE.search(name) and name not in feature.title
    return not (is_bare or is_clause) and all(
        part.lower() in name.lower() for part in _OWNER.findall(feature.title)
    )


def _trimmed(title: str) -> str:
    name = _PADDING.sub("", title)
    if title.startswith(("Add ", "Introduce ")):  # "Add X to Y" without its verb is a stump.
        name = _ADDED_TO.sub(" in ", name, 1)
    return name.capitalize()[0] + name[1:] if _PLAIN_WORD.match(name) else name


def _words(name: str) -> frozenset[str]:
    return frozenset(stems([word for word in split_words(name) if word not in STOP_WORDS]))


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)
