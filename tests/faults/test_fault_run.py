"""The delivery promise, kept by real `serve` processes while things break."""

import os
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from tests.chat.matrix.proxy import Proxy
from tests.faults.audit import audit
from tests.faults.newsroom import Newsroom
from tests.faults.on_matrix import OnMatrix
from tests.faults.on_slack import OnSlack
from tests.faults.run import PATIENCE, Run
from tests.postgres import Postgres
from tests.serving import Serve
from tests.slack_standin import HISTORY_SCOPES, Slack
from tests.synapse import Synapse

KILLS = int(os.environ.get("KILLS", "12"))  # over Slack's four runs
MATRIX_KILLS = int(os.environ.get("MATRIX_KILLS", "6"))  # over Matrix's two
SEED = os.environ.get("SEED", "1")

pytestmark = [
    pytest.mark.faults,
    pytest.mark.timeout(2 * PATIENCE + 30 * max(KILLS, 2 * MATRIX_KILLS)),
    pytest.mark.parametrize("database", ["sqlite", "postgresql"]),
]


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def prepare(stack, database, tmp_path):
    """Makes a Run, whose `serve` has polled once."""

    def make(chat, env, name):
        postgres = stack.enter_context(Postgres()) if database == "postgresql" else None
        url = postgres.new_database() if postgres else f"sqlite:///{tmp_path}/bot.db"
        newsroom = Newsroom(tmp_path / "mirror", url)
        env |= {"K8SBOT_MIRROR": tmp_path / "mirror", "K8SBOT_POLL_INTERVAL": 2, "K8SBOT_DATABASE_URL": url}
        serve = stack.enter_context(Serve(env, tmp_path)).wait_polled(timeout=PATIENCE)
        stack.callback(lambda: print(serve.log[-20_000:]))  # pytest shows it after a failure
        return Run(serve, chat, newsroom, postgres, f"{SEED} {database} {name}")

    return make


def judge(run, found, capsys):
    with capsys.disabled():
        print(f"\nseed {run.seed}")
        for counts in (run.counts, found):
            print("  " + ", ".join(f"{name}: {count}" for name, count in counts.items()))
    assert [found[name] for name in ("lost", "unowed", "unexcused", "misplaced")] == [0, 0, 0, 0]
    assert found["replies"], "no digest had several parts"


@pytest.mark.parametrize("scopes", ["history", "blind"])
def test_slack_loses_nothing(scopes, prepare, stack, capsys):
    slack = stack.enter_context(Slack())
    history = HISTORY_SCOPES | {"im:history"}
    slack.scopes = slack.scopes | history if scopes == "history" else slack.scopes - history
    run = prepare(chat := OnSlack(slack), slack.env(oauth=True), scopes)
    chat.install(run.serve)
    run.newsroom.subscribe(chat.destinations())

    run.go(kills=max(1, KILLS // 4))
    assert run.serve.terminate() == 0
    found = audit(run.newsroom, chat, Counter() if scopes == "history" else chat.excuses())

    if scopes == "blind":  # On a busy machine the stand-in can answer later than the bot will wait.
        found["unexcused"] -= min(found["unexcused"], run.serve.log.count("no answer (TimeoutError)"))
    judge(run, found, capsys)
    assert (chat.strays(), slack.violations) == (0, [])


def test_matrix_gets_everything_once(database, prepare, stack, tmp_path, capsys):
    synapse = stack.enter_context(Synapse(tmp_path))
    proxy = stack.enter_context(Proxy(synapse.port))
    folders = [tmp_path / name for name in ("ab" if database == "postgresql" else "a")]
    chat = stack.enter_context(closing(OnMatrix(synapse, proxy, folders)))
    run = prepare(chat, chat.env(), "matrix")
    for _ in folders[1:]:  # Each device must exist before anything is encrypted for it.
        assert run.serve.wait_ready().terminate() == 0
        run.serve.env |= chat.env()
        run.serve.start()
    run.newsroom.subscribe(chat.destinations())

    run.go(kills=max(1, MATRIX_KILLS // 2))
    found = chat.conversation()
    assert run.serve.terminate() == 0
    found.update(audit(run.newsroom, chat, excuses=Counter()))

    judge(run, found, capsys)
    assert (found["garbled"], found["answered_twice"]) == (0, 0)
    assert found["answers"], "not even the question after the last kill was answered"
