"""Read the catalogue straight from an SQLite file, since importing SQLAlchemy doubles a command's time."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.model.change import SourceStatus
from bot.model.codec import decode
from bot.store import REVISION

_SCHEME = "sqlite:///"


@dataclass(frozen=True)
class Glimpse:
    stamp: int = 0
    data: bytes | None = None
    found: tuple[SourceStatus, ...] = ()

    def catalogue_stamp(self) -> int:
        return self.stamp

    def catalogue(self) -> bytes | None:
        return self.data

    def statuses(self) -> list[SourceStatus]:
        return list(self.found)


def peek(url: str) -> Glimpse | None:
    """None for anything out of the ordinary, which `open_store` then handles or explains."""
    name = url.removeprefix(_SCHEME)
    if name == url or not name or not set(name).isdisjoint("%?:"):
        return None
    try:
        if not (file := Path(name).absolute()).exists():
            return Glimpse()
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as connection:
            if connection.execute("SELECT version_num FROM alembic_version").fetchall() != [(REVISION,)]:
                return None
            stamp, data = connection.execute("SELECT stamp, data FROM catalogue").fetchone()
            rows = connection.execute("SELECT status FROM sources WHERE status IS NOT NULL")
            return Glimpse(stamp, data, tuple(decode(status.encode(), SourceStatus) for (status,) in rows))
    except (OSError, sqlite3.Error):
        return None
