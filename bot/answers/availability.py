"""Whether a feature can be used in one version, and what that takes."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature, Gate, State, Step, step_at
from bot.model.version import Stage, Version


class Use(StrEnum):
    NOT_OUT = "not-out"  # the version is not
    NOT_YET = "not-yet"  # it shipped later
    ONLY_PLANNED = "only-planned"
    NO_EVIDENCE = "no-evidence"
    STILL_THERE = "still-there"  # of something that a KEP retires
    DEPRECATED = "deprecated"
    GONE = "gone"
    NEEDS_FLAG = "needs-flag"
    OPTIONAL = "optional"  # on, and a flag turns it off
    AS_IS = "as-is"
    DEPENDS = "depends"  # on gates that are not its own
    UNSAID = "unsaid"  # it is there, and no source says what it takes


@dataclass(frozen=True)
class Availability:
    version: Version
    use: Use
    step: Step | None = None  # in force there
    gate: Gate | None = None  # that switches it there
    next_step: Step | None = None  # its arrival, or the plan for a version that is not out
    needs_more: bool = False  # its other gates are off there too
    may_lag: bool = False  # the version is newer than the last gate list
    may_be_off: bool = False  # the gate list has it on by default, but the gate's page has it off
    flipped_in: Version | None = None  # the patch of this minor from which it has this default

    @property
    def is_present(self) -> bool:
        return self.use in (Use.NEEDS_FLAG, Use.OPTIONAL, Use.AS_IS, Use.DEPENDS, Use.UNSAID)

    @property
    def may_need_api(self) -> bool:
        """A gate of the API server may guard an API group, which is turned on apart from it."""
        return self.gate is not None and (
            not self.gate.components or "kube-apiserver" in self.gate.components
        )


def availability(
    feature: Feature, gates: tuple[Gate, ...], version: Version, catalogue: Catalogue
) -> Availability:
    if not catalogue.latest or version.release > catalogue.latest.version:
        due = (step for step in reversed(feature.plans) if step.version <= version)
        return Availability(version, Use.NOT_OUT, next_step=next(due, None))
    may_lag = bool(gates and catalogue.listed and version.release > catalogue.listed[-1])
    step = step_at(feature.timeline, version)
    if step is None:
        first = next((step for step in feature.timeline if step.state is State.SHIPPED), None)
        use = Use.NO_EVIDENCE if first is None else Use.STILL_THERE if feature.retires else Use.NOT_YET
        if use is Use.NO_EVIDENCE and feature.plans and not feature.retires and _is_all_plans(feature):
            use, first = Use.ONLY_PLANNED, feature.plans[0]
        return Availability(version, use, next_step=first, may_lag=may_lag)
    gate = _switch(feature, gates, step, version)
    # Once a stable feature's gate is gone, nothing can switch it off.
    if feature.follows and step.stage is Stage.STABLE and step.default and not gate:
        step = replace(step, locked=True)
    others = (other.at(version) for other in gates if other != gate and feature.follows)
    needs_more = any(other and other.stage is step.stage and other.default is False for other in others)
    use = _use(feature, step, gate, bool(gates))
    may_be_off = use is Use.OPTIONAL and gate is not None and _page_has_it_off(gate, version, catalogue)
    return Availability(
        version, use, step, gate, None, needs_more, may_lag, may_be_off, _flip(feature, step, version)
    )


def _flip(feature: Feature, step: Step, version: Version) -> Version | None:
    """A bare minor means its newest patch, but the reader may run one from before the default changed."""
    if version.patch is not None or not step.version.patch or step.version.release != version:
        return None
    first = step_at(feature.timeline, replace(version, patch=0))
    return step.version if first and {first.default, step.default} == {True, False} else None


def _page_has_it_off(gate: Gate, version: Version, catalogue: Catalogue) -> bool:
    """A vendor's list can differ from upstream's. The first list speaks for earlier releases too."""
    listed = max(version.release, min(catalogue.listed, default=version.release))
    return any(one.version == listed and one.default is False for one in gate.disputes)


def _is_all_plans(feature: Feature) -> bool:
    """With an unconfirmed step in the past, it may have shipped after all."""
    return feature.plans == feature.timeline


def _switch(feature: Feature, gates: tuple[Gate, ...], own: Step, version: Version) -> Gate | None:
    """The feature's own gate, or a borrowed one at the same stage."""
    for gate in gates:
        if (step := gate.at(version)) and step.stage is not Stage.REMOVED:
            borrowed = not feature.follows and (step.stage, step.default) == (own.stage, own.default)
            if borrowed or gate.name in feature.follows:
                return gate
    return None


def _use(feature: Feature, step: Step, gate: Gate | None, gated: bool) -> Use:
    if step.stage is Stage.REMOVED or step.version == feature.withdrawn_in:
        return Use.GONE
    if feature.retires:
        return Use.DEPRECATED
    # A borrowed gate that is stable guards more than this feature, so it is no way to turn it off.
    if step.default and (step.is_fixed or (step.stage is Stage.STABLE and not feature.follows)):
        return Use.AS_IS
    if step.default is None:
        return Use.DEPENDS if gated and step.stage is not Stage.STABLE else Use.UNSAID
    if gate and not step.locked:
        return Use.OPTIONAL if step.default else Use.NEEDS_FLAG
    return Use.UNSAID
