"""What a version of Kubernetes makes of a feature-gate setting."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import fuzz, process

from bot.check.gate_settings import Setting
from bot.model.catalogue import Catalogue
from bot.model.feature import Evidence, Gate, Step
from bot.model.version import Stage, Version

# Every component takes these, and they never appear in a gate list.
_SWITCHES = {"AllAlpha": Stage.ALPHA, "AllBeta": Stage.BETA}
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

    @property
    def is_switch(self) -> bool:
        return self.setting.name in _SWITCHES

    @property
    def locked(self) -> bool:
        return bool(self.step and self.step.is_fixed)


def spellings(catalogue: Catalogue) -> dict[str, str]:
    """The name that the flag takes, by each name in lower case that could mean it."""
    names = {alias.lower(): gate.name for gate in catalogue.gates for alias in gate.aliases}
    return names | {name.lower(): name for name in (*_SWITCHES, *catalogue.gate_by_name)}


def check_gates(settings: Iterable[Setting], version: Version, catalogue: Catalogue) -> list[Check]:
    """Blockers first, and otherwise in the order given."""
    names = spellings(catalogue)
    checks = (_check(setting, version, catalogue, names) for setting in settings)
    return sorted(checks, key=lambda check: list(Verdict).index(check.verdict))


def _check(setting: Setting, version: Version, catalogue: Catalogue, names: dict[str, str]) -> Check:
    if stage := _SWITCHES.get(setting.name):
        return Check(setting, Verdict.OK, Step(version, stage, default=False))
    if gate := catalogue.gate_by_name.get(setting.name):
        return _known(setting, gate, version)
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
    for feature in catalogue.features:
        if name in feature.gates and not feature.withdrawn:
            for step in feature.plans:
                if step.version > version:
                    return step
    return None


def _nearest(name: str, names: dict[str, str]) -> str:
    """The closest spelling, or else the shortest name that holds all of this one."""
    lower = name.lower()
    if found := process.extractOne(lower, list(names), scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH):
        return names[found[0]]
    return min((names[other] for other in names if len(lower) > 5 and lower in other), key=len, default="")
