"""Hand each request from Slack to a worker, with the bot of the workspace that it came from."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.slack.api import Failure
from bot.chat.slack.buttons import LongCommands
from bot.chat.slack.caller import Bot, SlackCaller
from bot.chat.slack.cluster_form import form_error
from bot.chat.slack.events import Events
from bot.chat.slack.interactions import Interactions
from bot.chat.slack.lifecycle import Lifecycle
from bot.chat.slack.render import render
from bot.chat.slack.replies import Replies, remark
from bot.chat.slack.spans import Json
from bot.chat.slack.workers import Offer, Workers
from bot.chat.slack.workspaces import Workspaces
from bot.model.exchange import SetupError

log = logging.getLogger(__name__)

_NOT_INSTALLED = "This copy of the bot does not serve this workspace. Ask whoever runs it how to add it."
_NO_DATABASE = "I can't reach my database. Please try again in a minute."
_CUT_SHORT = "I had to restart before I could answer you. Please send your last request again."


@dataclass(frozen=True, slots=True)
class RequestOrigin:
    team: str
    organisation: str  # empty outside Enterprise Grid


class Router:
    def __init__(self, workspaces: Workspaces, lifecycle: Lifecycle, workers: Workers) -> None:
        self._workspaces = workspaces
        self._lifecycle = lifecycle
        self._workers = workers
        self._shelf = LongCommands()

    def command(self, body: Json, origin: RequestOrigin) -> Json | None:
        """Returns the body of the acknowledgement."""

        def answer(offer: Offer) -> None:
            if bot := self._bot(origin, partial(self._turn_down, body, offer)):
                self._interactions(bot).answer(body, origin.team, offer)

        return self._workers.acknowledge(answer, partial(self._apologise, origin, body["user_id"]))

    def click(self, body: Json, origin: RequestOrigin) -> None:
        def act() -> None:
            if bot := self._bot(origin, partial(self._turn_down, body, lambda _: False)):
                self._interactions(bot).click(body, origin.team)

        self._workers.submit(act, partial(self._apologise, origin, body["user"]["id"]))

    def submission(self, body: Json, origin: RequestOrigin) -> Json | None:
        """Returns the body of the acknowledgement. With none, the form closes."""

        def submit(offer: Offer) -> None:
            if bot := self._bot(origin, lambda reason: offer(form_error(reason))):
                self._interactions(bot).submit(body, origin.team, offer)

        return self._workers.acknowledge(submit, partial(self._apologise, origin, body["user"]["id"]))

    def event(self, body: Json, origin: RequestOrigin) -> None:
        def handle() -> None:
            if bot := self._bot(origin, lambda reason: None):
                events = Events(bot, self._replies(bot), self._interactions(bot), self._lifecycle)
                events.handle(body, origin.team)

        event = body["event"]
        asked = event["type"] in ("message", "app_mention") and "user" in event and not event.get("bot_id")
        self._workers.submit(handle, partial(self._apologise, origin, event["user"]) if asked else None)

    def _bot(self, origin: RequestOrigin, turn_down: Callable[[str], object]) -> Bot | None:
        try:
            bot = self._workspaces.asking(origin.team, origin.organisation)
            if bot:
                self._lifecycle.gather(origin.team, bot.identity)
        except SetupError as error:
            log.error("Could not look up workspace %s: %s", origin.team, error)
            turn_down(_NO_DATABASE)
            return None
        if not bot:
            log.info("Turned down a request from %s, which has no installation here", origin.team)
            turn_down(_NOT_INSTALLED)
        return bot

    def _replies(self, bot: Bot) -> Replies:
        return Replies(bot, self._workers.stopping, self._shelf)

    def _interactions(self, bot: Bot) -> Interactions:
        return Interactions(bot, self._replies(bot), self._workers)

    def _turn_down(self, body: Json, offer: Offer, reason: str) -> None:
        """By the two routes that need no token."""
        answer = render(remark(reason), "") | {"response_type": "ephemeral", "replace_original": False}
        if not offer(answer) and "response_url" in body:
            with suppress(Failure):
                self._workspaces.own.api.respond(body["response_url"], answer)

    def _apologise(self, origin: RequestOrigin, user: str) -> None:
        """Through the outbox, since there is no time left to wait for Slack."""
        if bot := self._workspaces.asking(origin.team, origin.organisation):
            bot.desk.queue(SlackCaller(bot, origin.team, user).user, [remark(_CUT_SHORT)])
