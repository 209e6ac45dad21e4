"""News: the entries of the change log, and the state of the sources that feed it."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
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
    thin: bool = False  # only an unfinished KEP says that it shipped, or a lock is only presumed
    headline: bool = False  # for every subscriber, whatever their SIGs
    importance: int = 0  # among changes of its kind, the highest are shown first
    breaking: bool = False  # someone may have to act
    credit: str = ""  # the issue of Last Week in Kubernetes Development that it is from
    at: datetime | None = None  # the moment on `day`, where upstream gives one
    previous_day: date | None = None  # of a deadline, before it moved

    @property
    def starts(self) -> datetime | None:
        return self.at or (datetime.combine(self.day, time(), UTC) if self.day else None)

    @property
    def ends(self) -> datetime | None:
        return self.at or (self.starts and self.starts + timedelta(days=1))

    def movement(self, released: Container[Version] = ()) -> str:
        """What became of a moved target: set, sooner, later, dropped, or missed if its release is out."""
        if not self.version:
            return "missed" if self.previous in released else "dropped"
        return "set" if not self.previous else "later" if self.version > self.previous else "sooner"


@dataclass(frozen=True, slots=True)
class SourceStatus:
    name: str
    checked: datetime | None = None  # the last attempt
    succeeded: datetime | None = None
    current_on: date | None = None  # the day that its data stands for: a dated mirror's, or the last success
    newest_item: datetime | None = None  # feeds only
    error: str = ""  # of the last attempt; with `succeeded == checked`, the files that were passed over
    skipped: bool = False  # the mirror lacks it
