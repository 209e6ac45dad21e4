"""Move subscriptions between databases, as JSON."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from zoneinfo import available_timezones

import msgspec

from bot.model.codec import encode
from bot.model.subscription import ALL, Destination, Schedule, Subscription
from bot.store.database import Store

FORMAT, VERSION = "k8sbot-subscriptions", 1


@dataclass(frozen=True)
class _Entry:
    destination: Destination
    sigs: frozenset[str]
    watches: frozenset[str]
    schedule: Schedule


def export_subscriptions(store: Store) -> str:
    """One subscription a line, so that the file is easy to search and to edit."""
    entries = (
        _Entry(one.destination, one.sigs, one.watches, one.schedule) for one in store.subscriptions.all()
    )
    lines = ",\n".join(encode(entry, canonical=True).decode() for entry in entries)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "subscriptions": [\n{lines}\n]}}\n'


def import_subscriptions(store: Store, data: bytes, now: datetime) -> int:
    """All or nothing. Entries add to what is there and start at the newest change, so nothing floods."""
    entries = _read(data)
    store.subscriptions.update_all(((entry.destination, partial(_merged, entry)) for entry in entries), now)
    return len({entry.destination for entry in entries})


def _merged(entry: _Entry, old: Subscription) -> Subscription:
    sigs = old.sigs | entry.sigs
    sigs = frozenset({ALL}) if ALL in sigs else sigs
    return replace(old, sigs=sigs, watches=old.watches | entry.watches, schedule=entry.schedule)


def _read(data: bytes) -> list[_Entry]:
    try:
        document = json.loads(
            data
        )  # It tells UTF-8 from UTF-16 by itself, with or without a byte-order mark.
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not whole JSON ({error})") from None
    listed = document.get("subscriptions") if isinstance(document, dict) else None
    if not isinstance(listed, list) or document.get("format") != FORMAT:
        raise ValueError("it is not a file that `k8sbot export` wrote")
    if document.get("version") != VERSION:
        raise ValueError(
            f"it is of version {document.get('version')}, and this release reads version {VERSION}"
        )
    zones = available_timezones()
    return [_entry(item, number, zones) for number, item in enumerate(listed, 1)]


def _entry(item: object, number: int, zones: set[str]) -> _Entry:
    try:
        entry = msgspec.convert(item, _Entry)
    except msgspec.ValidationError as error:
        raise ValueError(f"subscription {number}: {error}") from None
    if entry.schedule.zone not in zones:
        raise ValueError(f"subscription {number}: there is no time zone {entry.schedule.zone}")
    if entry.schedule.weekday not in range(7):
        raise ValueError(f"subscription {number}: the weekday must be from 0 (Monday) to 6")
    return entry
