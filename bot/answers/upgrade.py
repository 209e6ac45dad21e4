"""What changes between two versions, hop by hop, and how far the data can be trusted."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import pairwise
from typing import TypeVar

from bot.answers.gate_changes import GateChange, gate_changes
from bot.answers.notes import worst_first
from bot.model.catalogue import Catalogue
from bot.model.feature import Feature, Step, step_at
from bot.model.upgrade import ApiRemoval, Note
from bot.model.version import Stage, Version
from bot.text.words import STOP_WORDS, split_words

_ENDINGS = (Stage.DEPRECATED, Stage.REMOVED)


@dataclass(frozen=True, slots=True)
class FeatureChange:
    feature: Feature
    step: Step

    @property
    def sigs(self) -> tuple[str, ...]:
        return (self.feature.sig,) if self.feature.sig else ()


_Item = TypeVar("_Item", Note, GateChange, FeatureChange)


@dataclass(frozen=True, slots=True)
class Fix:
    """A vulnerability that a patch release mends."""

    version: Version
    note: Note


@dataclass(frozen=True, slots=True)
class Hop:
    """One minor to the next, or patches within a minor. Worst first."""

    start: Version
    end: Version
    urgent: tuple[Note, ...]
    api_removals: tuple[ApiRemoval, ...]
    api_removal_notes: tuple[Note, ...]  # of versions that the guide leaves out, such as alphas
    removed_features: tuple[FeatureChange, ...]
    removed_gates: tuple[GateChange, ...]
    locked_gates: tuple[GateChange, ...]
    flipped_gates: tuple[GateChange, ...]  # then the new gates that start out on
    deprecations: tuple[Note, ...]
    deprecated_gates: tuple[GateChange, ...]
    deprecated_features: tuple[FeatureChange, ...]
    usable: tuple[FeatureChange, ...]  # stable first
    fixes: tuple[Fix, ...]


@dataclass(frozen=True, slots=True)
class Gaps:
    """Where an empty section means "not known", and not "nothing"."""

    no_changelog: tuple[Version, ...]
    no_patch_notes: tuple[Version, ...]  # patches that their minor's changelog lacks
    no_gate_list: tuple[Version, ...]
    no_gates: bool
    no_api_guide: bool
    not_out: tuple[Version, ...]

    def __bool__(self) -> bool:
        return any(astuple(self))


@dataclass(frozen=True, slots=True)
class Brief:
    start: Version
    end: Version
    hops: tuple[Hop, ...]  # as far as the newest release
    hidden: tuple[Hop, ...]  # what the SIG filter took out of each hop
    announced: tuple[ApiRemoval, ...]  # for versions that are not out
    gaps: Gaps


def plan_upgrade(catalogue: Catalogue, start: Version, end: Version, sigs: Collection[str] = ()) -> Brief:
    """A bare minor means its newest patch. What belongs to no SIG passes every filter."""
    latest = catalogue.latest.version if catalogue.latest else start.release
    minors = [start.plus(count) for count in range(end.minor - start.minor + 1)]
    stops = [start, *minors[1:-1], end]
    whole = [_hop(catalogue, a, b, last=b == end) for a, b in pairwise(stops) if b.release <= latest]

    def wanted(labels: Sequence[str]) -> bool:
        return not sigs or not labels or any(label in sigs for label in labels)

    return Brief(
        start,
        end,
        hops=tuple(_each_deprecation_once(_only(hop, wanted) if sigs else hop) for hop in whole),
        hidden=tuple(_only(hop, lambda labels: not wanted(labels)) for hop in whole),
        announced=tuple(removal for removal in catalogue.api_removals if latest < removal.release <= end),
        gaps=_gaps(catalogue, whole, [minor for minor in minors if minor > latest]),
    )


def _hop(catalogue: Catalogue, start: Version, end: Version, *, last: bool) -> Hop:
    def arrives(version: Version) -> bool:
        return version.release == end.release and start < version and (end.patch is None or version <= end)

    notes = [
        (published.version, note)
        for published in sorted(catalogue.changelogs, key=lambda published: published.version)
        if arrives(published.version)
        for note in published.notes
    ]
    gates = gate_changes(catalogue, start, end)
    features = sorted(_feature_changes(catalogue, start, end), key=lambda change: -change.step.stage.rank)
    removals = tuple(removal for removal in catalogue.api_removals if arrives(removal.release))
    guided = [name for removal in removals for name in removal.api_versions]
    return Hop(
        start,
        end,
        urgent=worst_first(_once(note for _, note in notes if note.kind == "urgent")),
        api_removals=removals,
        api_removal_notes=_once(
            note
            for _, note in notes
            if note.kind == "api-removal" and not any(name in note.text for name in guided)
        ),
        removed_features=_reaching(features, Stage.REMOVED),
        removed_gates=tuple(change for change in gates if change.is_removed),
        locked_gates=tuple(change for change in gates if change.becomes_locked),
        flipped_gates=tuple(
            sorted((change for change in gates if change.flips), key=lambda change: change.before is None)
        ),
        deprecations=_once(note for _, note in notes if note.kind == "deprecation"),
        deprecated_gates=tuple(change for change in gates if change.becomes_deprecated),
        deprecated_features=_reaching(features, Stage.DEPRECATED),
        usable=tuple(change for change in features if change.step.stage not in _ENDINGS),
        # Nobody stays on the minors in between, so only the last one's patches matter.
        fixes=tuple(Fix(version, note) for version, note in notes if last and note.kind == "security"),
    )


def _feature_changes(catalogue: Catalogue, start: Version, end: Version) -> Iterator[FeatureChange]:
    for feature in catalogue.features:
        before, after = step_at(feature.timeline, start), step_at(feature.timeline, end)
        if after is None or (before and before.stage is after.stage):
            continue
        # The end of a mere gate is told among the gates.
        if after.stage not in _ENDINGS or feature.retires:
            yield FeatureChange(feature, after)


def _reaching(changes: Iterable[FeatureChange], stage: Stage) -> tuple[FeatureChange, ...]:
    return tuple(change for change in changes if change.step.stage is stage)


def _once(notes: Iterable[Note]) -> tuple[Note, ...]:
    """A patch may repeat a note of its minor."""
    return tuple({note.text: note for note in notes}.values())


def _each_deprecation_once(hop: Hop) -> Hop:
    """A note says more than the gate or the KEP that it is about."""
    noted = [set(split_words(note.text)) for note in hop.deprecations]

    def is_noted(change: FeatureChange) -> bool:
        own = set(split_words(change.feature.retires)) - STOP_WORDS
        return any(len(own & words) >= max(2, len(own) / 2) for words in noted)

    texts = " ".join(note.text for note in hop.deprecations)
    return replace(
        hop,
        deprecated_gates=tuple(change for change in hop.deprecated_gates if f"`{change.name}`" not in texts),
        deprecated_features=tuple(change for change in hop.deprecated_features if not is_noted(change)),
    )


def _only(hop: Hop, keep: Callable[[Sequence[str]], bool]) -> Hop:
    """What has a SIG comes before what has none."""

    def kept(items: tuple[_Item, ...]) -> tuple[_Item, ...]:
        return tuple(sorted((item for item in items if keep(item.sigs)), key=lambda item: not item.sigs))

    # API removals and security fixes concern everyone, like all that has no SIG.
    general = keep(())
    return replace(
        hop,
        urgent=kept(hop.urgent),
        api_removals=hop.api_removals if general else (),
        api_removal_notes=hop.api_removal_notes if general else (),
        removed_features=kept(hop.removed_features),
        removed_gates=kept(hop.removed_gates),
        locked_gates=kept(hop.locked_gates),
        flipped_gates=kept(hop.flipped_gates),
        deprecations=kept(hop.deprecations),
        deprecated_gates=kept(hop.deprecated_gates),
        deprecated_features=kept(hop.deprecated_features),
        usable=kept(hop.usable),
        fixes=hop.fixes if general else (),
    )


def _gaps(catalogue: Catalogue, hops: Sequence[Hop], not_out: list[Version]) -> Gaps:
    written = {notes.version for notes in catalogue.changelogs}
    needed = [version for hop in hops for version in _published_in(hop, catalogue)]
    minors = {version.release for hop in hops for version in (hop.start, hop.end)}
    known = {version.release for version in written}
    missing = sorted(set(needed) - written)
    if hops and (end := hops[-1].end).patch and end not in needed:
        not_out = [end, *not_out]
    return Gaps(
        no_changelog=tuple(sorted({version.release for version in missing} - known)),
        no_patch_notes=tuple(version for version in missing if version.release in known),
        no_gate_list=tuple(sorted(minors - set(catalogue.listed))),
        no_gates=not catalogue.gates,
        no_api_guide=not catalogue.api_removals,
        not_out=tuple(not_out),
    )


def _published_in(hop: Hop, catalogue: Catalogue) -> list[Version]:
    """The versions that a hop takes in, as far as upstream says they are out."""
    release = catalogue.release_by_version.get(hop.end.release)
    newest = release.patches[-1].version.patch or 0 if release and release.patches else 0
    last = newest if hop.end.patch is None else min(newest, hop.end.patch)
    versions = (replace(hop.end, patch=patch) for patch in range(last + 1))
    return [version for version in versions if version > hop.start]
