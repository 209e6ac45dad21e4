"""The news of a release cycle under way: merges, pre-releases, subprojects' releases and deadlines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from bot.answers.merges import unreleased_merges
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.cycle import CycleEvent, EventKind
from bot.model.merge import Importance, Merge, MergeKind, Prerelease, SubprojectRelease
from bot.model.version import Stage

# A deadline must be in the log before a weekly reader's last digest ahead of it.
_NOTICE = timedelta(days=8)
_MAIN_FREEZES = ("Code", "Enhancements")
_ENDINGS = {MergeKind.REMOVAL: Stage.REMOVED, MergeKind.DEPRECATION: Stage.DEPRECATED}


def merges(catalogue: Catalogue, _: date) -> Iterator[Change]:
    # The bundled snapshot has none of their words.
    return (
        _merged(one)
        for one in unreleased_merges(catalogue)
        if one.importance >= Importance.NOTABLE and one.text
    )


def _merged(merge: Merge) -> Change:
    return Change(
        ChangeKind.MERGED,
        f"merged:{merge.pull}",  # Its words and SIGs may change once the other source has it too.
        merge.text,
        merge.url,
        merge.sigs,
        features=merge.features,
        day=merge.day,
        version=merge.version,
        stage=_ENDINGS.get(merge.kind, merge.stage),
        gate=merge.gates[0] if len(merge.gates) == 1 else "",
        importance=merge.importance,
        breaking=merge.action_required,
        credit=merge.lwkd_url,
    )


def subprojects(catalogue: Catalogue, _: date) -> Iterator[Change]:
    for release in catalogue.records.of(SubprojectRelease):
        is_major = release.final and not release.patch
        yield Change(
            ChangeKind.SUBPROJECT,
            f"subproject:{release.url}",
            f"{release.name} {release.version}",
            release.url,
            release.sigs,
            day=release.day,
            summary=release.text if is_major else "",
            importance=release.final + is_major,
            credit=release.lwkd_url,
        )


def prereleases(catalogue: Catalogue, _: date) -> Iterator[Change]:
    for release in catalogue.records.of(Prerelease):
        if release.version not in catalogue.release_by_version:
            yield Change(
                ChangeKind.PRERELEASE,
                f"prerelease:{release.name}",
                f"Kubernetes {release.name}",
                release.url,
                day=release.day,
                version=release.version,
                headline=True,
            )


def deadlines(catalogue: Catalogue, today: date) -> list[Change]:
    """The freezes and release days that are near. The key holds the time, so one that moves is told again."""
    return [one for one in _calendar(catalogue).values() if one.day and today <= one.day <= today + _NOTICE]


def deadlines_between(catalogue: Catalogue, start: datetime, end: datetime) -> list[Change]:
    """None from the bundled snapshot, whose dates may have moved since."""
    known = () if catalogue.bundled_on else _calendar(catalogue).values()
    return [one for one in known if one.starts and start < one.starts <= end]


def moved_deadlines(before: Catalogue, after: Catalogue, today: date) -> Iterator[Change]:
    """Those that readers may have been told of, and that now fall on another day."""
    for name, old in _calendar(before).items():
        new = _calendar(after).get(name, old)
        if old.day and new.day and new.day != old.day and old.day - today <= _NOTICE and new.day >= today:
            yield replace(new, key=f"{new.key}:was:{old.day}", previous_day=old.day)


def still_true(changes: Iterable[Change], catalogue: Catalogue) -> Iterator[Change]:
    """Between the log and a digest, a version may come out, a date may move, and a merge may get its note."""
    current = catalogue.derived(still_true, lambda: {one.key: one for one in merges(catalogue, date.max)})
    for change in changes:
        if change.kind not in (ChangeKind.MERGED, ChangeKind.PRERELEASE, ChangeKind.DEADLINE):
            yield change
        elif change.version in catalogue.release_by_version:
            continue
        elif change.kind is ChangeKind.MERGED:
            yield replace(current.get(change.key, change), sigs=change.sigs)
        elif _calendar(catalogue).get((change.version, change.summary), change).starts == change.starts:
            yield change


def _calendar(catalogue: Catalogue) -> dict[tuple[object, str], Change]:
    """Every freeze and release day of the versions that are not out, by its version and name."""
    return catalogue.derived(
        _calendar,
        lambda: {
            (event.version, event.title): _deadline(event)
            for event in catalogue.records.of(CycleEvent)
            if event.is_deadline and event.version not in catalogue.release_by_version
        },
    )


def _deadline(event: CycleEvent) -> Change:
    when = f"{event.at:%Y-%m-%d}" if event.all_day else f"{event.at:%Y-%m-%d %H:%M} UTC"
    return Change(
        ChangeKind.DEADLINE,
        f"deadline:{event.version}:{event.title}:{when}",
        f"{event.title} for v{event.version} is planned for {when}",
        event.url,
        day=event.at.date(),
        version=event.version,
        summary=event.title,
        headline=True,
        importance=int(event.kind is EventKind.RELEASE or event.title.startswith(_MAIN_FREEZES)),
        at=None if event.all_day else event.at,
    )
