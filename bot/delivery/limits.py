"""How fast a platform takes messages."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True, slots=True)
class Limits:
    at_once: int = 1  # messages in flight, each to another destination
    workspace_at_once: int = 1  # so that one workspace that hangs leaves room for the others
    workspace_gap: timedelta = timedelta()  # between a workspace's messages, on average
    workspace_burst: int = 1  # how many may go with no gap after a rest


LIMITS = {
    # Slack allows a workspace "several hundred" posts a minute. This makes at most 400 in any minute.
    "slack": Limits(64, 16, timedelta(milliseconds=200), 100),
    # A homeserver limits the account, and says so itself. More at once would only draw more refusals.
    "matrix": Limits(6, 6),
}


class Allowance:
    """How many more messages each workspace may be sent just now."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._in_flight = Counter[str]()
        self._rested_at: dict[str, datetime] = {}  # when it has its whole burst again

    @property
    def in_all(self) -> int:
        return self._limits.at_once - self._in_flight.total()

    def of(self, workspace: str, now: datetime) -> int:
        limits = self._limits
        free = limits.workspace_at_once - self._in_flight[workspace]
        if not limits.workspace_gap:
            return free
        return min(free, int(limits.workspace_burst - self._debt(workspace, now) / limits.workspace_gap))

    def begin(self, workspace: str, now: datetime) -> None:
        self._in_flight[workspace] += 1
        self._rested_at[workspace] = now + self._debt(workspace, now) + self._limits.workspace_gap

    def end(self, workspace: str) -> None:
        self._in_flight[workspace] -= 1

    def _debt(self, workspace: str, now: datetime) -> timedelta:
        debt = self._rested_at.get(workspace, now) - now
        # More than a whole burst can only come from a clock that was set back.
        possible = timedelta() < debt <= self._limits.workspace_gap * self._limits.workspace_burst
        return debt if possible else timedelta()
