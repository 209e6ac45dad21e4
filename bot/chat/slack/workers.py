"""The threads that do the work, so that Bolt's own only acknowledge."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, Lock
from time import monotonic
from typing import Any, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")

_THREADS = 16  # they mostly wait for Slack
_GRACE_SECONDS = 0.2
_DRAIN_SECONDS = 2.0


class Workers:
    def __init__(self) -> None:
        self.stopping = Event()
        self._pool = ThreadPoolExecutor(_THREADS, "slack")
        self._pending: dict[Future[Any], float] = {}  # to when each was submitted, oldest first
        self._lock = Lock()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        with self._lock:
            future = self._pool.submit(job)
            self._pending[future] = monotonic()
        future.add_done_callback(self._finished)
        return future

    def promptly(self, future: Future[T]) -> T | None:
        """Its result, if that comes within a moment.

        The moment is counted from the oldest unfinished job. So when work is slow nobody waits at all, and
        waits cannot add up in the web server's queue.
        """
        with self._lock:
            oldest = next(iter(self._pending.values()), 0.0)
        done, _ = wait([future], max(0.0, oldest + _GRACE_SECONDS - monotonic()))
        return future.result() if done else None

    def drain(self, seconds: float) -> None:
        with self._lock:
            pending = list(self._pending)
        wait(pending, seconds)

    def stop(self) -> None:
        """Slack never repeats what was acknowledged, so give that a little time to finish."""
        self.drain(_DRAIN_SECONDS)
        self.stopping.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _finished(self, future: Future[Any]) -> None:
        with self._lock:
            del self._pending[future]
        if not future.cancelled() and (error := future.exception()):
            log.error("Could not handle a request from Slack", exc_info=error)
