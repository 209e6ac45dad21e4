"""Each destination's own settings. They have a table to themselves, so ending a subscription leaves them."""

from collections.abc import Callable, Iterator

from sqlalchemy import Connection, bindparam, select

from bot.model.preferences import Preferences
from bot.model.subscription import Destination
from bot.store import rows
from bot.store.connection import Database
from bot.store.schema import preferences

PreferencesEdit = Callable[[Preferences], Preferences]

# Built once, since every card reads it, and building it takes longer than running it.
_GET = select(preferences.c.preferences).where(
    *(key == bindparam(key.name) for key in preferences.primary_key)
)


class StoredPreferences:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, destination: Destination) -> Preferences:
        with self._database.read() as connection:
            return _get(connection, destination)

    def all(self) -> Iterator[tuple[Destination, Preferences]]:
        with self._database.read() as connection:
            for row in connection.execute(select(preferences).order_by(*preferences.primary_key)):
                yield rows.destination_of(row), row.preferences

    def update(self, destination: Destination, edit: PreferencesEdit) -> tuple[Preferences, Preferences]:
        """Change them atomically, and return them as they were and as they are.

        `edit` runs inside the transaction, so it must not write to the store.
        """
        with self._database.write() as connection:
            return change_preferences(connection, destination, edit)


def change_preferences(
    connection: Connection, destination: Destination, edit: PreferencesEdit
) -> tuple[Preferences, Preferences]:
    row = rows.ensure_locked(connection, destination)
    before = _get(connection, destination)
    if (after := edit(before)) != before:
        connection.execute(preferences.delete().where(rows.matching(destination, preferences)))
        if after != Preferences():
            connection.execute(preferences.insert(), {**rows.identity(destination), "preferences": after})
        # A digest that is being written for the old settings must not be queued.
        rows.change(connection, row.id, version=row.version + 1)
    return before, after


def move_preferences(connection: Connection, old: Destination, new: Destination) -> None:
    if (moved := _get(connection, old)) != Preferences():
        change_preferences(connection, old, lambda _: Preferences())
        change_preferences(connection, new, moved.joined_by)


def _get(connection: Connection, destination: Destination) -> Preferences:
    return connection.scalar(_GET, rows.identity(destination)) or Preferences()
