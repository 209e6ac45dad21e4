"""How a warning is shared between a digest's first message and its thread, so that neither hides it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.digest.edition import Overflow
from bot.digest.line import Line, Mark, Part, Section

_CONTINUED = Line(Section(Part.SMALL_PRINT), 0, "", form="continued")


def with_warnings_whole(
    first: Sequence[Line], thread: Sequence[Line], overflow: Overflow
) -> tuple[list[Line], list[Line]]:
    """The first message points to the thread's warnings, and the thread has the rest of each long one."""
    if overflow in (Overflow.NONE, Overflow.COUNTED):
        return list(map(_whole, first)), []
    continued = (
        replace(_CONTINUED, name=one.name or f"`{one.items[0]}`", url=one.url, rest=one.more)
        for one in first
        if one.more
    )
    return [*first, *pointer(thread)], [*continued, *map(_whole, thread)]


def pointer(lines: Sequence[Line]) -> Iterator[Line]:
    """One line that says how many of them are warnings, and of which kinds, if any are."""
    if warnings := [one for one in lines if one.is_warning]:
        kinds = ("gates" if one.form.startswith("gate") else one.label or "ending" for one in warnings)
        line = Line(Section(Part.SHIPPED, warnings[0].section.version), 0, "", form="warnings")
        yield replace(line, mark=Mark.BREAKS, items=tuple(dict.fromkeys(kinds)), count=len(warnings))


def _whole(line: Line) -> Line:
    return replace(line, detail=f"{line.detail} {line.more}".strip(), more="")
