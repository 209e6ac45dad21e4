"""Measure polls, the reading of the feed, and a one-off command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from reader import make_reader

from bot import snapshot
from bot.catalogue.attribution import attribute
from bot.model.codec import encode
from bot.model.facts import Facts
from bot.poller import Poller
from bot.sources.feed import parse_feed
from bot.store.database import open_store

ROUNDS = 7
FIRST_POLLS = 3

now = partial(datetime.now, UTC)


def measure(mirror: Path, folder: Path) -> dict[str, float]:
    feed, known = mirror.absolute() / "kubernetes.io" / "feed.xml", snapshot.facts()
    # In turns, so that both meet the same load.
    turns = [
        (_our_feed(feed, known, folder / f"ours{n}.db"), _readers_feed(feed, folder / f"reader{n}.db"))
        for n in range(ROUNDS)
    ]
    ours, theirs = map(median, zip(*turns, strict=True))
    places = [folder / f"polls{n}" for n in range(FIRST_POLLS)]
    # Each in a new process, so that no poll finds caches that an earlier one has filled.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        firsts, idles = zip(*pool.map(partial(_polls, mirror), places), strict=True)
    return {
        "feed_s": ours,
        "reader_feed_s": theirs,
        "first_poll_s": median(firsts),
        "slowest_first_poll_s": max(firsts),
        "idle_poll_s": median(idles),
        "command_s": _command(mirror, places[0]),
    }


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _polls(mirror: Path, folder: Path) -> tuple[float, float]:
    """The first poll, and a typical one after it."""
    with closing(open_store(f"sqlite:///{folder}/k8sbot.db")) as store:
        pollers = (Poller(store, now, cache=folder, mirror=mirror) for _ in range(1 + ROUNDS))
        first, *idle = (_timed(poller.poll) for poller in pollers)
    return first, median(idle)


def _our_feed(feed: Path, known: Facts, database: Path) -> float:
    with closing(open_store(f"sqlite:///{database}")) as store:

        def work() -> None:
            articles = parse_feed(feed.read_bytes())
            posts = attribute(articles, known.keps, known.groups)
            assert len(posts) == 50
            stored = {"payloads": {"feed": encode(articles)}, "catalogue": encode(posts)}
            store.sources.commit(now(), statuses=[], marks={}, changes=[], based_on=0, **stored)

        return _timed(work)


def _readers_feed(feed: Path, database: Path) -> float:
    with closing(make_reader(str(database), feed_root=str(feed.parent))) as reader:
        reader.add_feed(feed.name)
        seconds = _timed(reader.update_feeds)
        assert reader.get_entry_counts().total == 50
        return seconds


def _command(mirror: Path, folder: Path) -> float:
    env = {**os.environ, "K8SBOT_DATA_DIR": str(folder), "K8SBOT_MIRROR": str(mirror)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed wheel has its bytecode.
    command = [Path(sys.executable).with_name("k8sbot"), "feature", "in-place-resize"]
    run = partial(subprocess.run, command, env=env, check=True, capture_output=True)
    return median(_timed(run) for _ in range(ROUNDS))
