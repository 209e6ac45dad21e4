"""The fault run's subscribers on the stand-in for Slack."""

from collections import Counter
from typing import ClassVar

import httpx

from bot.model.subscription import Destination
from tests.faults.run import PATIENCE
from tests.slack_standin import DROP_AFTER, DROP_BEFORE, TEAM, Error, RateLimit, Status

POST = "chat.postMessage"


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
        self._in_flight = set()  # the last post of each killed process

    def destinations(self):
        return [Destination("slack", TEAM, f"{kind}{n}", kind == "U") for kind in "CU" for n in range(5)]

    def spoil(self, chaos):
        def meet(method, _):
            return (
                chaos(method == POST, 0.15) if method == POST or method.startswith("conversations.") else None
            )

        self._slack.chaos = chaos and meet

    def after_kill(self, _):
        # Slack answers this only after it has read whatever the process sent last.
        httpx.post(f"{self._slack.api_url}auth.test", trust_env=False, verify=False, timeout=PATIENCE)
        self._in_flight.update(call.at for call in self._slack.called(POST)[-1:])

    def messages(self, address):
        return self._slack.messages(address)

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
