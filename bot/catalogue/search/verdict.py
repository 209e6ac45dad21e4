"""Weighing the signs into a winner, a short list or nothing."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.catalogue.search.signs import Signs

# Scores are log-odds, so one point more is 2.7 times as likely. The weights are rounded from a
# regression on the tuning queries; `make eval` shows what a change to any figure here does.
_WEIGHTS = Signs(
    present=3,
    coverage=5.5,
    weakest=1,
    about=6,
    identifier=4,
    likeness=3.5,
    exact=4.5,
    standing=5,
    seniority=2.5,
    shipped=0.8,
    withdrawn=-5,
    bare_gate=-3,
)
_MOST_OF_QUERY = 0.65
_HALF_A_NAME = 0.45
_PLAUSIBLE_COVERAGE, _CONVINCING_COVERAGE = 0.47, 0.55
_PLAUSIBLE_SCORE, _CONVINCING_SCORE = 15.5, 18
_UNRIVALLED_SCORE = 16  # convincing when nothing else is plausible
_BROAD = 6  # a query that is in the names of so many features is a topic, such as "windows"
_CLEAR_LEAD = 0.15  # over the runner-up
_CLEAR_SHARE = 0.3  # of the odds of all
_LISTED_WITHIN = 3
_MOST_LISTED = 5


class Verdict(NamedTuple):
    best: list[int]  # places of entries, best first
    sure: bool  # of the first


def judge(signs: Mapping[int, Signs], words: int) -> Verdict:
    """`words` counts the query's telling words."""
    # Some README holds any one or two words by chance, but seldom three or four.
    length_bonus = 2 * min(words - 1, 3)
    scores = {place: _score(each) + length_bonus for place, each in signs.items()}
    ranked = [place for place in signs if _is_plausible(signs[place], scores[place])]
    ranked.sort(key=lambda place: -scores[place])
    if not ranked:
        return Verdict([], sure=False)
    first = ranked[0]
    behind = [scores[first] - scores[place] for place in ranked]
    listed = [place for place, gap in zip(ranked, behind, strict=True) if gap < _LISTED_WITHIN]
    sure = (
        _is_convincing(signs[first], scores[first], unrivalled=len(ranked) == 1)
        and scores[first] == max(scores.values())
        and _is_clear(behind)
        and not _is_topic([signs[place] for place in ranked])
    )
    return Verdict(listed[:_MOST_LISTED], sure)


def _score(signs: Signs) -> float:
    return sum([weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True)])


def _is_named(signs: Signs) -> bool:
    """Whether the words that are found make up a good part of one name."""
    return signs.present >= 0.5 and signs.likeness >= _HALF_A_NAME * signs.present


def _is_plausible(signs: Signs, score: float) -> bool:
    return _is_named(signs) or (
        signs.present >= _MOST_OF_QUERY
        and signs.coverage >= _PLAUSIBLE_COVERAGE
        and score >= _PLAUSIBLE_SCORE
    )


def _is_convincing(signs: Signs, score: float, unrivalled: bool) -> bool:
    enough = _UNRIVALLED_SCORE if unrivalled else _CONVINCING_SCORE
    return signs.coverage >= _CONVINCING_COVERAGE and (_is_named(signs) or score >= enough)


def _is_topic(ranked: Sequence[Signs]) -> bool:
    return ranked[0].likeness < 0.6 and sum(signs.weakest > 0.9 for signs in ranked) >= _BROAD


def _is_clear(behind: Sequence[float]) -> bool:
    """Whether the best leads both the runner-up and the crowd, given how far behind it each one is."""
    share = 1 / sum(math.exp(-gap) for gap in behind)
    return share >= _CLEAR_SHARE and all(gap >= _CLEAR_LEAD for gap in behind[1:])
