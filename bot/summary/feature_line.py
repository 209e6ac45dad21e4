"""Which of all that was written on a feature tells a user what it lets them do, and whether any does."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.summary.card_summary import CODE, FOR_REVIEWERS, FOR_USERS, WISH
from bot.summary.lead_ins import CHANGE
from bot.summary.lines import OF_ITS_DAY, feature_summary
from bot.summary.ranking import Origin, weights
from bot.summary.sentence import Sentence, topic_of
from bot.summary.voice import in_one_voice, without_gate
from bot.text.length import fitted
from bot.text.sentences import first_sentence
from bot.text.words import FILLER_WORDS, split_words, stems

_LINE, _LONGEST = 170, 230  # characters
_FEW = 5  # words
_GOOD = (0.8, 0.0, 0.0, 0.0, 0.3, 0.5)  # the log odds that a line needs, by the words of its name

# A wish, a sentence that leans on another or speaks of its own text, a note on what its author did,
# a gate or a default, which the headline gives as they really are, and an API version, which goes stale.
_NO_FACT = re.compile(
    rf"{WISH.pattern}|\b(?:th[eo]se|such(?! as| that)|that information|outlined|[Bb]y default|feature gate)\b"
    r"|#\d|\bv\dalpha\d|^(?:This (?:tutorial|task|guide)|\w+ed (?:the |an? |`)"
    r"|Besides|Improves upon|Migrates|Moves|Promotes)"
)
_ORDER = re.compile(rf"{CHANGE} ", re.I)
_CUES: dict[str, str | re.Pattern[str]] = {
    "opens with a verb": r"^(?!Users|Kubernetes|Pods)\w+[^su]s (?!are|is|can|have|that)",
    "an outcome": r"^(?:Reduce|Improve|Optimize|Avoid|Prevent|Eliminate|Speed|Simplifie|Protect|Help)s ",
    "people can": r"(?i)\b(?:allow|enabl|let|help|giv)\w* (?:\w+ ){0,2}(?:you|users?|admin\w*|operators"
    r"|developers|authors|workloads)\b|\b(?:you|users|admin\w*|operators) (?:can|may)\b",
    "something can": r"\bcan (?!be)",
    "for users": FOR_USERS,
    "an example": r"\b(?:such as|like|for example|e\.g)\b",
    "a contrast": r"\b(?:instead of|rather than|without|no longer)\b",
    "a purpose": r"\b(?:so|to (?:avoid|prevent|reduce)|allowing|enabling|reducing|preventing|improving)\b",
    "for reviewers": FOR_REVIEWERS,
    "a piece of API": r"^(?:Add|Introduce|Define|Extend|Augment|Update|Enable)\w* (?:\S+ ){0,7}"
    r"(?:fields?|APIs?|types?|options?|gate|handler|condition|struct|interface)\b",
    "inner parts": r"(?i)\b(?:plugins?|queue|cache|client-go|library|logic|code|implement\w*|internal\w*"
    r"|RPCs?|CRI|controller)\b",
    "abstract": r"\b(?:mechanism|approach|solution|model|framework|functionality|capabilities|architecture"
    r"|behavior|complex|modern|powerful|flexible|various|experience|enhanc\w+)\b",
    "its authors": r"\b(?:[Ww]e|us|our)\b",
    "not yet so": r"\b(?:should|would|will|must|may|might|aims?|aiming)\b",
    "background": r"(?i)\b(?:currently|today|previously|existing|however|problem|issues?)\b",
    "opens with a condition": r"^(?:If|When|In|On|For|With|Unlike|While|By|As|Because|Since) ",
    "many clauses": r",.*,.*,|[:;]",
}


class Writer(StrEnum):
    KEP = "KEP"
    RELEASE = "release post"
    BLOG = "blog post"
    GATE_PAGE = "gate page"
    MANUAL = "manual"
    NOTE = "release note"
    LWKD = "LWKD"


class Offer(NamedTuple):
    """A sentence, as it would stand under the name."""

    text: str
    writer: Writer
    score: float  # among those of its own text
    is_first: bool  # it is the best of those
    credit: str = ""


def offers_of(
    writer: Writer, best: str, score: float, runners_up: Iterable[tuple[str, float]], credit: str = ""
) -> Iterator[Offer]:
    for place, (written, worth) in enumerate([(first_sentence(best), score), *runners_up]):
        text = in_one_voice(written)
        line = text and (fitted(text, _LINE) or fitted(text, _LONGEST))
        if line and not line.endswith("…") and not OF_ITS_DAY.search(line):
            yield Offer(line, writer, worth, not place, credit)


def offers_in(writer: Writer, name: str, text: str, credit: str = "") -> Iterator[Offer]:
    found = feature_summary(name, [(Origin.GATE_PAGE, without_gate(text))], sequel=False)
    return offers_of(writer, found.text, found.score, found.runners_up, credit)


def feature_line(name: str, offers: Sequence[Offer]) -> Offer | None:
    """None if the name is better off alone. The more that a name says, the better a sentence has to be."""
    by_trait, _ = weights("line")
    scores = (
        sum(by_trait.get(k, 0) * value for k, value in one.items()) for one in line_traits(name, offers)
    )
    scored = (pair for pair in zip(scores, offers, strict=True) if _says_what_it_does(name, pair[1].text))
    score, best = max(scored, default=(0, None))
    return best if score >= _GOOD[: name.count(" ") + 1][-1] else None


def line_traits(name: str, offers: Sequence[Offer]) -> Iterator[dict[str, float]]:
    """What several writers say is the point, and what only one says is mostly a detail."""
    named, said = _stems(name), [_stems(one.text) for one in offers]
    for offer, own in zip(offers, said, strict=True):
        text, others = offer.text, [one for one in said if one is not own]
        added = {stem for stem in own - named if stem not in name.lower()}  # "watchcache" is in WatchCache.
        yield {
            "any": 1,
            f"in a {offer.writer}": 1,
            "score in its text": offer.score / 2,
            "best of its text": offer.is_first,
            "under a gate": " " not in name,
            "alone": not others,
            "words added": min(len(added), 12) / 6,
            "few words added": len(added) < _FEW,
            "share added": len(added) / max(len(own), 1),
            "share of the name": len(own & named) / max(len(named), 1),
            "adds what others add": _agreement(added, [one - named for one in others]),
            "says what others say": _agreement(own, others),
            "share that others have": len(added & frozenset().union(*others)) / max(len(added), 1),
            "length": len(text) / 100,
            "long": max(len(text) - _LINE, 0) / 60,
            "code names": min(sum(one not in name for one in CODE.findall(text)), 3) / 2,
            "defines the name": Sentence(text).defines(topic_of(name)),
            **{cue: 1 for cue, pattern in _CUES.items() if re.search(pattern, text)},
        }


def _says_what_it_does(name: str, text: str) -> bool:
    """Under "Deprecate tapes", a sentence that opens with "Deprecates" only goes over that again."""
    opening, verb = (stems(split_words(one)[:1]) for one in (name, text))
    return not _NO_FACT.search(text) and not (opening == verb and _ORDER.match(name))


def _stems(text: str) -> set[str]:
    return set(stems([word for word in split_words(text) if word not in FILLER_WORDS]))


def _agreement(words: set[str], others: Sequence[set[str]]) -> float:
    """The mean overlap, scaled to weigh like the other traits."""
    overlaps = (len(words & one) / math.sqrt(max(len(words) * len(one), 1)) for one in others)
    return 4 * math.fsum(overlaps) / max(len(others), 1)
