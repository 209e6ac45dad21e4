"""A person's clusters stay in their DM, and a room's stay with the room."""

import pytest

from tests.chat.matrix.person import in_thread

pytestmark = pytest.mark.matrix

ASKING = ["clusters", "feature 1287", "cves", "versions", "upgrade", "is in-place resize on in my cluster?"]


def test_own_clusters_show_in_the_dm_and_in_no_room_or_thread(bot, ada, ben):
    dm, room, fresh = ada.dm_with(bot), ada.room_with(bot, ben), ada.room_with(bot, name=None)
    ada.ask(dm, "cluster add skunkworks 1.33.4")
    assert "skunkworks" in ada.ask(dm, "feature 1287")["body"]
    places = [(room, {}), (fresh, {}), (dm, in_thread(ada.say(dm, "A thread", msgtype="m.notice")))]
    for where, thread in places:
        for command in ASKING:
            answer = ada.ask(where, f"!k8s {command}", **thread)
            assert "skunkworks" not in answer["body"] + answer["formatted_body"], command
    assert "no saved cluster" in ada.ask(room, "!k8s feature 2400 on skunkworks")["body"]


def test_an_undeclared_dm_shows_them_until_a_third_person_is_invited(bot, ada, ben):
    dm = ada.room_with(bot, name=None)
    ada.ask(dm, "cluster add skunkworks 1.33.4")
    assert "skunkworks" in ada.ask(dm, "feature 1287")["body"]
    ada.invite(dm, ben.id)
    assert "skunkworks" not in ada.ask(dm, "!k8s feature 1287")["body"]


@pytest.mark.parametrize("subscribed", [False, True])
def test_a_rooms_clusters_and_its_choice_of_essentials_survive_an_upgrade(bot, ada, subscribed):
    old = ada.room_with(bot, preset="public_chat", room_version="10")
    ada.ask(old, "!k8s cluster add staging 1.34 here")
    ada.ask(old, "!k8s subscribe node essentials here")
    if not subscribed:
        ada.ask(old, "!k8s unsubscribe all here")
    before = bot.preferences(old)
    assert before.essentials and [cluster.name for cluster in before.clusters] == ["staging"]
    new = ada.upgrade(old)
    bot.wait_for(lambda: ada.membership(old, bot.id) == "leave", "the move")
    assert "staging" in ada.ask(new, "!k8s clusters")["body"]
    assert bot.preferences(new) == before


def test_a_persons_survive_the_upgrade_of_their_dm(bot, ada):
    old = ada.dm_with(bot)
    ada.ask(old, "cluster add skunkworks 1.33.4")
    new = ada.upgrade(old)
    ada.invite(new, bot.id)
    bot.wait_for(lambda: ada.membership(old, bot.id) == "leave", "the move")
    assert "skunkworks" in ada.ask(new, "clusters")["body"]
