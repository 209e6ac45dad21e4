"""When a schedule next fires."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.model.subscription import Cadence, Schedule


def next_due(schedule: Schedule, after: datetime) -> datetime | None:
    """The first due time later than `after`, in UTC. An instant schedule has none.

    Each local day has one due time: the first of two when the clocks go back, and as much later as they
    jump when they go forward.
    """
    if schedule.cadence is Cadence.INSTANT:
        return None
    zone = ZoneInfo(schedule.zone)
    # Yesterday's time may still be ahead, if the clocks jumped over it into today.
    day = after.astimezone(zone).date() - timedelta(days=1)
    while True:
        if schedule.cadence is Cadence.DAILY or day.weekday() == schedule.weekday:
            due = datetime.combine(day, schedule.at, zone).astimezone(UTC)
            if due > after:
                return due
        day += timedelta(days=1)
