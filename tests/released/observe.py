"""Print what scripts can depend on, as JSON: exit statuses, JSON fields and metrics.

It runs alike on this tree and on a release's, in an empty folder.
"""

import gc
import io
import json
import os
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from wsgiref.util import setup_testing_defaults

from bot import cli
from bot.app.metrics import Metrics
from bot.model.exchange import Health
from bot.store.database import open_store
from tests.upstream import FEED, Upstream, feed, item

IN_CHAT = [
    *(f"{word} 1287" for word in ("feature", "search", "find", "features")),
    *(f"{word} node since 2025-12-15" for word in ("digest", "news")),
    *(f"{word} 1.33 1.35 node" for word in ("upgrade", "upgrades")),
    *(f"{word} 1.35 ImageVolume=true" for word in ("gates", "gate")),
    *("versions", "eol", "supported", "sigs", "status", "help", "commands", "hi"),
    *(f"{word} node weekly fri 9am Europe/Berlin" for word in ("subscribe", "sub", "follow")),
    "watch 1287",
    *("subscriptions", "subs", "watches", "subscription"),
    *("unwatch 1287", "unsubscribe node", "sub apps auth"),
    *("unsub apps", "unfollow auth", "subscribe nodee"),
    *("feature 1287 in 1.33", "feature qqqq zzzz", "feature", "feature scheduler"),
    *("release 1.35 node", "release 9.9", "sig node", "versions 1.33"),
    "gates 1.35 SidecarContainers=false,Nope=true",
]
IN_A_SHELL = [
    *(
        "--version",
        "--help",
        "-h",
        "feature --help",
        "feature 1287",
        "--json feature 1287",
        "feature qqqq zzzz",
    ),
    *("upgrade 1.34 1.35 --markdown", "digest node --markdown", "gates 1.35 Nope=true", "versions"),
    *("gates 1.35 --file gates.txt", "gates 1.35 -f gates.txt", "gates 1.35 gates.txt", "gates 1.35 no/file"),
    *("read post.md", "read post.md --json", "read missing.md --json", "poll --no-such-flag"),
    *("subscribe node", "export", "export --json", "export out.json --json", "import out.json --json"),
    *("import post.md --json", "poll --mirror missing --json", "poll --mirror mirror --json"),
]


def fields(value, path=""):
    if isinstance(value, dict):
        return {path} | {field for key, inner in value.items() for field in fields(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}[]"} | {field for inner in value for field in fields(inner, f"{path}[]")}
    return {path}


def run(arguments, stdin=""):
    sys.argv, sys.stdin, out = (
        ["k8sbot", *arguments],
        io.TextIOWrapper(io.BytesIO(stdin.encode())),
        io.StringIO(),
    )
    status = 0
    with redirect_stdout(out), redirect_stderr(io.StringIO()):
        try:
            cli.main()
        except SystemExit as ending:
            status = ending.code or 0
        finally:
            sys.excepthook = sys.__excepthook__  # The bot's own logs to the stream that is thrown away.
    return status, [json.loads(line) for line in out.getvalue().splitlines() if "--json" in arguments]


def shell(line):
    status, answers = run(shlex.split(line))
    return [f"exit {status}", *sorted(field for answer in answers for field in fields(answer) - {""})]


def metrics():
    store, environ = open_store("sqlite:///metrics.db"), {}
    setup_testing_defaults(environ)
    page = Metrics(
        store, partial(datetime.now, UTC), lambda: {"database": Health(True, True)}, ["slack"]
    ).wsgi(environ, lambda *_: None)
    return sorted(
        line[7:] for line in b"".join(page).decode().splitlines() if line.startswith("# TYPE k8sbot")
    )


def observe():
    upstream = Upstream(Path("mirror")).populate()
    os.environ |= {"K8SBOT_DATA_DIR": "data", "K8SBOT_MIRROR": "mirror", "K8SBOT_PORT": "0"}
    Path("gates.txt").write_text("--feature-gates=ImageVolume=true\n")
    Path("post.md").write_text("---\ntitle: A post\n---\nSIG Node has made the kubelet start sooner.\n")
    _, answers = run(["chat", "--json"], "\n".join(IN_CHAT))
    seen = {
        f"chat: {line}": [f"ok {answer['ok']}", *sorted(fields(answer) - {""})]
        for line, answer in zip(IN_CHAT, answers, strict=True)
    }
    seen |= {line: shell(line) for line in IN_A_SHELL}
    upstream.write(FEED, feed(item("second"), item("first")))
    seen |= {line: shell(line) for line in ("poll --json", "status --json", "doctor --json")}
    upstream.write(FEED, "<html>Bad gateway</html>")
    return seen | {"poll": shell("poll"), "metrics": metrics()}


if __name__ == "__main__":
    gc.set_threshold(200_000)  # as in `k8sbot`
    print("{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in observe().items()) + "\n}")
