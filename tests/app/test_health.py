import logging

import pytest

from bot.app.health import Pulse, is_alive, is_ready
from bot.model.exchange import Health

OK, DOWN, DEAD = Health(True, True), Health(True, False), Health(False, False)


def test_silence_is_death_until_the_next_beat():
    now = 0
    pulse = Pulse("The job", 10, lambda: now)
    now = 10
    assert pulse.health() == OK
    now = 11
    assert pulse.health() == Health(False, False, "no sign of life for 11 s")
    pulse.beat()
    assert pulse.health() == OK


def test_an_outage_is_survived_and_logged_once(caplog):
    caplog.set_level(logging.INFO)
    pulse = Pulse("The job", 10, lambda: 0)
    for _ in range(3):
        with pulse.attempt():
            raise OSError("disk full\n[SQL: ...]")
    assert pulse.health() == Health(True, False, "disk full")
    with pulse.attempt():
        pass
    assert pulse.health() == OK
    assert caplog.messages == ["The job failed, and will be tried again: disk full", "The job works again"]


@pytest.mark.parametrize(
    ("ailing", "alive", "ready", "ready_for_requests"),
    [
        ({}, True, True, True),
        ({"matrix": DOWN}, True, False, True),
        ({"slack": DOWN}, True, False, True),
        ({"poll": DOWN}, True, False, True),
        ({"database": DOWN}, True, False, False),
        ({"poll": DEAD}, False, False, True),
        ({"slack": DEAD}, False, False, False),
    ],
)
def test_verdicts(ailing, alive, ready, ready_for_requests):
    parts = dict.fromkeys(["slack", "matrix", "poll", "database"], OK) | ailing
    assert is_alive(parts) == alive
    assert is_ready(parts, takes_requests=False) == ready
    assert is_ready(parts, takes_requests=True) == ready_for_requests
