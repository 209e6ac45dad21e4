"""Which of its sources' summaries a feature's card shows. A card always has one, however dull."""

import re
from collections.abc import Iterable

from bot.summary.lines import PASSABLE, Summary, adds_to
from bot.summary.ranking import WHY, weights
from bot.summary.sentence import Sentence, coverage, topic_of
from bot.text.sentences import first_sentence
from bot.text.words import split_words

_SUBJECT = 45  # characters
_MOST_COUNTED = 9  # words

WISH = re.compile(r"^(?:(?!that |which )\S+ ){1,4}(?:should|would) (?!be able)|\b[Ww]e (?:propose|want|plan)")
_A_PART = re.compile(r"The (?!kube|API server|scheduler)")
_ONLY_A_FIELD = re.compile(r"(?:Add|Introduce)s? (?:a )?new field (?:to \S+ (?:\S+ ){0,3})?called")
CODE = re.compile(r"\b(?:[A-Z]+[a-z\d]+){2,}|\b[a-z]+[A-Z_.]\w+")
FOR_USERS = re.compile(
    r"\b(?:allow|enabl|let|help)\w* (?:\w+ ){1,3}to |\b(?:lets|can) "
    r"|\b(?:ability|possible|way) (?:for \w+ )?to "
    r"|\b(?:you|users?|admin\w*|operators|developers|authors|workloads|such as|like|for example|e\.g)\b"
    r"|\b(?:reduc|improv|prevent|avoid|speed|eliminat|safer|faster)",
    re.I,
)
FOR_REVIEWERS = re.compile(
    r"\b(?:struct|logic|library|framework|[Dd]efine|design|model|architecture|RPCs?|KEP|propos\w+)\b"
)


def best_summary(name: str, found: Iterable[Summary]) -> Summary:
    """One that only repeats the name yields to any passable other."""

    def worth(one: Summary) -> tuple[bool, float]:
        text = first_sentence(one.text)
        is_fit = _is_about_it(name, text) and one.score > PASSABLE and not WISH.search(text)
        by_trait, _ = weights("card")
        return is_fit, sum(by_trait[trait] * value for trait, value in card_traits(name, one).items())

    return max((one for one in found if one.text), key=worth, default=Summary())


def card_traits(name: str, summary: Summary) -> dict[str, float]:
    text = first_sentence(summary.text)
    return {
        "any": 1,
        "score in its source": summary.score,
        "words added to the name": min(len(Sentence(text).added_to(topic_of(name))), _MOST_COUNTED),
        "speaks to users": bool(FOR_USERS.search(text) or WHY.search(text)),
        "speaks to reviewers": bool(FOR_REVIEWERS.search(text)),
        "code names": min(len(CODE.findall(text)), 3),
        "written for users": summary.for_users,
    }


def _is_about_it(name: str, text: str) -> bool:
    """It adds to the name, and is not about some part that only its source has introduced."""
    words = " ".join(split_words(name))
    is_a_detail = _A_PART.match(text) and not coverage(topic_of(words), text[:_SUBJECT].lower())
    return adds_to(words, text) and not (
        is_a_detail or _ONLY_A_FIELD.match(text) or Sentence(text).refers_back
    )
