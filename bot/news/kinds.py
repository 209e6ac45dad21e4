"""Every kind of change: how it is found, where it stands in a digest, and who gets it when."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.cycle import CycleEvent
from bot.model.merge_reports import DraftNote, LwkdIssue
from bot.model.provider import ProviderRelease
from bot.news import cves, cycle, providers


@dataclass(frozen=True, slots=True)
class Finder:
    """`events` gives all that a catalogue says is so on a day. The log takes each key once."""

    events: Callable[[Catalogue, date], Iterable[Change]] = lambda *_: ()
    records: tuple[type, ...] = ()  # of the sources that it rests on; their first read is no news
    # What only shows between the catalogue before a poll and the one after it, such as a date that moved.
    differences: Callable[[Catalogue, Catalogue, date], Iterable[Change]] = lambda *_: ()


class Place(Enum):
    """A part of a digest. A kind that its part has no wording for is shown there as a title and a link."""

    ATTENTION = auto()
    RELEASES = auto()
    SIG = auto()


class Pace(Enum):
    DIGEST = auto()  # in the next digest, which for an instant subscriber is now
    AT_ONCE = auto()  # ahead of the digest, to all who follow it
    DAILY = auto()  # in the next digest, but at most once a day
    LAST_BEFORE = auto()  # in the last digest before it happens


@dataclass(frozen=True, slots=True)
class KindRules:
    place: Place = Place.SIG
    essential: bool = False  # it also reaches those who chose `essentials`
    pace: Pace = Pace.DIGEST
    finder: Finder | None = None  # without one, `news.diff` finds it by comparing two catalogues


KINDS: dict[ChangeKind, KindRules] = {
    ChangeKind.CVE: KindRules(Place.ATTENTION, True, Pace.AT_ONCE, Finder(differences=cves.differences)),
    ChangeKind.END_OF_LIFE: KindRules(Place.ATTENTION, essential=True),
    ChangeKind.GATE_REMOVED: KindRules(Place.ATTENTION, essential=True),
    ChangeKind.GATE_LOCKED: KindRules(Place.ATTENTION, essential=True),
    ChangeKind.GATE_DEFAULT: KindRules(Place.ATTENTION, essential=True),
    ChangeKind.RELEASE: KindRules(Place.RELEASES, essential=True),
    ChangeKind.PATCH: KindRules(Place.RELEASES, essential=True),
    ChangeKind.SHIPPED: KindRules(essential=True),
    ChangeKind.POST: KindRules(essential=True),
    ChangeKind.NEW_KEP: KindRules(),
    ChangeKind.TARGET_MOVED: KindRules(),
    ChangeKind.WITHDRAWN: KindRules(),
    ChangeKind.MERGED: KindRules(pace=Pace.DAILY, finder=Finder(cycle.merges, (LwkdIssue, DraftNote))),
    ChangeKind.SUBPROJECT: KindRules(finder=Finder(cycle.subprojects, (LwkdIssue,))),
    ChangeKind.PRERELEASE: KindRules(Place.RELEASES, finder=Finder(cycle.prereleases, (LwkdIssue,))),
    ChangeKind.DEADLINE: KindRules(
        Place.ATTENTION,
        pace=Pace.LAST_BEFORE,
        finder=Finder(cycle.deadlines, (CycleEvent,), cycle.moved_deadlines),
    ),
    ChangeKind.PROVIDER: KindRules(
        Place.ATTENTION,
        essential=True,
        finder=Finder(providers.events, (ProviderRelease,), providers.moved),
    ),
}

FINDERS: tuple[Finder, ...] = tuple(kind.finder for kind in KINDS.values() if kind.finder)


def kind_of(change: Change) -> KindRules:
    """One that the table lacks is still delivered, in the most ordinary way."""
    return KINDS.get(change.kind) or KindRules()
