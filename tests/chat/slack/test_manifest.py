import re
from pathlib import Path

import bot.chat.slack
from bot.chat.slack import checks
from tests.slack_standin.people import EVENT_SCOPES, ORG_EVENTS
from tests.slack_standin.workspace import MANIFEST

SCOPES = set(MANIFEST["oauth_config"]["scopes"]["bot"])
EVENTS = set(MANIFEST["settings"]["event_subscriptions"]["bot_events"])
FOLDER = Path(bot.chat.slack.__file__).parent
METHOD_SCOPES = {
    "apps.connections.open": None,
    "apps.uninstall": None,
    "auth.test": None,
    "auth.teams.list": None,
    "views.open": None,
    "conversations.info": "channels:read",
    "views.publish": None,
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "conversations.open": "im:write",
    "conversations.history": "im:history",
    "conversations.replies": "im:history",
    "users.info": "users:read",
}


def test_it_is_within_slacks_limits():
    about, features = MANIFEST["display_information"], MANIFEST["features"]
    (command,) = features["slash_commands"]

    assert len(about["name"]) <= 35 and len(about["description"]) <= 140
    assert re.fullmatch(r"[a-z0-9._-]{1,80}", features["bot_user"]["display_name"])
    assert command["command"] == "/k8s" and command["description"]


def test_people_can_use_both_tabs_and_the_buttons():
    assert MANIFEST["features"]["app_home"] == {
        "home_tab_enabled": True,
        "messages_tab_enabled": True,
        "messages_tab_read_only_enabled": False,
    }
    assert MANIFEST["settings"]["interactivity"]["is_enabled"]


def test_it_asks_for_exactly_the_scopes_that_the_code_uses():
    source = "".join(path.read_text("utf-8") for path in FOLDER.glob("*.py"))
    methods = re.findall(r'"((?:apps|auth|chat|conversations|users|views)\.[\w.]+)"', source)

    used = {METHOD_SCOPES[method] for method in methods} | {EVENT_SCOPES.get(event) for event in EVENTS}

    assert used - {None} | {"commands"} == SCOPES == set(checks.NEEDED | checks.RECOMMENDED)


def test_it_subscribes_to_exactly_the_events_that_are_handled():
    handled = re.findall(r'"(\w+)": self\._', (FOLDER / "events.py").read_text("utf-8"))
    assert {event.partition(".")[0] for event in EVENTS | ORG_EVENTS} == set(handled)
