"""The delivery promise, kept by real `serve` processes while things break.

The seed fixes the choices. Where exactly each fault lands still depends on the machine's timing.
"""

import os
import resource
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from random import Random

import httpx
import pytest

from tests.faults.audit import audit
from tests.faults.newsroom import Newsroom
from tests.postgres import Postgres
from tests.serving import Serve
from tests.slack_standin import DROP_AFTER, DROP_BEFORE, HISTORY_SCOPES, Error, RateLimit, Slack, Status

KILLS = int(os.environ.get("KILLS", "12"))  # over all four runs
SEED = os.environ.get("SEED", "1")
POST = "chat.postMessage"
PATIENCE = 600  # a destination that met several faults in a row has backed off for minutes
FAULTS = {
    RateLimit(1): "429",
    Status(502): "5xx",
    Status(503, accepted=True): "5xx",
    Error("internal_error", accepted=True): "5xx",
    DROP_BEFORE: "dropped",
    DROP_AFTER: "dropped",
}

pytestmark = [pytest.mark.faults, pytest.mark.timeout(2 * PATIENCE + 30 * KILLS)]


class Run:
    def __init__(self, serve, slack, newsroom, postgres, seed):
        self.serve, self.slack, self.newsroom, self.postgres = serve, slack, newsroom, postgres
        self.counts = Counter()
        self.in_flight = set()  # the last post of each killed process
        self._random, self._network = Random(seed), Random(f"{seed} network")
        self._at_next_post, self._posts_to_pass = None, 0

    def go(self, kills):
        self.slack.chaos = self._chaos
        for fault in FAULTS:
            self.slack.fail(fault, None)
        self.newsroom.publish(40)  # enough for a digest with a thread
        for turn in range(kills):
            if turn % 5 == 0:
                self._outage()
            (self._kill_in_flight, self._kill_while_sending, self._kill_at_any_time)[turn % 3]()
            self._restart()
        self.slack.chaos = None
        self._wait_for(self.newsroom.is_logged, "the last poll")
        self.newsroom.end_the_week()
        self._wait_for(lambda: time.sleep(0.5) or self.newsroom.is_delivered(), "an empty outbox")

    def _kill_in_flight(self):
        """Slack takes the message, and the bot never hears so."""
        self._during_a_post(self.serve.process.kill)

    def _kill_while_sending(self):
        self._during_a_post(lambda: None)
        time.sleep(self._random.expovariate(1 / 0.05))

    def _kill_at_any_time(self):
        """While it starts, polls, queues or sends."""
        self._publish()
        time.sleep(self._random.uniform(0, 8))

    def _restart(self):
        self.serve.kill()
        self.counts["kills"] += 1
        # Slack answers this only after it has read whatever the process sent last.
        httpx.post(f"{self.slack.api_url}auth.test", trust_env=False, verify=False, timeout=PATIENCE)
        self.in_flight.update(call.at for call in self.slack.called(POST)[-1:])
        self.serve.start()

    def _outage(self):
        """The database fails between Slack's taking a message and the bot's recording that."""
        self.newsroom.end_the_week()
        with ExitStack() as outage:
            failure = self._database_down() if self.postgres else self._disk_full()
            self._during_a_post(lambda: outage.enter_context(failure))
            self._publish()
            time.sleep(self._random.uniform(2, 4))
        self._during_a_post(lambda: None)  # It must recover with no restart.

    @contextmanager
    def _database_down(self):
        self.postgres.crash()
        yield
        self.postgres.start()
        self.counts["database restarts"] += 1

    @contextmanager
    def _disk_full(self):
        """Every write to a file fails, in `serve` and in the polls that it starts. This needs no root."""
        pid, limits = self.serve.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
        self.counts["full disks"] += 1

    def _during_a_post(self, action):
        """Act while one of the next few posts waits for its answer."""
        self._publish()
        self._posts_to_pass = self._random.randrange(6)
        self._at_next_post = action
        self.slack.wait_for(lambda: not self._at_next_post, PATIENCE)

    def _chaos(self, method, _):
        if method == POST and self._at_next_post:
            self._posts_to_pass -= 1
            if self._posts_to_pass < 0:
                self._at_next_post()
                self._at_next_post = None
                return None
        sending = method == POST or method.startswith("conversations.")
        return self._network.choice(list(FAULTS)) if sending and self._network.random() < 0.15 else None

    def _publish(self):
        self.newsroom.publish(self._random.choice([2, 2, 3, 5, 30]))

    def _wait_for(self, condition, what):
        self.serve.wait_for(condition, what, PATIENCE)

    def excuses(self):
        """One repeat for each post that Slack took, and whose answer was lost or met a kill."""
        return Counter(
            call.fields["metadata"]["event_payload"]["key"]
            for call in self.slack.called(POST)
            if (call.fault.accepted if call.fault else call.at in self.in_flight)
        )


@pytest.mark.parametrize("scopes", ["history", "blind"])
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_nothing_is_lost(database, scopes, tmp_path, capsys):
    with ExitStack() as stack:
        slack = stack.enter_context(Slack())
        history = HISTORY_SCOPES | {"im:history"}
        slack.scopes = slack.scopes | history if scopes == "history" else slack.scopes - history
        postgres = stack.enter_context(Postgres()) if database == "postgresql" else None
        url = postgres.new_database() if postgres else f"sqlite:///{tmp_path}/bot.db"
        newsroom = Newsroom(tmp_path / "mirror", url)
        env = {"K8SBOT_MIRROR": tmp_path / "mirror", "K8SBOT_POLL_INTERVAL": 2, "K8SBOT_DATABASE_URL": url}
        serve = stack.enter_context(Serve(slack.env() | env, tmp_path)).wait_polled(timeout=PATIENCE)
        newsroom.subscribe()

        run = Run(serve, slack, newsroom, postgres, f"{SEED} {database} {scopes}")
        run.go(kills=max(1, KILLS // 4))
        assert serve.terminate() == 0
        found = audit(newsroom, slack, Counter() if scopes == "history" else run.excuses())

        if scopes == "blind":  # On a busy machine the stand-in can answer later than the bot will wait.
            found["unexcused"] -= min(found["unexcused"], serve.log.count("no answer (TimeoutError)"))

        run.counts.update(FAULTS[call.fault] for call in slack.calls if call.fault)
        with capsys.disabled():
            print(f"\n{database}, {scopes}, seed {SEED}")
            for counts in (run.counts, found):
                print("  " + ", ".join(f"{name}: {count}" for name, count in counts.items()))
        assert [found[name] for name in ("lost", "unowed", "unexcused", "misplaced")] == [0, 0, 0, 0]
        assert found["replies"], "no digest had several parts"
        assert slack.violations == []
