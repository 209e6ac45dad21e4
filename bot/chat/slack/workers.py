"""The threads that do the work, so that Bolt's own only acknowledge."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, Lock
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from bot.chat.slack.spans import Json

log = logging.getLogger(__name__)

T = TypeVar("T")
# Offers a body for the acknowledgement, or None for an empty one. False when that has gone out already.
Offer = Callable[[Json | None], bool]

_THREADS = 128  # they mostly wait for Slack, and one is started only when all the others are busy
_GRACE_SECONDS = 0.2
_DRAIN_SECONDS = 4.0


class _Job(NamedTuple):
    submitted: float
    if_unfinished: Callable[[], object] | None


class Workers:
    def __init__(self) -> None:
        self.stopping = Event()
        self._pool = ThreadPoolExecutor(_THREADS, "slack")
        self._pending: dict[Future[Any], _Job] = {}  # oldest first
        self._lock = Lock()

    def submit(self, job: Callable[[], T], if_unfinished: Callable[[], object] | None = None) -> Future[T]:
        """`if_unfinished` runs if the bot has to stop before the job ends."""
        with self._lock:
            future = self._pool.submit(job)
            self._pending[future] = _Job(monotonic(), if_unfinished)
        future.add_done_callback(self._finished)
        return future

    def acknowledge(
        self, job: Callable[[Offer], object], if_unfinished: Callable[[], object] | None = None
    ) -> Json | None:
        """Submit a job, and return what it offers within a moment. That saves it a call to Slack."""
        offered: Future[Json | None] = Future()

        def offer(body: Json | None) -> bool:
            if in_time := offered.set_running_or_notify_cancel():
                offered.set_result(body)
            return in_time

        self.submit(lambda: job(offer), if_unfinished)
        return self.promptly(offered) or (None if offered.cancel() else offered.result())

    def promptly(self, future: Future[T]) -> T | None:
        """Its result, if that comes within a moment.

        The moment is counted from the oldest unfinished job. So when work is slow nobody waits at all, and
        waits cannot add up in the web server's queue.
        """
        with self._lock:
            oldest = next((job.submitted for job in self._pending.values()), 0.0)
        done, _ = wait([future], max(0.0, oldest + _GRACE_SECONDS - monotonic()))
        return future.result() if done else None

    def drain(self, seconds: float) -> None:
        with self._lock:
            pending = list(self._pending)
        wait(pending, seconds)

    def stop(self) -> None:
        """Slack never repeats what was acknowledged, so give that a little time to finish."""
        self.drain(_DRAIN_SECONDS)
        with self._lock:
            unfinished, self._pending = self._pending, {}
        self.stopping.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        try:
            for job in unfinished.values():
                if job.if_unfinished:
                    job.if_unfinished()
        except Exception:
            log.exception("Could not tell people that their requests were cut short")

    def _finished(self, future: Future[Any]) -> None:
        with self._lock:
            self._pending.pop(future, None)
        if not future.cancelled() and (error := future.exception()):
            log.error("Could not handle a request from Slack", exc_info=error)
