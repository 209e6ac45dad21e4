"""Slack's installations, and the OAuth state of those under way. `model.installation` has the contract."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import bindparam, or_, select

from bot.model.installation import Installation
from bot.store.connection import Database, upsert
from bot.store.schema import installations, oauth_states

_i = installations.c
_ALL = select(*(_i[field.name] for field in fields(Installation))).order_by(_i.installed, _i.workspace)
# Built once, since every request and every send runs it.
_IDS = bindparam("ids", type_=_i.workspace.type, expanding=True)
_FIND = _ALL.where(_i.workspace.in_(_IDS) | _i.organisation.in_(_IDS))


class StoredInstallations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Installation]:
        with self._database.read() as connection:
            return [Installation(*row) for row in connection.execute(_ALL)]

    def find(self, *ids: str) -> list[Installation]:
        with self._database.read() as connection:
            return [Installation(*row) for row in connection.execute(_FIND, {"ids": list(filter(None, ids))})]

    def save(self, installation: Installation) -> None:
        row = asdict(installation) | {"renewing_until": None}
        with self._database.write() as connection:
            insert = upsert(connection, installations).values(row)
            connection.execute(insert.on_conflict_do_update(index_elements=["workspace"], set_=row))

    def remove(self, workspace: str) -> None:
        with self._database.write() as connection:
            connection.execute(installations.delete().filter_by(workspace=workspace))

    def reseal(self, installation: Installation, sealed: str) -> None:
        same = installations.update().filter_by(workspace=installation.workspace, sealed=installation.sealed)
        with self._database.write() as connection:
            connection.execute(same.values(sealed=sealed))

    def begin_renewal(self, installation: Installation, now: datetime, until: datetime) -> bool:
        """A lease, since a row lock would be held while Slack answers, and on SQLite stops every writer."""
        same = installations.update().filter_by(workspace=installation.workspace, sealed=installation.sealed)
        free = or_(_i.renewing_until.is_(None), _i.renewing_until <= now)
        with self._database.write() as connection:
            return bool(connection.execute(same.where(free).values(renewing_until=until)).rowcount)

    def end_renewal(self, installation: Installation, sealed: str) -> None:
        same = installations.update().filter_by(
            workspace=installation.workspace, installed=installation.installed
        )
        with self._database.write() as connection:
            connection.execute(same.values(sealed=sealed, renewing_until=None))

    def add_state(self, state: str, now: datetime, expires: datetime) -> None:
        with self._database.write() as connection:
            connection.execute(oauth_states.delete().where(oauth_states.c.expires <= now))
            connection.execute(oauth_states.insert(), {"state": state, "expires": expires})

    def take_state(self, state: str, now: datetime) -> bool:
        take = oauth_states.delete().where(oauth_states.c.state == state, oauth_states.c.expires > now)
        with self._database.write() as connection:
            return bool(connection.execute(take).rowcount)
