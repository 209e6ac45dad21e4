import logging
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keep the developer's tokens, data and .env out of every test, and the bot off the network."""
    for name in list(os.environ):
        if name.startswith(("SLACK_", "MATRIX_", "K8SBOT_", "GITHUB_TOKEN")):
            monkeypatch.delenv(name)
    (tmp_path / "no-sources").mkdir()
    monkeypatch.setenv("K8SBOT_MIRROR", str(tmp_path / "no-sources"))
    monkeypatch.setenv("K8SBOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_swallowed_exception():
    """The dispatcher answers a crash with an apology, which a test could take for the right reply.

    A test that provokes one asks for this fixture, and empties it.
    """
    swallowed = []
    handler = logging.Handler()
    handler.emit = lambda record: record.exc_info and swallowed.append(record.exc_info[1])
    logger = logging.getLogger("bot.commands.dispatch")
    logger.addHandler(handler)
    yield swallowed
    logger.removeHandler(handler)
    if swallowed:
        raise swallowed[0]
