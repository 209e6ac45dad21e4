"""Pick the one or two sentences of a post or a KEP that say what changed and why it matters."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.model.sentences import sentences
from bot.sources import summary_cues as cues
from bot.sources.document import Passage, read_markdown
from bot.sources.summary_cues import Sentence

_SENTENCES_READ = 22
_COST_OF_DEPTH = 0.2  # for each sentence that comes before
_README_WINDOW = 5000
_SUMMARY_HEADING = re.compile(r"# +(?:summary|abstract) *\n", re.I)
_OPENING_SECTIONS = ("summary", "abstract", "motivation", "overview", "introduction", "background", "goals")
_RELEASE_TALLY = re.compile(r"release (?:consists of|includes|has) (?:a total of )?\d+ enhancements")


@dataclass(frozen=True, slots=True)
class _Candidate:
    sentence: Sentence
    paragraph: int


Worth = Callable[[Sentence], float]


def summarise_post(title: str, passages: Sequence[Passage], description: str = "") -> str:
    """`description` is the author's own teaser, if there is one. Empty when the post has no prose."""
    paragraphs = (passage.text for passage in passages if passage.tag == "p" and not passage.aside)
    candidates = _candidates([" ".join(description.split()), *islice(paragraphs, _SENTENCES_READ)])
    topic = cues.topic_of(title)
    return _summary(candidates, lambda sentence: _worth_in_post(sentence, topic), lambda _: True)


def summarise_kep(title: str, readme: str) -> str:
    """Avoids stages and versions: a README's are often stale, and the card gives the real ones."""
    topic = cues.topic_of(title)

    def timeless(sentence: Sentence) -> bool:
        return not sentence.names_a_version and not (sentence.words & cues.STAGES) - topic_words

    def worth(sentence: Sentence) -> float:
        return _worth_in_kep(sentence, topic) - (0 if timeless(sentence) else 4)

    topic_words = cues.words_of(title.lower())
    return next(
        filter(None, (_summary(_candidates(part), worth, timeless) for part in _openings(readme))), ""
    )


def _openings(readme: str) -> Iterator[list[str]]:
    """The text of each opening section, best first. The whole file is parsed only if need be."""
    if heading := _SUMMARY_HEADING.search(readme):
        window = readme[heading.start() : heading.start() + _README_WINDOW]
        head = window.rpartition("\n\n")[0] if len(window) == _README_WINDOW else window
        yield _section(read_markdown(head.partition("\n## ")[0]), "summary", "abstract")
    passages = read_markdown(readme[: _README_WINDOW * 6])
    for name in _OPENING_SECTIONS:
        yield _section(passages, name)


def _section(passages: Sequence[Passage], *names: str) -> list[str]:
    texts: list[str] = []
    level = 0
    for passage in passages:
        if not level:
            level = passage.level if passage.text.lower() in names else 0
        elif 0 < passage.level <= level:
            break
        elif passage.tag in ("p", "li") and not passage.aside:
            texts.append(passage.text)
    return texts


def _candidates(paragraphs: Iterable[str]) -> list[_Candidate]:
    found = (
        _Candidate(Sentence(text), number)
        for number, paragraph in enumerate(paragraphs)
        if cues.is_prose(paragraph)
        for text in sentences(paragraph)
    )
    return list(islice(found, _SENTENCES_READ))


def _worth_in_post(sentence: Sentence, topic: frozenset[str]) -> float:
    if _RELEASE_TALLY.search(sentence.text):
        return 10
    news = bool(sentence.words & cues.NEWS)
    return (
        _worth(sentence, topic)
        + 2.0 * news
        + 1.0 * (news and sentence.names_a_version)
        + 1.0 * (sentence.is_about_the_post and not news)
        - 1.0 * sentence.names_its_subject * (not sentence.is_about_the_post)
    )


def _worth_in_kep(sentence: Sentence, topic: frozenset[str]) -> float:
    return _worth(sentence, topic) + 2.0 * bool(sentence.words & cues.PROPOSAL) + sentence.names_its_subject


def _worth(sentence: Sentence, topic: frozenset[str]) -> float:
    return (
        3.0 * len(cues.stems(sentence.words) & topic) / max(len(topic), 3)
        + 0.5 * bool(sentence.words & cues.BENEFIT)
        - 1.0 * min(len(sentence.words & cues.FILLER), 2)
        - 1.0 * (len(sentence.text) > cues.LONGEST)
        - 1.0 * (len(sentence.words) < 9)
    )


def _summary(candidates: Sequence[_Candidate], worth: Worth, may_follow: Callable[[Sentence], bool]) -> str:
    ranked = sorted(
        (index * _COST_OF_DEPTH - worth(candidate.sentence), index)
        for index, candidate in enumerate(candidates)
    )
    statements = (index for _, index in ranked if candidates[index].sentence.is_statement)
    if (best := next(statements, None)) is None:
        return ""
    if not candidates[best].sentence.stands_alone:
        best = next((index for index in statements if candidates[index].sentence.stands_alone), best)
    first = cues.finished(candidates[best].sentence.text)
    gap = "" if cues.is_chinese(first) else " "
    for second in _sequels(candidates[best], candidates[best + 1 : best + 4]):
        text = cues.finished(second.original)
        if may_follow(second) and len(first + gap + text) <= cues.room_for(first):
            return first + gap + text
    return first


def _sequels(first: _Candidate, following: Sequence[_Candidate]) -> Iterator[Sentence]:
    """The sentences that could come second: the very next one, or a near one that says what it is good for."""
    for distance, candidate in enumerate(following):
        sentence = candidate.sentence
        if not sentence.is_statement or sentence.is_about_the_post or sentence.words & cues.FILLER:
            continue
        useful = bool(sentence.words & cues.BENEFIT)
        if distance == 0 and (useful or candidate.paragraph == first.paragraph):
            yield sentence
        elif useful and sentence.names_its_subject:
            yield sentence
