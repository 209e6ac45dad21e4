"""Every kind of change: how it is found, where it stands in a digest, and who gets it when."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind


@dataclass(frozen=True, slots=True)
class Finder:
    """`events` gives all that a catalogue says is so on a day. The log takes each key once."""

    events: Callable[[Catalogue, date], Iterable[Change]]
    records: tuple[type, ...] = ()  # what it rests on; the first read of these is no news
    # What only shows between the catalogue before a poll and the one after it, such as a date that moved.
    differences: Callable[[Catalogue, Catalogue, date], Iterable[Change]] = lambda *_: ()


class Place(Enum):
    """The part of a digest that arranges a kind."""

    ATTENTION = auto()
    RELEASES = auto()
    SIG = auto()
    OTHER = auto()  # at the end, as a title and a link


class Pace(Enum):
    DIGEST = auto()  # in the next digest, which for an instant subscriber is now
    AT_ONCE = auto()  # ahead of the digest, to all who follow it
    DAILY = auto()  # in the next digest, but at most once a day
    LAST_BEFORE = auto()  # in the last digest before it happens


@dataclass(frozen=True, slots=True)
class Kind:
    place: Place = Place.OTHER
    essential: bool = False  # it also reaches those who chose `essentials`
    pace: Pace = Pace.DIGEST
    finder: Finder | None = None  # without one, `news.diff` finds it by comparing two catalogues


KINDS: dict[ChangeKind, Kind] = {
    ChangeKind.CVE: Kind(Place.ATTENTION, essential=True, pace=Pace.AT_ONCE),
    ChangeKind.END_OF_LIFE: Kind(Place.ATTENTION, essential=True),
    ChangeKind.GATE_REMOVED: Kind(Place.ATTENTION, essential=True),
    ChangeKind.GATE_LOCKED: Kind(Place.ATTENTION, essential=True),
    ChangeKind.GATE_DEFAULT: Kind(Place.ATTENTION, essential=True),
    ChangeKind.RELEASE: Kind(Place.RELEASES, essential=True),
    ChangeKind.PATCH: Kind(Place.RELEASES, essential=True),
    ChangeKind.SHIPPED: Kind(Place.SIG, essential=True),
    ChangeKind.POST: Kind(Place.SIG, essential=True),
    ChangeKind.NEW_KEP: Kind(Place.SIG),
    ChangeKind.TARGET_MOVED: Kind(Place.SIG),
    ChangeKind.WITHDRAWN: Kind(Place.SIG),
    ChangeKind.MERGED: Kind(pace=Pace.DAILY),
    ChangeKind.SUBPROJECT: Kind(),
    ChangeKind.PRERELEASE: Kind(),
    ChangeKind.DEADLINE: Kind(pace=Pace.LAST_BEFORE),
    ChangeKind.PROVIDER: Kind(essential=True),
}

FINDERS: tuple[Finder, ...] = tuple(kind.finder for kind in KINDS.values() if kind.finder)
