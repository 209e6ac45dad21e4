"""Notice a source that has gone back in time, as a stale cache or a restored mirror does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# For each file, how recent each of its records is, the most recent first.
Recencies = Mapping[str, Sequence[Any]]

_FEWEST = 3  # files of a folder; one or two may well be corrected downwards


@dataclass(frozen=True, slots=True)
class Direction:
    """Which way the files of a source have moved."""

    back: frozenset[str] = frozenset()
    forward: int = 0
    is_clear: bool = False  # so many went back that no edit explains it

    @property
    def leans_back(self) -> bool:
        return len(self.back) > self.forward


def direction(old: Recencies, new: Recencies, *, in_folder: bool) -> Direction:
    """A file that is gone or new tells nothing by itself, since files get renamed."""
    back, forward = set(), 0
    for name in old.keys() & new.keys():
        common = min(len(old[name]), len(new[name]))
        was, now = list(old[name][:common]), list(new[name][:common])
        back |= {name} if now < was else set()
        forward += now > was
    newest = max((each[0] for each in new.values() if each), default=None)
    if newest is not None:
        back |= {name for name in old.keys() - new.keys() if old[name] and old[name][0] > newest}
    fewest = _FEWEST if in_folder else 1
    return Direction(frozenset(back), forward, len(back) >= fewest and len(back) > 2 * forward)
