"""One workspace's state, and the Web API methods that act on it."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.slack_standin.limits import Refused, check_blocks, check_message
from tests.slack_standin.reading import read

TEAM = "T1"
BOT_USER = "UBOT"
BOT_TOKEN = "xoxb-standin-bot-token"
APP_TOKEN = "xapp-standin-app-token"
SIGNING_SECRET = "standin-signing-secret"
HISTORY_SCOPES = {"channels:history", "groups:history"}
MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "deploy/slack-manifest.yaml").read_text("utf-8"))


@dataclass
class Posted:
    """A message that Slack accepted."""

    channel: str  # a DM with U1 is DU1
    body: dict
    ts: str
    only_for: str | None = None  # the one user who sees an ephemeral message

    @property
    def text(self):
        """The words that a reader sees, without markup."""
        return read(self.body).text

    @property
    def buttons(self):
        return {one["text"]["text"]: one for one in read(self.body).controls if one["type"] == "button"}

    @property
    def thread_ts(self):
        return self.body.get("thread_ts")

    @property
    def key(self):
        """The delivery key in its metadata."""
        return self.body.get("metadata", {}).get("event_payload", {}).get("key")


@dataclass
class Workspace:
    """Any channel C… or G… and any user U… exists, and the bot is a member, unless it is listed here."""

    archived: set = field(default_factory=set)
    unjoined: set = field(default_factory=set)  # G… is private, so it is "not found"
    deactivated: set = field(default_factory=set)
    profiles: dict = field(default_factory=dict)  # user -> fields of users.info, such as tz and is_admin
    scopes: set = field(default_factory=lambda: set(MANIFEST["oauth_config"]["scopes"]["bot"]))
    revoked: bool = False
    posted: list = field(default_factory=list)
    homes: dict = field(default_factory=dict)  # user -> the published view
    page_size: int = 100
    now: object = time.time
    _last_ts: float = 0.0

    def messages(self, where):
        """What everyone in a channel sees, thread replies included. A user's ID stands for their DM."""
        return [one for one in list(self.posted) if one.channel == _conversation(where) and not one.only_for]

    def accept(self, channel, body, only_for=None):
        check_message(body)
        self._last_ts = max(self._last_ts + 0.00001, self.now())
        self.posted.append(message := Posted(channel, body, f"{self._last_ts:.6f}", only_for))
        return message

    def call(self, method, token, fields):
        if self.revoked and token == BOT_TOKEN:
            raise Refused("token_revoked")
        if token not in (BOT_TOKEN, APP_TOKEN):
            raise Refused("invalid_auth")
        if (token == APP_TOKEN) != (method == "apps.connections.open"):
            raise Refused("not_allowed_token_type")
        match method:
            case "apps.connections.open":
                return {}
            case "auth.test":
                return {
                    "team_id": TEAM,
                    "team": "Example",
                    "user_id": BOT_USER,
                    "user": "k8sbot",
                    "bot_id": "B1",
                }
            case "chat.postMessage" | "chat.postEphemeral":
                self._require("chat:write")
                only_for = fields["user"] if method == "chat.postEphemeral" else None
                message = self.accept(self._reach(fields["channel"]), fields, only_for)
                return (
                    {"message_ts": message.ts} if only_for else {"channel": message.channel, "ts": message.ts}
                )
            case "conversations.open":
                self._require("im:write")
                return {"channel": {"id": self._reach(fields["users"])}}
            case "conversations.history" | "conversations.replies":
                return self._history(fields, fields["ts"] if method == "conversations.replies" else None)
            case "users.info":
                self._require("users:read")
                ordinary = {"id": fields["user"], "team_id": TEAM, "tz": "UTC", "is_admin": False}
                return {"user": ordinary | self.profiles.get(fields["user"], {})}
            case "views.publish":
                check_blocks(fields["view"]["blocks"], most=100)
                self.homes[fields["user_id"]] = fields["view"]
                return {}
        raise Refused("unknown_method", method)

    def _require(self, scope):
        if scope not in self.scopes:
            raise Refused("missing_scope")

    def _reach(self, where):
        if where in self.deactivated:
            raise Refused("user_disabled")
        if where in self.archived:
            raise Refused("is_archived")
        if where in self.unjoined or not where.startswith(tuple("CGDUW")):
            raise Refused("not_in_channel" if where.startswith("C") else "channel_not_found")
        return _conversation(where)

    def _history(self, fields, thread):
        channel = fields["channel"]
        if channel[0] not in "CGD":
            raise Refused("channel_not_found")
        self._require({"C": "channels:history", "G": "groups:history", "D": "im:history"}[channel[0]])
        if channel in self.unjoined:
            self._reach(channel)
        found = [
            {"ts": one.ts, "user": BOT_USER, "bot_id": "B1", "text": one.body.get("text", "")}
            | ({"metadata": one.body["metadata"]} if one.key and fields.get("include_all_metadata") else {})
            for one in self.messages(channel)
            if one.thread_ts == thread and float(one.ts) > float(fields.get("oldest", 0))
        ]
        if not thread:
            found.reverse()
        start = int(fields.get("cursor", 0))
        end = start + min(self.page_size, int(fields.get("limit", 100)))
        cursor = str(end) if end < len(found) else ""
        return {
            "messages": found[start:end],
            "has_more": bool(cursor),
            "response_metadata": {"next_cursor": cursor},
        }


def _conversation(where):
    return "D" + where if where.startswith(("U", "W")) else where
