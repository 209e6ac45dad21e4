"""What a version of Kubernetes makes of a feature-gate setting."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from rapidfuzz import fuzz, process

from bot.check.gate_settings import Setting
from bot.check.known_gates import came_in_a_patch, known_gates
from bot.model.catalogue import Catalogue
from bot.model.feature import Evidence, Gate, Step
from bot.model.version import Stage, Version

# Every component takes these, and they never appear in a gate list.
SWITCHES = {"AllAlpha": Stage.ALPHA, "AllBeta": Stage.BETA}
_NEAR_ENOUGH = 72


class Verdict(StrEnum):
    """Worst first."""

    REMOVED = "removed"
    LOCKED = "locked"
    NOT_YET = "not-yet"
    UNKNOWN = "unknown"
    OK = "ok"


@dataclass(frozen=True, slots=True)
class Check:
    setting: Setting
    verdict: Verdict
    step: Step | None = None  # in force in the version asked about
    last: Step | None = None  # for a removed gate, how it stood before
    later: Step | None = None  # its arrival, or else the next step that would refuse the setting
    nearest: str = ""  # for an unknown name
    documented_only: bool = False  # no gate list has ever had it
    patch_unknown: bool = False  # some patch brought it, and the one asked about may be older

    @property
    def is_switch(self) -> bool:
        return self.setting.name in SWITCHES

    @property
    def locked(self) -> bool:
        return bool(self.step and self.step.is_fixed)


def spellings(catalogue: Catalogue) -> dict[str, str]:
    """The name that the flag takes, by each name in lower case that could mean it."""
    names = {alias.lower(): gate.name for gate in catalogue.gates for alias in gate.aliases}
    return names | {name.lower(): name for name in (*SWITCHES, *known_gates(catalogue))}


def check_gates(settings: Iterable[Setting], version: Version, catalogue: Catalogue) -> list[Check]:
    """Blockers first, and otherwise in the order given."""
    checks = (check_gate(setting, version, catalogue) for setting in settings)
    return sorted(checks, key=lambda check: list(Verdict).index(check.verdict))


def check_gate(setting: Setting, version: Version, catalogue: Catalogue) -> Check:
    if stage := SWITCHES.get(setting.name):
        return Check(setting, Verdict.OK, Step(version, stage, default=False))
    if gate := known_gates(catalogue).get(setting.name):
        found = _known(setting, gate, version)
        in_doubt = version.patch is not None and came_in_a_patch(gate, version, catalogue)
        return replace(found, patch_unknown=True) if in_doubt else found
    names = catalogue.derived(spellings, lambda: spellings(catalogue))
    if (meant := names.get(setting.name.lower())) is None and (
        plan := _plan(setting.name, version, catalogue)
    ):
        return Check(setting, Verdict.NOT_YET, later=plan)
    gate = catalogue.gate_by_name.get(meant or "")
    step = gate.at(version) if gate and setting.name in gate.aliases else None
    return Check(setting, Verdict.UNKNOWN, step, nearest=meant or _nearest(setting.name, names))


def _known(setting: Setting, gate: Gate, version: Version) -> Check:
    step = gate.at(version)
    if step is None:
        arrival = next(iter(gate.steps), None)
        if arrival and (
            patch := next((one for one in gate.added_in if one.release == version.release), None)
        ):
            arrival = replace(arrival, version=patch)
        return Check(setting, Verdict.NOT_YET if arrival else Verdict.UNKNOWN, later=arrival)
    place = gate.steps.index(step)
    if step.stage is Stage.REMOVED:
        return Check(setting, Verdict.REMOVED, step, last=gate.steps[place - 1] if place else None)
    if _refuses(step, setting):
        return Check(setting, Verdict.LOCKED, step)
    later = next((later for later in gate.steps[place + 1 :] if _refuses(later, setting)), None)
    coded = any(Evidence.GATE_LIST in known.sources for known in gate.steps)
    return Check(setting, Verdict.OK, step, later=later, documented_only=not coded)


def _refuses(step: Step, setting: Setting) -> bool:
    return step.stage is Stage.REMOVED or (step.is_fixed and {setting.value, step.default} == {True, False})


def _plan(name: str, version: Version, catalogue: Catalogue) -> Step | None:
    """A gate that so far only a KEP names."""
    named = catalogue.derived(_plan, lambda: {gate for one in catalogue.features for gate in one.gates})
    features = (one for one in catalogue.features if name in one.gates and not one.withdrawn)
    plans = (step for feature in features for step in feature.plans if step.version > version)
    return next(plans, None) if name in named else None


def _nearest(name: str, names: dict[str, str]) -> str:
    """The closest spelling, or else the shortest name that holds all of this one."""
    lower = name.lower()
    if found := process.extractOne(lower, list(names), scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH):
        return names[found[0]]
    return min((names[other] for other in names if len(lower) > 5 and lower in other), key=len, default="")
