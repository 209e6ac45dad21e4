"""Pick the one or two sentences of a post or a KEP that say what changed and why it matters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.model.sentences import sentences
from bot.sources.prose import summary_cues as cues
from bot.sources.prose.document import Passage, read_markdown
from bot.sources.prose.summary_cues import Sentence

_SENTENCES_READ = 22
_README_WINDOW = 5000
_GOOD_SEQUEL = 0.7
_SUMMARY_HEADING = re.compile(r"# +(?:summary|abstract) *\n", re.I)
_OPENING_SECTIONS = ("summary", "abstract", "overview", "goals", "motivation", "introduction", "background")
_RELEASE_TALLY = re.compile(
    r"\b(?:consists of|includes|has|with) (?:a total of )?\d+ enhancements|包[含括] ?\d+ ?[项个]"
)
_TALLY_WORDS = frozenset({"enhancements", "改进", "增强"})
_NON_GOAL = re.compile(r"(?:KEP|proposal|enhancement|[Ww]e) (?:does|do|will|is) not|of scope|non-goal")
_OTHER_KEP = re.compile(r"(?:The |In )?KEP[- ]?#?\d")
_PREVIEW = re.compile(r"sneak peek|upcoming changes|removals.* changes", re.I)


@dataclass(frozen=True, slots=True)
class _Candidate:
    sentence: Sentence
    paragraph: int


def summarise_post(title: str, passages: Sequence[Passage], description: str = "") -> str:
    """`description` is the author's own teaser, if there is one. Empty when the post has no prose."""
    paragraphs = (passage.text for passage in passages if passage.tag == "p" and not passage.aside)
    candidates = _candidates([" ".join(description.split()), *islice(paragraphs, _SENTENCES_READ)])
    topic, versions = cues.topic_of(title), cues.versions_in(title)
    if _PREVIEW.search(title):
        # Its opening tells of the whole release. What follows is single features, and the deprecation policy.
        candidates = candidates[:4]
    worths = [_worth_in_post(candidate.sentence, topic, versions) for candidate in candidates]
    best = _opening(candidates, worths)
    return "" if best is None else _summary(candidates[best:], topic)


def summarise_kep(title: str, readme: str) -> str:
    """Leaves out stages and versions: a README's are often stale, and the card gives the real ones."""
    topic = cues.topic_of(title)
    for paragraphs in _openings(readme):
        candidates = [
            candidate
            for candidate in _candidates(paragraphs)
            if not candidate.sentence.versions and not candidate.sentence.words & cues.STAGES
        ]
        worths = [_worth_in_kep(candidate.sentence, topic) for candidate in candidates]
        if (best := _opening(candidates, worths)) is not None:
            return _with_antecedent(candidates[: best + 1]) or _summary(candidates[best:], topic)
    return ""


def _with_antecedent(candidates: Sequence[_Candidate]) -> str:
    """A proposal to mend "this problem" follows the sentence that states the problem, if both fit."""
    if len(candidates) < 2 or not candidates[-1].sentence.refers_back:
        return ""
    problem, proposal = (candidate.sentence for candidate in candidates[-2:])
    if not problem.is_statement or _dependence(problem):
        return ""
    first = cues.fitted(problem.text, cues.LONGEST)
    second = first and cues.fitted(proposal.original, cues.LONGEST - len(first) - 1)
    return second and f"{first} {second}"


def _openings(readme: str) -> Iterator[list[str]]:
    """The text of each opening section, best first. More of the file is parsed only if need be."""
    if heading := _SUMMARY_HEADING.search(readme):
        window = readme[heading.start() : heading.start() + _README_WINDOW]
        head = window.rpartition("\n\n")[0] if len(window) == _README_WINDOW else window
        yield _section(read_markdown(head.partition("\n## ")[0]), "summary", "abstract")
    passages = read_markdown(readme[: _README_WINDOW * 6])
    for name in _OPENING_SECTIONS:
        yield _section(passages, name)
    yield [passage.text for passage in passages[:4] if passage.tag == "p" and not passage.aside]


