import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bot.app import web
from bot.app.health import is_alive
from bot.model.exchange import Health, SetupError


def request(port, path, headers=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("POST" if headers else "GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read()


@pytest.fixture
def serving():
    servers = []

    def start(routes):
        listener = web.listen("localhost", 0)
        servers.append(server := web.Server(web.route(routes), listener))
        server.start()
        return server, listener.getsockname()[1]

    yield start
    for server in servers:
        server.stop()


def test_a_probe_shows_every_part_with_no_secret(serving):
    parts = {"slack": Health(True, False, "refused hush"), "poll": Health(True, True)}
    _, port = serving(
        {"/healthz": web.probe(lambda: parts, is_alive, lambda text: text.replace("hush", "*"))}
    )
    status, body = request(port, "/healthz/?verbose")
    assert (status, json.loads(body)["parts"]["slack"]) == (200, {"state": "down", "detail": "refused *"})
    parts["poll"] = Health(False, False)
    status, body = request(port, "/healthz")
    assert (status, json.loads(body)["parts"]["poll"]["state"]) == (503, "dead")
    assert request(port, "/other")[0] == 404


def test_a_large_body_is_refused_unread(serving):
    _, port = serving({})
    assert request(port, "/slack/events", {"Content-Length": str(web.LARGEST_BODY + 1)})[0] == 413


def test_stopping_finishes_the_request_in_hand(serving):
    entered, released = threading.Event(), threading.Event()

    def slow(_, start):
        entered.set()
        released.wait(30)
        start("200 OK", [])
        return [b"done"]

    server, port = serving({"/slow": slow})
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(request, port, "/slow")
        assert entered.wait(30)
        threading.Timer(0.05, released.set).start()
        server.stop(30)
        assert answer.result() == (200, b"done")
    with pytest.raises(ConnectionError):
        request(port, "/slow")


def test_stopping_a_server_that_another_request_has_just_woken(serving, monkeypatch):
    server, port = serving({})
    trigger = server._waitress.trigger
    wake = trigger._physical_pull

    def wake_late():
        wake()
        server._thread.join(0.1)
        wake()

    monkeypatch.setattr(trigger, "_physical_pull", wake_late)
    server.stop()
    with pytest.raises(ConnectionError):
        request(port, "/")


def test_a_port_in_use():
    with web.listen("127.0.0.1", 0) as taken, pytest.raises(SetupError, match=r"K8SBOT_PORT: .*in use"):
        web.listen("127.0.0.1", taken.getsockname()[1])
