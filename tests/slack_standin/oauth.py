"""Slack's side of "Add to Slack", and a browser that goes through it."""

from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import httpx
from selectolax.lexbor import LexborHTMLParser

from tests.slack_standin.limits import Refused

CLIENT_ID = "1234.5678"
CLIENT_SECRET = "standin-client-secret"
ENCRYPTION_KEY = "c3RhbmRpbi1rZXktc3RhbmRpbi1rZXktc3RhbmRpbi0="
TOKEN_SECONDS = 12 * 3600


class Grants:
    """The codes and refresh tokens that are out. Each works once."""

    def __init__(self):
        self._waiting = {}

    def approve(self, workspace, user, scopes):
        """Returns the code that Slack would send the browser back with."""
        self._waiting[code := uuid4().hex] = workspace, user, scopes
        return code

    def exchange(self, fields):
        """oauth.v2.access"""
        if (fields.get("client_id"), fields.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            raise Refused("bad_client_secret")
        refreshing = fields.get("grant_type") == "refresh_token"
        if not (grant := self._waiting.pop(fields.get("refresh_token" if refreshing else "code"), None)):
            raise Refused("invalid_refresh_token" if refreshing else "invalid_code")
        workspace, user, scopes = grant
        if refreshing and workspace.revoked:
            raise Refused("invalid_refresh_token")
        if not refreshing:
            workspace.reinstall(scopes)
        answer = {
            "access_token": workspace.token,
            "token_type": "bot",
            "scope": ",".join(sorted(workspace.scopes)),
            "bot_user_id": workspace.bot_user,
            "authed_user": {"id": user},
            "team": None if workspace.org_wide else {"id": workspace.team, "name": workspace.name},
            "enterprise": workspace.enterprise and {"id": workspace.enterprise, "name": "Example Corp"},
            "is_enterprise_install": workspace.org_wide,
        }
        if workspace.rotates:
            self._waiting[refresh := f"xoxe-1-{uuid4().hex}"] = grant
            token = workspace.new_token("xoxe.xoxb", TOKEN_SECONDS)
            answer |= {"access_token": token, "refresh_token": refresh, "expires_in": TOKEN_SECONDS}
        return answer


@dataclass
class Visit:
    """A browser that has opened the bot's install page, and holds its cookie."""

    bot_url: str
    cookie: str
    asked: dict  # the query of the page's link to Slack

    @classmethod
    def begin(cls, bot_url):
        page = get(f"{bot_url}/slack/install")
        link = LexborHTMLParser(page.text).css_first("a[href*='state=']").attributes["href"]
        asked = {name: value for name, (value,) in parse_qs(urlsplit(link).query).items()}
        return cls(bot_url, page.headers["set-cookie"].partition(";")[0], asked)

    def come_back(self, **query):
        """Returns the bot's page."""
        query = {"state": self.asked["state"]} | query
        return get(f"{self.bot_url}/slack/oauth_redirect", params=query, headers={"cookie": self.cookie})


def get(url, **request):
    # Loading certificates would cost more than the request.
    return httpx.get(url, trust_env=False, verify=False, timeout=30, **request)
