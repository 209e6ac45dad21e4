"""Pick the one or two sentences of a post or a KEP that say what changed and why it matters."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.sources.prose import summary_cues as cues
from bot.sources.prose.document import Passage
from bot.sources.prose.readme_openings import openings
from bot.sources.prose.summary_cues import Sentence
from bot.text.sentences import sentences

_SENTENCES_READ = 20
_MORE_FOR_POSTS = 100  # a digest shows only one of the two sentences
_MOST_PREVIEWED = 8
_GOOD_SEQUEL = 0.7
_GOOD_KEP_OPENING = 2.2
_RELEASE_TALLY = re.compile(
    r"\b(?:consists? of|includes|has|with) (?:a total of )?\d+ enhancements|包[含括] ?\d+ ?[项个]"
)
_COUNT = re.compile(r"(?<![\d.])\d+ .{0,45}(?:alpha|beta|stable)", re.I)
_TALLY_WORDS = frozenset({"enhancements", "改进", "增强"})
# A KEP's talk of its own scope, and of other KEPs.
_PAPERWORK = re.compile(
    r"(?:KEP|proposal|enhancement|[Ww]e) (?:does|do|will|is) not|of scope|non-goal|follow-up"
    r"|(?:[Ww]e|will)(?: only)? focus on"
    r"|(?:parent|[Oo]ther|previous|separate) KEP|^This KEP is |^(?:The |In )?(?:KEP[- ]?#?|#)\d"
)


@dataclass(frozen=True, slots=True)
class _Candidate:
    sentence: Sentence
    paragraph: int
    place: int  # among the sentences, some of which may have been left out


def summarise_post(title: str, passages: Sequence[Passage], description: str = "") -> str:
    """`description` is the author's own teaser, if there is one. Empty when the post has no prose."""
    paragraphs = (passage.text for passage in passages if passage.tag == "p" and not passage.aside)
    candidates = _candidates([" ".join(description.split()), *islice(paragraphs, _SENTENCES_READ)])
    if tally := _tally([candidate.sentence for candidate in candidates]):
        return tally
    topic, versions = cues.topic_of(title), cues.versions_in(title)
    worths = [_worth_in_post(candidate.sentence, topic, versions) for candidate in candidates]
    best = _opening(candidates, worths)
    if best is None:
        return ""
    # "X was alpha in v1.27. Version 1.32 moved that support to beta."
    history = candidates[best].sentence.versions and candidates[best - 1].sentence.versions
    return (history and _with_antecedent(candidates, best)) or _summary(
        candidates, best, topic, _MORE_FOR_POSTS
    )


def summarise_preview(titles: Sequence[str]) -> str:
    """A preview's prose opens with boilerplate, so its summary lists the changes that it names."""
    names = [name for name in dict.fromkeys(title.rstrip(".!。！") for title in titles) if name]
    chinese = any(map(cues.is_chinese, names))
    label, comma, more, stop = (
        ("预告：", "；", "另有 {} 项", "。") if chinese else ("Ahead: ", "; ", "and {} more", ".")
    )
    for shown in range(min(len(names), _MOST_PREVIEWED), 0, -1):
        rest = [more.format(len(names) - shown)] if names[shown:] else []
        text = label + comma.join(names[:shown] + rest) + stop
        if len(text) <= cues.room_for(text):
            return text
    return ""


def summarise_kep(title: str, readme: str) -> str:
    """From the first opening section that says what is proposed. A summary may only state the problem."""
    topic, fallback = cues.topic_of(title), ""
    for paragraphs in openings(readme):
        candidates = [found for found in _candidates(paragraphs, in_kep=True) if _is_lasting(found.sentence)]
        worths = [_worth_in_kep(candidate.sentence, topic) for candidate in candidates]
        if (best := _opening(candidates, worths)) is not None:
            summary = _with_antecedent(candidates, best) or _summary(candidates, best, topic)
            if worths[best] >= _GOOD_KEP_OPENING and not candidates[best].sentence.continues:
                return summary
            fallback = fallback or summary
    return fallback


def _is_lasting(sentence: Sentence) -> bool:
    """Not paperwork, nor stages and versions: those go stale, and the card gives the real ones."""
    return not (sentence.versions or sentence.words & cues.STAGES or _PAPERWORK.search(sentence.text))


def _tally(opening: Sequence[Sentence]) -> str:
    """An announcement's count of enhancements, and how many are at each stage."""
    for index, sentence in enumerate(opening):
        if sentence.words & _TALLY_WORDS and _RELEASE_TALLY.search(sentence.text) and sentence.is_statement:
            split = [part.original for part in opening[index + 1 : index + 2] if _COUNT.search(part.text)]
            return cues.fitted(cues.joined(sentence.text, *split), cues.LONGEST)
    return ""


def _with_antecedent(candidates: Sequence[_Candidate], best: int) -> str:
    """A sentence on "this problem" follows the one that states the problem, if both fit."""
    if candidates[best - 1].place != candidates[best].place - 1 or not candidates[best].sentence.refers_back:
        return ""
    problem, answer = candidates[best - 1].sentence, candidates[best].sentence
    if not problem.is_statement or _dependence(problem):
        return ""
    first = cues.fitted(problem.text, cues.LONGEST)
    second = first and cues.fitted(answer.original, cues.LONGEST - len(first) - 1)
    return second and cues.joined(first, second)


