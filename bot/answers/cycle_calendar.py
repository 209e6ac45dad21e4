"""A release cycle's main dates, and the one that a reader is most likely to be asking for."""

from dataclasses import dataclass
from datetime import datetime

from bot.model.catalogue import Catalogue
from bot.model.cycle import CycleEvent, EventKind
from bot.model.version import Version
from bot.text.words import STOP_WORDS, split_words, stems


@dataclass(frozen=True)
class CycleCalendar:
    version: Version
    events: list[CycleEvent]  # all of them, in order
    coming: list[CycleEvent]  # these two leave out the release team's own tasks
    past: list[CycleEvent]
    lead: CycleEvent | None  # the one asked about, or else the next freeze or the release


def cycle_calendar(
    catalogue: Catalogue, now: datetime, version: Version | None = None, about: str = ""
) -> CycleCalendar:
    """Without a version, the cycle that is under way."""
    known = sorted(catalogue.records.of(CycleEvent), key=lambda event: event.at)
    latest = catalogue.releases[-1].version
    under_way = (e.version for e in known if e.version > latest and e.ends > now)
    version = version.release if version else min(under_way, default=latest.plus(1))
    events = [event for event in known if event.version == version]
    main = [event for event in events if event.kind is not EventKind.OTHER]
    coming = [event for event in main if event.ends > now and version > latest]
    deadline = next((event for event in coming if event.kind is not EventKind.PRERELEASE), None)
    release_day = next((event for event in main if event.kind is EventKind.RELEASE), None)
    lead = _named(about, [*coming, *main, *events]) or deadline or release_day
    return CycleCalendar(version, events, coming, [event for event in main if event not in coming], lead)


def _named(about: str, events: list[CycleEvent]) -> CycleEvent | None:
    """The first of those whose names share most with the words."""
    asked = _stems(about)

    def fit(event: CycleEvent) -> tuple[int, bool]:
        shared = asked & _stems(event.name)
        # Every pre-release is "released" too.
        return len(shared), event.kind is EventKind.RELEASE and bool(shared)

    best = max(events, key=fit, default=None)
    return best if best and fit(best)[0] else None


def _stems(text: str) -> set[str]:
    return set(stems([word for word in split_words(text) if word not in STOP_WORDS]))