def _section(passages: Sequence[Passage], *names: str) -> list[str]:
    """Its paragraphs, then its list items, which mostly lean on the line that introduces them."""
    found: list[Passage] = []
    level = 0
    for passage in passages:
        if not level:
            level = passage.level if passage.text.lower() in names else 0
        elif 0 < passage.level <= level or passage.text.lower() == "non-goals":
            break
        elif passage.tag in ("p", "li") and not passage.aside:
            found.append(passage)
    return [passage.text for passage in sorted(found, key=lambda passage: passage.tag == "li")]


def _candidates(paragraphs: Iterable[str]) -> list[_Candidate]:
    found = (
        _Candidate(Sentence(text), number)
        for number, paragraph in enumerate(paragraphs)
        if cues.is_prose(paragraph)
        for text in sentences(paragraph)
    )
    return list(islice(found, _SENTENCES_READ))


def _worth_in_post(sentence: Sentence, topic: frozenset[str], versions: frozenset[str]) -> float:
    if sentence.words & _TALLY_WORDS and _RELEASE_TALLY.search(sentence.text):
        return 10
    news = bool(sentence.words & cues.NEWS)
    history = bool(versions and sentence.versions and not versions & sentence.versions)
    return (
        _worth(sentence, topic)
        + (-1.0 if history else 1.5 * news)
        + 2.0 * bool(versions & sentence.versions)
        + (1.0 if news else 2.0) * (not versions and sentence.is_about_the_post)
    )


def _worth_in_kep(sentence: Sentence, topic: frozenset[str]) -> float:
    own = sentence.names_its_subject or "propose" in sentence.words or "proposes" in sentence.words
    return (
        _worth(sentence, topic)
        + 1.5 * bool(sentence.words & cues.PROPOSAL)
        + 1.5 * own
        - 1.5 * bool(_OTHER_KEP.match(sentence.text))
        - 4.0 * bool(_NON_GOAL.search(sentence.text))
    )


def _worth(sentence: Sentence, topic: frozenset[str]) -> float:
    return (
        2.5 * sentence.covers(topic)
        + 1.0 * bool(sentence.words & cues.BENEFIT)
        - 1.5 * min(len(sentence.words & cues.FILLER), 2)
        - 1.0 * sentence.is_background
        - 0.5 * (len(sentence.text) > cues.LONGEST)
        - 1.0 * (len(sentence.words) < 9)
    )


def _summary(candidates: Sequence[_Candidate], topic: frozenset[str]) -> str:
    """The first candidate, and the best of the others that fits after it."""
    text = candidates[0].sentence.text
    room = cues.room_for(text)
    first = cues.fitted(text, room) or text[: room - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    gap = "" if cues.is_chinese(first) else " "
    seconds = (cues.fitted(text, room - len(first + gap)) for text in _sequels(candidates, topic))
    return (first + gap + next(filter(None, seconds), "")).strip()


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
    return 6.0 if sentence.continues else 1.75 * sentence.refers_back


def _sequels(candidates: Sequence[_Candidate], topic: frozenset[str]) -> list[str]:
    """What could follow the first candidate, best first: the next sentence, or one on what it is good for."""
    first, scored = candidates[0], []
    for distance, candidate in enumerate(candidates[1:10]):
        sentence = candidate.sentence
        same_paragraph = candidate.paragraph == first.paragraph
        # As in "It dates from v1.10. ... It is now mutable in v1.35."
        update = same_paragraph and "now" in sentence.words and bool(sentence.versions)
        if distance and not update and not sentence.words & cues.BENEFIT:
            continue
        score = (
            _worth(sentence, topic) * 0.6
            + 1.4 * bool(sentence.words & cues.BENEFIT)
            + 1.0 * (distance == 0 and same_paragraph)
            + 0.5 * same_paragraph
            + 0.5 * sentence.names_its_subject
            + 2.0 * update
            - 2.5 * sentence.repeats(first.sentence)
            - 0.5 * sentence.text.endswith("!")
            - 0.2 * distance
        )
        if score < _GOOD_SEQUEL or not sentence.is_statement or sentence.is_about_the_post:
            continue
        if distance == 0 or update:
            scored.append((score, sentence.original))
        elif same_paragraph or sentence.words & cues.SUBJECTS:
            scored.append((score - _dependence(sentence) * 0.6, sentence.text))
    return [text for score, text in sorted(scored, reverse=True) if score >= _GOOD_SEQUEL]
