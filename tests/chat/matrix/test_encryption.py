"""Encrypted rooms, from end to end."""

import json

import pytest
from nio import Api
from vodozemac import Ed25519PublicKey, Ed25519Signature

from bot.chat.matrix.render import fits
from bot.message.markup import parse
from tests.chat.matrix.person import ENCRYPTION

pytestmark = pytest.mark.matrix


def assert_cross_signed(synapse, user_id, device_id):
    """Check the chain from the master key to the device, as a strict client does."""
    keys = synapse.keys(user_id)
    for signer, subject in (
        (keys["master"], keys["self_signing"]),
        (keys["self_signing"], keys["device"][device_id]),
    ):
        [(key_id, key)] = signer["keys"].items()
        bare = {name: value for name, value in subject.items() if name not in ("signatures", "unsigned")}
        signature = Ed25519Signature.from_base64(subject["signatures"][user_id][key_id])
        Ed25519PublicKey.from_base64(key).verify_signature(Api.to_canonical_json(bare).encode(), signature)


def test_an_encrypted_dm_works_before_during_and_after_a_restart(synapse, bot, ada):
    dm = ada.dm_with(bot)
    assert "KEP-1287" in ada.ask(dm, "feature in-place-resize")["body"]
    keys = synapse.keys(bot.id)
    bot.terminate()
    ada.say(dm, "feature 753")
    bot.start()
    ada.wait_for(dm, "KEP-753")
    assert "KEP-127" in ada.ask(dm, "feature 127")["body"]
    assert [event["type"] for event in ada.events(dm)] == ["m.room.encrypted"] * 4
    assert synapse.keys(bot.id) == keys
    [device] = synapse.devices(bot.id)
    assert_cross_signed(synapse, bot.id, device)


def test_only_their_owner_can_read_the_keys(bot):
    assert bot.keys.stat().st_mode & 0o777 == 0o700
    assert {file.stat().st_mode & 0o777 for file in bot.keys.iterdir()} == {0o600}
    assert json.loads((bot.keys / "device.json").read_text())["access_token"] not in bot.log


def test_nothing_goes_in_the_clear_once_encryption_is_turned_on(bot, ada):
    room = ada.room_with(bot)
    ada.call("PUT", f"rooms/{room}/state/m.room.encryption", ENCRYPTION["content"])
    bot.queue(room, "<p>News</p>")
    ada.call("PUT", f"rooms/{room}/send/m.room.message/1", {"msgtype": "m.text", "body": "!k8s feature 1287"})
    ada.wait_for(room, "News")
    ada.wait_for(room, "KEP-1287")
    assert [event["type"] for event in ada.events(room)[1:]] == ["m.room.encrypted"] * 2


def test_the_room_key_changes_with_the_members_and_their_devices(bot, ada, ben, people):
    room = ada.room_with(bot, ben, encrypted=True)
    ada.ask(room, "!k8s help")
    phone = people(same_as=ada)
    assert "KEP-1287" in phone.ask(room, "!k8s feature 1287")["body"]
    ben.leave(room)
    ada.ask(room, "!k8s help")
    assert len({event["content"]["session_id"] for event in ada.events(room)[-3:]}) == 3


def test_an_undecryptable_dm_is_explained_once(bot, ada):
    dm, room = ada.dm_with(bot), ada.room_with(bot, encrypted=True)
    for where in (dm, dm, room):
        ada.say_without_key(where, "!k8s help")
    for where in (dm, room):
        ada.say(where, "!k8s feature 1287")
    for where in (dm, room):
        ada.wait_for(where, "KEP-1287")
    assert (ada.count(dm, "decrypt"), ada.count(room, "decrypt")) == (1, 0)


def test_a_garbled_key_does_not_stop_the_sync(synapse, bot, ada):
    [(device, keys)] = synapse.keys(bot.id)["device"].items()
    for number, body in enumerate(["", "not base64!", "A" * 200]):
        content = {
            "algorithm": "m.olm.v1.curve25519-aes-sha2",
            "sender_key": "A" * 43,
            "ciphertext": {keys["keys"][f"curve25519:{device}"]: {"type": number % 2, "body": body}},
        }
        ada.call("PUT", f"sendToDevice/m.room.encrypted/{number}", {"messages": {bot.id: {device: content}}})
    assert "KEP-1287" in ada.ask(ada.dm_with(bot), "feature 1287")["body"]


def test_the_largest_message_that_fits_gets_through_encrypted(bot, ada):
    def markup(length):
        return f"<p>Overview</p><thread><p>{'界' * length}</p></thread>"

    length = max(each for each in range(3000, 3400) if fits(parse(markup(each)).thread[0]))
    assert length < 3399
    room = ada.room_with(bot, encrypted=True)
    bot.queue(room, markup(length))
    ada.wait_for(room, "界" * length)


def test_one_time_keys_are_replaced_when_they_run_out(synapse, bot, ada):
    [device] = synapse.devices(bot.id)

    def claim():
        wanted = {"one_time_keys": {bot.id: {device: "signed_curve25519"}}}
        return ada.call("POST", "keys/claim", wanted)["one_time_keys"].get(bot.id)

    bot.terminate()
    while claim():
        pass
    bot.start().wait_for(claim, "a new key")
