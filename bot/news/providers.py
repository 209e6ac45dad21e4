"""News from the providers' calendars, and from upstream's, for those who have saved a cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bot.answers.calendars import calendar, support_name
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.provider import PROVIDERS, ProviderRelease, label

WARNING_DAYS = (7, 30, 90)

# If the last warning was never given, because nothing polled in that week, it is still worth this much delay.
_LATE_DAYS = 30
_NEW_DAYS = 365  # volunteers fill in old rows too
_MOVED = "moved-from"
_UPSTREAM_URL = "https://kubernetes.io/releases/patch-releases/"


class Happening(StrEnum):
    OFFERED = "offered"
    STANDARD_ENDS = "standard-ends"
    EXTENDED_ENDS = "extended-ends"


@dataclass(frozen=True, slots=True)
class ProviderEvent:
    """What a change's key says, since a change has no fields for it."""

    provider: str
    happening: Happening
    moved_from: date | None

    @staticmethod
    def of(change: Change) -> "ProviderEvent":
        _, provider, _, happening, *rest = change.key.split(":")
        moved_from = date.fromisoformat(rest[-1]) if _MOVED in rest else None
        return ProviderEvent(provider.removeprefix("upstream"), Happening(happening), moved_from)


def events(catalogue: Catalogue, today: date) -> list[Change]:
    """All that holds today. The log takes each key once, and a date that moves makes a new key."""
    changes = []
    for release in _releases(catalogue):
        if release.provider and release.released and 0 <= (today - release.released).days <= _NEW_DAYS:
            title = f"{label(release.provider, release.version)} is available"
            changes.append(_change(release, Happening.OFFERED, title, release.released))
        for happening, day in _ends(release):
            left = (day - today).days
            if -_LATE_DAYS <= left <= WARNING_DAYS[-1]:
                within = next(days for days in WARNING_DAYS if left <= days)
                changes.append(_ending(release, happening, day, str(within)))
    return changes


def moved(before: Catalogue, after: Catalogue, today: date) -> list[Change]:
    """A day that was near enough to warn of, and is now another."""
    was = {(r.provider, r.version, happening): day for r in _releases(before) for happening, day in _ends(r)}
    return [
        _ending(release, happening, day, f"{_MOVED}:{old}")
        for release in _releases(after)
        for happening, day in _ends(release)
        if (old := was.get((release.provider, release.version, happening)))
        and old != day
        and (old - today).days <= WARNING_DAYS[-1]
        and (max(old, day) - today).days >= -_LATE_DAYS
    ]


def _releases(catalogue: Catalogue) -> Iterator[ProviderRelease]:
    return (release for provider in ("", *PROVIDERS) for release in calendar(catalogue, provider))


def _ends(release: ProviderRelease) -> Iterator[tuple[Happening, date]]:
    if release.support_ends:
        yield Happening.STANDARD_ENDS, release.support_ends
    if release.extended_ends and release.extended_ends != release.support_ends:
        yield Happening.EXTENDED_ENDS, release.extended_ends


def _ending(release: ProviderRelease, happening: Happening, day: date, occasion: str) -> Change:
    support = support_name(release.provider, extended=happening is Happening.EXTENDED_ENDS)
    title = f"{label(release.provider, release.version)} leaves {support} on {day}"
    return _change(release, happening, title, day, str(day), occasion)


def _change(release: ProviderRelease, happening: Happening, title: str, day: date, *detail: str) -> Change:
    provider = PROVIDERS.get(release.provider)
    key = ":".join(
        (ChangeKind.PROVIDER, release.provider or "upstream", str(release.version), happening, *detail)
    )
    url = provider.url if provider else _UPSTREAM_URL
    return Change(ChangeKind.PROVIDER, key, title, url, day=day, version=release.version)
