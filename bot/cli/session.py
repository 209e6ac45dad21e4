"""What the one-off commands start from: the settings, the clock, the database and the user's files."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.config import Settings, load_settings, make_data_dir
from bot.logs import configure
from bot.model.exchange import SetupError
from bot.store.uncreated import created_on_demand

if TYPE_CHECKING:
    from bot.store.database import Store

LARGEST_FILE = 50_000_000


def settings(mirror: Path | None = None) -> Settings:
    loaded = load_settings({**os.environ, "K8SBOT_MIRROR": str(mirror)} if mirror else os.environ)
    configure(loaded)
    return loaded


def now() -> datetime:
    return datetime.now(UTC)


@contextmanager
def opened(given: Settings) -> Iterator["Store"]:
    from bot.store.database import open_store

    make_data_dir(given)
    with closing(open_store(given.database_url)) as store:
        yield store


@contextmanager
def opened_on_demand(given: Settings) -> Iterator[Callable[[], "Store"]]:
    with ExitStack() as stack:
        create = cache(lambda: stack.enter_context(opened(given)))
        yield partial(created_on_demand, given.database_url, create)


def read_file(name: str, largest: int = LARGEST_FILE) -> bytes:
    """A file's bytes, or standard input's for "-"."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise SetupError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > largest:
        raise SetupError(f"{name} is larger than the limit of {largest // 1_000_000} MB")
    return data
