"""A homeserver that leaves its logins to the Matrix Authentication Service."""

import shutil

import pytest

from tests.chat.matrix.authentication_service import AuthenticationService
from tests.chat.matrix.served import Bot
from tests.chat.matrix.test_login import refusal

pytestmark = pytest.mark.matrix


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with AuthenticationService(tmp_path_factory.mktemp("delegating")).running() as service:
        yield service


def signing(bot):
    """Doctor's lines on it."""
    lines = bot.run("doctor").stdout.splitlines()
    [at] = [number for number, line in enumerate(lines) if "Matrix cross-signing" in line]
    return " ".join(lines[at : at + 2])


def test_a_password_works_and_a_new_identity_waits_for_approval_on_the_page_shown(service, tmp_path):
    page = f"{service.account_page}?action=org.matrix.cross_signing_reset"
    with Bot(service, tmp_path, user_id=service.new_user()) as bot:
        bot.wait_ready()
        assert "the bot's device is signed" in signing(bot)
        bot.terminate()
        shutil.rmtree(bot.keys)
        bot.start().wait_ready()
        assert bot.log.count(page) == 1

        (bot.keys / "replace-identity").touch()
        bot.restart()
        assert "awaits approval" in bot.log and bot.log.count(page) == 2
        assert "FAILED" in (finding := signing(bot)) and page in finding
        assert "not cross-signed" in bot.get("/healthz").text

        service.approve_reset(bot.id)
        bot.wait_for(lambda: "not cross-signed" not in bot.get("/healthz").text, "the new identity")
        assert "the bot's device is signed" in signing(bot)
        assert bot.log.count(page) == 2 and "Traceback" not in bot.log


def test_a_compatibility_token_works_where_synapse_is_reached_directly(service, tmp_path):
    user_id = service.new_user()
    token = {"MATRIX_PASSWORD": "", "MATRIX_ACCESS_TOKEN": service.issue_token(user_id)}
    with Bot(service.synapse, tmp_path, user_id=user_id, **token) as bot:
        assert "the bot's device is signed" in signing(bot.wait_ready())


def test_a_password_there_stops_the_start_with_the_cause(service, tmp_path):
    bot = Bot(service.synapse, tmp_path, user_id=service.new_user())
    assert "Matrix Authentication Service" in refusal(bot)
    assert "public address" in bot.run("doctor").stdout


def test_doctor_refuses_a_token_that_is_about_to_expire(service, tmp_path):
    user_id = service.new_user()
    bot = Bot(service, tmp_path, user_id=user_id, MATRIX_ACCESS_TOKEN=service.issue_token(user_id, "mat_"))
    assert "expires within minutes" in bot.run("doctor").stdout
