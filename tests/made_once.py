"""A pytest plugin that shares, within a process, what the bot makes once and each test would make again.

Each is a pure function of its arguments, so no test can tell.
"""

from contextlib import ExitStack
from functools import cache, lru_cache
from unittest.mock import patch

import httpx
import pytest

from bot import search, snapshot
from bot.catalogue import descriptions, feature_lines
from bot.catalogue.merges import describer
from bot.commands import library
from bot.message import templates
from bot.store import connection, migrate

_CATALOGUES = 6  # kept at a time


@pytest.fixture(scope="session", autouse=True)
def made_once():
    stand_ins = [
        (snapshot, "catalogue", cache),
        (snapshot, "facts", cache),
        (httpx, "create_ssl_context", cache),
        (library, "decode", lru_cache(_CATALOGUES)),
        (search, "Index", _by_catalogue),
        (describer, "classify", _by_words),
        (descriptions, "feature_summary", _by_words),
        (feature_lines, "feature_line", _by_words),
        (templates, "environment", _unless_overridden),
        (connection, "create_engine", _sharing_statements),
        (migrate, "_upgrade", _replayed),
    ]
    with ExitStack() as stack:
        for module, name, share in stand_ins:
            stack.enter_context(patch.object(module, name, share(getattr(module, name))))
        yield


def _by_catalogue(index):
    return lambda catalogue: catalogue.derived(index, lambda: index(catalogue))


def _by_words(read):
    cached = cache(read)
    return lambda text, *lists: cached(text, *map(tuple, lists))


def _unless_overridden(environment):
    built_in, folder = cache(environment), templates.builtin_folder()
    return lambda *folders: (built_in if folders == (folder,) else environment)(*folders)


class _CompiledStatements(dict):
    """SQLAlchemy's keys begin with an engine's own dialect, and all of SQLite's compile alike."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


def _sharing_statements(create_engine):
    shared = {"compiled_cache": _CompiledStatements()}
    return lambda url, **options: create_engine(
        url, execution_options=shared if url.drivername == "sqlite" else {}, **options
    )


def _replayed(upgrade):
    """Alembic fills the first empty SQLite database, and later empty ones replay its dump."""
    dump = []

    def upgrade_or_replay(connection):
        sqlite = connection.connection
        if connection.dialect.name != "sqlite" or sqlite.execute("SELECT 1 FROM sqlite_master").fetchall():
            upgrade(connection)
        elif dump:
            for statement in dump:
                sqlite.execute(statement)
        else:
            upgrade(connection)
            dump[:] = list(sqlite.iterdump())[1:-1]  # without BEGIN and COMMIT

    return upgrade_or_replay
