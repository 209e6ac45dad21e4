"""End-to-end encryption: nio's Olm machine, and the requests that keep it supplied."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from uuid import uuid4

from nio import KeysClaimResponse, KeysQueryResponse, MegolmEvent, OlmEvent, ToDeviceEvent
from nio.crypto import Olm
from nio.store import SqliteStore

from bot.chat.matrix.folder import PICKLE_KEY, KeyFolder
from bot.chat.matrix.homeserver import Homeserver, Json, MatrixError
from bot.chat.matrix.login import Device
from bot.chat.matrix.room import Room

log = logging.getLogger(__name__)

MESSAGE = "m.room.message"
_FEDERATION_WAIT_MS = 3000


class KeysUnsaved(Exception):
    """The session must start again from the store. The server keeps the keys until a sync confirms them."""


class Encryption:
    def __init__(self, server: Homeserver, device: Device, folder: KeyFolder) -> None:
        self._server = server
        path = folder.store(device.id)
        if folder.fingerprint(device.id) is None:
            path.unlink(missing_ok=True)
        path.touch(0o600)
        self._store = SqliteStore(device.user_id, device.id, str(path.parent), PICKLE_KEY, path.name)
        self._olm = Olm(device.user_id, device.id, self._store)
        self._current: set[str] = set()  # users whose devices have not changed since the last query
        self._changed_meanwhile: set[str] = set()  # since the query about them began
        self._querying: dict[str, asyncio.Event] = {}  # user -> the end of the query about them
        self._sharing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._key_arrived = asyncio.Event()

    def close(self) -> None:
        self._store.database.close()

    def absorb(self, sync: Json) -> None:
        """Take in a sync's keys, and its news of devices."""
        lists = sync.get("device_lists", {})
        changed = {*lists.get("changed", ()), *lists.get("left", ())}
        self._current -= changed
        self._changed_meanwhile |= changed & self._querying.keys()
        # nio's client overlooks a count of 0, and then never uploads one-time keys again.
        self._olm.uploaded_key_count = sync.get("device_one_time_keys_count", {}).get("signed_curve25519", 0)
        if not (sources := sync.get("to_device", {}).get("events")):
            return
        try:
            # An Olm message opens only once, so its opening and the key inside are saved together.
            with self._store.database.atomic():
                for source in sources:
                    self._take_key(source)
                self._olm.save_account()  # nio saves it before it has used the one-time key up.
        except Exception as error:
            raise KeysUnsaved(f"cannot write to {self._store.database_path}: {error}") from error
        self._key_arrived.set()
        self._key_arrived.clear()

    def _take_key(self, source: Json) -> None:
        try:
            if isinstance(event := ToDeviceEvent.parse_event(source), OlmEvent):
                self._olm.decrypt_event(event)
        except Exception as error:  # Anyone can send these, and one bad one must not stop the sync.
            if isinstance(error.__context__, sqlite3.OperationalError):  # nio's ORM wraps it.
                raise
            log.warning("Dropped an unreadable key from %s (%s)", source["sender"], type(error).__name__)

    async def publish(self) -> None:
        """Upload the device's keys at first, and more one-time keys whenever half are used."""
        account, count = self._olm.account, self._olm.uploaded_key_count
        if account.shared and (count is None or count > account.max_one_time_keys // 2):
            return
        if account.shared:
            unsent = len(account.one_time_keys["curve25519"])
            self._olm.uploaded_key_count = min(count + unsent, account.max_one_time_keys - 1)
        keys = self._olm.share_keys()
        # Saved first: after a crash, other keys under the same IDs would be refused for ever.
        self._olm.save_account()
        self._olm.uploaded_key_count = count
        await self._server.call("POST", "keys", "upload", body=keys)
        account.shared, self._olm.uploaded_key_count = True, None
        account.mark_keys_as_published()
        self._olm.save_account()

    async def mend(self) -> None:
        """Start a new Olm session with each device whose old one stopped working."""
        if self._olm.wedged_devices:
            try:
                await self._claim(self._olm.get_users_for_key_claiming())
            finally:
                self._olm.wedged_devices.clear()
        while self._olm.outgoing_to_device_messages:
            message = self._olm.outgoing_to_device_messages.pop()
            await self._to_devices(message.type, message.as_dict())

    async def can_encrypt(self, user: str) -> bool:
        """False only if the person is known to have no client that could decrypt."""
        self._current.discard(user)
        await self._query({user})
        return user not in self._current or any(
            True for _ in self._olm.device_store.active_user_devices(user)
        )

    async def encrypt(self, room: Room, content: Json, kind: str = MESSAGE) -> Json:
        async with self._sharing[room.id]:
            await self._share(room)
            sealed: Json = self._olm.group_encrypt(room.id, {"type": kind, "content": content})
        if "m.relates_to" in content:
            sealed["m.relates_to"] = content["m.relates_to"]  # The server builds threads from it.
        return sealed

    async def decrypt(self, room_id: str, event: Json, deadline: float) -> Json | None:
        """The event in the clear, or None. Its key may come after it, until the loop's time is `deadline`."""
        session_id = str(event["content"].get("session_id"))
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                while not self._sender_key(room_id, session_id):
                    await self._key_arrived.wait()
        if not (sender_key := self._sender_key(room_id, session_id)):
            return None
        # nio needs two fields that the specification has deprecated.
        content = {"device_id": "", **event["content"], "sender_key": sender_key}
        if not isinstance(sealed := MegolmEvent.from_dict(event | {"content": content}), MegolmEvent):
            return None
        try:
            clear: Json = self._olm.decrypt_megolm_event(sealed, room_id).source
        except Exception:  # nio raises all sorts of errors on a payload of the wrong shape.
            return None
        return clear if isinstance(clear, dict) and isinstance(clear.get("content"), dict) else None

    def _sender_key(self, room_id: str, session_id: str) -> str | None:
        senders = self._olm.inbound_group_store[room_id]
        return next((key for key, sessions in senders.items() if session_id in sessions), None)

    async def _share(self, room: Room) -> None:
        """See that the room's key is held by its readers' present devices, and by no others."""
        readers = room.readers
        # The server reports new devices only of people who have joined.
        self._current -= room.members("invite")
        listed = await self._query(readers)
        self._current -= room.members("invite")
        claimed = await self._claim(self._olm.get_missing_sessions(readers))
        devices = set(self._reachable(readers))
        if not devices and not (listed and claimed):
            raise MatrixError("nobody could read it yet: their homeserver gave no keys", connected=False)
        if not self._olm.should_share_group_session(room.id) and (
            self._olm.outbound_group_sessions[room.id].users_shared_with == devices
        ):
            return
        self._olm.create_outbound_group_session(room.id)
        session = self._olm.outbound_group_sessions[room.id]
        for _, messages in self._olm.share_group_session_parallel(
            room.id, list(readers), ignore_unverified_devices=True
        ):
            await self._to_devices("m.room.encrypted", messages)
        session.users_shared_with, session.shared = devices, True

    def _reachable(self, users: set[str]) -> Iterable[tuple[str, str]]:
        for user in users:
            for device in self._olm.device_store.active_user_devices(user):
                if self._olm.session_store.get(device.curve25519):
                    yield user, device.id

    async def _query(self, users: set[str]) -> bool:
        """Bring these people's devices up to date. False if one of their servers did not answer."""
        # One at a time for each person: nio takes a device that a late answer lacks as deleted for good.
        while busy := (users - self._current) & self._querying.keys():
            await self._querying[busy.pop()].wait()
        if not (users := users - self._current):
            return True
        ended = asyncio.Event()
        self._querying |= dict.fromkeys(users, ended)
        try:
            body = {"device_keys": {user: [] for user in users}, "timeout": _FEDERATION_WAIT_MS}
            answer = await self._server.call("POST", "keys", "query", body=body)
            self._olm.handle_response(KeysQueryResponse.from_dict(answer))
            self._current |= (users & answer.get("device_keys", {}).keys()) - self._changed_meanwhile
            return not answer.get("failures")
        finally:
            for user in users:
                del self._querying[user]
            self._changed_meanwhile -= users
            ended.set()

    async def _claim(self, devices: dict[str, list[str]]) -> bool:
        """Start Olm sessions. False if one of the devices' servers did not answer."""
        if not devices:
            return True
        wanted = {user: dict.fromkeys(ids, "signed_curve25519") for user, ids in devices.items()}
        body = {"one_time_keys": wanted, "timeout": _FEDERATION_WAIT_MS}
        answer = await self._server.call("POST", "keys", "claim", body=body)
        self._olm.handle_response(KeysClaimResponse.from_dict(answer))
        return not answer.get("failures")

    async def _to_devices(self, kind: str, messages: Json) -> None:
        await self._server.call("PUT", "sendToDevice", kind, uuid4().hex, body=messages)
