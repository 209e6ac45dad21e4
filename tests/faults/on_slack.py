"""The fault run's subscribers on the stand-in for Slack, in two workspaces."""

import time
from collections import Counter
from typing import ClassVar

import httpx

from bot.model.subscription import Destination
from tests.faults.run import PATIENCE
from tests.slack_standin import DROP_AFTER, DROP_BEFORE, Error, RateLimit, Status

POST = "chat.postMessage"
SECONDS_TO_RECORD = 5  # on a busy machine


class OnSlack:
    FAULTS: ClassVar = {
        RateLimit(1): "429",
        Status(502): "5xx",
        Status(503, accepted=True): "5xx",
        Error("internal_error", accepted=True): "5xx",
        DROP_BEFORE: "dropped",
        DROP_AFTER: "dropped",
    }

    def __init__(self, slack):
        self._slack = slack
        self._other = slack.add_workspace("T2", scopes=set(slack.scopes), rotates=True)
        self._homes = {f"{kind}{n}": (slack, self._other)[n % 2] for kind in "CU" for n in range(5)}
        self._in_flight = set()  # each destination's last post, if a kill came soon after it

    def install(self, serve):
        """The first workspace has SLACK_BOT_TOKEN, and the second adds the bot."""
        scopes = set(self._other.scopes)
        assert self._other.install(serve.url, user="UINSTALLER").status_code == 200
        self._other.scopes = scopes
        serve.wait_for(lambda: self._other.messages("UINSTALLER"), "the welcome", PATIENCE)

    def destinations(self):
        return [
            Destination("slack", home.team, address, address[0] == "U")
            for address, home in self._homes.items()
        ]

    def strays(self):
        """Calls about a subscriber that came with the other workspace's token."""
        homes = {
            name: home.team for address, home in self._homes.items() for name in (address, f"D{address}")
        }
        return sum(
            homes.get(call.fields.get("channel"), call.team) != call.team for call in self._slack.calls
        )

    def spoil(self, chaos):
        def meet(method, _):
            return (
                chaos(method == POST, 0.15) if method == POST or method.startswith("conversations.") else None
            )

        self._slack.chaos = chaos and meet

    def after_kill(self, _):
        # Slack answers this only after it has read whatever the process sent last.
        httpx.post(f"{self._slack.api_url}auth.test", trust_env=False, verify=False, timeout=PATIENCE)
        last = {call.fields["channel"].removeprefix("D"): call.at for call in self._slack.called(POST)}
        self._in_flight.update(at for at in last.values() if at > time.monotonic() - SECONDS_TO_RECORD)

    def messages(self, address):
        return self._homes[address].messages(address)

    def label(self, key):
        """What the message of an outbox row carries."""
        return key

    def excuses(self):
        """One repeat for each post that Slack took, and whose answer was lost or met a kill."""
        return Counter(
            call.fields["metadata"]["event_payload"]["key"]
            for call in self._slack.called(POST)
            if (call.fault.accepted if call.fault else call.at in self._in_flight)
        )
