"""Buttons, and the commands that they carry."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from threading import Lock

from bot.chat.slack.spans import Json
from bot.message import Block, Kind, Message, Span

RUN, SHARE, MORE = "run", "share", "more"

_LONGEST_LABEL = 75
_LONGEST_VALUE = 2000
_SHELVED = "shelved:"
_SHELF_SIZE = 200


@dataclass(frozen=True, slots=True)
class _OwnButton(Block):
    """A button that Slack's side adds to a reply. Being a block, it is counted when the reply is split."""

    action: str = RUN
    skip: int = 0


@dataclass(frozen=True, slots=True)
class Click:
    action: str
    command: str | None  # None when it has dropped off the shelf
    skip: int  # how many parts of the reply were shown already


def share_button(command: str) -> Block:
    return _OwnButton(Kind.BUTTON, (Span("Share with channel"),), command, SHARE)


def more_button(command: str, skip: int) -> Block:
    return _OwnButton(Kind.BUTTON, (Span("Show the rest"),), command, MORE, skip)


def for_outbox(message: Message) -> Message:
    """A stored button can only run its command, and a DM has no channel to share with."""
    blocks = []
    for block in message.blocks:
        if not isinstance(block, _OwnButton):
            blocks.append(block)
        elif block.action == MORE:
            blocks.append(Block(Kind.BUTTON, (Span("Show it from the start"),), block.command))
    return Message(tuple(blocks))


def button_row(buttons: Sequence[Block]) -> Json:
    return {"type": "actions", "elements": [_button(block, place) for place, block in enumerate(buttons)]}


def label(text: str) -> Json:
    """The text of a button or an option."""
    text = text.replace("\n", " ")
    short = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return {"type": "plain_text", "text": short, "emoji": False}


class LongCommands:
    """Holds the latest commands that are too long for a button's value, such as pasted gate lists."""

    def __init__(self) -> None:
        self._commands: dict[str, str] = {}
        self._lock = Lock()

    def keep(self, message: Message) -> None:
        for block in message.blocks:
            if (value := _value(block.command)) != block.command:
                with self._lock:
                    self._commands[value] = block.command
                    if len(self._commands) > _SHELF_SIZE:
                        del self._commands[next(iter(self._commands))]

    def click(self, action: Json) -> Click:
        name, skip, _ = action["action_id"].split(":")
        value = action.get("value", "")
        return Click(name, self._commands.get(value) if value.startswith(_SHELVED) else value, int(skip))


def _button(block: Block, place: int) -> Json:
    action, skip = (block.action, block.skip) if isinstance(block, _OwnButton) else (RUN, 0)
    button = {"type": "button", "action_id": f"{action}:{skip}:{place}", "text": label(block.text)}
    return button | {"value": _value(block.command)} if block.command else button


def _value(command: str) -> str:
    # Measured as JSON would have it, so that one button never fills a message.
    if len(ascii(command)) <= _LONGEST_VALUE:
        return command
    return _SHELVED + sha256(command.encode(errors="replace")).hexdigest()
