"""The workspaces on the network: aiohttp on a thread of its own."""

import asyncio
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from threading import Thread
from uuid import uuid4

from aiohttp import BasicAuth, web

from tests.slack_standin.faults import Drop, Error, RateLimit, Stall, Status
from tests.slack_standin.limits import Refused, TooSoon
from tests.slack_standin.oauth import CLIENT_ID, CLIENT_SECRET, ENCRYPTION_KEY, Grants
from tests.slack_standin.workspace import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, Workspace


@dataclass(frozen=True)
class Call:
    method: str
    fields: dict
    at: float  # time.monotonic()
    fault: object
    team: str | None  # whose token it came with


class Server(Workspace):
    """It is the first workspace itself."""

    def __init__(self, port=0, *, latency=0, **state):
        super().__init__(**state)
        self.port = port
        self.latency = latency  # seconds before each answer, or a dict of them by method
        self.workspaces = [self]
        self.grants = Grants()
        self.ghost_sockets = 0  # those that Slack still counts, though their other end is gone
        self.answers_pings = True
        self.calls = []
        self.violations = []  # payloads that real Slack would have rejected
        self.chaos = None  # (method, fields) -> a fault or None; asked when no fault is scripted
        self.sockets = []
        self._script = defaultdict(deque)
        self._responders = {}
        self._acks = {}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._listen())
        return self

    def __exit__(self, *_):
        self.drop_sockets()
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def api_url(self):
        return f"http://127.0.0.1:{self.port}/api/"

    def env(self, transport="socket", *, oauth=False):
        """The bot's settings, for "socket" or "http". With `oauth`, other workspaces can install it."""
        way = (
            {"SLACK_APP_TOKEN": APP_TOKEN}
            if transport == "socket"
            else {"SLACK_SIGNING_SECRET": SIGNING_SECRET}
        )
        sharing = {
            "SLACK_CLIENT_ID": CLIENT_ID,
            "SLACK_CLIENT_SECRET": CLIENT_SECRET,
            "K8SBOT_ENCRYPTION_KEYS": ENCRYPTION_KEY,
            "K8SBOT_SLACK_ALLOW": "anyone",
        }
        return (
            {"SLACK_BOT_TOKEN": BOT_TOKEN, "K8SBOT_SLACK_API_URL": self.api_url}
            | way
            | (sharing if oauth else {})
        )

    def fail(self, *faults, method="chat.postMessage"):
        """Script the next calls of a method, or of "response_url". None lets one through."""
        self._script[method].extend(faults)

    def called(self, method):
        return [call for call in list(self.calls) if call.method == method]

    def wait_for(self, condition, seconds=30):
        """Returns the condition's first true value."""
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"gave up waiting; refused payloads: {self.violations}"
            time.sleep(0.01)
        return value

    def drop_sockets(self):
        for socket in list(self.sockets):
            self._run(socket.close())

    def recycle_socket(self, reason="refresh_requested"):
        """Ask the bot to reconnect, as Slack does every few hours."""
        self._run(self.sockets[-1].send_json({"type": "disconnect", "reason": reason}))

    def response_url(self, responder):
        self._responders[token := uuid4().hex] = deque([responder] * 5)
        return f"http://127.0.0.1:{self.port}/respond/{token}"

    def over_socket(self, kind, payload, retry=0):
        """Returns the payload of the acknowledgement, if it has one."""
        envelope = {
            "type": kind,
            "envelope_id": uuid4().hex,
            "payload": payload,
            "accepts_response_payload": kind != "events_api",
            "retry_attempt": retry,
        }

        async def exchange(socket):
            self._acks[envelope["envelope_id"]] = ack = self._loop.create_future()
            await socket.send_json(envelope)
            return await ack

        return self._run(exchange(self.wait_for(lambda: self.sockets[-1:])[0]))

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _listen(self):
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_post("/respond/{token}", self._respond)
        app.router.add_get("/socket", self._socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def _api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        fields = await request.json() if is_json else {**request.query, **await request.post()}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token.startswith("Basic "):
            client = BasicAuth.decode(token)
            fields |= {"client_id": client.login, "client_secret": client.password}
        workspace = next((one for one in self.workspaces if token in one.tokens), None)

        def act():
            try:
                answer = {"ok": True} | self._answer(method, token, workspace, fields)
            except Refused as refusal:
                answer = {"ok": False, "error": self._note(refusal)}
            except TooSoon as limit:
                return _rate_limited(*limit.args)
            scopes = ",".join(sorted((workspace or self).scopes))
            return web.json_response(answer, headers={"x-oauth-scopes": scopes})

        return await self._with_faults(request, method, fields, act, workspace and workspace.team)

    def _answer(self, method, token, workspace, fields):
        if method == "oauth.v2.access":
            return self.grants.exchange(fields)
        if not workspace and token != APP_TOKEN:
            raise Refused("invalid_auth")
        if (token == APP_TOKEN) != (method == "apps.connections.open"):
            raise Refused("not_allowed_token_type")
        if token == APP_TOKEN:
            return {"url": f"ws://127.0.0.1:{self.port}/socket"}
        return workspace.call(method, token, fields)

    async def _respond(self, request):
        body = await request.json()

        def act():
            if not (uses := self._responders.get(request.match_info["token"])):
                return web.Response(status=404, text=self._note(Refused("used_url", "a sixth response")))
            try:
                uses.pop()(body)
            except Refused as refusal:
                return web.Response(status=400, text=self._note(refusal))
            return web.Response(text="ok")

        return await self._with_faults(request, "response_url", body, act)

    def _note(self, refusal):
        if len(refusal.args) > 1:
            self.violations.append(refusal.args)
        return refusal.args[0]

    async def _with_faults(self, request, method, fields, act, team=None):
        script = self._script[method]
        fault = script.popleft() if script else self.chaos and self.chaos(method, fields)
        self.calls.append(Call(method, fields, time.monotonic(), fault, team))
        response = act() if not fault or fault.accepted else None
        if latency := self.latency.get(method) if isinstance(self.latency, dict) else self.latency:
            await asyncio.sleep(latency)
        match fault:
            case RateLimit(seconds):
                return _rate_limited(seconds)
            case Status(code):
                return web.Response(
                    status=code, text="<html>Something went wrong</html>", content_type="text/html"
                )
            case Error(code, status=None) if method == "response_url":
                return web.Response(status=400, text=code)
            case Error(code, status=status):
                return web.json_response({"ok": False, "error": code}, status=status or 200)
            case Drop():
                if request.transport:
                    request.transport.abort()
                return web.Response()
            case Stall(seconds):
                await asyncio.sleep(seconds)
        return response

    async def _socket(self, request):
        socket = web.WebSocketResponse(timeout=0.2, autoping=False)
        await socket.prepare(request)
        await socket.send_json(
            {"type": "hello", "num_connections": len(self.sockets) + self.ghost_sockets + 1}
        )
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    ack = json.loads(frame.data)
                    self._acks.pop(ack["envelope_id"]).set_result(ack.get("payload"))
                elif frame.type is web.WSMsgType.PING and self.answers_pings:
                    await socket.pong(frame.data)
        finally:
            self.sockets.remove(socket)
        return socket


def _rate_limited(seconds):
    body = {"ok": False, "error": "ratelimited"}
    return web.json_response(body, status=429, headers={"retry-after": str(seconds)})
