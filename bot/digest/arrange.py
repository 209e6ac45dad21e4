"""From changes to a digest: its lines in the order that they are read, under their headings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.digest import weight
from bot.digest.choice import divided, in_passing, is_worth_sending
from bot.digest.edition import Edition, Overflow
from bot.digest.line import Line, Part, Section
from bot.digest.lines import lines_of
from bot.digest.reader import Reader
from bot.digest.thread import with_warnings_whole
from bot.digest.title import title_of
from bot.model.change import Change
from bot.model.subscription import ALL

_GENERAL = "General"


@dataclass(frozen=True)
class Digest:
    lines: list[Line]
    title: Line | None = None
    scope: tuple[str, ...] = ()  # the names of its one or two SIGs or topics, if it is so narrow
    is_worth_sending: bool = False  # or else its news can wait for more


def arrange(changes: Iterable[Change], reader: Reader, edition: Edition) -> Digest:
    if not (lines := lines_of(changes, replace(reader, zone=edition.zone, today=edition.until), edition)):
        return Digest([])
    lines = in_passing(lines, reader, edition.overflow)
    small_print = [line for line in lines if line.section.part is Part.SMALL_PRINT]
    body = [line for line in lines if line.section.part is not Part.SMALL_PRINT]
    first, thread = divided(body, reader, edition.overflow)
    title = title_of([one for one in (*first, *small_print) if not one.in_thread] or lines)
    counted = len(body) - len(first) - len(thread)
    if title.form == "deadline":  # The title says when, and cannot hold a link.
        small_print = [one for one in small_print if one is not title]
        if title.setting:
            first = [replace(title, form="freeze", section=Section(Part.ATTENTION)), *first]
        else:
            small_print.insert(0, replace(title, form="schedule"))
    first, thread = with_warnings_whole(first, thread, edition.overflow)
    if not thread:  # A few names are not worth one.
        small_print = [one if one is title else replace(one, in_thread=False) for one in small_print]
    homes = {reader.home_of(line) for line in body} - {""}
    if len(homes) > 1 and len(reader.followed) + reader.is_broad + bool(reader.interests.watches) > 1:
        first = [_placed(line, reader, grouped=edition.overflow is Overflow.NONE) for line in first]
        thread = [_placed(line, reader, grouped=True) for line in thread]
    # A CVE or a cluster's warning is not the news of the SIG that its reader happens to follow.
    scope = set(reader.followed) if len(reader.followed) == 1 and (homes or not title.is_warning) else homes
    is_narrow = len(scope) <= 2 and scope <= set(reader.followed) - {_GENERAL} and ALL not in reader.sigs
    return Digest(
        [
            *_in_order(first),
            *_pointers(
                [*thread, *(line for line in small_print if line.in_thread)], counted, reader, edition
            ),
            *small_print,
            *_credit([*first, *thread, *small_print]),
            *(replace(line, in_thread=True) for line in _in_order(thread)),
        ],
        title,
        tuple(sorted(scope)) if is_narrow else (),
        is_worth_sending(lines),
    )


def _placed(line: Line, reader: Reader, *, grouped: bool) -> Line:
    """Among the news of several SIGs, it stands under its own or else names it."""
    if grouped and line.weight < weight.URGENT and line.section.part not in (Part.PATCHES, Part.SMALL_PRINT):
        return replace(line, section=replace(line.section, group=reader.home_of(line) or _GENERAL))
    return replace(line, tag=reader.home_of(line))


def _in_order(lines: Sequence[Line]) -> list[Line]:
    """By group, with the weightiest first, and in each by part. Patches open their part, then warnings."""
    groups = list(dict.fromkeys(["", *(line.section.group for line in lines)]))

    def place(line: Line) -> tuple[int, ...]:
        section = line.section
        newness = -section.version.minor if section.version else 0
        group = len(groups) if section.group == _GENERAL else groups.index(section.group)
        follows = line.form != "patches"
        return group, list(Part).index(section.part), newness, follows, not line.is_warning, not line.weight

    return sorted(lines, key=place)


# These are lines too, so that no wording of a digest can lose the way to the rest, or its credit.
def _pointers(thread: Sequence[Line], counted: int, reader: Reader, edition: Edition) -> Iterator[Line]:
    if thread:
        yield Line(Section(Part.SMALL_PRINT), 0, "", form="thread", count=len(thread))
    if counted:
        since = ("since", str(edition.since)) if edition.since else ()
        topics = (f"topic {topic}" for topic in sorted(reader.interests.topics))
        command = " ".join(("digest", *sorted(reader.sigs), *since, *edition.choices, "full", *topics))
        yield Line(Section(Part.SMALL_PRINT), 0, "", form="counted", count=counted, command=command)


def _credit(shown: Sequence[Line]) -> Iterator[Line]:
    if issues := sorted({url for line in shown for url in line.credits if url}, reverse=True):
        yield Line(Section(Part.SMALL_PRINT), 0, "", issues[0], "credit", items=tuple(issues[1:]))
