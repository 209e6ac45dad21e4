import threading
from datetime import datetime, timedelta
from queue import SimpleQueue

import pytest

from bot.app import jobs as module
from bot.app.jobs import Jobs


def test_a_job_runs_at_once_and_again_after_failing_while_another_is_stuck():
    runs, unstuck = SimpleQueue(), threading.Event()

    def fail():
        runs.put("run")
        raise OSError("the database is away")

    jobs = Jobs()
    jobs.add("stuck", unstuck.wait, every=0.001, patience=0)
    jobs.add("failing", fail, every=0.02, patience=60)
    jobs.start()
    try:
        assert [runs.get(timeout=30) for _ in range(3)] == ["run"] * 3
        states = {name: (part.alive, part.connected) for name, part in jobs.health().items()}
        assert states == {"scheduler": (True, True), "stuck": (False, False), "failing": (True, False)}
    finally:
        unstuck.set()
        jobs.stop()


def test_a_job_can_be_brought_forward():
    runs = SimpleQueue()
    jobs = Jobs()
    jobs.add("poll", lambda: runs.put("run"), every=3600, patience=60, at_once=False)
    jobs.start()
    try:
        assert runs.empty()
        jobs.bring_forward("poll")
        assert runs.get(timeout=30) == "run"
    finally:
        jobs.stop()


@pytest.mark.parametrize("years", [-1, 1])
def test_jobs_go_on_after_the_clock_is_set(monkeypatch, years):
    class Reset(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=365 * years)

    runs = SimpleQueue()
    jobs = Jobs()
    jobs.add("digests", lambda: runs.put(module.datetime), every=0.02, patience=60)
    jobs.start()
    try:
        runs.get(timeout=30)
        monkeypatch.setattr("apscheduler.schedulers.base.datetime", Reset)
        monkeypatch.setattr(module, "datetime", Reset)
        since = (clock for clock in iter(lambda: runs.get(timeout=30), None) if clock is Reset)
        assert [next(since) for _ in range(5)] == [Reset] * 5
    finally:
        jobs.stop()
