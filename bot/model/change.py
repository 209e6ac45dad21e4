"""News: the entries of the change log, and the state of the sources that feed it."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from bot.model.version import Stage, Version


class ChangeKind(StrEnum):
    POST = "post"
    NEW_KEP = "new-kep"
    SHIPPED = "shipped"
    TARGET_MOVED = "target-moved"
    WITHDRAWN = "withdrawn"
    GATE_DEFAULT = "gate-default"
    GATE_LOCKED = "gate-locked"
    GATE_REMOVED = "gate-removed"
    RELEASE = "release"
    PATCH = "patch"
    END_OF_LIFE = "end-of-life"
    CVE = "cve"
    MERGED = "merged"
    SUBPROJECT = "subproject"
    PRERELEASE = "prerelease"
    DEADLINE = "deadline"
    PROVIDER = "provider"


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    key: str  # names the event; the log takes each key once
    title: str
    url: str = ""
    sigs: tuple[str, ...] = ()
    kep: int | None = None
    features: tuple[str, ...] = ()  # ids of the features that it is about
    day: date | None = None  # upstream's own date for it, where there is one
    version: Version | None = None
    previous: Version | None = None  # the target before it moved
    stage: Stage | None = None
    gate: str = ""
    default: bool | None = None
    summary: str = ""
    thin: bool = False  # only an unfinished KEP says that it shipped
    headline: bool = False  # for every subscriber, whatever their SIGs


@dataclass(frozen=True, slots=True)
class SourceStatus:
    name: str
    checked: datetime | None = None  # the last attempt
    succeeded: datetime | None = None
    current_on: date | None = None  # the day that its data stands for: a dated mirror's, or the last success
    newest_item: datetime | None = None  # feeds only
    error: str = ""  # of the last attempt; with `succeeded == checked`, the files that were passed over
    skipped: bool = False  # the mirror lacks it
