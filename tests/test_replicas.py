"""Two real `serve` processes on one PostgreSQL."""

from collections import Counter
from contextlib import ExitStack

import pytest

from tests.faults.audit import audit
from tests.faults.newsroom import Newsroom
from tests.faults.on_slack import OnSlack
from tests.serving import PATIENCE, Serve
from tests.slack_standin import HISTORY_SCOPES, Slack
from tests.upstream import kep, kep_path

pytest_plugins = ["tests.databases"]
pytestmark = [pytest.mark.postgres, pytest.mark.timeout(900)]


def test_replicas_share_the_work_and_one_takes_over(postgres, tmp_path):
    url = postgres.new_database()
    newsroom = Newsroom(tmp_path / "mirror", url)
    env = {"K8SBOT_MIRROR": tmp_path / "mirror", "K8SBOT_POLL_INTERVAL": 2, "K8SBOT_DATABASE_URL": url}

    def ask(replica, text):
        slack.events_url = replica.url + "/slack/events"
        return slack.command(text, user="U9").text

    def settle(replica):
        replica.wait_for(newsroom.is_logged, "the news")
        newsroom.end_the_week()
        replica.wait_for(newsroom.is_delivered, "an empty outbox")
        found = audit(newsroom, workspaces, excuses=Counter())
        assert [found[name] for name in ("lost", "unowed", "repeats", "misplaced")] == [0, 0, 0, 0]

    with ExitStack() as stack:
        slack = stack.enter_context(Slack())
        # They start together on an empty database, so both try to migrate it.
        replicas = [
            stack.enter_context(Serve(slack.env("http", oauth=True) | env, tmp_path / name)) for name in "ab"
        ]
        for replica in replicas:
            replica.wait_ready()
        poller = slack.wait_for(lambda: next((one for one in replicas if one.polls), None), PATIENCE)
        [other] = [one for one in replicas if one is not poller]
        workspaces = OnSlack(slack)
        workspaces.install(other)
        newsroom.subscribe(workspaces.destinations())

        # With no history to look in, only the claims keep a row from going out twice.
        for workspace in slack.workspaces:
            workspace.scopes.discard("im:history")
        newsroom.publish(40)
        settle(poller)

        assert not any("Widget 77" in ask(replica, "feature 77") for replica in replicas)
        newsroom.upstream.write(kep_path(77), kep(77))
        poller.wait_polled(poller.polls + 2)
        assert all("Widget 77" in ask(replica, "feature 77") for replica in replicas)
        assert other.polls == 0

        for workspace in slack.workspaces:
            workspace.scopes |= HISTORY_SCOPES | {"im:history"}
        posted = len(slack.posted)
        newsroom.publish(40)
        slack.wait_for(lambda: len(slack.posted) > posted + 6, PATIENCE)
        poller.kill()
        newsroom.publish(4)
        settle(other)
        assert other.polls > 0
    assert slack.violations == []
