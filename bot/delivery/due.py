"""Work out what a subscription is owed now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.model.change import Change
from bot.model.due import next_due
from bot.model.progress import Progress, Topics
from bot.model.subscription import Cadence
from bot.news.select import followed, urgent
from bot.store.cursors import Subscriber


@dataclass(frozen=True, slots=True)
class Owed:
    """The positions of the changes to send, and where that leaves the subscription."""

    positions: tuple[int, ...]
    progress: Progress
    next_due: datetime | None
    cadence: Cadence
    is_alert: bool = False


def owed(reader: Subscriber, log: Sequence[tuple[int, Change]], head: int, now: datetime) -> Owed:
    """`log` holds at least all that follows the reader's cursor, up to `head`."""
    progress = reader.progress
    unsent = [entry for entry in log if entry[0] > progress.cursor and entry[0] not in progress.alerted]

    def topics_for(position: int) -> tuple[Topics, Topics]:
        # News must have been wanted both then and now, so that following something brings no backlog.
        return reader.topics, progress.followed_at(position) or reader.topics

    if reader.next_due is None or reader.next_due <= now:
        positions = tuple(
            position
            for position, change in unsent
            if all(
                followed(change, topics.sigs) or urgent(change, topics.sigs, topics.watches)
                for topics in topics_for(position)
            )
        )
        cadence = reader.schedule.cadence if reader.topics.sigs else Cadence.INSTANT
        # Counting from now makes one catch-up digest of however many were missed.
        return Owed(positions, progress.after_digest(head), next_due(reader.schedule, now), cadence)
    alerts = tuple(
        position
        for position, change in unsent
        if position > reader.seen
        and all(urgent(change, topics.sigs, topics.watches) for topics in topics_for(position))
    )
    progress = replace(progress, alerted=progress.alerted.union(alerts))
    return Owed(alerts, progress, reader.next_due, Cadence.INSTANT, is_alert=True)
