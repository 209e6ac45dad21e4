"""Who the bot is on Slack, and keeping it connected."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from slack_bolt import App
from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler
from slack_sdk.socket_mode.builtin import SocketModeClient

from bot.chat.slack.api import Api, Failure
from bot.model.exchange import Health, Result, SetupError

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_LONGEST_BACKOFF = 60.0
_CLOSE_SECONDS = 0.2
_BOT_REMEDY = "copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page"
_APP_REMEDY = "make an app-level token (xapp-…) with connections:write on the app's Basic Information page"


class BadToken(SetupError):
    def __init__(self, setting: str, problem: str, remedy: str) -> None:
        super().__init__(f"{setting} {problem}: {remedy}")
        self.problem = problem
        self.remedy = remedy


@dataclass(frozen=True, slots=True)
class Identity:
    workspace: str = ""
    workspace_name: str = ""
    user: str = ""
    name: str = ""
    scopes: frozenset[str] | None = None  # None when Slack did not list them


def identify(api: Api) -> Identity:
    """Raises BadToken, or Failure in an outage."""
    with _using("SLACK_BOT_TOKEN", _BOT_REMEDY):
        answer, scopes = api.test_token()
    team, team_name, user, name = (answer.get(key, "") for key in ("team_id", "team", "user_id", "user"))
    return Identity(team, team_name, user, name, scopes)


def socket_url(api: Api, app_token: str) -> str:
    """Raises BadToken, or Failure in an outage."""
    with _using("SLACK_APP_TOKEN", _APP_REMEDY):
        return str(api.post("apps.connections.open", token=app_token)["url"])


@contextmanager
def _using(setting: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        if failure.result is Result.UNAUTHORISED:
            raise BadToken(setting, f"was refused by Slack ({failure})", remedy) from None
        raise


class Connection:
    """Retries with back-off until the bot is identified and, in Socket Mode, its socket is open."""

    def __init__(self, api: Api, app_token: str | None) -> None:
        self.identity = Identity()
        self._api = api
        self._app_token = app_token
        self._verified = False
        self._trouble = ""
        self._socket: SocketModeClient | None = None
        self._stopping = Event()
        self._keeper: Thread | None = None

    def start(self, app: App) -> None:
        if self._app_token:
            # The SDK would not retry a first connection, and retries later ones without back-off.
            self._socket = SocketModeHandler(app, self._app_token, auto_reconnect_enabled=False).client
        try:
            self._connect()
        except BadToken:
            self.stop()
            raise
        except Failure as failure:
            self._report(failure)
        self._keeper = Thread(target=self._keep, name="slack-connection", daemon=True)
        self._keeper.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._socket:
            # The socket closes at once, but then the SDK waits for its threads, which may be asleep.
            closer = Thread(target=self._socket.close, name="slack-close", daemon=True)
            closer.start()
            closer.join(_CLOSE_SECONDS)

    def doubt_token(self) -> None:
        """Have the token tested again, so that a revoked one shows in the health check."""
        self._verified = False

    def health(self) -> Health:
        if self._keeper is None or self._stopping.is_set():
            return Health(alive=True, connected=False, detail="not running")
        threads = [self._keeper]
        if self._socket:
            threads += [self._socket.current_session_runner.thread, self._socket.message_processor.thread]
        if not all(thread.is_alive() for thread in threads):
            return Health(alive=False, connected=False, detail="a thread of the Slack connection has died")
        if self._connected():
            return Health(alive=True, connected=True, detail="Socket Mode" if self._socket else "HTTP")
        return Health(alive=True, connected=False, detail=self._trouble or "reconnecting")

    def _connected(self) -> bool:
        return self._verified and (self._socket is None or self._socket.is_connected())

    def _keep(self) -> None:
        pause = _TICK_SECONDS
        while not self._stopping.wait(pause):
            try:
                self._connect()
                pause = _TICK_SECONDS
            except (BadToken, Failure) as error:
                self._report(error)
                asked = error.retry_after if isinstance(error, Failure) else None
                pause = max(min(pause * 2, _LONGEST_BACKOFF), asked or 0)

    def _connect(self) -> None:
        if not self._verified:
            self.identity = identify(self._api)
            self._verified = True
        if self._socket and self._app_token:
            with self._socket.connect_operation_lock:  # the SDK reconnects by itself when Slack asks it to
                if not self._socket.is_connected():
                    self._open(self._socket, socket_url(self._api, self._app_token))
        if self._trouble:
            log.info("Slack is connected again")
            self._trouble = ""

    @staticmethod
    def _open(socket: SocketModeClient, url: str) -> None:
        socket.wss_uri = url
        try:
            socket.connect()
        except Exception as error:  # its text may hold the URL, which is a credential
            raise Failure(f"the socket did not open ({type(error).__name__})", Result.RETRY) from None
        if not socket.is_connected():
            raise Failure("the socket did not open", Result.RETRY)

    def _report(self, error: BadToken | Failure) -> None:
        trouble = str(error) if isinstance(error, BadToken) else f"Slack is out of reach: {error}"
        if trouble != self._trouble:
            log.warning("%s; retrying", trouble)
        self._trouble = trouble
