"""Find the command that a text names, run it, and never raise."""

import logging
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from rapidfuzz.distance import DamerauLevenshtein

from bot.commands.arguments import split_words, tidy
from bot.commands.library import Library
from bot.commands.questions import as_command
from bot.commands.registry import BY_NAME, COMMANDS, EMPTY_DATA, Command
from bot.commands.request import Refusal, Request
from bot.commands.throttle import MOST_A_MINUTE, Throttle
from bot.message.templates import Templates
from bot.model.exchange import Caller, Health, Reply, SetupError

if TYPE_CHECKING:
    from bot.store.database import Store

log = logging.getLogger(__name__)

_PREFIX = re.compile(r"[`'\"]*(?:[/!]k8s|k8sbot)\b[:,]?\s*", re.I)
_WAYS_OUT = frozenset({"stop", "stop all", "stop it", "cancel", "mute", "quiet", "opt out", "leave"})
_LONGEST = max(command.longest for command in COMMANDS)


@dataclass(frozen=True)
class Dispatcher:
    library: Library
    open_store: Callable[[], "Store"]
    templates: Templates
    clock: Callable[[], datetime]
    health: Callable[[], Mapping[str, Health]] = dict
    observe: Callable[[str, float], None] | None = None
    throttle: Throttle | None = None

    def answer(self, text: str, caller: Caller) -> Reply:
        started = time.monotonic()
        # Only so much is read of an endless paste, which is then refused for its length.
        command, rest, named = _find_command(tidy(text[: 2 * _LONGEST]))
        try:
            reply = self._run(command, rest, caller, named)
        except Refusal as refusal:
            reply = self._refuse(refusal, command)
        except SetupError as error:
            log.error("The command %s failed: %s", command.name, error)
            reply = self._refuse(Refusal("I can't reach my database. Please try again in a minute."), command)
        except Exception:
            log.exception("The command %s failed", command.name)
            reply = self._refuse(
                Refusal("Something went wrong on my side. Please try again in a minute."), command
            )
        if self.observe:
            self.observe(command.name, time.monotonic() - started)
        return reply

    def _run(self, command: Command, text: str, caller: Caller, named: bool) -> Reply:
        if self.throttle and not self.throttle.allows(caller.user, self.clock()):
            raise Refusal(f"That is over {MOST_A_MINUTE} commands in a minute. Please wait a moment.")
        if len(text) > command.longest:
            raise Refusal(f"That is too long: `{command.name}` takes at most {command.longest:,} characters.")
        request = self.request(text, caller)
        if not command.fits(request):
            return self._run(BY_NAME["feature"], f"{command.name} {text}", caller, True)
        if not named and text.lower().strip(".!") in _WAYS_OUT:
            if caller.place and self.open_store().subscriptions.get(caller.place):
                raise Refusal("Do you want the digests here to stop?", suggestion="unsubscribe all here")
            raise Refusal("Do you want your digests to stop?", suggestion="unsubscribe all")
        if not named and (meant := _misspelt_command(request.words)):
            suggestion = " ".join((meant.name, *request.words[1:]))
            raise Refusal(f"I don't know the command `{request.words[0]}`.", suggestion=suggestion)
        reply = command.run(request)
        personal = command.writes or command.personal or reply.personal
        return replace(reply, shareable=reply.ok and not personal)

    def request(self, text: str, caller: Caller) -> Request:
        self.library.refresh()
        now = self.clock()
        return Request(
            text, split_words(text), caller, now, self.library, self.open_store, self.templates, self.health
        )

    def _refuse(self, refusal: Refusal, command: Command) -> Reply:
        message = self.templates.render(
            "refusal",
            reason=refusal.reason,
            suggestion=refusal.suggestion,
            command=command if refusal.usage else None,
        )
        return Reply(message, ok=False, data={**EMPTY_DATA.get(command.name, {}), "error": refusal.reason})


def _find_command(text: str) -> tuple[Command, str, bool]:
    """The command, its arguments, and whether it was named. Bare words are a feature search."""
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    first = re.match(r"[\s`'\"*_/!]*([^\s`'\"*_,:?!.]*)[*_,:?!.]*", text)
    assert first is not None
    name, rest = first[1].lower(), text[first.end() :].strip()
    if not split_words(text):
        return BY_NAME["help"], "", True
    command = BY_NAME.get(name)
    # Words after a command that takes none make it a question, as in "status of sidecars".
    if command is None or (
        not command.arguments and set(split_words(rest.lower())) - {"here", "all", "please"}
    ):
        meant, arguments = as_command(text) or ("feature", text)
        return BY_NAME[meant], arguments, meant != "feature"
    # "upgrade to 1.35" and "gates removed in 1.35" only begin like commands.
    asked = as_command(text) if name in ("upgrade", "gates") and rest[:1].isalpha() else None
    if asked and asked[0] == "upgrade":
        return BY_NAME["upgrade"], asked[1], True
    return command, rest, True


def _misspelt_command(words: tuple[str, ...]) -> Command | None:
    word = words[0].lower() if words else ""
    if len(word) < 4 or word in BY_NAME:
        return None
    nearest = min(COMMANDS, key=lambda command: DamerauLevenshtein.distance(word, command.name))
    if DamerauLevenshtein.distance(word, nearest.name) > (2 if len(nearest.name) > 7 else 1):
        return None
    # "patch" is no slip for "watch", and "status" takes nothing after it, so "state of DRA" is a search.
    fits = word[0] == nearest.name[0] and (nearest.arguments or len(words) == 1)
    return nearest if fits else None
