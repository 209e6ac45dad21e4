"""Which line is a digest's title: the most important that a notification can show as a whole phrase."""

import re
from collections.abc import Sequence

from bot.digest import weight
from bot.digest.clauses import fits
from bot.digest.line import Line, Mark, Part

_TITLE = 98  # characters, after the SIG and the dates
A_LITTLE = 20  # more
# A fix of a named CVE comes before a step to take for an upgrade, and that before any feature.
_A_FLAW, _A_FEATURE = weight.RELEASE_BREAK + 1, weight.RELEASE_BREAK - 1
_LONG_GATE = re.compile(r"`\w{24,}`")
# The most that a form of line is worth as a title, whatever room it has in the digest.
_AT_MOST = {
    "patches": weight.SUBPROJECT + 0.5,
    **dict.fromkeys(("slipped", "dropped", "missed", "withdrawn"), weight.WORTH_SENDING),
    "deadline": weight.WORTH_A_LINE + 0.5,
    "kep-of-the-week": weight.TRIVIA,
    "prerelease": weight.TRIVIA - 1,
    "other-minors": -2,
}


def title_of(lines: Sequence[Line]) -> Line:
    return max(lines, key=_worth)


def is_long(line: Line, more: int = 0) -> bool:
    """A lock screen would cut it as a title."""
    words = line.title or line.name
    if line.predicate or line.form in ("merged", "patched"):
        words = f"v1.00 will {line.predicate}" if line.predicate else f"Merged for v1.00: {words}"
    return not fits(words, _TITLE + more)


def _worth(line: Line) -> float:
    if line.section.part is Part.EARLIER:
        return -1
    if line.mark is Mark.SECURITY and weight.SUBPROJECT_CVE <= line.weight < _A_FLAW:
        return weight.MILD_ADVISORY["medium"] if line.form == "fixes-flaws" else _A_FLAW
    if line.form == "deadline" and not line.setting:
        return weight.TRIVIA - 0.5
    if line.form == "patches" or line.weight >= weight.URGENT or line.form == "advisory":
        return _AT_MOST.get(line.form, line.weight - is_long(line) / 2)
    return min(line.weight, _ceiling(line), line.weight if line.is_warning or not line.stage else _A_FEATURE)


def _ceiling(line: Line) -> float:
    if line.unconfirmed or (is_long(line, A_LITTLE) and not line.is_warning):
        return weight.TRIVIA  # A title has no room to say that, or all this.
    # A gate goes long after anyone set it, and its name alone tells little.
    if (line.form.startswith("gate") and not line.detail) or (line.bare and "`" in line.name):
        return weight.WORTH_A_LINE - (line.form == "gates-locked") / 2
    if line.mark is Mark.SECURITY and line.weight <= weight.DISTANT_CVE:
        return weight.SUBPROJECT + 0.75
    if is_long(line, A_LITTLE):
        return weight.WORTH_SENDING + line.weight / 1000
    if (is_long(line) and line.mark is not Mark.SECURITY) or _LONG_GATE.fullmatch(line.name):
        return weight.SUBPROJECT + 1 + line.is_warning  # It still beats a title that all SIGs share.
    # What goes with nothing more said, such as a flag, yields to a feature that moves up.
    is_terse = line.form == "merged" and not line.detail
    return _AT_MOST.get(line.form, weight.TERSE if is_terse else line.weight)
