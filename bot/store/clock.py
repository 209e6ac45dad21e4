"""Undo the waits that were worked out while the clock was far ahead."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, exists, or_, select

from bot.model.due import next_due
from bot.store import rows
from bot.store.connection import Database
from bot.store.schema import destinations, workspaces

# Each is longer than any that a right clock gives.
_LONGEST_WAIT = timedelta(days=1)
_LONGEST_PERIOD = timedelta(days=8)

_CLOCK_SKEW = timedelta(minutes=1)  # between replicas

_d, _w = destinations.c, workspaces.c
# A wait's end, its start, and what names its row.
_WAITS = (
    (_d.ready_at, _d.waiting_since, (_d.id,)),
    (_w.held_until, _w.held_since, (_w.platform, _w.workspace)),
)
_AHEAD = select(or_(*(exists().where(since > bindparam("soon")) for _, since, _ in _WAITS)))


def rewind_waits(database: Database, now: datetime) -> None:
    """A wait that began in the future keeps its length, and begins now."""
    with database.read() as connection:
        if not connection.scalar(_AHEAD, {"soon": now + _CLOCK_SKEW}):
            return
    with database.write() as connection:
        for until, since, keys in _WAITS:
            ahead = select(until, since, *keys).where(since > now + _CLOCK_SKEW).with_for_update()
            for end, start, *values in connection.execute(ahead).all():
                row = since.table.update().where(
                    *(key == value for key, value in zip(keys, values, strict=True))
                )
                connection.execute(row.values({until: end and now + (end - start), since: now}))


def end_impossible_waits(database: Database, now: datetime) -> None:
    far = select(_d.id, _d.version, _d.schedule).where(_d.next_due > now + _LONGEST_PERIOD)
    with database.write() as connection:
        for row in connection.execute(far.with_for_update(skip_locked=True)).all():
            rows.change(
                connection, row.id, next_due=next_due(row.schedule, now) or now, version=row.version + 1
            )
        connection.execute(
            destinations.update().where(_d.ready_at > now + _LONGEST_WAIT).values(ready_at=now)
        )
        connection.execute(
            workspaces.update().where(_w.held_until > now + _LONGEST_WAIT).values(held_until=None)
        )
