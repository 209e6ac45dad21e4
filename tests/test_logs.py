import json
import logging
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from bot.config import load_settings
from bot.logs import Formatter, Redactor

PASSWORD = 'c0rrect "hörse"\\&'
ENV = {
    "MATRIX_PASSWORD": PASSWORD,
    "SLACK_SIGNING_SECRET": "8f742231b10e",
    "K8SBOT_DATABASE_URL": "postgresql://bot:st%40ple@db/bot",
    "GITHUB_TOKEN": "0a1b2c3d4e",
}


def line(message, *args, env=ENV, **extra):
    record = logging.makeLogRecord(
        {"name": "bot.x", "levelname": "INFO", "msg": message, "args": args} | extra
    )
    record.created = 0
    return Formatter(load_settings(env)).format(record)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (PASSWORD, "c0rrect"),
        (json.dumps([PASSWORD]), "c0rrect"),
        (repr([PASSWORD.encode()]), "c0rrect"),
        (urlencode({"p": PASSWORD}), "c0rrect"),
        ("signed with 8f742231b10e", "8f742231b10e"),
        ("sent 0a1b2c3d4e", "0a1b2c3d4e"),
        ("found ghp_abCDefGHijKLmnOPqrSTuv", "abCD"),
        ("http.extraHeader=Authorization: Basic abCD==", "abCD"),
        ("the server refused st@ple", "ple"),
        ("postgresql://other:p@ssw0rd@db/bot", "ssw0rd"),
        ("host=db password=s3cret", "s3cret"),
        ("found xoxb-12-abCD and xapp-1-abCD", "abCD"),
        ("got syt_Ym90_abCDefGHijKLmnOP_1x2y3z", "abCD"),
        ("Authorization: Bearer abCD.ef", "abCD"),
        ("GET /sync?access_token=abCD&since=1", "abCD"),
        ("{'access_token': 'abCD'}", "abCD"),
        (json.dumps(json.dumps({"response_url": "http://proxy/abCD"})), "abCD"),
        ("response_url=http%3A%2F%2Fproxy%2FabCD&text=hi", "abCD"),
        ("POST https://hooks.slack.com/commands/T1/2/abCD failed", "abCD"),
        ("POST https://hooks.slack-gov.com/actions/T1/2/abCD failed", "abCD"),
        ("wss://wss.slack.com/link/?ticket=abCD&app_id=1", "abCD"),
    ],
)
def test_secrets_are_hidden(text, secret):
    redacted = Redactor(load_settings(ENV))(text)
    assert secret not in redacted and "[redacted]" in redacted


@pytest.mark.parametrize(
    "text",
    [
        "SLACK_BOT_TOKEN must start with xoxb-: it is the Bot User OAuth Token",
        "@k8sbot:example.org cannot reach https://example.org:8448/feed.xml?page=2",
        "https://kubernetes.io/docs/commands/token",
    ],
)
def test_other_text_is_kept(text):
    assert Redactor(load_settings(ENV))(text) == text


def test_a_text_line():
    assert line("Read %s", "it", source="the feed", count=2) == (
        '1970-01-01T00:00:00.000Z INFO bot.x: Read it source="the feed" count=2'
    )


def test_a_json_line():
    shown = line("a\n%s", PASSWORD, env=ENV | {"K8SBOT_LOG_FORMAT": "json"}, count=2, body={"p": PASSWORD})
    assert "\n" not in shown
    assert json.loads(shown) == {
        "time": "1970-01-01T00:00:00.000Z",
        "level": "info",
        "logger": "bot.x",
        "message": "a\n[redacted]",
        "count": 2,
        "body": "{'p': '[redacted]'}",
    }


def test_outside_text_cannot_pass_for_a_line_or_steer_the_terminal():
    assert line("%s", "a\nERROR b\x1b[2J\r").endswith("a\n    ERROR b?[2J")


def test_tracebacks_warnings_and_libraries_at_debug_level():
    program = """if True:
        import logging, threading, warnings
        from bot.config import load_settings
        from bot.logs import configure
        configure(settings := load_settings())
        secret = settings.slack_signing_secret
        logging.getLogger("bot.x").debug("ours %s", secret)
        logging.getLogger("slack_sdk").info("theirs %s", secret)
        logging.getLogger("peewee").debug("a room key")
        logging.getLogger("slack_sdk").error("wrong %d", secret)
        warnings.warn(secret)
        thread = threading.Thread(target=int, args=(secret,))
        thread.start(), thread.join()
        int(secret)
    """
    env = ENV | {"K8SBOT_LOG_LEVEL": "debug", "K8SBOT_LOG_FORMAT": "json"}
    log = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True).stderr
    assert ["[redacted]" in json.dumps(json.loads(entry)) for entry in log.splitlines()] == [True] * 6
    assert "8f742231b10e" not in log
