"""`k8sbot serve`: the parts wired together, watched, and stopped in good order."""

import logging
import os
import signal
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue

from bot.config import Settings
from bot.logs import configure
from bot.model.exchange import SetupError

_SECONDS_TO_EXIT = 9


def serve(settings: Settings) -> int:
    """Run until told to stop. It takes over the process's signals, and sees that the process exits."""
    configure(settings, "info")
    # A request waits this long for the interpreter after each of its system calls, while another thread
    # indexes a catalogue or writes digests. The default is 5 ms.
    sys.setswitchinterval(0.001)
    # Unlike an Event, a SimpleQueue is safe to use in a signal handler.
    endings: SimpleQueue[SetupError | None] = SimpleQueue()

    def on_signal(*_: object) -> None:
        _exit_soon(0)
        endings.put(None)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)

    from bot.app.preflight import verify

    verify(settings)
    from bot.app.service import running

    with running(settings, endings):
        error = _next(endings)
        _exit_soon(2 if error else 0)
        if error:
            raise error
        logging.getLogger(__name__).info("Stopping")
    return 0


def _next(endings: SimpleQueue[SetupError | None]) -> SetupError | None:
    """A signal that lands on another thread is handled only once this one wakes, so it never sleeps long."""
    while True:
        with suppress(Empty):
            return endings.get(timeout=0.2)


def _exit_soon(status: int) -> None:
    """Python waits for busy threads at exit. All work is in transactions, so leaving them loses nothing."""
    if not signal.getitimer(signal.ITIMER_REAL)[0]:
        signal.signal(signal.SIGALRM, lambda *_: os._exit(status))
        signal.alarm(_SECONDS_TO_EXIT)
