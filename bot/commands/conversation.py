"""What one person last asked in one DM, channel or thread. It is stored, so that every replica has it."""

import hashlib
import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from bot.commands.request import Refusal, Request
from bot.commands.understanding.question import Question
from bot.model.codec import decode, encode
from bot.model.exchange import Reply, SetupError, thread_of

log = logging.getLogger(__name__)

LASTS = timedelta(minutes=10)

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_PICK = re.compile(
    rf"(?:(?:the|number|no\.?|option) )?(?:#?([1-9])|({'|'.join(_ORDINALS)}))(?: one)?(?: please)?[.)!]?"
)
_YES = re.compile(r"(?:yes|yep|yeah|y|confirm|do it)(?:,? (?:please|thanks|do it))?[.!]?")


@dataclass(frozen=True, slots=True)
class LastTurn:
    question: Question | None = None
    command: str = ""  # or else the command that was typed, which is read as a question only if one follows
    text: str = ""
    feature: str = ""  # the ID on the card that it got
    choices: tuple[str, ...] = ()  # the commands that a number picks
    offer: str = ""  # the command that "yes" runs


@dataclass(frozen=True)
class Conversation:
    request: Request
    is_kept: bool = True  # a one-off command in a shell has none

    def last(self) -> LastTurn:
        stored = self.request.store.memory.recall(self._key, self.request.now) if self.is_kept else None
        try:
            return decode(stored.encode(), LastTurn) if stored else LastTurn()
        except ValueError:  # Another release wrote it.
            return LastTurn()

    def keep(self, turn: LastTurn) -> None:
        if not self.is_kept:
            return
        try:
            self.request.store.memory.remember(self._key, encode(turn).decode(), self.request.now + LASTS)
        except SetupError as error:  # The answer is still good.
            log.warning("A follow-up will not work: %s", error)

    def keep_command(self, name: str, reply: Reply) -> None:
        """A slash command in a channel opens no conversation and costs no write, unless it gives a list."""
        caller, choices = self.request.caller, choices_in(reply)
        if choices or not caller.place or caller.overheard or thread_of(caller):
            card = reply.data.get("feature") or {}
            self.keep(LastTurn(None, name, self.request.text[:200], card.get("id", ""), choices))

    def picked(self) -> str | None:
        """The command that the text picks from the last reply, as a press of its button would."""
        text = self.request.text.lower().strip("`* ")
        if _YES.fullmatch(text):
            return self.last().offer or None
        if not (pick := _PICK.fullmatch(text)) or not (choices := self.last().choices):
            return None
        number = int(pick[1] or _ORDINALS.index(pick[2]) + 1)
        if number > len(choices):
            raise Refusal(f"The list ends at {len(choices)}.")
        return choices[number - 1]

    @property
    def _key(self) -> str:
        caller = self.request.caller
        who = encode([caller.user, caller.place, thread_of(caller)])
        return f"conversation:{hashlib.sha256(who).hexdigest()[:32]}"


def choices_in(reply: Reply) -> tuple[str, ...]:
    return tuple(block.command for block in reply.message.blocks if block.pick)
