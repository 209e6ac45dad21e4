"""Someone who talks to the bot, through nio's stock client."""

import asyncio
from uuid import uuid4

from nio import AsyncClient, AsyncClientConfig, ErrorResponse, MegolmEvent
from nio.store import SqliteMemoryStore

from tests.synapse import PASSWORD, eventually

ENCRYPTION = {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


def in_thread(root):
    fallback = {"is_falling_back": True, "m.in_reply_to": {"event_id": root}}
    return {"m.relates_to": {"rel_type": "m.thread", "event_id": root, **fallback}}


def reply_to(event_id):
    return {"m.relates_to": {"m.in_reply_to": {"event_id": event_id}}}


def edit_of(event_id, text):
    relation = {"rel_type": "m.replace", "event_id": event_id}
    return {"m.relates_to": relation, "m.new_content": {"msgtype": "m.text", "body": text}}


class Person:
    def __init__(self, synapse, user_id, *, keys=True):
        self.id = user_id
        self._synapse = synapse
        self._loop = asyncio.Runner()
        config = AsyncClientConfig(store=SqliteMemoryStore, encryption_enabled=keys)
        self._client = AsyncClient(synapse.url, user_id, config=config)
        self._run(self._client.login(PASSWORD))
        self.device = self._client.device_id
        self.authorization = {"Authorization": f"Bearer {self._client.access_token}"}
        self.sync()

    def close(self):
        self._run(self._client.close())
        self._loop.close()

    def call(self, method, path, body=None, **query):
        address, headers = f"/_matrix/client/v3/{path}", self.authorization
        response = self._synapse.http.request(method, address, json=body, params=query, headers=headers)
        assert response.is_success, response.text
        return response.json()

    def sync(self):
        while self._run(self._client.sync()).to_device_events:  # Keys come 100 at a time.
            pass
        if self._client.should_upload_keys:
            self._run(self._client.keys_upload())
        if self._client.should_query_keys:
            self._run(self._client.keys_query())

    def create(self, *invite, encrypted=False, **options):
        body = {"invite": invite, "initial_state": [ENCRYPTION] * encrypted, **options}
        return self.call("POST", "createRoom", body)["room_id"]

    def room_with(self, bot, *others, name="Team", **options):
        """A room that everyone has joined, and that the bot has greeted."""
        options |= {"name": name} if name else {}
        room = self.create(bot.id, *(other.id for other in others), **options)
        for other in others:
            other.join(room)
        self.wait_for(room, "Hello")
        return room

    def dm_with(self, bot, encrypted=True):
        return self.room_with(bot, name=None, is_direct=True, encrypted=encrypted)

    def join(self, room):
        self.call("POST", f"join/{room}", {})

    def leave(self, room):
        self.call("POST", f"rooms/{room}/leave", {})

    def invite(self, room, user_id):
        self.call("POST", f"rooms/{room}/invite", {"user_id": user_id})

    def kick(self, room, user_id):
        self.call("POST", f"rooms/{room}/kick", {"user_id": user_id})

    def upgrade(self, room):
        return self.call("POST", f"rooms/{room}/upgrade", {"new_version": "12"})["replacement_room"]

    def set_level(self, room, user_id, level):
        levels = self.call("GET", path := f"rooms/{room}/state/m.room.power_levels")
        self.call("PUT", path, levels | {"users": levels.get("users", {}) | {user_id: level}})

    def membership(self, room, user_id):
        return self.call("GET", f"rooms/{room}/state/m.room.member/{user_id}")["membership"]

    def sees(self, room):
        self.sync()
        return self._client.rooms[room]

    def receipts(self, room):
        return {user: receipt.event_id for user, receipt in self.sees(room).read_receipts.items()}

    def invitations(self):
        self.sync()
        return list(self._client.invited_rooms)

    def say(self, room, text, **more):
        eventually(lambda: self.sync() or room in self._client.rooms, "the room")
        content = {"msgtype": "m.text", "body": text, **more}
        sent = self._run(
            self._client.room_send(room, "m.room.message", content, ignore_unverified_devices=True)
        )
        return sent.event_id

    def discard_key(self, room):
        """The next message brings a new room key."""
        self._client.invalidate_outbound_session(room)

    def say_without_key(self, room, text):
        """Encrypt with a key that nobody else is given."""
        olm = self._client.olm
        olm.create_outbound_group_session(room)
        olm.outbound_group_sessions[room].shared = True
        sealed = olm.group_encrypt(
            room, {"type": "m.room.message", "content": {"msgtype": "m.text", "body": text}}
        )
        self.call("PUT", f"rooms/{room}/send/m.room.encrypted/{uuid4()}", sealed)
        self.discard_key(room)

    def ask(self, room, text, **more):
        """The content of the bot's next message."""
        before = len(self.heard(room))
        self.say(room, text, **more)
        return eventually(lambda: self.heard(room)[before:], f"an answer to {text!r}")[0]

    def events(self, room):
        """The bot's messages as the server holds them, oldest first."""
        only = '{"types": ["m.room.message", "m.room.encrypted"]}'
        chunk = self.call("GET", f"rooms/{room}/messages", dir="b", limit=1000, filter=only)["chunk"]
        return [event for event in reversed(chunk) if event["sender"].startswith("@k8sbot")]

    def heard(self, room):
        """The contents of the bot's messages that this device can read."""
        events = self.events(room)
        self.sync()
        return [content for event in events if "body" in (content := self.read(room, event) or {})]

    def others(self, room, kind):
        """The contents of the room's events of a kind that is no message."""
        events = self.call("GET", f"rooms/{room}/messages", dir="b", limit=1000)["chunk"]
        sealed = (MegolmEvent.from_dict(event) for event in events if event["type"] == "m.room.encrypted")
        opened = [clear.source for event in sealed if (clear := self._client.olm.decrypt_event(event, room))]
        return [event["content"] for event in events + opened if event["type"] == kind]

    def count(self, room, text):
        return sum(text in content["body"] for content in self.heard(room))

    def wait_for(self, room, text):
        return eventually(lambda: [c for c in self.heard(room) if text in c["body"]], repr(text))[0]

    def read(self, room, event):
        """An event's content, or None if this device lacks its key."""
        if event["type"] == "m.room.message":
            return event["content"]
        clear = self._client.olm.decrypt_event(MegolmEvent.from_dict(event), room)
        return clear and clear.source["content"]

    def _run(self, call):
        response = self._loop.run(call)
        assert not isinstance(response, ErrorResponse), response
        return response
