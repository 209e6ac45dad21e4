"""A crowd, and a restart in the middle of one."""

from threading import Barrier, Event

from bot.chat.slack import workers
from bot.chat.slack.api import Api
from bot.message.markup import parse
from bot.model.exchange import Reply

CROWD = 40


def test_a_crowds_look_ups_overlap_and_leave_room_for_a_bystander(connect, slack, desk, monkeypatch):
    together = Barrier(CROWD + 1, timeout=30)  # It opens only if all are inside users.info at once.

    def slow_look_up(*_, **__):
        together.wait()
        return {"user": {"tz": "Asia/Tokyo"}}

    monkeypatch.setattr(Api, "ask", slow_look_up)
    desk.script["subscribe"] = lambda caller: Reply(parse(f"<p>{caller.time_zone()}</p>"))
    connect()

    crowd = [slack.command("subscribe", user=f"U{number}", replies=0) for number in range(CROWD)]
    assert slack.command("help", user="UBYSTANDER").text.startswith("Done")
    together.wait()

    slack.wait_for(lambda: all(exchange.text == "Asia/Tokyo" for exchange in crowd))


def test_whoever_is_still_waiting_at_a_restart_is_told(connect, slack, desk, monkeypatch):
    monkeypatch.setattr(workers, "_THREADS", 2)
    monkeypatch.setattr(workers, "_DRAIN_SECONDS", 0)
    release = Event()
    desk.script["slow"] = lambda caller: release.wait(30) and Reply(parse("<p>At last</p>"))
    platform = connect()
    slack.command("help", user="U0")
    platform._workers.drain(30)
    running = [slack.command("slow", user=user, replies=0) for user in ("U1", "U2")]
    slack.dm("slow", user="U3")
    slack.invite("C1")

    platform.stop()

    assert [user for user, _ in desk.queued] == ["U1", "U2", "U3"]
    assert all("send your last request again" in part.blocks[0].text for _, part in desk.queued)
    release.set()
    slack.wait_for(lambda: all(exchange.replies for exchange in running))
