"""The sentence of an announcement or a preview that says what may break."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from bot.summary.ranking import Paragraph
from bot.summary.sentence import DEADLINE, Sentence, versions_in
from bot.text.length import fitted, joined
from bot.text.sentences import sentences

# Worst first.
_WILL_FAIL = re.compile(
    r"\b(?:will|may|would|can|could) (?:now |then )?(?:fail|stop working|break|be rejected"
    r"|not (?:start|run|work|be able))|\bwon['’]t (?:start|run|work)"
)
_LAST = re.compile(r"\b(?:last|final) (?:\w+ )?(?:release|version) ")
_MUST_ACT = re.compile(rf"\bmust (?:switch|migrate|upgrade|move)|{_LAST.pattern}")
_GOES = re.compile(
    r"\b(?:will|would|to) be (?:\w+ly )?(?:removed|disabled|dropped)|\bno (?:longer|further)\b"
    r"|\bnon-functional|\bno new\b"
    r"|\b(?:is|are|been|being) (?:now |\w+ly )*(?:removed|disabled|prohibited|withdrawn)"
)
_WARNS = re.compile(
    r"\b(?:is|are|been|being) (?:now |\w+ly )*deprecated(?! since)|\ba (?:\w+ )?warning\b|\bdeprecates\b"
)
_ADVICE = re.compile(
    r"\b(?:should|must|need to|consider|recommend\w*|encouraged to) (?:\w+ ){0,3}?"
    r"(?:switch|migrat|upgrad|mov|transition|us)(?:e|ing)?\b|\b[Uu]se \S+ instead"
)
_NOT_NOW = re.compile(
    r"(?:Previously|Historically|Traditionally|Until|Without|In the past|Given|For example)\b"
)
_NOTICE = re.compile(r"^(?:This|That) (?:[^:]{10,60}:|is an? \w+ \w+ that) |^As (?:\w+ed|part) [^,]{3,40}, ")
_EMPTY_IT = re.compile(r"It is \w+ed that ")  # which stands for nothing that came before
_FOLLOWS = re.compile(r"(?:Consequently|As a result|Therefore),")
_NEXT = re.compile(r"\bnext (?:\w+ )?(?:release|version)")
_REMOVAL = re.compile(r"(?:By|In) v?1\.\d+, .{5,80}? (?:will|would) be removed")
_REQUIRED = re.compile(r"Action required(?: before upgrading)?[.:!] ", re.I)
_ROOM, _ROOM_WITH_ADVICE = 260, 340


def caution(paragraphs: Iterable[Paragraph]) -> str:
    """For a section that is known to tell of a breaking change: what breaks, and then what to do."""
    parts = [part for _, text in paragraphs for part in sentences(text)]
    harm = _harm(parts)
    if _NEXT.search(harm) and not versions_in(harm):  # Before a release, a reader takes that to be the next.
        harm = joined(next((one for one in parts if _LAST.search(one) and versions_in(one)), ""), harm)
    if versions_in(harm) and (removal := _removal_after(harm, parts)):
        harm = joined(harm, removal)
    advice = (Sentence(_NOTICE.sub("", part)) for part in parts if _ADVICE.search(part))
    todo = next(
        (one.text for one in advice if one.is_statement and not one.continues and not one.refers_back), ""
    )
    return joined(harm, todo) if not _ADVICE.search(harm) and len(harm + todo) < _ROOM_WITH_ADVICE else harm


def required_action(paragraphs: Iterable[str]) -> str:
    """A section on good news can have a call-out that opens with "Action required". It is kept whole."""
    return next((text[said.end() :] for text in paragraphs if (said := _REQUIRED.match(text))), "")


def _removal_after(step: str, parts: Sequence[str]) -> str:
    """In a timeline, the step that follows may be the removal itself."""
    following = next((one for before, one in pairwise(parts) if before.rstrip(".") == step.rstrip(".")), "")
    removal = _REMOVAL.match(following)
    return f"{removal[0]}." if removal else ""


def _harm(parts: Sequence[str]) -> str:
    """Empty if no sentence says what breaks."""
    for cue in (_WILL_FAIL, DEADLINE, _MUST_ACT, _GOES, _WARNS):
        for before, part in zip(["", *parts], parts, strict=False):
            if not cue.search(part) or _NOT_NOW.match(part):
                continue
            sentence = Sentence(_NOTICE.sub("", part))
            short = fitted(sentence.text, _ROOM)
            # After a semicolon, "those nodes" points into the same sentence.
            leans = sentence.continues or Sentence(sentence.text.partition("; ")[0]).refers_back
            if sentence.is_statement and (not leans or _EMPTY_IT.match(part)) and cue.search(short):
                with_cause = (
                    f"{before} {part}" if _FOLLOWS.match(part) and not Sentence(before).continues else ""
                )
                return with_cause if 0 < len(with_cause) <= _ROOM else short
    return ""
