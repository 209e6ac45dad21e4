import pytest

from bot.chat.matrix.room import Room, is_allowed

ME, ADA, BEN = "@k8sbot:example.org", "@ada:example.org", "@ben:other.org:8448"


def state(kind, **content):
    return {"type": f"m.room.{kind}", "state_key": "", "sender": ADA, "content": content}


def member(user, membership="join", **content):
    return state("member", membership=membership, **content) | {"state_key": user}


def room_of(*events, id="!room"):
    room = Room(id, ME)
    for event in events:
        room.apply(event)
    return room


@pytest.mark.parametrize(
    ("creation", "levels", "moderators"),
    [
        ({"room_version": "12"}, {"users": {}}, {ADA}),
        ({"room_version": "12", "additional_creators": [BEN]}, {}, {ADA, BEN}),
        ({"room_version": "11", "additional_creators": [BEN]}, {"users": {ADA: 49}}, set()),
        ({"room_version": "10"}, {"users": {ADA: 0}, "users_default": 50}, {BEN}),
        ({}, {"users": {ADA: "100", BEN: "high"}}, {ADA}),
        ({"room_version": "10"}, None, {ADA}),
    ],
)
def test_who_is_a_moderator(creation, levels, moderators):
    room = room_of(
        state("create", **creation), *([] if levels is None else [state("power_levels", **levels)])
    )
    assert {user for user in (ADA, BEN) if room.is_moderator(user)} == moderators


def test_two_members_make_a_dm_if_the_invitation_said_so():
    assert room_of(member(ADA), member(ME, "invite"), member(ME)).partner is None
    assert room_of(member(ADA), member(ME, "invite", is_direct=True), member(ME)).partner == ADA
    joined = member(ME) | {"unsigned": {"prev_content": {"membership": "invite", "is_direct": True}}}
    assert room_of(member(ADA), joined).partner == ADA


@pytest.mark.parametrize(
    ("event", "partner"),
    [
        (state("name", name=""), ADA),
        (state("name", name="Team"), None),
        (state("canonical_alias", alias="#team:example.org"), None),
        (state("join_rules", join_rule="public"), None),
        (state("join_rules", join_rule="restricted"), None),
        (member(BEN, "invite"), None),
    ],
)
def test_an_undeclared_dm_is_private_and_has_no_name(event, partner):
    room = room_of(state("join_rules", join_rule="invite"), member(ADA), member(ME), event)
    assert (room.partner, room.surely_direct) == (partner, False)


@pytest.mark.parametrize("membership", ["invite", "join", "leave"])
def test_a_third_person_ends_a_dm(membership):
    assert room_of(member(ME), member(ADA, "invite", is_direct=True), member(BEN, membership)).partner is None


def test_the_invited_get_keys_unless_the_room_hides_its_history_from_them():
    members = member(ADA), member(BEN, "invite"), member("@gone:example.org", "leave")
    assert room_of(*members).readers == {ADA, BEN}
    assert room_of(*members, state("history_visibility", history_visibility="joined")).readers == {ADA}


def test_encryption_cannot_be_turned_off():
    assert room_of(state("encryption", algorithm="m.megolm.v1.aes-sha2"), state("encryption")).encrypted


def test_an_upgrade_needs_the_word_of_both_rooms():
    old = room_of(state("tombstone", replacement_room="!new"), id="!old")
    assert room_of(state("create", predecessor={"room_id": "!old"}), id="!new").replaces(old)
    assert not room_of(state("create"), id="!new").replaces(old)
    assert not room_of(state("create", predecessor={"room_id": "!old"}), id="!other").replaces(old)


def test_two_upgrades_count_if_one_person_made_both():
    old = room_of(state("tombstone", replacement_room="!between"), id="!old")
    creation = state("create", predecessor={"room_id": "!between"})
    assert room_of(creation, id="!new").replaces(old)
    assert not room_of(creation | {"sender": BEN}, id="!new").replaces(old)
    assert not room_of(id="!new").replaces(room_of(id="!old"))
    pointing_back = room_of(creation, state("tombstone", replacement_room="!between"))
    assert not pointing_back.replaces(pointing_back)


@pytest.mark.parametrize(
    ("allowed", "admitted"),
    [
        ([], {ADA, BEN}),
        (["Example.org"], {ADA}),
        ([BEN], {BEN}),
        (["other.org:8448"], {BEN}),
        (["ample.org", "ada", "@ada:other.org"], set()),
    ],
)
def test_the_allow_list_takes_users_and_servers(allowed, admitted):
    assert {user for user in (ADA, BEN) if is_allowed(user, allowed)} == admitted
