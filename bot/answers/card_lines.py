"""Which of its sentences a card uses. The templates hold the words for each."""

from dataclasses import dataclass
from enum import StrEnum

from bot.answers.availability import Availability, Use
from bot.model.feature import Feature, Gate, Step, step_at
from bot.model.version import Stage, Version


class Standing(StrEnum):
    """What the card says of the feature today."""

    API_REMOVED = "api_removed"  # the API that it replaces was asked for
    WITHDRAWN = "withdrawn"
    UNSHIPPED = "unshipped"
    RETIRING = "retiring"
    REMOVED = "removed"
    SINCE = "since"
    DIFFERS_NOW = "differs_now"  # from the version that was asked for
    SAME_NOW = "same_now"
    SAID = "said"  # by the line on the version that was asked for


class GateNote(StrEnum):
    """What follows a gate's name."""

    NOTHING = "nothing"
    NOT_THERE = "not_there"
    NOT_THERE_YET = "not_there_yet"
    PREDATES = "predates"  # it is there before the feature is
    REMOVED = "removed"
    STAGE = "stage"  # its history is not the feature's
    COMPONENTS = "components"


@dataclass(frozen=True, slots=True)
class GateLine:
    note: GateNote
    step: Step | None


def standing_of(feature: Feature, now: Availability | None, asked: Availability | None) -> Standing:
    """Of a feature that is neither withdrawn nor a removed API."""
    if not now or not now.step:
        return Standing.SAID if asked and asked.use is Use.ONLY_PLANNED else Standing.UNSHIPPED
    if feature.retires:
        is_said = now.use is Use.DEPRECATED and asked and asked.step == now.step
        return Standing.SAID if is_said else Standing.RETIRING
    if now.use is Use.GONE:
        return Standing.REMOVED
    if not asked:
        return Standing.SINCE
    if asked.step != now.step:
        return Standing.DIFFERS_NOW
    return Standing.SAID if asked.version.release == now.version else Standing.SAME_NOW


def gate_line(gate: Gate, feature: Feature, viewed: Version | None, asked: Availability | None) -> GateLine:
    step = gate.at(viewed) if viewed else None
    if step and feature.gate_predates and not step_at(feature.timeline, viewed or step.version):
        note = GateNote.PREDATES
    elif not step and asked and asked.use is Use.NOT_YET:
        note = GateNote.NOTHING
    elif not step:
        note = GateNote.NOT_THERE if asked and viewed else GateNote.NOT_THERE_YET
    elif step.stage is Stage.REMOVED:
        note = GateNote.REMOVED
    elif gate.name not in feature.follows:
        note = GateNote.STAGE
    else:
        note = GateNote.COMPONENTS if gate.components else GateNote.NOTHING
    return GateLine(note, step)
