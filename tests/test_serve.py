"""The real `k8sbot serve` process, with a stand-in for Slack."""

import os
import re
import signal
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest
from sqlalchemy import create_engine, select

from bot.poller import Poller
from bot.store.database import open_store
from bot.store.schema import destinations
from tests.delivering import Office
from tests.serving import Serve, free_port
from tests.shared import AFTER_1_35, BEFORE_1_35, needs_shared, shared_parsing
from tests.slack_standin import BOT_TOKEN, SIGNING_SECRET, Slack, Stall, Status
from tests.upstream import FEED, Upstream


@pytest.fixture
def slack():
    with Slack() as slack:
        yield slack
    assert slack.violations == []


def publish(mirror, *titles):
    if not mirror.exists():
        Upstream(mirror).populate()  # Or each poll would build a whole catalogue from the snapshot.
    today = format_datetime(datetime.now(UTC))
    items = "".join(
        f"<item><title>{title}</title><link>https://example.org/{number}/</link>"
        f"<pubDate>{today}</pubDate><description>It happened.</description></item>"
        for number, title in enumerate(titles)
    )
    replace_feed(mirror, f'<rss version="2.0"><channel><title>Blog</title>{items}</channel></rss>')


def replace_feed(mirror, text):
    (mirror / FEED).parent.mkdir(parents=True, exist_ok=True)
    (mirror / "draft").write_text(text)
    (mirror / "draft").replace(mirror / FEED)


def make_digests_due(serve):
    engine = create_engine(serve.database_url)
    with engine.begin() as connection:
        # As the queue notes that it has seen the news, it writes back the due time that it read.
        unseen = select(destinations.c.id).where(destinations.c.seen == 0)
        serve.wait_for(lambda: not connection.execute(unseen).all(), "the queue's look at the news")
        connection.execute(destinations.update().values(next_due=datetime.now(UTC) - timedelta(minutes=1)))
    engine.dispose()


def refusal(serve):
    with serve:
        assert serve.wait_exit() == 2
    [line] = serve.log.splitlines()
    return line


@needs_shared
def test_the_week_that_v1_35_shipped(slack, tmp_path):
    (mirror := tmp_path / "mirror").symlink_to(BEFORE_1_35)
    serve = Serve(slack.env() | {"K8SBOT_MIRROR": mirror, "K8SBOT_POLL_INTERVAL": 2}, tmp_path)
    with closing(open_store(serve.database_url)) as store, shared_parsing():
        assert Poller(store, lambda: datetime.now(UTC), cache=tmp_path, mirror=mirror).poll().changes == []
    with serve:
        serve.wait_ready().wait_polled(timeout=200)
        slack.command("subscribe all here", user="U1", channel="C1")
        slack.command("subscribe node", user="U2", channel="C2")
        announcements = len(slack.wait_for(lambda: slack.messages("C1")))
        greetings = len(slack.messages("U2"))

        (tmp_path / "next").symlink_to(AFTER_1_35)
        (tmp_path / "next").replace(mirror)
        serve.wait_for(lambda: re.search("Polled changes=[1-9]", serve.log), "the news", timeout=200)
        assert len(slack.messages("C1")) == announcements, "a weekly digest waits for its day"

        make_digests_due(serve)
        serve.wait_for(lambda: slack.messages("C1")[announcements:] and slack.messages("U2")[greetings:])
        serve.wait_for(lambda: serve.metric("k8sbot_outbox_depth") == 0)
        card = slack.command("feature in-place-resize").text
        serve.wait_for(lambda: re.search("(?s)Polled changes=[1-9].*Polled", serve.log), "the next poll")

    assert re.fullmatch(
        r"changes=0( (unchanged|skipped)=\d+)+ seconds=.*", re.findall("Polled (.*)", serve.log)[-1]
    )
    with closing(open_store(serve.database_url)) as store:
        changes = store.changes.lately(datetime.now(UTC))
        assert not any(source.error for source in store.sources.statuses())
    kinds = Counter(change.kind for change in changes)
    assert (kinds["post"], kinds["release"]) == (14, 1)
    stable = {change.kep for change in changes if change.kind == "shipped" and change.stage == "stable"}
    assert {1287, 3619, 4368} <= stable and 4006 not in stable

    channel = [posted for posted in slack.messages("C1")[announcements:] if not posted.only_for]
    [overview] = [posted for posted in channel if not posted.thread_ts]
    assert "v1.35" in overview.text
    digest = "\n".join(posted.text for posted in channel)
    for sig in ("Node", "Storage", "Auth", "Network", "Scheduling"):
        assert re.search(rf"(?m)^\W*SIG {sig}\b", digest)
    direct = "\n".join(posted.text for posted in slack.messages("U2")[greetings:])
    assert "v1.35" in direct and "SIG Node" in direct
    assert len(re.findall(r"(?i)✅ in-place [^\n:]* is now stable", direct)) == 1
    assert not re.search(r"(?m)^\W*SIG Storage\b", direct)
    assert "KEP-1287" in card and "SIG Node" in card
    for version, stage in [("1.27", "Alpha"), ("1.33", "Beta"), ("1.35", "Stable")]:
        assert re.search(rf"v{version}\W+{stage}", card)


