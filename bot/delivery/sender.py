"""Send the outbox's rows for one platform, and record what became of each."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from bot.model.exchange import Outcome, Platform, Result
from bot.store.claims import Claim
from bot.store.database import Store

log = logging.getLogger(__name__)

# Far longer than any platform's one attempt.
LEASE = timedelta(seconds=30)

# Slack takes about one message a second in each conversation. Matrix limits the account, and says so itself.
_PACE = {"slack": timedelta(seconds=1)}
_LONGEST_BACK_OFF = timedelta(minutes=15)
_FIRST_PROBE, _LAST_PROBE = timedelta(minutes=10), timedelta(hours=12)
_UNAUTHORISED_PROBE = timedelta(minutes=5)


class Sender:
    def __init__(
        self,
        store: Store,
        platform: Platform,
        clock: Callable[[], datetime],
        observe: Callable[[str, Result], None] | None = None,
    ) -> None:
        self._claims = store.claims
        self._platform = platform
        self._clock = clock
        self._observe = observe
        self._recovered = False
        self._unrecorded: tuple[Claim, Outcome] | None = None

    def send_due(self, stopping: Callable[[], bool]) -> int:
        """Send until nothing is ready, and return how many messages were accepted."""
        name, sent = self._platform.name, 0
        if not self._recovered:
            self._claims.recover(name, self._clock())
            self._recovered = True
        self._settle()
        while not stopping() and (claim := self._claims.take(name, self._clock(), LEASE)):
            outcome = self._attempt(claim)
            self._unrecorded = claim, outcome
            if self._observe:
                self._observe(name, outcome.result)
            self._settle()
            sent += outcome.result is Result.SENT
        return sent

    def _attempt(self, claim: Claim) -> Outcome:
        try:
            return self._platform.send(claim.delivery)
        except Exception as error:
            log.exception("Sending to %s failed unexpectedly", claim.delivery.destination.id)
            return Outcome(Result.UNCERTAIN, reason=type(error).__name__)

    def _settle(self) -> None:
        """While the database fails this raises, and keeps the outcome: sending again would repeat it."""
        if self._unrecorded:
            self._record(*self._unrecorded)
            self._unrecorded = None

    def _record(self, claim: Claim, outcome: Outcome) -> None:
        now, name, where = self._clock(), self._platform.name, claim.delivery.destination.id
        asked = timedelta(seconds=outcome.retry_after) if outcome.retry_after is not None else None
        wait = asked or _doubled(timedelta(seconds=1), claim.failures, _LONGEST_BACK_OFF)
        match outcome.result:
            case Result.SENT | Result.REJECTED:
                self._claims.finish(claim, outcome, now, now + _PACE.get(name, timedelta()))
                if outcome.result is Result.REJECTED:
                    log.error("%s rejected a message for %s for good: %s", name, where, outcome.reason)
            case Result.RETRY | Result.UNCERTAIN:
                self._claims.put_off(claim, now + wait, doubtful=outcome.result is Result.UNCERTAIN)
                log.info("A message for %s waits %d s: %s", where, wait.total_seconds(), outcome.reason)
            case Result.THROTTLED:
                self._claims.hold(claim, now, now + wait)
            case Result.UNREACHABLE:
                probe = now + _doubled(_FIRST_PROBE, claim.failures, _LAST_PROBE)
                self._claims.put_off(claim, probe, pause=outcome.reason or "it takes no messages")
                if not claim.paused:
                    log.warning("Paused %s on %s: %s", where, name, outcome.reason)
            case Result.UNAUTHORISED:
                if self._claims.hold(claim, now, now + _UNAUTHORISED_PROBE, unauthorised=True):
                    log.error("%s refuses the bot, so all its messages wait: %s", name, outcome.reason)


def _doubled(first: timedelta, times: int, most: timedelta) -> timedelta:
    return min(first * (1 << min(times, 20)), most)
