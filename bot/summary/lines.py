"""The line under a post's title, and the sentence that says what a feature does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from bot.summary.lead_ins import without_ceremony, without_itself
from bot.summary.lists import COVERS, Contents, listing, tally
from bot.summary.ranking import Candidate, Origin, Paragraph, candidates, ranked
from bot.summary.sentence import (
    BENEFIT,
    DEADLINE,
    MONTH,
    STAGES,
    Sentence,
    coverage,
    topic_of,
    versions_in,
)
from bot.summary.voice import as_statement, in_one_voice
from bot.text.length import LONGEST, fitted, joined, room_for, shortened
from bot.text.sentences import first_sentence, sentences

_SENTENCE = 250  # characters, which are six lines on a phone
# Scores are log odds, so a sentence at 0 is as likely to be good as not.
_CERTAIN = 9.0
_GOOD_ENOUGH = 1.2
_SURE = 0.3
_DOUBTFUL = -0.5
_CLOSE = 1.2
_POOR = -1.0
PASSABLE = -1.5
_HOPELESS = -2.0
_RUNNERS_UP = 3
_KEPT = 5  # of the runners-up
_FEWEST_ADDED = 3  # words
_A_FULL_SENTENCE = 20  # words
_MOST_REPEATED = 0.5  # the share of a second sentence's words that the first may have used
_ENOUGH_ADDED = 8  # words that the title lacks
_RETOLD = 0.75  # the share of a title that a sentence repeats
_SAME_SUBJECT = 0.3  # the share of a title that a feature's name and sentence must hold
_ENDING = re.compile(r"retir|deprecat|remov|frozen|freez|shut|end of|sunset|archiv|halt|maintenance", re.I)
_ON_BY_DEFAULT = re.compile(r"(?<!not )(?<!not be )\b(?:enabled|on|available) by default|defaults to enabled")
_NOT_YET = re.compile(r"\b(?:would|expect\w*|plan\w*|future|once|if)\b", re.I)
OF_ITS_DAY = re.compile(r"^(?:Currently|Today)|\b(?:KEP|proposal)\b")
_ACRONYM = re.compile(r"\b(?!API|KEP|DRA|CSI|CRI|GA\b)[A-Z]{3,}\b")
_OF_ITSELF = re.compile(r"\b[Tt]his (?:\w+ )?(?:blog\w*|post|article|guide|document|tutorial|interview)\b")
_PRAISE = re.compile(
    r"\b(?:major|significant) (?:milestone|step|progress)|full potential|first tranche|paves the way"
    r"|continue[ds] to (?:grow|mature)|officially graduated|^Some "
)
_AFTERWARDS = re.compile(r"After(?:wards?| th\w+ \w+), .*\bno ")
_TLDR = re.compile(r"tl;?dr\b", re.I)
_DATE = re.compile(rf"(?:{MONTH}) \d+")
_DEFAULT = "It is on by default."

_Ranking = Sequence[tuple[float, Candidate]]


class Summary(NamedTuple):
    text: str = ""
    score: float = 0.0  # of its first sentence, to choose among the summaries of several sources
    for_users: bool = False  # it is from a release post or the manual, and not from a design
    runners_up: tuple[tuple[str, float], ...] = ()  # the next best sentences of its text, with their scores


def feature_summary(title: str, paragraphs: Iterable[Paragraph], sequel: bool = True) -> Summary:
    """A sentence that stands alone and, with `sequel`, perhaps one more. It names no stage or version."""
    found = candidates(title, paragraphs)
    order = ranked(title, found)
    if not order:
        return Summary(runners_up=_runners_up(title, found, order))
    order.sort(key=lambda pair: pair[1].sentence.refers_back and pair[0] < _SURE)
    if order[0][0] < _DOUBTFUL:  # it is then mostly background, and any stated aim says more
        order.sort(key=lambda pair: not pair[1].sentence.proposes or pair[1].sentence.refers_back)
    # An acronym is the point of a title, so a sentence without it is background if a stated aim has it.
    missed = [name for name in _ACRONYM.findall(title) if name not in order[0][1].sentence.text]
    aims = [pair for pair in order if pair[1].sentence.proposes and not pair[1].sentence.refers_back]
    if missed and aims and aims[0][0] > _POOR and all(name in aims[0][1].sentence.text for name in missed):
        order = aims
    score, best = order[0]
    other = _partner(title, order) if sequel else None
    text = (other and _both(best, other)) or _short(best)
    return Summary(text, round(score, 2), runners_up=_runners_up(title, found, order[1:]))


def _runners_up(title: str, found: Sequence[Candidate], rest: _Ranking) -> tuple[tuple[str, float], ...]:
    """Under a name, "This will allow…" needs no sentence before it, and is often the point."""
    reworded = ((one, in_one_voice(one.sentence.text)) for one in found if one.sentence.continues)
    freed = (replace(one, sentence=Sentence(text, True)) for one, text in reworded)
    order = sorted((*rest, *ranked(title, freed)), key=lambda pair: -pair[0])
    return tuple((_short(one), round(score, 2)) for score, one in order[:_KEPT] if score > _HOPELESS)


def adds_to(title: str, sentence: str) -> bool:
    return len(Sentence(sentence).added_to(topic_of(title))) >= _FEWEST_ADDED


def post_line(title: str, paragraphs: Sequence[Paragraph], contents: Contents | None = None) -> Summary:
    """What adds most to the title, and the post's date or default if that lacks it."""
    return post_lines(title, paragraphs, contents)[0]


