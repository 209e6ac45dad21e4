"""Slack as a Platform."""

import logging
from collections.abc import Callable
from datetime import datetime

from bot.chat.slack.api import BAD_TOKEN, Api
from bot.chat.slack.bolt import bolt_app, wsgi_app
from bot.chat.slack.caller import PLATFORM, Bot
from bot.chat.slack.checks import check
from bot.chat.slack.connection import Connection
from bot.chat.slack.send import Courier
from bot.chat.slack.workers import Workers
from bot.model.exchange import Delivery, Desk, Finding, Health, Outcome, Result, SetupError

log = logging.getLogger(__name__)


class SlackPlatform:
    """Uses Socket Mode when there is an app token. Otherwise `wsgi` must be served at /slack/events."""

    name = PLATFORM

    def __init__(
        self,
        desk: Desk,
        *,
        bot_token: str,
        app_token: str | None,
        signing_secret: str | None,
        api_url: str | None,
        command: str = "/k8s",
        admins_only: bool = False,
        clock: Callable[[], datetime],
    ) -> None:
        if not app_token and not (signing_secret or "").strip():
            raise SetupError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP")
        api = Api(bot_token, api_url)
        self._app_token = app_token
        self._bot = Bot(desk, api, Connection(api, app_token), command, admins_only)
        self._courier = Courier(api, self._bot.prefix, clock)
        self._workers = Workers()
        self._app = bolt_app(self._bot, self._workers, signing_secret)
        self.wsgi = None if app_token else wsgi_app(self._app)

    @property
    def workspace(self) -> str:
        """The team ID. Empty until Slack has confirmed the token."""
        return self._bot.connection.identity.workspace

    def start(self) -> None:
        self._bot.connection.start(self._app)

    def stop(self) -> None:
        self._bot.connection.stop()
        self._workers.stop()

    def send(self, delivery: Delivery) -> Outcome:
        try:
            outcome = self._courier.send(delivery)
        except Exception as error:
            log.exception("Could not send to %s", delivery.destination.id)
            return Outcome(Result.UNCERTAIN, reason=type(error).__name__)
        if outcome.reason in BAD_TOKEN:
            self._bot.connection.doubt_token()
        return outcome

    def health(self) -> Health:
        return self._bot.connection.health()

    def check(self) -> list[Finding]:
        return check(self._bot.api, self._app_token, admins_only=self._bot.admins_only)