def test_the_digest_after_downtime_has_the_news_of_the_downtime(slack, tmp_path):
    publish(mirror := tmp_path / "mirror", "Old news")
    serve = Serve(slack.env() | {"K8SBOT_MIRROR": mirror}, tmp_path)
    with closing(open_store(serve.database_url)) as store:
        office = Office(store, composer=None)
        office.now = datetime.now(UTC) - timedelta(days=20)
        poller = Poller(store, lambda: office.now, cache=tmp_path, mirror=mirror)
        poller.poll()
        office.follow("U1", "all")
        publish(mirror, "Old news", "Before the stop")
        poller.poll()
    publish(mirror, "Old news", "Before the stop", "While it was down")

    with serve:
        [digest] = serve.wait_for(lambda: slack.messages("U1"))

    assert "Before the stop" in digest.text and "While it was down" in digest.text


def test_http_mode_through_outages_to_a_clean_stop(slack, tmp_path):
    publish(mirror := tmp_path / "mirror", "Old news")
    matrix_is_down = {
        "MATRIX_HOMESERVER": f"http://127.0.0.1:{free_port()}",
        "MATRIX_USER": "@bot:example.org",
        "MATRIX_PASSWORD": "correct-horse",
    }
    env = {"K8SBOT_MIRROR": mirror, "K8SBOT_POLL_INTERVAL": 1, "K8SBOT_LOG_LEVEL": "debug"}
    with Serve(slack.env("http") | matrix_is_down | env, tmp_path) as serve:
        slack.events_url = serve.url + "/slack/events"
        serve.wait_ready().wait_polled()
        assert {name: state for name, state in serve.parts().items() if state != "ok"} == {"matrix": "down"}
        slack.command("subscribe all instant")
        assert serve.metric("k8sbot_command_seconds_count", command="subscribe") == 1
        assert serve.metric("k8sbot_source_age_seconds", source="feed") >= 0

        replace_feed(mirror, "<html>Bad gateway</html>")
        serve.wait_for(
            lambda: serve.metric("k8sbot_source_errors_total", source="feed"), "the feed's failure"
        )
        assert serve.metric("k8sbot_source_failing", source="feed") == 1
        assert (serve.get("/healthz").status_code, serve.get("/readyz").status_code) == (200, 200)

        slack.fail(Stall(2))
        publish(mirror, "Old news", "Fresh news")
        serve.wait_for(lambda: slack.called("chat.postMessage"), "the send")
        assert serve.terminate() == 0

    [posted] = slack.messages("U1")
    assert "Fresh news" in posted.text and "Old news" not in posted.text
    with closing(open_store(serve.database_url)) as store:
        assert store.outbox.backlog(datetime.now(UTC)) == (0, None)
    for secret in (BOT_TOKEN, SIGNING_SECRET, "correct-horse", "/respond/"):
        assert secret not in serve.log
    assert "Traceback" not in serve.log


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="finds the poll through /proc")
def test_socket_mode_shows_a_lost_connection_and_stops_during_a_poll(slack, tmp_path):
    with Serve(slack.env(), tmp_path) as serve:
        poll = serve.wait_for(lambda: poll_process(serve), "a poll")
        os.kill(poll, signal.SIGSTOP)
        serve.wait_ready()
        assert "Another `k8sbot serve`" in refusal(Serve(serve.env | {"K8SBOT_PORT": free_port()}, tmp_path))

        slack.chaos = lambda *_: Status(503, accepted=False)
        slack.drop_sockets()
        serve.wait_for(lambda: serve.get("/readyz").status_code == 503, "the lost connection")
        assert serve.get("/healthz").status_code == 200
        assert serve.metric("k8sbot_part_up", part="slack") == 0

        assert serve.terminate() == 0
    assert not Path(f"/proc/{poll}").exists()


def poll_process(serve):
    for children in Path(f"/proc/{serve.process.pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in children.read_text().split():
                if "bot.app.poll" in Path(f"/proc/{child}/cmdline").read_text():
                    return int(child)
    return None


def test_no_credentials(tmp_path):
    assert re.search("SLACK_BOT_TOKEN.*MATRIX_HOMESERVER", refusal(Serve({}, tmp_path)))
    assert not (tmp_path / "data").exists()


def test_a_refused_token(slack, tmp_path):
    line = refusal(Serve(slack.env() | {"SLACK_BOT_TOKEN": "xoxb-wrong"}, tmp_path))
    assert "SLACK_BOT_TOKEN" in line and "wrong" not in line


def test_a_broken_template(slack, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "greeting.xml.j2").write_text("<p>Hello,\n{{ name }}</p>")
    line = refusal(Serve(slack.env() | {"K8SBOT_TEMPLATES": "own"}, tmp_path))
    assert "K8SBOT_TEMPLATES: greeting.xml.j2, line 2: there is no variable name" in line
