"""Installations and whole workspaces, on both databases. tests/chat/slack has them in use."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.model.installation import Installation
from bot.model.subscription import Destination

pytest_plugins = ["tests.databases"]

NOW = datetime(2026, 8, 21, tzinfo=UTC)
LATER = NOW + timedelta(minutes=1)


def test_a_refresh_token_and_a_state_each_have_one_taker(store):
    stored, read = store.installations, Installation("T1", "E1", "Acme", "UBOT", "k8sbot", NOW, "first")
    stored.save(read)
    stored.add_state("state", NOW, LATER)

    assert [stored.take_state("state", NOW) for _ in range(2)] == [True, False]
    assert [stored.begin_renewal(read, at, at + timedelta(seconds=9)) for at in (NOW, NOW, LATER)] == [
        True,
        False,
        True,
    ]
    stored.end_renewal(read, "second")
    stored.reseal(read, "first, under a new key")
    assert not stored.begin_renewal(read, LATER, LATER)
    assert stored.find("E1") == stored.find("T1", "") == [replace(read, sealed="second")]


def test_workspaces_are_paused_restored_moved_and_forgotten_each_alone(store):
    for team in ("T1", "T2", "T3"):
        for address in ("U1", "C1"):
            where = Destination("slack", team, address, direct=address == "U1")
            store.subscriptions.update(where, partial(replace, sigs=frozenset({"node"})), NOW)
    only_settings = Destination("slack", "T4", "C1")
    store.preferences.update(only_settings, partial(replace, essentials=True))

    for team in ("T1", "T2", "T4"):
        store.workspaces.pause("slack", team, "uninstalled", NOW)
    store.workspaces.restore("slack", "T2", "uninstalled", LATER)
    store.workspaces.move("slack", "T3", "E1", channels=False)
    store.prune(NOW + timedelta(days=31))

    left = {(one.destination.workspace, one.destination.id, one.paused) for one in store.subscriptions.all()}
    assert left == {("T2", "U1", ""), ("T2", "C1", ""), ("E1", "U1", ""), ("T3", "C1", "")}
    assert not store.preferences.get(only_settings).essentials
