"""Slack as a Platform."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from bot.chat.slack.api import BAD_TOKEN, NO_MESSAGES_TAB, Api
from bot.chat.slack.bolt import bolt_app, wsgi_app
from bot.chat.slack.caller import PLATFORM, Bot
from bot.chat.slack.checks import check
from bot.chat.slack.connection import Connection
from bot.chat.slack.send import Courier
from bot.chat.slack.workers import Workers
from bot.model.exchange import Core, Delivery, Finding, Health, Outcome, Result, SetupError

log = logging.getLogger(__name__)

_SCOPE_REMEDY = "add the scope chat:write on the app's OAuth & Permissions page, and reinstall the app"
_TOKEN_REMEDY = "check SLACK_BOT_TOKEN with `k8sbot doctor`"
_NO_DMS = "DMs are refused: turn on the Messages Tab on the app's App Home page"


class SlackPlatform:
    """Uses Socket Mode when there is an app token. Otherwise `wsgi` must be served at /slack/events."""

    name = PLATFORM

    def __init__(
        self,
        desk: Core,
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
        self._refusal = ""  # why every delivery is held
        self._dms_refused = False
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
        self._note(delivery, outcome)
        return outcome

    def health(self) -> Health:
        health = self._bot.connection.health()
        if not health.connected:
            return health
        if refusal := self._refusal:
            remedy = _SCOPE_REMEDY if refusal == "missing_scope" else _TOKEN_REMEDY
            detail = f"Slack refuses the bot's messages ({refusal}): {remedy}"
            return Health(alive=True, connected=False, detail=detail)
        return replace(health, detail=_NO_DMS) if self._dms_refused else health

    def check(self) -> list[Finding]:
        return check(self._bot.api, self._app_token, admins_only=self._bot.admins_only)

    def _note(self, delivery: Delivery, outcome: Outcome) -> None:
        """Keep what only the operator can mend, until a send shows that it is mended."""
        if outcome.result is Result.SENT:
            self._refusal = ""
            if delivery.destination.direct:
                self._dms_refused = False
        elif outcome.result is Result.UNAUTHORISED:
            self._refusal = outcome.reason
            if outcome.reason in BAD_TOKEN:
                self._bot.connection.doubt_token()
        elif outcome.reason == NO_MESSAGES_TAB:
            self._dms_refused = True
