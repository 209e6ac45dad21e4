"""How the parts of `serve` are doing, and what the two probes make of it."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from bot.model.exchange import Health, SetupError

log = logging.getLogger(__name__)


class Pulse:
    """Watches work that repeats. Work that fails is still alive; work that has gone silent is not."""

    def __init__(self, name: str, patience: float, ticks: Callable[[], float] = time.monotonic) -> None:
        self._name = name
        self._patience = patience
        self._ticks = ticks
        self._last = ticks()
        self._trouble = ""

    def beat(self) -> None:
        self._last = self._ticks()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Swallow an error, so that the work runs again. An outage is logged once, and so is its end."""
        self.beat()
        try:
            yield
        except Exception as error:
            if not self._trouble:
                explains_itself = isinstance(error, SetupError | ChildProcessError)
                text = "%s failed, and will be tried again: %s"
                log.error(text, self._name, describe(error), exc_info=not explains_itself)
            self._trouble = describe(error)
        else:
            if self._trouble:
                log.info("%s works again", self._name)
            self._trouble = ""
        self.beat()

    def health(self) -> Health:
        if (silence := self._ticks() - self._last) > self._patience:
            return Health(alive=False, connected=False, detail=f"no sign of life for {silence:.0f} s")
        return Health(alive=True, connected=not self._trouble, detail=self._trouble)


def describe(error: BaseException) -> str:
    """One short line, never empty."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:300]


def is_alive(parts: Mapping[str, Health]) -> bool:
    """An outage elsewhere never counts, since a restart would not end it."""
    return all(part.alive for part in parts.values())


def is_ready(parts: Mapping[str, Health], *, takes_requests: bool) -> bool:
    """Where readiness decides who gets Slack's requests, only what answering them needs may count."""
    if takes_requests:
        return parts["slack"].alive and parts["database"].connected
    return all(part.alive and part.connected for part in parts.values())
