import threading
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from bot.app import runner as module
from bot.app.runner import Runner
from bot.model.exchange import Health, SetupError


class Stage:
    """A platform, its sender and its role, which report each call."""

    def __init__(self, held=True):
        self.calls = SimpleQueue()
        self.role = SimpleNamespace(held=held, resign=self.resign)
        self.refusal = None
        self.send = lambda stopping: 0
        self.runner = Runner("matrix", lambda: self, lambda _: self.send_due, self.role, self.calls.put)

    def start(self):
        self.calls.put("start")
        if self.refusal:
            raise self.refusal

    def stop(self):
        self.calls.put("stop")

    def resign(self, _):
        self.role.held = False
        self.calls.put("resign")

    def health(self):
        return Health(True, True, "synced")

    def send_due(self, stopping):
        return self.send(stopping)

    def next(self, count=1):
        return [self.calls.get(timeout=30) for _ in range(count)]


@pytest.fixture
def stage(monkeypatch):
    monkeypatch.setattr(module, "_IDLE_SECONDS", 0.001)
    yield (stage := Stage())
    stage.runner.stop()
    assert stage.runner.join(30)


def test_the_platform_runs_only_while_the_role_is_held(stage):
    stage.role.held = False
    stage.runner.start()
    assert stage.runner.tried.wait(30)
    assert stage.runner.connection() == Health(True, True, "left to another replica")
    for held, call in [(True, "start"), (False, "stop"), (True, "start")]:
        stage.role.held = held
        assert stage.next() == [call]


def test_a_refusal_at_start_up_ends_serve(stage):
    stage.refusal = SetupError("wrong password")
    stage.runner.start()
    assert stage.next(3) == ["start", "stop", stage.refusal]


def test_a_refusal_at_a_takeover_only_gives_the_role_back(stage):
    stage.refusal, stage.role.held = SetupError("wrong password"), False
    stage.runner.start()
    assert stage.runner.tried.wait(30)
    stage.role.held = True
    assert stage.next(3) == ["start", "stop", "resign"]
    assert stage.runner.connection() == Health(True, False, "wrong password")
    assert stage.runner.sending().alive


def test_the_send_in_flight_ends_before_the_platform_stops(stage):
    accepted = threading.Event()

    def send(stopping):
        stage.calls.put("sending")
        accepted.wait(30)
        stage.calls.put(("sent", stopping()))

    stage.send = send
    stage.runner.start()
    assert stage.next(2) == ["start", "sending"]
    stage.runner.stop()
    accepted.set()
    assert stage.next(2) == [("sent", True), "stop"]


def test_the_sender_outlives_a_database_error(stage):
    def send(_):
        stage.calls.put("try")
        raise OSError("the database is away")

    stage.send = send
    stage.runner.start()
    assert stage.next(3) == ["start", "try", "try"]
    assert stage.runner.sending() == Health(True, False, "the database is away")


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_thread_that_died_shows(stage):
    stage.refusal = RuntimeError("a bug")
    stage.runner.start()
    assert stage.runner.join(30)
    assert not stage.runner.sending().alive
