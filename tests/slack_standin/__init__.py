"""A stand-in for Slack on loopback: the Web API, response URLs, Socket Mode and signed HTTP requests.

with Slack() as slack:                    # slack.env() holds the settings that point the bot at it
    answer = slack.command("feature sidecars")
    slack.fail(RateLimit(2), Status(502), DROP_AFTER)    # what the next three posts meet
    slack.wait_for(lambda: slack.messages("C1"))

with Slack(latency=0.1) as slack:         # here the bot needs slack.env(oauth=True)
    other = slack.add_workspace("T2")     # it has `command`, `messages` and the rest too
    other.install(bot_url)
"""

from tests.slack_standin.faults import DROP_AFTER, DROP_BEFORE, Error, RateLimit, Stall, Status
from tests.slack_standin.people import Exchange, Slack
from tests.slack_standin.workspace import (
    APP_TOKEN,
    BOT_TOKEN,
    BOT_USER,
    HISTORY_SCOPES,
    SIGNING_SECRET,
    TEAM,
    Posted,
)

__all__ = [
    "APP_TOKEN",
    "BOT_TOKEN",
    "BOT_USER",
    "DROP_AFTER",
    "DROP_BEFORE",
    "HISTORY_SCOPES",
    "SIGNING_SECRET",
    "TEAM",
    "Error",
    "Exchange",
    "Posted",
    "RateLimit",
    "Slack",
    "Stall",
    "Status",
]
