"""From changes to the lines that tell them, with each thing told once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from bot.digest import community, dates, releases, weight
from bot.digest.actions import without_stage
from bot.digest.cves import cve_lines
from bot.digest.echoes import one_for_each_cve, together, without_echoes
from bot.digest.edition import Edition
from bot.digest.gates import as_lists
from bot.digest.labels import beside_a_stage
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.merges import merge_lines
from bot.digest.plans import plan_lines
from bot.digest.posts import post_lines
from bot.digest.reader import Reader
from bot.digest.stages import stage_lines
from bot.model import change as kinds
from bot.model.change import Change
from bot.model.date_news import Deadline, EndOfLife
from bot.model.version import RETIREMENTS
from bot.news.clusters import ClusterNews
from bot.news.cycle import still_true

_LATE = timedelta(weeks=4)
_OF_PATCHES = ("patched", "advisory")
_MARKS = {
    "cve": Mark.SECURITY,
    "security_release": Mark.SECURITY,
    "support_ends": Mark.BREAKS,
    "support_ended": Mark.BREAKS,
}


# Each writer gets all the changes of its kinds at once. A kind that has none is told by its title and link.
_WRITERS: dict[tuple[type[Change], ...], Callable[[Sequence[Any], Reader], Iterable[Line]]] = {
    (kinds.CveNews,): cve_lines,
    (kinds.NewRelease,): releases.release_lines,
    (kinds.Shipped, kinds.GateEvent): stage_lines,
    (kinds.NewPatch,): releases.patch_lines,
    (kinds.Merged,): merge_lines,
    (kinds.NewKep, kinds.TargetMoved, kinds.Withdrawn): plan_lines,
    (kinds.NewPost,): post_lines,
    (kinds.SubprojectNews,): community.subproject_lines,
    (kinds.SigUpdate,): community.sig_news_lines,
    (Deadline,): dates.deadline_lines,
    (kinds.NewPrerelease,): dates.prerelease_lines,
    (EndOfLife,): dates.end_of_life_lines,
}


def lines_of(changes: Iterable[Change], reader: Reader, edition: Edition) -> list[Line]:
    """The weightiest first."""
    current = {one.subject: one for one in still_true((*edition.deadlines, *changes), reader.catalogue)}
    left = [one for one in current.values() if not edition.tells(one) and not edition.is_past(one)]
    lines = list(map(_cluster_line, edition.cluster_news))
    told = {line.url for line in lines}
    for classes, write in _WRITERS.items():
        if own := [one for one in left if isinstance(one, classes)]:
            lines += (
                line for line in write(own, reader) if line.form not in _OF_PATCHES or line.url not in told
            )
            left = [one for one in left if not isinstance(one, classes)]
    for one in left:
        line = Line(Section(Part.COMMUNITY), weight.WORTH_SENDING, one.title, one.url)
        lines.append(reader.placed(replace(line, mark=Mark.BREAKS if one.is_vital else None), one))
    if not any(line.form == "release" for line in lines):
        lines = [_if_late(line, reader, edition) for line in lines]
    for line in merge_lines(edition.earlier, reader):
        lines.append(replace(line, section=Section(Part.EARLIER, line.version), weight=weight.WORTH_SENDING))
    if others := tuple(
        (_in_passing(one), one.url) for one in current.values() if one.key in edition.other_minors
    ):
        lines.append(Line(Section(Part.SMALL_PRINT), weight.TRIVIA, "", form="other-minors", links=others))
    fixed = {line.title.partition(":")[0] for line in lines if line.form == "advisory"}
    # A patch's line on a CVE says all that its announcement does, and where it is fixed.
    lines = [
        one for one in lines if one.form != "cve" or one.items or one.name.partition(":")[0] not in fixed
    ]
    lines = one_for_each_cve(without_echoes(as_lists(list(_once(lines)))))
    return sorted(together(lines), key=lambda line: -line.weight)


def _if_late(line: Line, reader: Reader, edition: Edition) -> Line:
    """A KEP may say only months after a release what shipped in it."""
    release = (
        line.form == "shipped" and line.version and reader.catalogue.release_by_version.get(line.version)
    )
    is_late = release and release.released and edition.since and edition.since - release.released > _LATE
    return replace(line, weight=weight.TRIVIA) if is_late else line


def _in_passing(change: kinds.Change) -> str:
    """Its title, with its day as the other lines write one."""
    return change.title.replace(str(day), f"{day.day} {day:%b %Y}") if (day := change.day) else change.title


def _cluster_line(news: ClusterNews) -> Line:
    line = Line(Section(Part.ATTENTION), weight.CLUSTER, news.headline, news.url, "cluster")
    return replace(line, cluster=news, mark=_MARKS.get(news.topic))


def _once(lines: Sequence[Line]) -> Iterator[Line]:
    """A feature has one line for a version."""
    told: dict[object, Line] = {}
    lines = list({(one.url, one.name) if one.form == "noted" else id(one): one for one in lines}.values())
    # A feature's stage heads its line, whatever else is said of it.
    later = {"default-merged": 1, "announced": 1, "noted": 3}
    lines.sort(key=lambda one: (later.get(one.form, 2 * (one.section.part is Part.POSTS)), -one.weight))
    for line in lines:
        key = (line.feature, line.version or line.previous) if line.feature else id(line)
        if key not in told:
            told[key] = line
        elif both := _as_one(told[key], line):
            told[key] = both
        else:
            told[id(line)] = line
    return iter(told.values())


def _as_one(first: Line, other: Line) -> Line | None:
    """None if each has something to say that the other cannot take on."""
    if "patched" in (first.form, other.form):  # The note says why a patch changed a default.
        is_reason = first.label == "patched" and other.label not in ("action", "security")
        if is_reason and other.predicate and first.name.startswith("`"):  # The gate only guards a fix.
            return replace(other, watched=first.watched)
        return replace(first, detail=f"{other.headline} {other.detail}") if is_reason else None
    if first.section.part is Part.POSTS:
        return None
    if other.section.part is Part.POSTS:
        link = (other.title.removesuffix(f" in v{other.version}") or other.name, other.url)
        return first if other.url == first.url else replace(first, links=(*first.links, link))
    if not other.is_warning or (first.is_warning and other.form in ("announced", "previewed", "foreseen")):
        return first
    if first.label == "action" or first.form not in ("shipped", "default", "promoted", "announced"):
        return None
    if first.name.startswith("`") and other.form == "noted" and not other.stage and not first.label:
        return other  # It says more than a gate's bare name does.
    if first.stage in RETIREMENTS and first.detail and other.form == "noted" and not other.detail:
        return first
    is_slight = other.weight <= weight.RELEASE_WARNING and other.mark is Mark.BREAKS
    if is_slight and other.form == "noted" and not other.stage and "by default" not in other.headline:
        return None  # A small limit is not what a feature is about.
    # The stage stays the headline, and the warning goes under it.
    is_a_note = other.form == "noted" and not other.stage
    warning = without_stage(f"{other.headline} {other.detail}") if is_a_note else other.detail
    # A post only retells a note.
    has_its_own = first.is_warning and first.label != "caution" and first.form != "announced"
    detail = f"{first.detail} {warning}" if has_its_own or not warning else warning
    label = other.label or first.label
    label = label if first.is_warning and not label else beside_a_stage(label)
    both = replace(first, detail=detail.strip(), mark=other.mark, label=label, url=other.url)
    return replace(both, section=other.section, weight=other.weight) if other.weight > first.weight else both
