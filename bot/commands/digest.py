"""`digest`: the latest news, on demand."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from bot.commands.arguments import read_sigs
from bot.commands.request import Refusal, Request
from bot.commands.subscribe import own_subscriptions
from bot.model.change import Change, ChangeKind
from bot.model.exchange import Reply
from bot.model.subscription import ALL
from bot.model.version import Version
from bot.news.arrange import arrange
from bot.news.events import end_of_life, history
from bot.news.select import followed

_WEEK = timedelta(days=7)
_BEFORE_KUBERNETES = date(2014, 1, 1)
_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_LATEST = ("latest", "preview", "this", "last", "week", "weekly", "here")

Dated = tuple[date, Change]


def show(request: Request) -> Reply:
    words = [word.lower() for word in request.words]
    rest, since = _read_since([word for word in words if word not in ("full", *_LATEST)], request.now.date())
    return answer(request, read_sigs(rest, request.catalogue), since, full="full" in words)


def answer(
    request: Request, sigs: Collection[str] = (), since: date | None = None, *, full: bool = False
) -> Reply:
    """Without SIGs, those that are followed here; without a day, the last week."""
    today = request.now.date()
    sigs = frozenset(sigs) or _own_sigs(request)
    start, end = since or today - _WEEK, today
    news = _news(request, sigs, start, by_arrival=since is None)
    quiet = not news and since is None
    if quiet and (older := _news(request, sigs, _BEFORE_KUBERNETES, by_arrival=False)):
        # A week with only a patch release would say little about the SIGs that were asked for.
        end = max([day for day, change in older if not change.headline] or [day for day, _ in older])
        start = end - _WEEK + timedelta(days=1)
        news = [(day, change) for day, change in older if start <= day <= end]
    changes = [change for _, change in news]
    warnings = end_of_life(request.catalogue, today)
    # The commands for the details must cover all that this shows, also what arrived late.
    earliest = min((change.day or day for day, change in news), default=start)
    data = {
        "since": min(start, earliest).isoformat(),
        "until": end.isoformat(),
        "sigs": sorted(sigs),
        "changes": [described(change) for change in changes],
    }
    digest = arrange([*warnings, *changes], sigs, frozenset(), request.catalogue)
    return request.reply(
        "digest_on_demand",
        data,
        digest=digest,
        sigs=sigs,
        start=min(start, earliest),
        end=end,
        quiet=quiet,
        empty=not changes,
        overview=digest.is_long and not full,
    )


def described(change: Change) -> dict[str, object]:
    return {
        "kind": change.kind,
        "title": change.title,
        "url": change.url,
        "kep": change.kep,
        "sigs": list(change.sigs),
        "version": change.version and str(change.version),
        "stage": change.stage,
    }


def _own_sigs(request: Request) -> frozenset[str]:
    """This channel's SIGs, or else the caller's, or else all."""
    return next((own.sigs for own in reversed(own_subscriptions(request)) if own.sigs), frozenset({ALL}))


def _news(request: Request, sigs: frozenset[str], start: date, *, by_arrival: bool) -> list[Dated]:
    """The log, and what upstream itself dates, which a new install has without any log."""
    news = {change.key: (change.day or start, change) for change in history(request.catalogue, start)}
    for logged, change in request.store.changes.since(
        datetime.combine(max(start, _BEFORE_KUBERNETES), time(), UTC)
    ):
        day = logged.date() if by_arrival else change.day or logged.date()
        if change.kind is not ChangeKind.END_OF_LIFE and day >= start:
            news[change.key] = (min(day, logged.date()), change)
    today = request.now.date()
    wanted = [(day, change) for day, change in news.values() if day <= today and followed(change, sigs)]
    return sorted(wanted, key=lambda dated: dated[0])


def _read_since(words: Sequence[str], today: date) -> tuple[list[str], date | None]:
    marks = [index for index, word in enumerate(words) if word in ("since", "--since") or word[0].isdigit()]
    if not marks:
        return list(words), None
    before, after = (
        list(words[: marks[0]]),
        [word for word in words[marks[0] :] if not word.endswith("since")],
    )
    for count in (3, 1):
        if since := _date(" ".join(after[:count]), today):
            if since > today:
                raise Refusal(f"{since} is in the future.")
            return before + after[count:], since
    if after and (version := Version.parse(after[0])):
        raise Refusal("A digest goes by date, not by version.", suggestion=f"release {version.release}")
    raise Refusal("Write the date after `since` as year-month-day.", usage=True)


def _date(text: str, today: date) -> date | None:
    if text in ("today", "yesterday"):
        return today - timedelta(days=text == "yesterday")
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form).replace(tzinfo=UTC).date()
    return None
