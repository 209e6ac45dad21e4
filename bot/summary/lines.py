"""The line under a post's title, and the sentence that says what a feature does."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.summary.length import LONGEST, fitted, joined, room_for, shortened
from bot.summary.ranking import Candidate, Paragraph, candidates, ranked
from bot.summary.sentence import DEADLINE, MONTH, STAGES, Sentence, topic_of, versions_in
from bot.text.sentences import first_sentence, sentences

_SENTENCE = 250  # characters, which are six lines on a phone
# Scores are log odds, so a sentence at 0 is as likely to be good as not.
_CERTAIN = 9.0
_SURE = 0.3
_DOUBTFUL = -0.5
_CLOSE = 1.2
_PASSABLE = -1.5
_RUNNERS_UP = 3
_FEWEST_ADDED = 3  # words
_MOST_REPEATED = 0.5  # the share of a second sentence's words that the first may have used
_MOST_LISTED = 8
_LONGEST_ITEM = 120
_IN_CHINESE = {"Ahead: ": "预告：", "Highlights: ": "亮点："}
_ONLY_CHINESE = re.compile(r"(?=.*[\u4e00-\u9fff])[^\u3040-\u30ff]*")  # Japanese also has kana
_ENDING = re.compile(r"retir|deprecat|remov|frozen|freez|shut|end of|sunset|archiv|halt|maintenance", re.I)
_ON_BY_DEFAULT = re.compile(r"(?<!not )(?<!not be )\b(?:enabled|on|available) by default|defaults to enabled")
_DEFAULT = "It is on by default."
_TALLY = re.compile(
    r"\b(?:consists? of|includes|has|with) (?:a total of )?\d+ enhancements"
    r"|\d+ ?(?:[项个](?:改进|增强)|個の機能|개의 개선)"
)

_Ranking = Sequence[tuple[float, Candidate]]


class Summary(NamedTuple):
    text: str = ""
    score: float = 0.0  # of its first sentence, to choose among the summaries of several sources


def feature_summary(title: str, paragraphs: Iterable[Paragraph], sequel: bool = True) -> Summary:
    """A sentence that stands alone and, with `sequel`, perhaps one more. It names no stage or version."""
    order = ranked(title, candidates(title, paragraphs))
    if not order:
        return Summary()
    order.sort(key=lambda pair: pair[1].sentence.refers_back and pair[0] < _SURE)
    if order[0][0] < _DOUBTFUL:  # it is then mostly background, and any stated aim says more
        order.sort(key=lambda pair: not pair[1].sentence.proposes or pair[1].sentence.refers_back)
    score, best = order[0]
    other = _partner(title, order) if sequel else None
    return Summary((other and _both(best, other)) or _short(best), round(score, 2))


def best_summary(title: str, found: Iterable[Summary]) -> str:
    """Of several sources' summaries. One that only repeats the title yields to any passable other."""

    def worth(summary: Summary) -> tuple[bool, float]:
        adds = len(Sentence(first_sentence(summary.text)).added_to(topic_of(title))) >= _FEWEST_ADDED
        return adds and summary.score > _PASSABLE, summary.score

    return max((one for one in found if one.text), key=worth, default=Summary()).text


def post_line(title: str, paragraphs: Iterable[Paragraph]) -> Summary:
    """The sentence that adds most to the title, and the post's date or default if that one lacks it."""
    found = candidates(title, paragraphs)
    if update := next((one for one in found if one.written.startswith("UPDATE: ")), None):
        return Summary(_short(update), _CERTAIN)  # It overrules what follows.
    versions = versions_in(title)
    if versions and (count := tally((one.origin, one.written) for one in found)):
        return Summary(count, _CERTAIN)
    # Under a title that names a release, a sentence on another release alone is history or hope.
    timely = (
        one for one in found if not versions or not one.sentence.versions or versions & one.sentence.versions
    )
    order = ranked(title, timely)
    lines = (_line_from(title, order[start:], found) for start in range(len(order)))
    line = next(filter(None, lines), "")
    if not line:
        return Summary(score=-_CERTAIN)
    whole = _with_point(title, line, found)
    if DEADLINE.search(whole):
        return Summary(whole, _CERTAIN)
    return Summary(whole, _PASSABLE if Sentence(line).only_repeats(title) else round(order[0][0], 2))


def better_line(line: Summary, feature: Summary) -> str:
    """For a post on one feature: the feature's own sentence, where the post has only doubtful ones."""
    if line.score >= _DOUBTFUL or feature.score < _SURE or not feature.text:
        return line.text
    default = _DEFAULT if line.text.endswith(_DEFAULT) else ""
    return joined(first_sentence(feature.text), default)


def _line_from(title: str, order: _Ranking, found: Sequence[Candidate]) -> str:
    """Empty if the best sentence points back at one that cannot be shown with it."""
    best = order[0][1]
    place = found.index(best)
    if best.sentence.refers_back:
        before = found[place - 1]
        can_lead = place and before.origin is best.origin and before.stands_alone
        return _both(before, best) if can_lead and not before.sentence.refers_back else ""
    if not (other := _partner(title, order)):
        return _short(best)
    if (
        best.sentence.only_repeats(title)
        and best.sentence.words & STAGES
        and other.sentence.says_what_it_does
    ):
        return _short(other)
    return _both(*sorted((best, other), key=found.index)) or _short(best)


def _partner(title: str, order: _Ranking) -> Candidate | None:
    """A second sentence, for when the best is doubtful or says little."""
    (score, best), *others = order
    thin = best.sentence.only_repeats(title)
    if score >= _SURE and not thin:
        return None
    for other_score, other in others[:_RUNNERS_UP]:
        sentence = other.sentence
        close = other_score > _PASSABLE and (thin or other_score > score - _CLOSE)
        fresh = sentence.repeats(best.sentence) <= _MOST_REPEATED and not sentence.only_repeats(title)
        if close and fresh and not sentence.refers_back:
            return other
    return None


def _both(first: Candidate, second: Candidate) -> str:
    """Empty unless both fit. Neither is cut, since its last clause may be its point."""
    texts = [fitted(one.sentence.text, LONGEST) for one in (first, second)]
    line = joined(*texts)
    return line if all(texts) and len(line) <= room_for(line) and not texts[0].endswith("…") else ""


def _with_point(title: str, line: str, found: Sequence[Candidate]) -> str:
    shown, versions = f"{title} {line}", versions_in(title)
    if _ENDING.search(shown) and not re.search(MONTH, title) and not DEADLINE.search(line):
        for other in found:
            if DEADLINE.search(other.written) and other.stands_alone:
                repeated = other.sentence.repeats(Sentence(line)) > _MOST_REPEATED
                return _short(other) if repeated else joined(first_sentence(line), _short(other))
    if versions and "by default" not in shown.lower():
        # Only a sentence on this release counts: a later or an earlier one may have another default.
        for other in found:
            if versions_in(other.written) == versions and _ON_BY_DEFAULT.search(other.written):
                return joined(line, _DEFAULT)
    return line


def _short(candidate: Candidate) -> str:
    text = candidate.sentence.text
    return fitted(text, _SENTENCE) or shortened(text, room_for(text))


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
