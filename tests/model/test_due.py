from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.model.due import next_due
from bot.model.subscription import Cadence, Schedule

YEAR = datetime(2026, 1, 1, tzinfo=UTC), datetime(2027, 1, 1, tzinfo=UTC)

schedules = st.builds(
    Schedule,
    st.sampled_from([Cadence.DAILY, Cadence.WEEKLY]),
    st.integers(0, 6),
    st.builds(time, st.integers(0, 3) | st.integers(0, 23), st.integers(0, 59)),
    st.sampled_from(sorted(available_timezones())),
)


def firings(schedule, start, end):
    while (start := next_due(schedule, start)) < end:
        yield start


@given(schedules)
@example(Schedule(Cadence.DAILY, at=time(0), zone="America/Santiago"))  # its clocks change at midnight
@example(Schedule(Cadence.WEEKLY, 5, time(23, 30), "America/Nuuk"))  # jumps from Saturday into Sunday
@example(Schedule(Cadence.DAILY, at=time(2, 15), zone="Australia/Lord_Howe"))  # by half an hour
@example(Schedule(Cadence.DAILY, at=time(1, 30), zone="Antarctica/Troll"))  # by two hours
def test_any_schedule_and_zone_fires_once_a_period_all_year(schedule):
    zone, slack = ZoneInfo(schedule.zone), timedelta(hours=2)
    period = timedelta(days=1 if schedule.cadence is Cadence.DAILY else 7)
    times = list(firings(schedule, *YEAR))
    assert times[0] - YEAR[0] <= period and YEAR[1] - times[-1] <= period
    for earlier, later in pairwise(times):
        assert abs(later - earlier - period) <= slack
        assert next_due(schedule, later - timedelta(seconds=1)) == later, "whenever it is asked"
    local = [moment.astimezone(zone) for moment in times]
    on_time = [moment for moment in local if moment.time() == schedule.at]
    assert len(local) - len(on_time) <= 1, "only a time that the clocks skip may differ"
    assert schedule.cadence is Cadence.DAILY or {moment.weekday() for moment in on_time} == {schedule.weekday}


@pytest.mark.parametrize(
    ("day", "at", "fires"),
    [
        ("2026-03-08", "00:00", "00:00 EST"),
        ("2026-03-08", "01:30", "01:30 EST"),
        ("2026-03-08", "02:30", "03:30 EDT"),
        ("2026-11-01", "00:00", "00:00 EDT"),
        ("2026-11-01", "01:30", "01:30 EDT"),
        ("2026-11-01", "02:30", "02:30 EST"),
    ],
)
def test_one_digest_on_the_day_that_the_clocks_change(day, at, fires):
    zone = ZoneInfo("America/New_York")
    schedule = Schedule(Cadence.DAILY, at=time.fromisoformat(at), zone=zone.key)
    local = (moment.astimezone(zone) for moment in firings(schedule, *YEAR))
    assert [f"{moment:%H:%M %Z}" for moment in local if f"{moment:%F}" == day] == [fires]


def test_an_instant_schedule_is_never_due():
    assert next_due(Schedule(Cadence.INSTANT), YEAR[0]) is None
