"""Answer the commands in a room's timeline, each at most once."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from bot.chat.matrix.addressing import command_in, is_edit, thread_of
from bot.chat.matrix.courier import Courier
from bot.chat.matrix.directs import Directs
from bot.chat.matrix.encryption import Encryption
from bot.chat.matrix.homeserver import Homeserver, Json, MatrixError
from bot.chat.matrix.lanes import Lanes
from bot.chat.matrix.room import Room, person, place
from bot.message import Message
from bot.model.exchange import Core, Outcome, Result
from bot.model.subscription import Destination

log = logging.getLogger(__name__)

MESSAGE_TYPES = ("m.room.message", "m.room.encrypted")
STALE = timedelta(minutes=30)
_KEY_WAIT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class MatrixCaller:
    user: Destination
    place: Destination | None
    overheard: bool
    moderator: bool

    def time_zone(self) -> str | None:
        return None

    def may_manage(self) -> bool:
        return self.moderator

    def announce(self, message: Message) -> Outcome:
        return Outcome(Result.SENT)  # The whole room sees the reply.


def since_invited(events: list[Json], me: str) -> list[Json]:
    """Joining brings a room's history. What was said before the invitation was not said to the bot."""
    for index in reversed(range(len(events))):
        event = events[index]
        is_mine = event["type"] == "m.room.member" and event.get("state_key") == me
        if is_mine and event["content"].get("membership") != "join":
            return events[index + 1 :]
    return events


class Listener:
    def __init__(
        self,
        desk: Core,
        server: Homeserver,
        encryption: Encryption,
        directs: Directs,
        courier: Courier,
        lanes: Lanes,
        clock: Callable[[], datetime],
    ) -> None:
        self._core = desk
        self._server = server
        self._encryption = encryption
        self._directs = directs
        self._courier = courier
        self._lanes = lanes
        self._clock = clock

    def hear(self, room: Room, timeline: Json, not_before: datetime | None) -> None:
        oldest = self._clock() - STALE
        since_ms = max(oldest, not_before or oldest).timestamp() * 1000
        if any(event["origin_server_ts"] >= since_ms for event in timeline.get("events", ())):
            keys_due = asyncio.get_running_loop().time() + _KEY_WAIT_SECONDS
            self._lanes.add(room.id, partial(self._read, room, timeline, since_ms, keys_due))

    async def _read(self, room: Room, timeline: Json, since_ms: float, keys_due: float) -> None:
        events: list[Json] = timeline["events"]
        if timeline.get("limited") and events[0]["origin_server_ts"] >= since_ms:
            only = {"types": [*MESSAGE_TYPES, "m.room.member"]}
            gap = self._server.history(room.id, only, since_ms=since_ms, start=timeline.get("prev_batch"))
            events = [event async for event in gap][::-1] + events
        for event in since_invited(events, room.me):
            if self._lanes.closing:
                return  # The next start finds the rest unanswered.
            wanted = event["type"] in MESSAGE_TYPES and event["content"] and not is_edit(event["content"])
            if wanted and event["sender"] != room.me and event["origin_server_ts"] >= since_ms:
                await self._consider(room, event, keys_due)

    async def _consider(self, room: Room, event: Json, keys_due: float) -> None:
        clear: Json | None = event
        if event["type"] == "m.room.encrypted":
            clear = await self._encryption.decrypt(room.id, event, keys_due)
        if room.deserted:
            return  # Leaving was their last word, and an earlier `subscribe` must not undo it.
        key = f"matrix:event:{event['event_id']}"
        if clear is None:
            reply = await asyncio.to_thread(self._explain, room, key) if room.partner else None
        elif clear.get("type") == "m.room.message":
            text = command_in(clear["content"], room.me, room.my_name, direct=room.partner is not None)
            if text is None:
                return
            reply = await asyncio.to_thread(self._answer, room, event["sender"], text, key)
        else:
            return
        if reply:
            try:
                await self._courier.reply(room, reply, key, thread_of(event["content"]))
            except MatrixError as error:
                log.warning("Could not reply in %s: %s", room.id, error)

    def _answer(self, room: Room, sender: str, text: str, key: str) -> Message | None:
        if not self._core.first_time(key):
            return None
        self._directs.heard_from(sender, room)
        where = None if room.surely_direct else place(room.id)
        caller = MatrixCaller(person(sender), where, room.partner is None, room.is_moderator(sender))
        return self._core.answer(text, caller).message

    def _explain(self, room: Room, key: str) -> Message | None:
        if self._core.first_time(key) and self._core.first_time(f"matrix:undecryptable:{room.id}"):
            return self._core.notice("undecryptable")
        return None
