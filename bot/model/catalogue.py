"""Everything that the bot knows, reconciled and ready to answer from."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TypeVar, cast

from bot.model.facts import Group, Release
from bot.model.feature import Feature, Gate
from bot.model.post import Post
from bot.model.record_sets import RecordSets
from bot.model.subscription import GENERAL
from bot.model.upgrade import ApiRemoval, Cve, ReleaseNotes
from bot.model.version import Version

T = TypeVar("T")


@dataclass(frozen=True)
class Catalogue:
    features: tuple[Feature, ...] = ()
    gates: tuple[Gate, ...] = ()
    releases: tuple[Release, ...] = ()  # oldest first
    groups: tuple[Group, ...] = ()
    posts: tuple[Post, ...] = ()  # newest first
    feed_keys: frozenset[str] = frozenset()  # the posts that a feed has carried; only those are news
    listed: tuple[Version, ...] = ()  # the releases whose gate list is known
    changelogs: tuple[ReleaseNotes, ...] = ()
    api_removals: tuple[ApiRemoval, ...] = ()
    cves: tuple[Cve, ...] = ()
    bundled_on: date | None = None  # set when it rests on the bundled snapshot
    records: RecordSets = RecordSets()  # those of every source that has no field above

    @property
    def latest(self) -> Release | None:
        return self.releases[-1] if self.releases else None

    @cached_property
    def feature_by_id(self) -> dict[str, Feature]:
        return {feature.id: feature for feature in self.features}

    @cached_property
    def gate_by_name(self) -> dict[str, Gate]:
        return {gate.name: gate for gate in self.gates}

    @cached_property
    def release_by_version(self) -> dict[Version, Release]:
        return {release.version: release for release in self.releases}

    @cached_property
    def sigs(self) -> dict[str, Group]:
        """The SIGs by label, without working groups and committees."""
        return {group.label: group for group in self.groups if group.kind == "sig"}

    def derived(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Work something out once for this catalogue, such as what many subscribers' digests all ask."""
        if question not in self._derived:
            self._derived[question] = answer()
        return cast(T, self._derived[question])

    @cached_property
    def _derived(self) -> dict[Hashable, object]:
        return {}

    def all_but(self, sigs: Collection[str]) -> list[str]:
        """The few SIGs that a choice leaves out, where it is shorter to name those. Else empty."""
        missing = [label for label in self.sigs if label not in sigs]
        return missing if GENERAL in sigs and len(sigs) > 6 and len(missing) < 4 else []

    def sig_name(self, label: str | None) -> str:
        if not label or label == GENERAL:
            return "General"
        group = self.sigs.get(label)
        return f"SIG {group.name if group else label.replace('-', ' ').title()}"
