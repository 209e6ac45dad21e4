"""Interval jobs on APScheduler, each with a pulse for the health checks."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger

from bot.app.health import Pulse
from bot.model.exchange import Health


class _FromNow(IntervalTrigger):  # type: ignore[misc]
    """APScheduler's own lists every run that was missed, which is millions once the clock is set forward."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + timedelta(seconds=self.interval_length)


class Jobs:
    """A job never overlaps itself, and survives its errors and a change of the clock."""

    def __init__(self) -> None:
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(10, {"thread_name_prefix": "job"})},
            job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        )
        self._pulses: dict[str, Pulse] = {}
        self._stopping = threading.Event()
        self._watch = threading.Thread(target=self._follow_clock, name="clock", daemon=True)
        self.add("scheduler", lambda: None, every=1, patience=30)

    def add(
        self, name: str, work: Callable[[], object], *, every: float, patience: float, at_once: bool = True
    ) -> None:
        """A run that takes `patience` seconds, or is that late, counts as stuck."""
        pulse = self._pulses[name] = Pulse(f"The {name} job", every + patience)

        def run() -> None:
            with pulse.attempt():
                work()

        first = _after(0 if at_once else every)
        self._scheduler.add_job(run, _FromNow(seconds=every, timezone=UTC), id=name, next_run_time=first)

    def bring_forward(self, name: str, seconds: float = 0) -> None:
        moment = _after(seconds)
        if (job := self._scheduler.get_job(name)) and moment < job.next_run_time:
            job.modify(next_run_time=moment)

    def start(self) -> None:
        self._scheduler.start()
        self._watch.start()

    def stop(self) -> None:
        """Waits for the runs that have begun."""
        if self._scheduler.running:
            self._stopping.set()
            self._watch.join()
            # Shutting down holds the job store's lock while it waits, and a run may yet need that lock.
            self._scheduler.remove_all_jobs()
            self._scheduler.shutdown()

    def health(self) -> dict[str, Health]:
        return {name: pulse.health() for name, pulse in self._pulses.items()}

    def _follow_clock(self) -> None:
        """When the clock is set back, APScheduler would run nothing until it had made up the difference."""
        while not self._stopping.wait(1):
            for job in self._scheduler.get_jobs():
                self.bring_forward(job.id, job.trigger.interval_length)


def _after(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)
