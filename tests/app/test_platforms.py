import pytest

from bot.app.platforms import chosen
from bot.config import load_settings
from bot.model.exchange import SetupError

SLACK = {"SLACK_BOT_TOKEN": "xoxb-hush", "SLACK_APP_TOKEN": "xapp-hush"}
MATRIX = {"MATRIX_HOMESERVER": "example.org", "MATRIX_USER": "@bot:example.org", "MATRIX_PASSWORD": "hush"}


def verify(env):
    settings = load_settings(env)
    for choice in chosen(settings):
        choice.verify(settings)
    return [choice.name for choice in chosen(settings)]


def test_each_platform_with_settings_is_chosen():
    assert [verify(env) for env in ({}, SLACK, MATRIX, SLACK | MATRIX)] == [
        [],
        ["slack"],
        ["matrix"],
        ["slack", "matrix"],
    ]


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"SLACK_BOT_TOKEN": "xapp-hush", "SLACK_APP_TOKEN": "xoxb-hush"}, "are swapped"),
        ({"SLACK_BOT_TOKEN": "xoxb-hush"}, "needs SLACK_APP_TOKEN .* or SLACK_SIGNING_SECRET"),
        ({"SLACK_SIGNING_SECRET": "hush"}, "SLACK_BOT_TOKEN is not set"),
        (SLACK | {"SLACK_BOT_TOKEN": "xoxp-hush"}, "SLACK_BOT_TOKEN must start with xoxb-"),
        (SLACK | {"SLACK_APP_TOKEN": "hush"}, "SLACK_APP_TOKEN must start with xapp-"),
        (SLACK | {"SLACK_SIGNING_SECRET": "xapp-hush"}, "SLACK_SIGNING_SECRET holds a token"),
        (SLACK | {"SLACK_BOT_TOKEN": "xoxb-hush\nmore"}, "SLACK_BOT_TOKEN holds a space"),
        ({"MATRIX_PASSWORD": "hush"}, "also set MATRIX_HOMESERVER, and MATRIX_USER$"),
        (MATRIX | {"MATRIX_PASSWORD": ""}, "also set MATRIX_PASSWORD or MATRIX_ACCESS_TOKEN$"),
        (MATRIX | {"MATRIX_HOMESERVER": "ftp://hush"}, "MATRIX_HOMESERVER must be"),
        (MATRIX | {"MATRIX_USER": "hush@example.org"}, "MATRIX_USER must be"),
        (MATRIX | {"MATRIX_ACCESS_TOKEN": "hush…"}, "MATRIX_ACCESS_TOKEN holds"),
    ],
)
def test_unusable_credentials_are_named_but_not_shown(env, message):
    with pytest.raises(SetupError, match=message) as raised:
        verify(env)
    assert "hush" not in str(raised.value)
