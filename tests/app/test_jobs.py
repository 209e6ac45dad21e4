import threading
from queue import SimpleQueue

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
