"""`status`: how fresh the data is, and when the next digest comes."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.commands.request import Request
from bot.commands.subscribe import own_subscriptions
from bot.model.change import SourceStatus
from bot.model.exchange import Reply

# The blog has never been silent for this long, so the feed has more likely moved.
_FROZEN = timedelta(days=45)


class _Standing(NamedTuple):
    state: str
    error: str
    frozen: bool
    read: timedelta | None
    newest_item: timedelta | None


def show(request: Request) -> Reply:
    sources = request.store.sources.statuses()
    health = request.health()
    subscriptions = own_subscriptions(request)
    due = min(
        (subscription.next_due for subscription in subscriptions if subscription.next_due), default=None
    )
    frozen = [
        source.name for source in sources if source.newest_item and request.now - source.newest_item > _FROZEN
    ]
    data = {
        "sources": [_described(source, source.name in frozen) for source in sources],
        "platforms": {
            name: {"connected": state.connected, "detail": state.detail} for name, state in health.items()
        },
        "next_digest": _stamp(due),
        "as_of": request.as_of and request.as_of.isoformat(),
    }
    return request.reply(
        "status",
        data,
        groups=_grouped(sources, frozen, request.now),
        sources=sources,
        frozen=frozen,
        health=health,
        subscriptions=subscriptions,
        now=request.now,
    )


def _grouped(
    sources: list[SourceStatus], frozen: list[str], now: datetime
) -> list[tuple[_Standing, list[str]]]:
    """Sources that stand alike share a line, and those with something to say come first."""
    groups = defaultdict(list)
    for source in sources:
        failing = source.error and source.succeeded != source.checked
        state = (
            "skipped"
            if source.skipped
            else "failing"
            if failing
            else "read"
            if source.succeeded
            else "unread"
        )
        read, newest = (now - moment if moment else None for moment in (source.succeeded, source.newest_item))
        groups[_Standing(state, source.error, source.name in frozen, read, newest)].append(source.name)
    return sorted(groups.items(), key=lambda group: (not (group[0].error or group[0].frozen), group[0].state))


def _described(source: SourceStatus, frozen: bool) -> dict[str, object]:
    return {
        "name": source.name,
        "checked": _stamp(source.checked),
        "succeeded": _stamp(source.succeeded),
        "newest_item": _stamp(source.newest_item),
        "frozen": frozen,
        "skipped": source.skipped,
        "error": source.error or None,
    }


def _stamp(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
