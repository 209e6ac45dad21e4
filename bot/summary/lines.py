"""The line under a post's title, and the sentence that says what a feature does."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.summary.length import LONGEST, fitted, joined, room_for, shortened
from bot.summary.ranking import Candidate, Paragraph, candidates, ranked
from bot.summary.sentence import DEADLINE, MONTH, versions_in
from bot.text.sentences import first_sentence, sentences

_SENTENCE = 220  # characters, which are five lines on a phone
_PASSABLE = -1.5  # below this score, even a repeat of the title is better
_GOOD_SEQUEL = 0.0
_MOST_REPEATED = 0.4  # the share of a second sentence's words that the first may have used
_MOST_LISTED = 8
_LONGEST_ITEM = 120
_IN_CHINESE = {"Ahead: ": "预告：", "Highlights: ": "亮点："}
_ONLY_CHINESE = re.compile(r"(?=.*[\u4e00-\u9fff])[^\u3040-\u30ff]*")  # Japanese also has kana
_ENDING = re.compile(r"retir|deprecat|remov|frozen|freez|shut|end of|sunset|archiv|halt|maintenance", re.I)
_ON_BY_DEFAULT = re.compile(r"(?<!not )(?<!not be )\b(?:enabled|on|available) by default|defaults to enabled")
_TALLY = re.compile(
    r"\b(?:consists? of|includes|has|with) (?:a total of )?\d+ enhancements"
    r"|\d+ ?(?:[项个](?:改进|增强)|個の機能|개의 개선)"
)


class Summary(NamedTuple):
    text: str = ""
    score: float = 0.0  # of its first sentence, to choose among the summaries of several sources


def feature_summary(title: str, paragraphs: Iterable[Paragraph], sequel: bool = True) -> Summary:
    """A sentence that stands alone and, with `sequel`, perhaps one more. It names no stage or version."""
    order = ranked(title, candidates(title, paragraphs))
    score, best = next(order, (0.0, None))
    if not best:
        return Summary()
    first = _short(best)
    for other_score, other in order if sequel else ():
        if other_score < _GOOD_SEQUEL:
            break
        if (
            other.origin is best.origin
            and other.place > best.place
            and (both := _followed(first, best, other))
        ):
            return Summary(both, round(score, 2))
    return Summary(first, round(score, 2))


def post_line(title: str, paragraphs: Iterable[Paragraph]) -> str:
    """The sentence that adds most to the title, and the post's date or default if that one lacks it."""
    found = candidates(title, paragraphs)
    if update := next((one for one in found if one.written.startswith("UPDATE: ")), None):
        return _short(update)  # It overrules what follows.
    versions = versions_in(title)
    if versions and (count := tally((one.origin, one.written) for one in found)):
        return count
    # Under a title that names a release, a sentence on another release alone is history or hope.
    timely = (
        one for one in found if not versions or not one.sentence.versions or versions & one.sentence.versions
    )
    order = list(ranked(title, timely))
    fresh = (one for score, one in order if score > _PASSABLE and not one.sentence.only_repeats(title))
    best = next(fresh, order[0][1] if order else None)
    return _with_point(title, best, found) if best else ""


def _with_point(title: str, best: Candidate, found: Sequence[Candidate]) -> str:
    line, versions = _short(best), versions_in(title)
    if _ENDING.search(f"{title} {line}") and not re.search(MONTH, f"{title} {line}"):
        for other in found:
            if DEADLINE.search(other.written) and other.stands_alone:
                return joined(line, _short(other))
    if versions and "by default" not in f"{title} {line}".lower():
        # Only a sentence on this release counts: a later or an earlier one may have another default.
        for other in found:
            if versions_in(other.written) == versions and _ON_BY_DEFAULT.search(other.written):
                return joined(line, "It is on by default.")
    return line


def _short(candidate: Candidate) -> str:
    text = candidate.sentence.text
    return fitted(text, _SENTENCE) or shortened(text, room_for(text))


def _followed(first: str, best: Candidate, other: Candidate) -> str:
    if (
        first.endswith("…")
        or other.sentence.refers_back
        or other.sentence.repeats(best.sentence) > _MOST_REPEATED
    ):
        return ""
    second = fitted(other.sentence.text, LONGEST - len(first) - 1)
    return second and joined(first, second)


def with_items(lead: str, items: Sequence[str]) -> str:
    """A paragraph that ends in a colon, with the list below it. Empty if the items are whole texts."""
    names = [first_sentence(item).rstrip(".;,:") for item in items]
    brief = lead.endswith(":") and names and all(len(name) <= _LONGEST_ITEM for name in names[:3])
    return f"{lead} {'; '.join(names)}." if brief else ""


def tally(paragraphs: Iterable[Paragraph]) -> str:
    """An announcement's count of its enhancements."""
    counting = (part for _, text in paragraphs if _TALLY.search(text) for part in sentences(text))
    found = next((part for part in counting if _TALLY.search(part) and not part.endswith("?")), "")
    return fitted(found, LONGEST) if found else ""


def listing(label: str, names: Iterable[str]) -> str:
    """As many names as fit. A single one is never hidden behind "and 1 more"."""
    names = [name for name in dict.fromkeys(name.rstrip(".!。！") for name in names) if name]
    comma, more, stop = "; ", "and {} more", "."
    if label in _IN_CHINESE and _ONLY_CHINESE.fullmatch("".join(names)):
        label, comma, more, stop = _IN_CHINESE[label], "；", "另有 {} 项", "。"
    for shown in range(min(len(names), _MOST_LISTED), 0, -1):
        if len(label + comma.join(names[:shown])) <= room_for(stop) - len(more) - 3:
            rest = names[shown:] if len(names) - shown < 2 else [more.format(len(names) - shown)]
            return label + comma.join(names[:shown] + rest) + stop
    return ""
