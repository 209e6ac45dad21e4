"""Share a long read with a second process, since parsing holds the interpreter's lock."""

import os
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")

_WORTH_SHARING = 300  # files
# The second process is only ever a help: what it has not done by then is done here.
_SECONDS_TO_WAIT = 10


def parallel_map(read: Callable[[str], T], names: Sequence[str]) -> Generator[T, None, None]:
    """Like `map`, for a `read` that changes nothing. Closing the iterator ends the other process."""
    # Forking spares the other process a second of imports. Only Linux takes it well.
    if len(names) < _WORTH_SHARING or sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        yield from map(read, names)
        return
    context = get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    other = context.Process(target=_send_all, args=(read, names[1::2], ours, theirs), daemon=True)
    with closing(ours):
        with closing(theirs), suppress(OSError):
            other.start()
        try:
            helping = True
            for index, name in enumerate(names):
                if index % 2 and helping:
                    if result := _received(ours):
                        yield result[0]
                        continue
                    helping = False
                yield read(name)
        finally:
            if other.pid:
                other.kill()
                other.join()


def _send_all(read: Callable[[str], T], names: Sequence[str], ours: Connection, theirs: Connection) -> None:
    ours.close()  # So that sending fails, and this process ends, if the first one dies.
    # The first process meets any error again when it reads that file itself, and reports it.
    with suppress(BaseException):
        for name in names:
            theirs.send((read(name),))


def _received(pipe: Connection) -> tuple[Any] | None:
    with suppress(EOFError, OSError):
        return pipe.recv() if pipe.poll(_SECONDS_TO_WAIT) else None
    return None
