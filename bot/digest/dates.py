"""Dates as lines: freezes, release days, pre-releases and ends of life."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.digest import weight
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.reader import Reader
from bot.model.change import NewPrerelease
from bot.model.date_news import Deadline, EndOfLife

_NAMED = 5  # features, under a freeze


def deadline_lines(changes: Sequence[Deadline], reader: Reader) -> Iterator[Line]:
    """Soonest first. Word that one has moved says all that its reminder would."""
    ordered = sorted(changes, key=lambda one: (str(one.starts), bool(one.moved_from)))
    for one in {(one.version, one.name): one for one in ordered}.values():
        # Where upstream gives only a day, no zone may shift it.
        day = one.at.astimezone(ZoneInfo(reader.zone)) if one.at else one.day
        worth = weight.WORTH_SENDING if one.is_major else weight.WORTH_A_LINE
        line = Line(Section(Part.SMALL_PRINT), worth, one.name, one.url, "deadline")
        line = replace(line, version=one.version, day=day, zone=reader.zone if one.at else "")
        if one.is_major:
            names = [each.name for each in reader.planned_for(one.version)]
            shown = _NAMED if names[_NAMED + 1 :] else len(names)  # One is never hidden behind a count.
            line = replace(line, items=tuple(names[:shown]), count=len(names[shown:]))
            line = replace(line, setting="code" if one.name.startswith("Code") else "enhancements")
        if one.moved_from:
            form = "deadline-moved" if day else "deadline-open"
            line = replace(line, section=Section(Part.ATTENTION), weight=weight.MOVED_DEADLINE)
            line = replace(line, form=form, moved_from=one.moved_from)
        yield line


def prerelease_lines(changes: Sequence[NewPrerelease], _: Reader) -> Iterator[Line]:
    """Only the newest is worth testing."""
    newest = max(changes, key=lambda one: (one.version, one.name))
    yield Line(Section(Part.SMALL_PRINT), weight.TRIVIA, newest.title, newest.url, "prerelease")


def end_of_life_lines(changes: Sequence[EndOfLife], _: Reader) -> Iterator[Line]:
    for one in {one.version: one for one in changes}.values():
        line = Line(Section(Part.ATTENTION), weight.END_OF_LIFE, "", one.url, "end-of-life", mark=Mark.BREAKS)
        line = replace(line, label="end-of-life", command=f"upgrade {one.version} {one.version.plus(1)}")
        yield replace(line, version=one.version, day=one.day, moved_from=one.moved_from)
