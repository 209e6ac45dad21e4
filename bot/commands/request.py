"""One command as its handler sees it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from bot.commands.library import Library
from bot.message.templates import Templates
from bot.model.catalogue import Catalogue
from bot.model.exchange import Caller, Health, Reply

if TYPE_CHECKING:
    from bot.store.database import Store


class Refusal(Exception):
    """Input that cannot be used. The reason may `quote` code, and `suggestion` is a command to try."""

    def __init__(self, reason: str = "", *, suggestion: str = "", usage: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.suggestion = suggestion
        self.usage = usage


@dataclass(frozen=True)
class Request:
    text: str  # all after the command's name, with its line breaks and backticks
    words: tuple[str, ...]  # the same, split, without quotes or trailing punctuation
    caller: Caller
    now: datetime
    library: Library
    open_store: Callable[[], "Store"]  # Most commands need only the library, and start faster for it.
    templates: Templates
    health: Callable[[], Mapping[str, Health]] = field(default=dict)

    @property
    def store(self) -> "Store":
        return self.open_store()

    @property
    def catalogue(self) -> Catalogue:
        return self.library.catalogue

    @property
    def as_of(self) -> date | None:
        """The day that the data stands for."""
        return self.library.as_of_at(self.now)

    def reply(
        self, template: str, data: Mapping[str, Any] | None = None, /, *, ok: bool = True, **values: object
    ) -> Reply:
        """Templates also get `catalogue`, `as_of` and `today`, which `{% include "as_of.xml.j2" %}` needs."""
        message = self.templates.render(
            template, catalogue=self.catalogue, as_of=self.as_of, today=self.now.date(), **values
        )
        return Reply(message, ok, data or {})
