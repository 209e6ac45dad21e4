"""Rooms and their subscriptions, from end to end."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.model.subscription import Schedule
from tests.chat.matrix.served import Bot, destination
from tests.digest.reading import CLEAR, digest
from tests.digest.test_releases import KEPS, PAGES, POSTS, release_day
from tests.synapse import eventually
from tests.world import kep

pytestmark = pytest.mark.matrix


@pytest.mark.parametrize("version", ["10", "12"])
def test_changing_a_subscription_takes_a_moderator(bot, ada, ben, version):
    room = ada.room_with(bot, ben, room_version=version)
    ben.ask(room, "!k8s subscribe storage here")
    assert bot.subscription(room) is None
    ada.ask(room, "!k8s subscribe node here")
    ada.set_level(room, ben.id, 50)
    ben.ask(room, "!k8s subscribe network here")
    assert bot.subscription(room).sigs == {"node", "network"}


def test_a_known_room_gets_its_weekly_digest_after_a_restart(bot, ada):
    room = ada.room_with(bot, encrypted=True)
    ada.ask(room, "!k8s subscribe all here")
    bot.publish("Containers restart sooner")
    bot.terminate()
    with bot.store() as store:  # as if a week had passed
        earlier = datetime.now(UTC) - timedelta(days=8)
        store.subscriptions.update(
            destination(room), lambda s: replace(s, schedule=Schedule(weekday=2)), earlier
        )
    bot.start()
    assert ada.wait_for(room, "Containers restart sooner")["msgtype"] == "m.notice"


def test_a_digest_puts_its_details_in_a_thread(bot, ada):
    room = ada.room_with(bot, encrypted=True)
    bot.queue(room, "<p>Overview</p><thread><p>SIG Apps</p></thread><thread><p>SIG Storage</p></thread>")
    ada.wait_for(room, "SIG Storage")
    overview, *details = ada.events(room)[1:]
    assert [each["content"]["m.relates_to"]["event_id"] for each in details] == [overview["event_id"]] * 2
    assert [each["body"] for each in ada.heard(room)[1:]] == ["Overview", "SIG Apps", "SIG Storage"]


def test_release_day_arrives_with_its_headings_and_lists(bot, ada):
    room = ada.room_with(bot)
    explained = {"summary": "Lets users attach a disk to a running Pod.", "readme": CLEAR}
    keps = [KEPS[0], kep(2, "Disks", "alpha 1.35", ["Disks"], sig="storage", **explained)]
    message = digest(release_day(keps, PAGES, posts=POSTS), "all")
    with bot.store() as store:
        store.outbox.add(destination(room), [message], datetime.now(UTC))
    bot.wait_sent()
    [heard] = ada.heard(room)[1:]
    assert heard["formatted_body"].startswith("<h3>Kubernetes v1.35 is out")
    assert all(
        part in heard["formatted_body"] for part in ("<h4>In v1.35</h4><ul>", "SIG Node", "SIG Storage")
    )


def test_a_room_that_mutes_the_bot_pauses_until_it_may_speak(bot, ada):
    muted, other = ada.room_with(bot), ada.room_with(bot)
    ada.ask(muted, "!k8s subscribe node here")
    ada.set_level(muted, bot.id, -1)
    bot.queue(muted, "<p>News</p>")
    bot.queue(other, "<p>News</p>")
    ada.wait_for(other, "News")
    bot.wait_for(lambda: bot.subscription(muted).paused, "the pause")
    ada.set_level(muted, bot.id, 0)
    ada.wait_for(muted, "News")


def test_a_subscription_follows_an_upgrade(bot, ada):
    old = ada.room_with(bot, preset="public_chat", room_version="10")
    ada.ask(old, "!k8s subscribe node here")
    new = ada.upgrade(old)
    bot.wait_for(lambda: bot.subscription(new), "the move")
    assert bot.subscription(old) is None
    ada.ask(new, "!k8s subscribe storage here")
    assert bot.subscription(new).sigs == {"node", "storage"}
    assert len(ada.heard(new)) == 1


def test_a_private_upgrade_keeps_the_news_until_the_bot_is_invited(bot, ada):
    old = ada.room_with(bot, preset="private_chat", encrypted=True)
    ada.ask(old, "!k8s subscribe node here")
    new = ada.upgrade(old)
    bot.wait_for(lambda: f"Invite the bot to {new}" in bot.log, "the request")
    bot.queue(old, "<p>News</p>")
    bot.wait_for(lambda: bot.subscription(old).paused, "the pause")
    ada.invite(new, bot.id)
    ada.wait_for(new, "News")
    assert bot.subscription(new).sigs == {"node"}


def test_upgrades_and_departures_while_the_bot_is_down_take_effect(bot, ada):
    upgraded, kicked, dm = ada.room_with(bot, preset="public_chat"), ada.room_with(bot), ada.dm_with(bot)
    for room in (upgraded, kicked):
        ada.ask(room, "!k8s subscribe node here")
    ada.ask(dm, "subscribe node")
    bot.terminate()
    newest = ada.upgrade(ada.upgrade(upgraded))
    ada.kick(kicked, bot.id)
    ada.leave(dm)
    bot.start().wait_for(lambda: bot.subscription(newest), "the move")
    assert not bot.subscription(upgraded) and all(bot.subscription(each).paused for each in (kicked, ada.id))


def test_a_private_room_upgraded_twice_keeps_its_subscription(bot, ada):
    old = ada.room_with(bot, preset="private_chat")
    ada.ask(old, "!k8s subscribe node here")
    bot.terminate()
    newest = ada.upgrade(ada.upgrade(old))
    ada.invite(newest, bot.id)
    bot.start().wait_for(lambda: bot.subscription(newest), "the move")
    assert bot.subscription(old) is None


def test_a_room_cannot_pass_itself_off_as_the_predecessor_of_another(bot, ada, ben):
    theirs, own = ada.room_with(bot), ben.room_with(bot)
    ben.ask(own, "!k8s subscribe all here")
    ben.call("PUT", f"rooms/{own}/state/m.room.tombstone", {"body": "Moved", "replacement_room": theirs})
    ada.ask(theirs, "!k8s help")
    assert bot.subscription(theirs) is None


def test_the_bot_leaves_a_room_that_everyone_else_has_left(bot, ada):
    room = ada.room_with(bot)
    ada.ask(room, "!k8s subscribe node here")
    ada.leave(room)
    bot.wait_for(lambda: bot.subscription(room).paused, "the pause")


def test_only_those_on_the_allow_list_can_invite(synapse, tmp_path, ada, ben):
    with Bot(synapse, tmp_path, K8SBOT_MATRIX_ALLOW=f"elsewhere.test, {ada.id}") as bot:
        refused = ben.create(bot.id)
        ada.room_with(bot)
        eventually(lambda: ben.membership(refused, bot.id) == "leave", "the refusal")
