"""Who gets which news, where and when."""

from dataclasses import dataclass
from datetime import datetime, time
from enum import StrEnum

ALL = "all"
GENERAL = "general"  # the news that belongs to no SIG
MOST_WATCHES = 100


@dataclass(frozen=True, slots=True)
class Destination:
    platform: str  # slack, matrix or terminal
    workspace: str  # Slack's team ID; empty elsewhere
    id: str  # a user's ID when direct, or else a channel's or a room's
    direct: bool = False


class Cadence(StrEnum):
    INSTANT = "instant"
    DAILY = "daily"
    WEEKLY = "weekly"


@dataclass(frozen=True, slots=True)
class Schedule:
    cadence: Cadence = Cadence.WEEKLY
    weekday: int = 0  # Monday
    at: time = time(9)
    zone: str = "UTC"


@dataclass(frozen=True, slots=True)
class Subscription:
    """All that one destination follows. It has one schedule, so that three SIGs make one message."""

    destination: Destination
    sigs: frozenset[str] = frozenset()  # labels, or ALL alone
    watches: frozenset[str] = frozenset()  # feature ids
    schedule: Schedule = Schedule()
    next_due: datetime | None = None  # set by the store; none when instant
    paused: str = ""  # set by the outbox: why nothing can be delivered there
