"""Move subscriptions between databases, as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from difflib import get_close_matches
from functools import partial
from typing import Any
from zoneinfo import available_timezones

import msgspec

from bot.model.catalogue import Catalogue
from bot.model.codec import encode
from bot.model.subscription import ALL, GENERAL, Destination, Schedule, Subscription
from bot.store.database import Store

FORMAT, VERSION = "k8sbot-subscriptions", 1

_PLATFORMS = ("slack", "matrix", "terminal")
_LONGEST_NAME = 255  # Matrix's limit on an ID
_A_SLIP = 0.8  # so like a SIG's label that it is no other SIG


@dataclass(frozen=True)
class _Entry:
    destination: Destination
    sigs: frozenset[str]
    watches: frozenset[str]
    schedule: Schedule


@dataclass(frozen=True)
class Imported:
    """SIGs and features come and go, so a backup with one that is unknown today must still restore."""

    count: int
    unknown_sigs: list[str]
    unknown_watches: list[str]


def export_subscriptions(store: Store) -> str:
    """One subscription a line, so that the file is easy to search and to edit."""
    entries = (
        _Entry(one.destination, one.sigs, one.watches, one.schedule) for one in store.subscriptions.all()
    )
    lines = ",\n".join(encode(entry, canonical=True).decode() for entry in entries)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "subscriptions": [\n{lines}\n]}}\n'


def import_subscriptions(store: Store, data: bytes, now: datetime, catalogue: Catalogue) -> Imported:
    """All or nothing. Entries add to what is there and start at the newest change, so nothing floods."""
    entries = _read(data)
    known = {ALL, GENERAL, *catalogue.sigs}
    sigs = sorted({sig for entry in entries for sig in entry.sigs} - known)
    for sig in sigs:
        if near := get_close_matches(sig.removeprefix("sig-"), known, 1, _A_SLIP):
            number = next(number for number, entry in enumerate(entries, 1) if sig in entry.sigs)
            raise ValueError(f"subscription {number}: there is no SIG {sig!r}; did you mean {near[0]!r}?")
    store.subscriptions.update_all(((entry.destination, partial(_merged, entry)) for entry in entries), now)
    watches = sorted({watch for entry in entries for watch in entry.watches} - catalogue.feature_by_id.keys())
    return Imported(len({entry.destination for entry in entries}), sigs, watches)


def _merged(entry: _Entry, old: Subscription) -> Subscription:
    sigs = old.sigs | entry.sigs
    sigs = frozenset({ALL}) if ALL in sigs else sigs
    return replace(old, sigs=sigs, watches=old.watches | entry.watches, schedule=entry.schedule)


def _read(data: bytes) -> list[_Entry]:
    try:
        # It tells UTF-8 from UTF-16 by itself, with or without a byte-order mark.
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not whole JSON ({error})") from None
    listed = document.get("subscriptions") if isinstance(document, dict) else None
    if not isinstance(listed, list) or document.get("format") != FORMAT:
        raise ValueError("it is not a file that `k8sbot export` wrote")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise ValueError(
            f"it is of version {document.get('version')!r}, and this release reads version {VERSION}"
        )
    zones = {zone.lower(): zone for zone in available_timezones()}
    entries = []
    for number, item in enumerate(listed, 1):
        try:
            entries.append(_entry(item, zones))
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"subscription {number}: {error}") from None
    return entries


def _entry(item: Any, zones: Mapping[str, str]) -> _Entry:
    """People edit these files, and a slip must not pass for a default or make a subscription to nothing."""
    entry = msgspec.convert(item, _Entry, strict=False)
    where, schedule = entry.destination, entry.schedule
    for given, record in ((item, entry), (item["destination"], where), (item["schedule"], schedule)):
        if unknown := given.keys() - {field.name for field in fields(record)}:
            raise ValueError(f"there is no field {min(unknown)!r}")
    where = replace(where, platform=where.platform.strip().lower())
    if where.platform not in _PLATFORMS:
        raise ValueError(f"the platform is {where.platform!r}, and must be one of {', '.join(_PLATFORMS)}")
    sigs = frozenset(sig.strip().lower() for sig in entry.sigs)
    watches = frozenset(watch.strip() for watch in entry.watches)
    workspace = [where.workspace] if where.workspace or where.platform == "slack" else []
    for name in (where.id, *workspace, *sigs, *watches):
        if not name or " " in name or not name.isprintable() or len(name) > _LONGEST_NAME:
            raise ValueError(f"{name[:40]!r} is no ID or label")
    if not sigs and not watches:
        raise ValueError("it has no SIGs and no watches")
    if not (zone := zones.get(schedule.zone.strip().lower())):
        raise ValueError(f"there is no time zone {schedule.zone!r}")
    if schedule.weekday not in range(7):
        raise ValueError("the weekday must be from 0 (Monday) to 6")
    if schedule.at.tzinfo:
        raise ValueError("the time must have no offset, since the zone gives that")
    return _Entry(where, sigs, watches, replace(schedule, zone=zone))
