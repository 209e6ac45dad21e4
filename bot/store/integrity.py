"""Look for damage that only shows once the damaged part is read."""

from sqlalchemy import select

from bot.store.connection import Database, StoreError
from bot.store.schema import changes, destinations, messages, outbox, preferences

# The poller works out again whatever it finds damaged in its own tables. These cannot be worked out.
_IRREPLACEABLE = (destinations, preferences, changes, messages, outbox)


def damage(database: Database) -> str:
    """The first fault found, or nothing. It reads every row."""
    place = "the file"
    try:
        with database.read() as connection:
            if database.file:
                verdict = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
                if verdict != "ok":
                    return verdict.splitlines()[-1]
            for table in _IRREPLACEABLE:
                place = f"the table {table.name}"
                for _ in connection.execute(select(table)):
                    pass
    except (StoreError, ValueError) as error:
        return f"{place} cannot be read ({error})"
    return ""