def post_lines(
    title: str, paragraphs: Sequence[Paragraph], contents: Contents | None
) -> tuple[Summary, Summary]:
    """Its `post_line`, and one with only what it says of its subject: no headings, and nothing on itself."""
    found, versions = candidates(title, paragraphs), versions_in(title)
    # Under a title that names a release, a sentence on another release alone is history or hope.
    timely = (
        one for one in found if not versions or not one.sentence.versions or versions & one.sentence.versions
    )
    order = ranked(title, timely)
    default = _DEFAULT * _is_on_by_default(versions, paragraphs)
    whole = _post_line(title, found, order, contents, default)
    if ending := _ENDING.search(title) and _last_day(paragraphs):
        return whole, Summary(ending, _CERTAIN)
    told = [one for one in found if not _OF_ITSELF.search(one.written)]
    if not contents and len(told) == len(found):
        return whole, whole
    order = [pair for pair in order if not _OF_ITSELF.search(pair[1].written)]
    return whole, _post_line(title, told, order, None, default)


def _post_line(
    title: str, found: Sequence[Candidate], order: _Ranking, contents: Contents | None, default: str
) -> Summary:
    if update := next((one for one in found if one.written.startswith("UPDATE: ")), None):
        return Summary(_short(update), _CERTAIN)  # It overrules what follows.
    own_summary = (one for one in found if one.origin is Origin.POST_TLDR or _TLDR.match(one.written))
    if tldr := next(
        (one for one in own_summary if one.stands_alone and one.sentence.covers(topic_of(title))), None
    ):
        return Summary(_with_date(title, _short(tldr), found), _CERTAIN)
    if versions_in(title) and (count := tally((one.origin, one.written) for one in found)):
        return Summary(count, _CERTAIN)
    if contents and contents.are_features and (names := listing("Highlights: ", contents.names, _SENTENCE)):
        return Summary(names)
    line, score, *_ = _with_contents(title, _own_line(title, found, order, alone=bool(contents)), contents)
    if not line:
        return Summary(score=-_CERTAIN)
    line = _with_date(title, line, found)
    line = line if "default" in f"{title} {line}".lower() else joined(line, default)
    return Summary(line, _CERTAIN if DEADLINE.search(line) else round(score, 2))


def _last_day(paragraphs: Sequence[Paragraph]) -> str:
    """When something ends, and what is so after that."""
    pairs = (pair for _, text in paragraphs for pair in pairwise(sentences(text)))
    dated = (pair for pair in pairs if DEADLINE.search(pair[0]) and _AFTERWARDS.match(pair[1]))
    return next((joined(*pair) for pair in dated if len("".join(pair)) < _SENTENCE), "")


def better_line(title: str, line: Summary, name: str, found: Iterable[Summary]) -> str:
    """For a post on the one feature called `name`: a summary of that, if it is the likelier to be good."""
    topic = topic_of(title) - topic_of("Kubernetes")
    score, best = max(line.score, PASSABLE), ""
    for one in found if line.score < _GOOD_ENOUGH else ():
        text = first_sentence(one.text)
        worth = min(one.score, _POOR) if Sentence(text).only_repeats(title) else one.score
        fits = coverage(topic, f"{name} {one.text}".lower()) >= _SAME_SUBJECT and not OF_ITS_DAY.search(text)
        if text and fits and worth > score:
            score, best = worth, text
    return joined(as_statement(best), _DEFAULT * line.text.endswith(_DEFAULT)) if best else line.text


def if_good(title: str, line: Summary, *, has_a_feature: bool) -> str:
    """A post's line, unless it is doubtful, cut off, or tells no more than a stage.

    The line of a feature can stand in for it, and has had the pick of several sources.
    """
    words = Sentence(line.text).words
    is_slight = (has_a_feature and "graduated" in words) or len(words) < _A_FULL_SENTENCE
    is_bare = not words.isdisjoint(STAGES) and words.isdisjoint(BENEFIT) and is_slight
    sentence, topic = Sentence(line.text), topic_of(title) - topic_of("Kubernetes announcing introducing")
    repeats = sentence.covers(topic) >= _RETOLD and len(sentence.added_to(topic)) < _ENOUGH_ADDED
    is_bare |= bool(_PRAISE.search(line.text)) or (repeats and not DEADLINE.search(line.text))
    is_good = line.score >= (_GOOD_ENOUGH if has_a_feature else _SURE)
    return (
        in_one_voice(without_itself(line.text))
        if is_good and not is_bare and not line.text.endswith("…")
        else ""
    )


