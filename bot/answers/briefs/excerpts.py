"""The part of a release note that says what breaks, for a line that has no room for all of it."""

import re

from bot.answers.briefs.harm import Harm, cues_in
from bot.answers.briefs.risks import Risk
from bot.model.upgrade import Note
from bot.summary import shortened
from bot.summary.length import fitted
from bot.text.sentences import sentences

_INSTRUCTION = re.compile(r"\b(?:must|should|needs? to|have to|ensure|make sure|before upgrading)\b", re.I)
_NAMES = re.compile(r"(`[^`]+`)(?:(?:,| and|, and) `[^`]+`){3,}")


def excerpt(risk: Risk, room: int) -> str:
    """The sentence that most plainly tells the harm, after the first one, which names the subject."""
    parts = list(sentences(risk.note.text))
    if risk.harm is Harm.DEPRECATION:
        return fit(next((part for part in parts if "deprecat" in part.lower()), parts[0]), room)
    telling = max(parts, key=_weight)
    if telling != parts[0]:
        subject = fitted(parts[0], room)  # Half a sentence would only run into the next.
        return f"{subject} {fit(telling, room)}" if subject else fit(parts[0], room)
    longer = " ".join(dict.fromkeys(filter(None, (telling, instruction(risk.note)))))
    return longer if len(longer) <= room * 3 // 2 and not _INSTRUCTION.search(telling) else fit(telling, room)


def instruction(note: Note) -> str:
    """The first sentence that says who must act, or how. Empty if none does."""
    return next(filter(_INSTRUCTION.search, sentences(note.text)), "")


def fit(text: str, room: int) -> str:
    """A long list of names goes first, as the point often follows it. No backtick is left open."""
    short = shortened(_NAMES.sub(r"\1 and others", text) if len(text) > room else text, room)
    return short if short.count("`") % 2 == 0 else short.rpartition("`")[0].rstrip(" ,(") + "…"


def _weight(sentence: str) -> float:
    strongest = max((weight for _, weight in cues_in(sentence)), default=0)
    return strongest or float(bool(_INSTRUCTION.search(sentence)))
