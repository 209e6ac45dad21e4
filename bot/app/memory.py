"""Keep a long-lived process small."""

import ctypes
import gc


def tidy_memory() -> None:
    """Call it when a large structure, such as the catalogue, has replaced another."""
    gc.unfreeze()
    gc.collect()
    # What is left will live long. Frozen, it is not walked again by a collection in the middle of a command.
    gc.freeze()
    # glibc keeps the pages that a thread has freed, unless it is asked for them.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
