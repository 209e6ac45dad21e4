"""From the sources' records to a new catalogue, and to the part of the difference that is news."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from bot.catalogue.build import build
from bot.model.catalogue import Catalogue
from bot.model.change import Change
from bot.model.facts import Facts
from bot.model.version import Version
from bot.news.diff import diff
from bot.news.events import end_of_life, version_events
from bot.news.kinds import FINDERS
from bot.snapshot import fill
from bot.sources.records import Records, baseline, gather, unpack
from bot.sources.source import Source

_ALWAYS = Version(1, 0)


@dataclass(frozen=True, slots=True)
class Update:
    """One source's records before and after a poll."""

    source: Source[Any]
    old: Records
    new: Records


@dataclass(frozen=True, slots=True)
class News:
    catalogue: Catalogue
    changes: list[Change]
    quiet: list[Change]


def work_out(
    updates: Sequence[Update], stored: Catalogue | None, today: date, built_on: date | None = None
) -> News:
    """`stored` is the catalogue of the old records, unless today's code would build another from them.

    `built_on` is the day of the last poll that made one.
    """
    facts = gather((update.source, unpack(update.source, update.new)) for update in updates)
    after = build(fill(facts), today)
    before = _before(updates, facts, stored, today)
    changes, quiet = (diff(before, after, f"@{today}"), _dropped(before, after)) if before else ([], [])
    for finder in FINDERS:
        own = [update for update in updates if update.source.record in finder.records]
        if own and not any(update.new.version for update in own):
            continue  # The bundled snapshot gives no news.
        is_first = any(update.new.version and not update.old.version for update in own)
        # With nothing of its own read before, even what a new release makes of its records is no news.
        earlier = after if not before or (own and not any(update.old.version for update in own)) else before
        known = list(finder.events(earlier, today if is_first else built_on or today))
        keys = {change.key for change in known}
        changes += (change for change in finder.events(after, today) if change.key not in keys)
        changes += finder.differences(before, after, today) if before else ()
        # What was never news is not in the log, so it would be news if its source dropped it for a while.
        quiet += known if before is not stored or not stored else ()
    # The bundled schedule gives no warnings: it may be out of date.
    warnings = end_of_life(after, today) if facts.releases else []
    if _is_baseline(updates, "releases"):
        return News(after, changes, [*quiet, *warnings])
    return News(after, [*changes, *warnings], quiet)


def _before(
    updates: Sequence[Update], facts: Facts, stored: Catalogue | None, today: date
) -> Catalogue | None:
    """The catalogue to compare the new one with. None when nothing can be news."""
    known = [(update, baseline(update.source, update.old, update.new)) for update in updates]
    if all(records == update.new for update, records in known):
        return None
    if stored and all(records == update.old for update, records in known):
        return stored
    earlier = gather((update.source, unpack(update.source, records)) for update, records in known)
    if _is_baseline(updates, "changelogs"):
        earlier = _without_notes(earlier, _versions(facts) - _versions(earlier))
    return build(fill(earlier), today)


def _dropped(before: Catalogue, after: Catalogue) -> list[Change]:
    """What a first read knew is not in the log, so it would be news if a source dropped it for a while."""
    kept = {change.key for change in version_events(after, _ALWAYS)}
    return [change for change in version_events(before, _ALWAYS) if change.key not in kept]


def _is_baseline(updates: Sequence[Update], facts: str) -> bool:
    return any(
        update.source.facts == facts and update.new.version and not update.old.version for update in updates
    )


def _versions(facts: Facts) -> set[Version]:
    minors = {replace(release.version, patch=0) for release in facts.releases}
    return minors | {patch.version for release in facts.releases for patch in release.patches}


def _without_notes(facts: Facts, versions: set[Version]) -> Facts:
    """Notes prove a version out, so a first read of them would swallow the schedule's news of it."""
    return replace(
        facts, changelogs=tuple(notes for notes in facts.changelogs if notes.version not in versions)
    )
