"""What a person said, once an edit has been applied and a reply's target looked up."""

from dataclasses import dataclass

from bot.chat.matrix.addressing import edit_in, replied_to, thread_of
from bot.chat.matrix.homeserver import Homeserver, Json
from bot.chat.matrix.room import Room


@dataclass(frozen=True, slots=True)
class Utterance:
    id: str  # of the message, which its edits keep
    sender: str
    content: Json
    replies_to_bot: bool

    @property
    def thread(self) -> str | None:
        return thread_of(self.content)


async def utterance_of(server: Homeserver, room: Room, event: Json, content: Json) -> Utterance | None:
    """`content` is the event's, in the clear. None for an edit that no client would show."""
    if edit := edit_in(content):
        original_id, new_content = edit
        original = await server.event(room.id, original_id)
        if not original or original["sender"] != event["sender"] or not original["content"]:
            return None
        # Only the original says which thread it is in and what it answers. That part is never encrypted.
        event, content = original, {**new_content, "m.relates_to": original["content"].get("m.relates_to")}
    target = None
    if not room.partner and (target_id := replied_to(content)):
        target = await server.event(room.id, target_id)
    return Utterance(
        event["event_id"], event["sender"], content, bool(target and target["sender"] == room.me)
    )
