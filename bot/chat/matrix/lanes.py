"""Background work, in order within each room. A slow room holds up neither the others nor the sync."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.chat.matrix.homeserver import MatrixError
from bot.model.exchange import SetupError

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]

_ATTEMPTS = 12


class Lanes:
    def __init__(self) -> None:
        self._last: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.closing = False

    def add(self, room_id: str, job: Job) -> None:
        """A job that fails in an outage is run again, so it must be safe to repeat."""
        task = asyncio.create_task(self._run(room_id, job, self._last.get(room_id)))
        self._last[room_id] = task
        self._tasks.add(task)
        task.add_done_callback(partial(self._finished, room_id))

    async def close(self, seconds: float) -> None:
        """Give running jobs a moment to finish, and start no others."""
        self.closing = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)  # They may have a reply to save.

    def _finished(self, room_id: str, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if self._last.get(room_id) is task:
            del self._last[room_id]

    async def _run(self, room_id: str, job: Job, previous: asyncio.Task[None] | None) -> None:
        if previous:
            await asyncio.wait([previous])
        for attempt in range(_ATTEMPTS):
            if self.closing:
                return
            pause: float = min(2**attempt, 60)
            try:
                await job()
                return
            except MatrixError as error:
                log.warning("A request for %s failed: %s", room_id, error)
                if not error.passing:
                    return
                pause = error.retry_after or pause
            except SetupError as error:  # The database, which may be back soon.
                log.warning("Work for %s waits: %s", room_id, error)
            except Exception:
                log.warning("Work for %s failed", room_id, exc_info=attempt == 0)
            await asyncio.sleep(pause)
        log.error("Gave up on work for %s", room_id)
