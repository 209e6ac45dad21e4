"""Which release notes matter most to whoever runs a cluster, and the part of each that says why."""

import re
from collections.abc import Iterable

from bot.model.upgrade import Note
from bot.text.sentences import sentences

_NO_START = re.compile(r"(?:not|n't|fails? to) start|startup failure", re.I)
_LOSS = re.compile(r"before (?:upgrad|updat)|\b(?:removed|dropped|no longer|denied|requires?)\b", re.I)
_CHORE = re.compile(r"\b(?:renamed|replace|must|should|error|needs? to|have to)\b", re.I)
_FOR_DEVELOPERS = re.compile(r"\b(?:developers|plugins?|framework|drivers that call)\b", re.I)
_LEANING = re.compile(r"(?:This|These|That|It|They|All other)\b")


def worst_first(notes: Iterable[Note]) -> tuple[Note, ...]:
    """What can stop a cluster comes first, and what only concerns the authors of plugins last."""

    def rank(note: Note) -> tuple[bool, ...]:
        text = note.text
        return not _NO_START.search(text), bool(_FOR_DEVELOPERS.search(text)), not _LOSS.search(text)

    return tuple(sorted(notes, key=rank))


def gist(note: Note, length: int) -> str:
    """The first sentence that tells a consequence, with as many of its neighbours as fit."""
    parts = list(sentences(note.text))
    telling = (any(cue.search(part) for cue in (_NO_START, _LOSS, _CHORE)) for part in parts)
    end = next((index for index, found in enumerate(telling, 1) if found), 1)
    whole = len(" ".join(parts[:end])) <= length or _LEANING.match(parts[end - 1])
    start = 0 if whole else end - 1
    while end < len(parts) and len(" ".join(parts[start : end + 1])) <= length:
        end += 1
    return " ".join(parts[start:end])
