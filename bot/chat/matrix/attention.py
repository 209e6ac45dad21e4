"""Show that a command was read, and that its answer is on the way."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from bot.chat.matrix.homeserver import Homeserver, Json, MatrixError
from bot.chat.matrix.lanes import Lanes
from bot.chat.matrix.room import Room

log = logging.getLogger(__name__)

_TYPING_MS = 30_000  # The server ends the notice then, should the bot fail to.
_SECONDS = 5


@contextmanager
def attending(server: Homeserver, lanes: Lanes, room: Room, event_id: str) -> Iterator[None]:
    """The requests have a lane of their own and one attempt each, so they never delay an answer."""

    def signal(method: str, *path: str, body: Json) -> None:
        async def send() -> None:
            try:
                await server.call(method, "rooms", room.id, *path, body=body, seconds=_SECONDS)
            except MatrixError as error:
                log.debug("No %s notice in %s: %s", path[0], room.id, error)

        lanes.add(f"{room.id} (attention)", send)

    signal("PUT", "typing", room.me, body={"typing": True, "timeout": _TYPING_MS})
    signal("POST", "receipt", "m.read", event_id, body={})
    try:
        yield
    finally:
        signal("PUT", "typing", room.me, body={"typing": False})