def without_contents(line: str) -> str:
    """For a digest, where a list of a post's headings takes more room than it is worth."""
    return line.partition(COVERS)[0].rstrip()


def without_default(line: str) -> str:
    """For a post on several features, where "it" could be taken for the wrong one."""
    return line.removesuffix(_DEFAULT).rstrip()


def _own_line(title: str, found: Sequence[Candidate], order: _Ranking, alone: bool) -> Summary:
    top = order[0][0] if order else 0.0
    if top < _DOUBTFUL:  # it then sets the scene, and "What is X?" comes to the point
        order = sorted(order, key=lambda pair: pair[1].origin is not Origin.POST_SUBJECT)
    for start, (score, best) in enumerate(order):
        if line := without_ceremony(_line_from(title, order[start:], found, alone), title):
            if Sentence(line).only_repeats(title):
                return Summary(line, PASSABLE)
            return Summary(line, (score if start else top) - _CLOSE * best.sentence.refers_back)
    return Summary(score=-_CERTAIN)


def _with_contents(title: str, line: Summary, contents: Contents | None) -> Summary:
    """Headings stand in for a doubtful sentence, and fill out one that only presents the post."""
    if not contents:
        return line
    sentence = Sentence(line.text)
    vague = sentence.is_about_the_post and len(sentence.added_to(topic_of(title))) < _ENOUGH_ADDED
    if line.score >= _SURE and not vague and not contents.lead:
        return line
    covers = listing(COVERS, contents.names, _SENTENCE - len(line.text), fewest=2)
    if contents.lead or line.score < _POOR or (not covers and line.score < _DOUBTFUL):
        return Summary(listing(COVERS, contents.names, _SENTENCE) or line.text, line.score)
    return Summary(joined(line.text, covers), line.score)


def _line_from(title: str, order: _Ranking, found: Sequence[Candidate], alone: bool) -> str:
    """Empty if the best sentence points back at one that cannot be shown with it."""
    best = order[0][1]
    place = found.index(best)
    if best.sentence.refers_back:
        before = found[place - 1]
        can_lead = place and before.origin is best.origin and before.stands_alone
        return _both(before, best) if can_lead and not before.sentence.refers_back else ""
    whole = fitted(best.sentence.text, _SENTENCE) or fitted(best.sentence.text, room_for(best.sentence.text))
    if not (other := _partner(title, order)):
        return whole or ("" if order[1:] else _short(best))
    if best.sentence.only_repeats(title):
        return _short(other)
    both = _both(*sorted((best, other), key=found.index))
    return both if both and len(both) <= _SENTENCE and not alone else whole


def _partner(title: str, order: _Ranking) -> Candidate | None:
    """A second sentence, for when the best is doubtful or says little."""
    (score, best), *others = order
    thin = best.sentence.only_repeats(title)
    if score >= _SURE and not thin:
        return None
    for other_score, other in others[:_RUNNERS_UP]:
        sentence = other.sentence
        close = other_score > PASSABLE and (thin or other_score > score - _CLOSE)
        fresh = sentence.repeats(best.sentence) <= _MOST_REPEATED and not sentence.only_repeats(title)
        if close and fresh and not sentence.refers_back:
            return other
    return None


def _both(first: Candidate, second: Candidate) -> str:
    """Empty unless both fit. Neither is cut, since its last clause may be its point."""
    texts = [fitted(one.sentence.text, LONGEST) for one in (first, second)]
    line = joined(*texts)
    return line if all(texts) and len(line) <= room_for(line) and not texts[0].endswith("…") else ""


def _with_date(title: str, line: str, found: Sequence[Candidate]) -> str:
    shown = f"{title} {line}"
    if _ENDING.search(shown) and not re.search(MONTH, title) and not DEADLINE.search(line):
        for other in found:
            if DEADLINE.search(other.written) and other.stands_alone:
                same_date = any(date in line for date in _DATE.findall(other.written))
                repeated = same_date or other.sentence.repeats(Sentence(line)) > _MOST_REPEATED
                return _short(other) if repeated else joined(first_sentence(line), _short(other))
    return line


def _is_on_by_default(versions: frozenset[str], paragraphs: Iterable[Paragraph]) -> bool:
    """Only a sentence on this release counts: a later or an earlier one may have another default."""
    parts = (part for _, text in paragraphs if versions and "default" in text for part in sentences(text))
    return any(
        versions_in(part) == versions and _ON_BY_DEFAULT.search(part) and not _NOT_YET.search(part)
        for part in parts
    )


def _short(candidate: Candidate) -> str:
    text = candidate.sentence.text
    return fitted(text, _SENTENCE) or shortened(text, room_for(text))