def _candidates(paragraphs: Iterable[str], in_kep: bool = False) -> list[_Candidate]:
    texts = (
        (text, number)
        for number, paragraph in enumerate(paragraphs)
        if cues.is_prose(paragraph)
        for text in sentences(paragraph)
    )
    read = enumerate(islice(texts, _SENTENCES_READ))
    return [_Candidate(Sentence(text, in_kep), number, place) for place, (text, number) in read]


def _worth_in_post(sentence: Sentence, topic: frozenset[str], versions: frozenset[str]) -> float:
    if sentence.original.startswith("UPDATE: "):  # It overrules what follows.
        return 10
    news = bool(sentence.words & cues.NEWS)
    current = bool(versions & sentence.versions)
    history = bool(versions and sentence.versions and not current)
    return (
        _worth(sentence, topic, chatty=not (current and news))
        + (-1.0 if history else 1.5 * news)
        + 3.0 * current
        + 1.5 * (not versions and sentence.covers(topic) == 1)
        + (1.5 if news else 3.0) * (not versions and sentence.is_about_the_post)
    )


def _worth_in_kep(sentence: Sentence, topic: frozenset[str]) -> float:
    if sentence.proposes:
        proposal = 4.5
    elif sentence.names_its_subject or sentence.defines(topic):
        proposal = 2.5
    else:
        proposal = 2.5 if sentence.words & cues.PROPOSING else 1.0 * bool(sentence.words & cues.PROPOSAL)
    return _worth(sentence, topic) + proposal


def _worth(sentence: Sentence, topic: frozenset[str], chatty: bool = True) -> float:
    return (
        2.5 * sentence.covers(topic)
        + 0.7 * bool(sentence.words & cues.BENEFIT)
        - 1.5 * chatty * min(len(sentence.words & cues.FILLER), 2)
        - 1.0 * sentence.is_background
        - 0.5 * (len(sentence.text) > cues.LONGEST)
        - 1.0 * (len(sentence.words) < cues.FEW_WORDS)
    )


def _summary(candidates: Sequence[_Candidate], best: int, topic: frozenset[str], extra: int = 0) -> str:
    """The best candidate, and the best of the others that fits after it."""
    text = candidates[best].sentence.text
    room = cues.room_for(text)
    first = cues.fitted(text, room) or text[: room - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    seconds = (
        cues.fitted(text, min(room, room + extra - len(first) - 1))
        for text in _sequels(candidates, best, topic)
    )
    return cues.joined(first, next(filter(None, seconds), ""))


def _opening(candidates: Sequence[_Candidate], worths: Sequence[float]) -> int | None:
    """The best sentence that can stand alone. Authors come to the point early, so depth costs."""
    best, best_score = None, float("-inf")
    for score, index in sorted(((worth - 0.22 * i, i) for i, worth in enumerate(worths)), reverse=True):
        if score <= best_score:
            break
        sentence = candidates[index].sentence
        if sentence.is_statement and (score := score - _dependence(sentence)) > best_score:
            best, best_score = index, score
    return best


def _dependence(sentence: Sentence) -> float:
    return 6.0 if sentence.continues else 2.25 * sentence.refers_back


def _sequels(candidates: Sequence[_Candidate], best: int, topic: frozenset[str]) -> list[str]:
    """What could follow the best candidate, best first: the next sentence, or one on what it is good for."""
    first, scored = candidates[best], []
    for index, candidate in enumerate(candidates):
        sentence, follows = candidate.sentence, candidate.place == first.place + 1
        same_paragraph = candidate.paragraph == first.paragraph
        benefit = bool(sentence.words & cues.BENEFIT)
        # As in "It dates from v1.10. ... It is now mutable in v1.35."
        update = same_paragraph and index > best and "now" in sentence.words and bool(sentence.versions)
        if index == best or not (follows or update or benefit):
            continue
        # Further down, "this feature" may be another one.
        near = 0 <= candidate.paragraph - first.paragraph <= 2 and sentence.words & cues.SUBJECTS
        if not (follows or update):
            on_topic = same_paragraph or near or sentence.defines(topic) or sentence.covers(topic) >= 0.5
            if not on_topic or _dependence(sentence):
                continue
        score = (
            _worth(sentence, topic) * 0.6
            + 1.4 * benefit
            + 1.0 * (follows and same_paragraph)
            + 0.5 * same_paragraph
            + 0.5 * sentence.names_its_subject
            + 2.0 * update
            - 2.5 * sentence.repeats(first.sentence)
            - 0.5 * sentence.text.endswith("!")
            - 0.12 * abs(index - best - 1)
        )
        if score >= _GOOD_SEQUEL and sentence.is_statement and not sentence.is_about_the_post:
            scored.append((score, sentence.original if follows else sentence.text))
    return [text for _, text in sorted(scored, reverse=True)]
