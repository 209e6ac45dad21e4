"""Undo the waits that were worked out while the clock was far ahead."""

from datetime import datetime, timedelta

from sqlalchemy import select

from bot.model.due import next_due
from bot.store import rows
from bot.store.connection import Database
from bot.store.schema import destinations, workspaces

# Each is longer than any that a right clock gives.
_LONGEST_WAIT = timedelta(days=1)
_LONGEST_PERIOD = timedelta(days=8)

_d, _w = destinations.c, workspaces.c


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
