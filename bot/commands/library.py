"""The catalogue that commands answer from, with its search index."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from threading import Lock
from typing import Protocol

from bot import snapshot
from bot.model.catalogue import Catalogue
from bot.model.change import SourceStatus
from bot.model.codec import decode
from bot.model.exchange import Reply
from bot.search import Index

# The oldest of these says how fresh an answer about stages is.
_DATING_SOURCES = ("keps", "gate-pages", "schedule")
_KEPT_REPLIES = 500


class StoredCatalogue(Protocol):
    """Where the poller leaves its work."""

    def catalogue_stamp(self) -> int: ...

    def catalogue(self) -> bytes | None: ...

    def statuses(self) -> list[SourceStatus]: ...


@dataclass(frozen=True)
class _Edition:
    stamp: int
    catalogue: Catalogue
    replies: dict[Hashable, Reply] = field(default_factory=dict)

    @cached_property
    def index(self) -> Index:
        return Index(self.catalogue)


class Library:
    """Follows the database, so that every replica answers from the newest poll."""

    def __init__(self, shelf: StoredCatalogue) -> None:
        self._stored = shelf
        self._lock = Lock()
        self._edition: _Edition | None = None
        self._dated: tuple[Hashable, date | None] = (None, None)

    def refresh(self) -> None:
        stamp = self._stored.catalogue_stamp()
        if self._edition is None or self._edition.stamp != stamp:
            with self._lock:
                if self._edition is None or self._edition.stamp != stamp:
                    self._edition = _Edition(stamp, self._load())

    def _load(self) -> Catalogue:
        stored = self._stored.catalogue()
        try:
            return decode(stored, Catalogue) if stored else snapshot.catalogue()
        except ValueError:  # Another release wrote it, and the next poll rebuilds it.
            return snapshot.catalogue()

    @property
    def _current(self) -> _Edition:
        if self._edition is None:
            self.refresh()
        assert self._edition is not None
        return self._edition

    @property
    def catalogue(self) -> Catalogue:
        return self._current.catalogue

    @property
    def index(self) -> Index:
        return self._current.index

    def remembered(self, question: Hashable, answer: Callable[[], Reply]) -> Reply:
        """People ask about the same few features, and the answer holds as long as the catalogue does."""
        replies = self._current.replies
        if (reply := replies.get(question)) is None:
            if len(replies) >= _KEPT_REPLIES:
                replies.clear()
            reply = replies[question] = answer()
        return reply

    def as_of_at(self, now: datetime) -> date | None:
        """`as_of`, read once a minute: it changes once a day, and costs as much as a search."""
        key, (known, day) = (self._current.stamp, now.replace(second=0, microsecond=0)), self._dated
        if key != known:
            self._dated = key, (day := self.as_of)
        return day

    @property
    def as_of(self) -> date | None:
        if self.catalogue.bundled_on:
            return self.catalogue.bundled_on
        statuses = self._stored.statuses()
        days = [
            status.current_on for status in statuses if status.name in _DATING_SOURCES and status.current_on
        ]
        return min(days, default=None)
