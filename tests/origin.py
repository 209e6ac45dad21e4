"""A real server on loopback, for single files and, through `git http-backend`, for repositories."""

import os
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tests.upstream import Upstream


@dataclass
class Page:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def __call__(self, request):
        validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        fresh = any(request.headers.get(ask, 0) == self.headers.get(name) for ask, name in validators.items())
        body = b"" if fresh else self.body.encode() if isinstance(self.body, str) else self.body
        request.send_response(304 if fresh else self.status)
        for name, value in {"Content-Length": len(body), **self.headers}.items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)


@dataclass
class Trickle:
    """Sends `opening`, then `drop` now and again until the client gives up."""

    opening: bytes = b""
    drop: bytes = b""
    reached: threading.Event = field(default_factory=threading.Event)
    left: threading.Event = field(default_factory=threading.Event)

    def __call__(self, request):
        request.wfile.write(self.opening)
        self.reached.set()
        request.connection.settimeout(0.02)
        with suppress(ConnectionError):
            while True:
                with suppress(TimeoutError):
                    if not request.connection.recv(65536):
                        break
                request.wfile.write(self.drop)
        self.left.set()


class Repository(Upstream):
    def __init__(self, root, url):
        super().__init__(root)
        self.url = url
        self.git("init")
        self.git("symbolic-ref", "HEAD", "refs/heads/main")
        self.git("config", "uploadpack.allowFilter", "true")

    def commit(self):
        self.git("add", "--all")
        self.git("-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "--message=change")

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.root, env=_plain(), check=True, capture_output=True)


class Origin:
    """`pages` maps a path to what answers it. `requests` holds each path with its headers."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.pages = {}
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.origin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def repository(self, name):
        return Repository(self.folder / name, f"{self.url}/git/{name}")

    @property
    def paths(self):
        return [path for path, _ in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        origin, path = self.server.origin, urlsplit(self.path).path
        origin.requests.append((self.path, self.headers))
        with suppress(ConnectionError):
            origin.pages.get(path, git_backend if path.startswith("/git/") else Page(status=404))(self)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def git_backend(request):
    url = urlsplit(request.path)
    variables = {
        "GIT_PROJECT_ROOT": str(request.server.origin.folder),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        "REQUEST_METHOD": request.command,
        "PATH_INFO": url.path.removeprefix("/git"),
        "QUERY_STRING": url.query,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
    }
    sent = request.rfile.read(int(request.headers.get("Content-Length", 0)))
    answer = subprocess.run(
        ["git", "http-backend"], input=sent, env=_plain() | variables, capture_output=True
    )
    head, _, body = answer.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    Page(body, int(headers.pop("Status", "200")[:3]), headers)(request)


def _plain():
    """An environment without the developer's git settings."""
    return {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
