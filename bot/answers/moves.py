"""The features that change stage in a release, in the order that people read them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from bot.model.catalogue import Catalogue
from bot.model.feature import Caution, Feature, Step
from bot.model.version import Stage, Version

T = TypeVar("T")

READING_ORDER = (Stage.REMOVED, Stage.DEPRECATED, Stage.STABLE, Stage.BETA, Stage.ALPHA)


@dataclass(frozen=True)
class Move:
    feature: Feature
    step: Step

    @property
    def cautions(self) -> list[Caution]:
        """What a release post says that this very step may break."""
        return [found for found in self.feature.cautions if found.version == self.step.version.release]


def stage_changes(feature: Feature) -> list[Step]:
    """The steps that begin a stage, without those that only change a default or a lock."""
    first: dict[Stage, Step] = {}
    for step in feature.timeline:
        first.setdefault(step.stage, step)
    return list(first.values())


def moves_in(catalogue: Catalogue, release: Version) -> list[Move]:
    moves = [
        Move(feature, step)
        for feature in catalogue.features
        for step in stage_changes(feature)
        if step.version.release == release
    ]
    return sorted(moves, key=lambda move: (READING_ORDER.index(move.step.stage), move.feature.title.lower()))


def tally(stages: Iterable[Stage | None]) -> list[str]:
    """Such as ["16 stable", "2 deprecated"]."""
    counts = Counter(stages)
    order = (Stage.STABLE, Stage.BETA, Stage.ALPHA, Stage.DEPRECATED, Stage.REMOVED)
    return [f"{counts[stage]} {stage}" for stage in order if counts[stage]]


def by_sig(items: Iterable[T], sig_of: Callable[[T], str | None]) -> list[tuple[str | None, list[T]]]:
    """The busiest SIG first, and what belongs to none last."""
    groups: dict[str | None, list[T]] = defaultdict(list)
    for item in items:
        groups[sig_of(item)].append(item)
    return sorted(groups.items(), key=lambda group: (group[0] is None, -len(group[1]), group[0]))
