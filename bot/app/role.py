"""Work that only one replica may do at a time."""

import logging
import threading
import time
from collections.abc import Callable

from bot.store.locks import Lock

log = logging.getLogger(__name__)

# A database that has gone silent may have given the lock to another replica, and cannot tell us.
TRUSTED_SECONDS = 20


class Role:
    """One job calls `renew`. The work only reads `held`, which never waits for the database."""

    def __init__(self, name: str, lock: Lock, ticks: Callable[[], float] = time.monotonic) -> None:
        self._name = name
        self._lock = lock
        self._ticks = ticks
        self._guard = threading.Lock()
        self._trusted_until = self._resting_until = ticks()
        self._had_it: bool | None = None

    @property
    def held(self) -> bool:
        return self._ticks() < self._trusted_until

    def renew(self) -> bool:
        """Take the role or keep it. True when it has just been taken."""
        with self._guard:
            was_held, has_it, asked = self.held, False, self._ticks()
            try:
                has_it = asked >= self._resting_until and self._lock.acquire()
            finally:
                self._trusted_until = asked + (TRUSTED_SECONDS if has_it else 0)
                if self._had_it is not None and has_it != self._had_it:
                    log.info("%s the %s role", "Took over" if has_it else "Lost", self._name)
                self._had_it = has_it
            return has_it and not was_held

    def resign(self, seconds: float) -> None:
        """Leave the role to the other replicas for a while."""
        with self._guard:
            self._trusted_until = self._ticks()
            self._resting_until = self._ticks() + seconds
            self._had_it = False
            self._lock.release()
