"""The one sentence of a post's summary that a digest shows under its title."""

import re

from bot.model.change import Change
from bot.text.sentences import sentences
from bot.text.words import VAGUE_WORDS, split_words, stems

_VERSION = re.compile(r"(?<![\d.])1\.\d+")
_CEREMONY = frozenset(
    stems(
        """
        alpha announce available beta default enabled excited ga gate general graduate happy introduce
        milestone pleased promote reach release stable thrilled today
        """.split()  # noqa: SIM905
    )
)
_GRADUATION = re.compile(r"graduat|promot|general availability|now stable|\bGA\b", re.I)
_LEANING = re.compile(r"(?:It|They|These|This (?:way|marks|means))\b")
# How many words that the title lacks make a sentence worth its line. Word of a graduation needs more.
_ENOUGH, _ENOUGH_BESIDE_A_STAGE = 5, 10


def gist(post: Change) -> str:
    """The first sentence, unless it mostly repeats the title and the second says more."""
    first, *rest = list(sentences(post.summary)) or [""]
    if not rest or _is_history(first, post):
        return post.summary
    known = _telling_words(post.title)
    added, added_next = (len(_telling_words(part) - known) for part in (first, rest[0]))
    enough = _ENOUGH_BESIDE_A_STAGE if _GRADUATION.search(first) else _ENOUGH
    if added >= enough or added_next <= added:
        return first
    return post.summary if _LEANING.match(rest[0]) else rest[0]


def _is_history(sentence: str, post: Change) -> bool:
    """It only tells of an earlier version, and the news that follows leans on it."""
    versions = _VERSION.findall(sentence)
    return bool(post.version and versions and str(post.version) not in versions)


def _telling_words(text: str) -> set[str]:
    words = [word for word in split_words(text) if word.isalpha() and word not in VAGUE_WORDS]
    return set(stems(words)) - _CEREMONY
