"""Which sources one poll asks for. Slow-moving ones take turns, so that an idle poll makes few requests."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import inf
from typing import Any

from bot.model.version import Version
from bot.poller.source_state import SourceState
from bot.sources.source import PerRelease, Source

MOST_REQUESTS = 20
_LATEST_TURN = 4  # periods; with polls that are hours apart, the budget would leave no turn for most


def in_turn(
    sources: Sequence[Source[Any]], states: Mapping[str, SourceState], now: datetime, newest: Version | None
) -> set[str]:
    """The names of those to ask for. `newest` is the newest release that is out."""

    def periods_waited(source: Source[Any]) -> float:
        state = states[source.name]
        new_release = isinstance(source.place, PerRelease) and state.newest != newest
        if not source.every or not state.asked or state.version != source.version or new_release:
            return inf
        return abs(now - state.asked) / source.every

    names, left = set(), MOST_REQUESTS
    for source in sorted(sources, key=periods_waited, reverse=True):
        waited, requests = periods_waited(source), source.place.idle_requests
        if waited >= _LATEST_TURN or (waited >= 1 and requests <= left):
            names.add(source.name)
            left -= requests
    return names
