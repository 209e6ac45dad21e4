"""How the feature gates differ between two versions. Briefs and digests both count by this."""

from dataclasses import dataclass, replace

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature, Step
from bot.model.version import Stage, Version


@dataclass(frozen=True, slots=True)
class GateChange:
    name: str
    before: Step | None  # None for a new gate
    after: Step
    feature: Feature | None

    @property
    def sigs(self) -> tuple[str, ...]:
        return (self.feature.sig,) if self.feature and self.feature.sig else ()

    @property
    def is_removed(self) -> bool:
        return self.before is not None and self.after.stage is Stage.REMOVED

    @property
    def becomes_locked(self) -> bool:
        """A gate that is born locked cannot be in anyone's configuration."""
        return bool(self.before and self.after.is_fixed and not self.before.is_fixed)

    @property
    def flips(self) -> bool:
        """Its default changes, or it is new and starts out on."""
        if self.before is None:
            return bool(self.after.default) and self.after.stage is not Stage.DEPRECATED
        return {self.before.default, self.after.default} == {True, False}

    @property
    def becomes_deprecated(self) -> bool:
        was = self.before.stage if self.before else None
        return self.after.stage is Stage.DEPRECATED and was is not Stage.DEPRECATED


def gate_changes(catalogue: Catalogue, start: Version, end: Version) -> list[GateChange]:
    """A bare minor means its newest patch, so release day's changes end at a version such as 1.35.0."""
    changes = []
    for gate in catalogue.gates:
        before, after = gate.at(start), gate.at(end)
        if after and after != before:
            living = before if before and before.stage is not Stage.REMOVED else None
            if not living and (
                patch := next((one for one in gate.added_in if one.release == end.release), None)
            ):
                after = replace(after, version=max(after.version, patch))
            owner = catalogue.feature_by_id.get(gate.features[0]) if gate.features else None
            changes.append(GateChange(gate.name, living, after, owner))
    return changes
