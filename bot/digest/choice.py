"""What a digest shows: its floor and its cap. Lines come with the weightiest first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.digest import weight
from bot.digest.edition import Overflow
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.reader import FEW_SIGS, Reader
from bot.digest.thread import pointer
from bot.digest.title import A_LITTLE, is_long, title_of
from bot.model.impact import MAJOR

# A phone shows about 40 characters to the row. With the title and small print, so many rows fill two screens.
_ROW, _ROWS, _HEADING = 40, 44, 2
_RELEASE_ROWS = 47  # Its title is short, and it has less small print.
_FOREMOST = 2  # lines, which have room before lesser warnings do
_MOST_NOTES = 2  # ordinary ones, of one SIG in one part


def is_worth_sending(lines: Sequence[Line]) -> bool:
    """An ordinary note that takes a long sentence to tell waits for company."""
    return any(
        line.is_warning
        or line.watched
        or line.weight >= (MAJOR if line.is_note and is_long(line, A_LITTLE) else weight.WORTH_SENDING)
        for line in lines
    )


def in_passing(lines: list[Line], reader: Reader, overflow: Overflow) -> list[Line]:
    """Beside other news, a bare name is small print at most. So is an end of life, on release day."""
    is_release_day = any(line.form == "release" for line in lines)
    is_crowded = is_release_day or reader.is_broad
    features = {line.feature for line in lines} - {""}
    body = (line for line in lines if not line.bare and line.section.part is not Part.SMALL_PRINT)
    has_other_news = any(line.weight >= weight.WORTH_A_LINE for line in body)

    def placed(line: Line) -> Line:
        if line.form == "end-of-life" and is_release_day:
            return replace(line, section=Section(Part.SMALL_PRINT), command="")
        if (
            line.form in ("also-out", "kep-of-the-week")
            and is_release_day
            and overflow is not Overflow.COUNTED
        ):
            return replace(line, in_thread=True)
        if not line.bare or line.is_warning or line.watched or line.weight < weight.WORTH_A_LINE:
            return line
        if line.adds_to in features or (has_other_news and is_crowded and overflow is Overflow.COUNTED):
            return replace(line, weight=weight.TRIVIA)
        return (
            replace(line, section=Section(Part.SMALL_PRINT), in_thread=is_crowded) if has_other_news else line
        )

    # The bundled snapshot has no sentences, so names are all that it can give.
    return lines if overflow is Overflow.NONE or reader.catalogue.bundled_on else list(map(placed, lines))


def divided(lines: list[Line], reader: Reader, overflow: Overflow) -> tuple[list[Line], list[Line]]:
    """Those of the first message, and those of its thread."""
    if overflow is Overflow.NONE:
        return lines, []
    first, rest = _fitted(_worth_a_line(lines, reader), reader, has_thread=overflow is not Overflow.COUNTED)
    if overflow is Overflow.ALL_IN_THREAD:
        return first, [line for line in lines if line not in first]
    if overflow is Overflow.COUNTED:  # Someone asked, so trivia is better than nothing.
        return first or lines[: 2 * _FOREMOST], []
    return first, rest


def _worth_a_line(lines: Sequence[Line], reader: Reader) -> list[Line]:
    """Of ordinary notes, only one on each feature, and a few others for each SIG that was picked."""
    kept: list[Line] = []
    notes: Counter[object] = Counter()
    features = {line.feature for line in lines if line.section.part is Part.MERGED or line.form == "shipped"}
    for line in lines:
        is_wanted = line.weight >= weight.WORTH_A_LINE and line.adds_to not in features - {""}
        features.add(line.adds_to)
        if is_wanted and line.is_note and line.weight < MAJOR:
            place = line.section, () if reader.is_broad else line.sigs[:1]
            notes[place] += 1
            is_wanted = notes[place] <= _MOST_NOTES
        if is_wanted or line.is_warning or line.watched:
            kept.append(line)
    return kept


def _fitted(lines: Sequence[Line], reader: Reader, *, has_thread: bool) -> tuple[list[Line], list[Line]]:
    """On release day alone, a warning that is not urgent may be told in the thread."""
    is_release_day = any(line.section.part is Part.SHIPPED for line in lines)
    can_wait = has_thread and is_release_day

    def is_needed(line: Line) -> bool:
        if line.mark is Mark.SECURITY or line.watched or line.cluster or line.form == "patches":
            return True
        return line.weight >= weight.URGENT or (line.is_warning and not can_wait)

    optional = [line for line in lines if not is_needed(line)]
    foremost = [line for line in optional if not line.is_warning][:_FOREMOST]

    def turn(line: Line) -> tuple[bool, ...]:
        """Removed gates and the foremost feature, then the graver warnings, the second and the others."""
        is_grave = line.is_warning and line.weight > weight.GATE_LIST
        is_early = line.form == "gates-removed" or line in foremost[:1]
        return not is_early, not (is_grave or line in foremost), not line.is_warning

    always = foremost[: reader.is_broad] if can_wait or not lines else [title_of(lines), *foremost[:1]]
    others = sorted((line for line in optional if line not in always), key=turn)
    room = (_RELEASE_ROWS if is_release_day else _ROWS) * max(1, min(len(reader.followed), FEW_SIGS))
    if _rows(lines) <= room + _ROWS // 8 * (not is_release_day):  # So little is not worth a thread.
        return list(lines), []
    kept = [line for line in lines if is_needed(line) or line in always]
    rest = {id(line) for line in _left_over(kept, others, room)}
    return [one for one in lines if id(one) not in rest], [one for one in lines if id(one) in rest]


def _left_over(kept: list[Line], others: Sequence[Line], room: int) -> list[Line]:
    """Each of the others is kept in its turn, if that leaves room to point to the warnings that are not."""
    rest: list[Line] = []
    for place, line in enumerate(others):
        # Once a feature is left over, so are all the lesser ones.
        is_its_turn = line.is_warning or all(one.is_warning for one in rest)
        if is_its_turn and _rows([*kept, line, *pointer([*rest, *others[place + 1 :]])]) <= room:
            kept = [*kept, line]
        else:
            rest.append(line)
    # To point to a warning or two takes nearly as much room as to tell them.
    all_fit = _rows([*kept, *(line for line in rest if line.is_warning)]) <= room + 2 * _HEADING
    return [line for line in rest if not (all_fit and line.is_warning)]


def _rows(lines: Sequence[Line]) -> int:
    return sum(map(_rows_of, lines)) + _HEADING * len({line.section for line in lines})


def _rows_of(line: Line) -> int:
    """With about as many characters as its mark, its label and the template's own words take."""
    words = 50 * (line.form.startswith("gate") or bool(line.way_back)) + 32 * bool(line.more)
    words += 12 * len(line.items) * (line.form == "warnings")
    linked = sum(len(name) + 2 for name, _ in line.links if name not in line.items)
    above = _length(line) + len(line.component) + (32 if line.label else 22)
    return sum(length // _ROW + 1 for length in (above, len(line.detail) + linked + words) if length)


def _length(line: Line) -> int:
    return len(line.headline) + sum(len(item) + 4 for item in line.items)
