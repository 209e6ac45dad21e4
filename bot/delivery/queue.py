"""Put what is due into the outbox."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from bot.delivery.compose import Composer
from bot.delivery.due import Owed, owed
from bot.message import Message
from bot.message.split import Fits, split
from bot.model.change import Change
from bot.model.subscription import Cadence
from bot.store.connection import StoreError
from bot.store.cursors import Advance, Subscriber
from bot.store.database import Store
from bot.store.outbox import Part

log = logging.getLogger(__name__)

_AFTER_FAILURE = timedelta(hours=1)


def queue_due(store: Store, composer: Composer, fits: Mapping[str, Fits], now: datetime) -> int:
    """Queue for the platforms in `fits`, and count the subscriptions served. Replicas may overlap."""
    run = _Run(store, composer, now)
    return sum(run.queue(platform, platform_fits) for platform, platform_fits in fits.items())


class _Run:
    """One pass, which reads the log once and writes each distinct digest once."""

    def __init__(self, store: Store, composer: Composer, now: datetime) -> None:
        self._store = store
        self._composer = composer
        self._now = now
        self._head = self._loaded_after = store.changes.head()
        self._log: list[tuple[int, Change]] = []
        self._written: dict[tuple[object, ...], tuple[Part, ...] | None] = {}

    def queue(self, platform: str, fits: Fits) -> int:
        count = 0
        while batch := self._store.cursors.waiting(platform, self._head, self._now):
            # Another replica may have gone past the head that this pass knows.
            batch = [(ticket, reader) for ticket, reader in batch if reader.seen <= self._head]
            advances = {reader: self._advance(reader, fits) for reader in {reader for _, reader in batch}}
            made = self._store.cursors.advance(
                [(ticket, advances[reader]) for ticket, reader in batch], self._now
            )
            if not made:
                break
            count += sum(bool(advance.parts) for advance in made)
        return count

    def _advance(self, reader: Subscriber, fits: Fits) -> Advance:
        if reader.progress.cursor < self._loaded_after:
            self._log[:0] = self._store.changes.between(reader.progress.cursor, self._loaded_after)
            self._loaded_after = reader.progress.cursor
        due = owed(reader, self._log, self._head, self._now)
        parts = self._parts(reader, due, fits) if due.positions else ()
        if parts is None:  # The news stays in the log, for a later attempt.
            retry = max(reader.next_due or self._now, self._now + _AFTER_FAILURE)
            return Advance(reader.progress, self._head, retry)
        alerts = frozenset(due.positions) if due.is_alert else None
        return Advance(due.progress, self._head, due.next_due, parts, due.cadence is Cadence.INSTANT, alerts)

    def _parts(self, reader: Subscriber, due: Owed, fits: Fits) -> tuple[Part, ...] | None:
        """None when the digest cannot be written, which must not hold up the others."""
        key = (due.positions, reader.topics, due.cadence, reader.direct, fits)
        if key not in self._written:
            wanted = set(due.positions)
            changes = [change for position, change in self._log if position in wanted]
            topics = reader.topics
            try:
                message = self._composer.digest(
                    changes, topics.sigs, topics.watches, due.cadence, reader.direct
                )
                fitted = _fitted(message, fits) if message else []
            except StoreError:
                raise  # The catalogue could not be read, and the next pass is only a moment away.
            except Exception:
                log.exception("A digest could not be written")
                self._written[key] = None
            else:
                self._written[key] = self._store.outbox.save(fitted, self._now) if fitted else ()
        return self._written[key]


def _fitted(message: Message, fits: Fits) -> list[Message]:
    """The thread goes under the last part, which is the one that points to it."""
    *earlier, last = split(message, fits)
    return [
        *earlier,
        replace(last, thread=tuple(part for reply in message.thread for part in split(reply, fits))),
    ]
