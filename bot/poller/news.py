"""From the sources' records to a new catalogue, and to the part of the difference that is news."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from bot.catalogue.build import build
from bot.catalogue.diff import diff
from bot.catalogue.events import end_of_life
from bot.model.catalogue import Catalogue
from bot.model.change import Change
from bot.model.facts import Facts
from bot.model.version import Version
from bot.snapshot import fill
from bot.sources.records import Records, baseline, gather, unpack
from bot.sources.source import Source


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


def work_out(updates: Sequence[Update], stored: Catalogue | None, today: date) -> News:
    """`stored` is the catalogue of the old records, unless today's code would build another from them."""
    facts = gather((update.source, unpack(update.source, update.new)) for update in updates)
    after = build(fill(facts), today)
    known = [baseline(update.source, update.old, update.new) for update in updates]
    pairs = list(zip(updates, known, strict=True))
    if all(records == update.new for update, records in pairs):
        changes = []
    elif stored and all(records == update.old for update, records in pairs):
        changes = diff(stored, after, f"@{today}")
    else:
        earlier = gather((update.source, unpack(update.source, records)) for update, records in pairs)
        if _is_baseline(updates, "changelogs"):
            earlier = _without_notes(earlier, _versions(facts) - _versions(earlier))
        changes = diff(build(fill(earlier), today), after, f"@{today}")
    # The bundled schedule gives no warnings: it may be out of date.
    warnings = end_of_life(after, today) if facts.releases else []
    if _is_baseline(updates, "releases"):
        return News(after, changes, warnings)
    return News(after, [*changes, *warnings], [])


def _is_baseline(updates: Sequence[Update], facts: str) -> bool:
    return any(
        update.source.facts == facts and update.old.version != update.new.version for update in updates
    )


def _versions(facts: Facts) -> set[Version]:
    minors = {replace(release.version, patch=0) for release in facts.releases}
    return minors | {patch.version for release in facts.releases for patch in release.patches}


def _without_notes(facts: Facts, versions: set[Version]) -> Facts:
    """Notes prove a version out, so a first read of them would swallow the schedule's news of it."""
    return replace(
        facts, changelogs=tuple(notes for notes in facts.changelogs if notes.version not in versions)
    )
