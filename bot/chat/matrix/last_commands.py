"""Each person's last command in each room or thread, for as long as they have said nothing else there."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.chat.matrix.utterance import Utterance
from bot.message import Message

_LASTS = timedelta(minutes=10)  # as long as the core keeps a list to pick from


@dataclass(frozen=True, slots=True)
class LastCommand:
    message_id: str
    text_hash: int  # a paste can be large
    choices: int
    at: datetime

    def is_repeated(self, said: Utterance, text: str) -> bool:
        """An edit can leave the command as it was. Bridges make such edits, to add a link's preview."""
        return (self.message_id, self.text_hash) == (said.id, hash(text))

    def pick_in(self, said: Utterance) -> str | None:
        """The list asked for a number, so that needs no prefix."""
        number = str(said.content.get("body")).strip().removesuffix(".")
        is_choice = number in map(str, range(1, self.choices + 1))
        return number if is_choice and said.content.get("msgtype") == "m.text" else None


class LastCommands:
    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, str | None], LastCommand] = {}  # the oldest first

    def take(self, room_id: str, said: Utterance, now: datetime) -> LastCommand | None:
        while self._kept and now - self._kept[oldest := next(iter(self._kept))].at > _LASTS:
            del self._kept[oldest]
        return self._kept.pop((room_id, said.sender, said.thread), None)

    def keep(self, room_id: str, said: Utterance, last: LastCommand) -> None:
        self._kept[room_id, said.sender, said.thread] = last


def last_command(said: Utterance, text: str, reply: Message, now: datetime) -> LastCommand:
    return LastCommand(said.id, hash(text), sum(block.pick for block in reply.blocks), now)
