"""The HTTP listener: Slack's requests, the two probes and the metrics."""

import errno
import json
import os
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress import wasyncore
from waitress.server import create_server

from bot.model.exchange import Health, SetupError

LARGEST_BODY = 1_000_000  # Slack's largest payloads, which quote a whole view, are a tenth of this.


def route(routes: Mapping[str, WSGIApplication]) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if handler := routes.get(environ["PATH_INFO"].rstrip("/")):
            return handler(environ, start)
        return _respond(start, HTTPStatus.NOT_FOUND, {"ok": False, "paths": sorted(routes)})

    return application


def probe(
    parts: Callable[[], Mapping[str, Health]],
    passes: Callable[[Mapping[str, Health]], bool],
    redact: Callable[[str], str],
) -> WSGIApplication:
    """The status is the verdict. The body shows every part, also those that do not count towards it."""

    def application(_: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        ok = passes(now := parts())
        shown = {name: {"state": _state(part), "detail": redact(part.detail)} for name, part in now.items()}
        status = HTTPStatus.OK if ok else HTTPStatus.SERVICE_UNAVAILABLE
        return _respond(start, status, {"ok": ok, "parts": shown})

    return application


def _state(part: Health) -> str:
    return "dead" if not part.alive else "ok" if part.connected else "down"


def _respond(start: StartResponse, status: HTTPStatus, body: object) -> list[bytes]:
    data = json.dumps(body).encode() + b"\n"
    headers = [("Content-Type", "application/json"), ("Content-Length", str(len(data)))]
    start(f"{status.value} {status.phrase}", headers)
    return [data]


def listen(host: str, port: int) -> socket.socket:
    try:
        # "localhost" has two addresses, and most clients try the IPv4 one.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise SetupError("K8SBOT_HOST is a name that does not resolve") from None
    except OSError as error:
        name = "K8SBOT_PORT" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "K8SBOT_HOST"
        reason = os.strerror(error.errno or 0).lower()
        raise SetupError(f"{name}: cannot listen on {host} port {port} ({reason})") from None


class Server:
    """Waitress, on a thread."""

    def __init__(self, application: WSGIApplication, listener: socket.socket) -> None:
        self._channels: dict[int, Any] = {}
        self._waitress: Any = create_server(
            application,
            map=self._channels,
            sockets=[listener],
            threads=8,
            connection_limit=500,
            max_request_body_size=LARGEST_BODY,
            max_request_header_size=32_768,
            inbuf_overflow=LARGEST_BODY,  # in memory, since the disk may be full or read-only
            asyncore_use_poll=True,
            ident="k8sbot",
        )
        self._thread = threading.Thread(target=self._waitress.run, name="web", daemon=True)
        self._waking = threading.Lock()

    def start(self) -> None:
        self._thread.start()

    def stop(self, seconds: float = 2) -> None:
        """Finish the requests in hand. Sockets are closed on waitress's own thread, which is using them."""
        if self._thread.is_alive():
            self._waitress.accepting = False
            deadline = time.monotonic() + seconds
            while self._is_busy() and time.monotonic() < deadline:
                time.sleep(0.02)
            # If that thread is awake already, it must not close the pipe before we have written to it.
            with self._waking:
                self._waitress.trigger.pull_trigger(self._close)
            self._thread.join(0.5)
        self._waitress.task_dispatcher.set_thread_count(0)

    def _close(self) -> None:
        with self._waking:
            wasyncore.close_all(self._channels)

    def _is_busy(self) -> bool:
        channels = list(self._waitress.active_channels.values())
        return any(channel.requests or channel.total_outbufs_len for channel in channels)
