from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.model.subscription import ALL
from tests.delivering import DAILY, INSTANT, news, note, to
from tests.world import NOW

pytest_plugins = ["tests.databases"]


def test_the_due_time_follows_the_schedule(office):
    subscriptions = office.store.subscriptions
    monday = datetime(2026, 1, 12, 9, tzinfo=UTC)
    assert office.follow("U1", "node").next_due == subscriptions.next_due() == monday
    office.now = datetime(2026, 1, 12, 10, tzinfo=UTC)
    assert office.follow("U1", "node", "apps").next_due == monday, "an overdue digest is still owed"
    assert office.follow("U1", "node", schedule=DAILY).next_due == monday.replace(day=13)
    instant = office.follow("U1", "node", schedule=INSTANT)
    assert instant.next_due is None and subscriptions.get(to("U1")) == instant


def test_following_nothing_ends_the_subscription_and_its_queue(office):
    office.follow("U1", "node")
    office.add("U1", note("digest"))
    office.follow("U1")
    subscriptions = office.store.subscriptions
    assert (subscriptions.get(to("U1")), subscriptions.count(), office.depth) == (None, 0, 0)


def test_a_refused_edit_changes_nothing(office):
    before = office.follow("U1", "node")
    for address in ("U1", "U2"):
        with pytest.raises(ZeroDivisionError):
            office.store.subscriptions.update(to(address), lambda _: 1 / 0, NOW)
    assert list(office.store.subscriptions.all()) == [before]


def test_edits_that_race_all_count(store):
    def add(sig):
        store.subscriptions.update(to("C1"), lambda old: replace(old, sigs=old.sigs | {sig}), NOW)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "abcdefgh"))
    assert store.subscriptions.get(to("C1")).sigs == set("abcdefgh")


def test_stopping_a_place_or_a_workspace_leaves_the_others(office):
    subscriptions = office.store.subscriptions
    for address in ("C1", "C2"):
        office.follow(address, "node")
        office.add(address, note("digest"))
    subscriptions.update(to("C1", "T2"), lambda old: replace(old, sigs=frozenset({ALL})), NOW)
    subscriptions.stop(to("C1"))
    assert (subscriptions.count(), office.depth) == (2, 1)
    subscriptions.stop_workspace("slack", "T1")
    assert ([one.destination for one in subscriptions.all()], office.depth) == ([to("C1", "T2")], 0)


def test_a_place_that_is_stopped_during_a_send(office):
    office.add("C1", note("one"), note("two"))
    office.chat.script["C1"].append(lambda: office.store.subscriptions.stop(to("C1")))
    office.run()
    assert office.chat.texts("C1") == ["one"]


@pytest.mark.parametrize("already", [(), ("apps",)])
def test_a_move_carries_the_queue_and_the_undelivered_news(office, already):
    office.follow("C1", "node")
    office.add("C1", note("waiting"))
    office.log(news("Undelivered"))
    office.follow("C2", *already)
    office.store.subscriptions.move(to("C1"), to("C2"))
    office.run(days=5)
    [subscription] = office.store.subscriptions.all()
    assert (subscription.destination, subscription.sigs) == (to("C2"), {"node", *already})
    waiting, digest = office.chat.texts("C2")
    assert waiting == "waiting" and "Undelivered" in digest
