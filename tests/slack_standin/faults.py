"""What can go wrong with a call. With `accepted`, the call takes effect though the bot never hears so."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RateLimit:
    seconds: int = 1
    accepted = False


@dataclass(frozen=True)
class Status:
    """An HTTP error with an HTML body, as from a load balancer."""

    code: int = 502
    accepted: bool = False


@dataclass(frozen=True)
class Error:
    """HTTP 200 with `ok: false`. A response URL gives a bare code instead, unless there is a `status`."""

    code: str
    accepted: bool = False
    status: int | None = None


@dataclass(frozen=True)
class Drop:
    accepted: bool


@dataclass(frozen=True)
class Stall:
    """The call takes effect at once, and its answer comes late."""

    seconds: float
    accepted = True


DROP_BEFORE = Drop(accepted=False)
DROP_AFTER = Drop(accepted=True)
