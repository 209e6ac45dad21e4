"""Date what patch releases did to gates. A branch's gate list shows only how its newest patch stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.model.feature import Evidence, Gate, State, Step
from bot.model.upgrade import ReleaseNotes
from bot.model.version import Stage, Version

_NAME = r"(?P<name>[A-Z][A-Za-z0-9]+)"
_GATE = r"feature(?:[ -]?gate)?"
_NAMED = rf"(?:the )?(?:{_GATE} )?{_NAME}(?: {_GATE})?"
_SWITCHES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<to>[Dd]isabl|[Ee]nabl)(?:e[ds]?|ing) (?=(?:the )?(?:\w+ )?{_GATE}){_NAMED}",
        rf"{_NAME} {_GATE} (?:has been|is now) (?:re-)?(?P<to>disabl|enabl)ed",
        rf"\b(?:[Rr]evert|[Ss]witch)\w* {_NAMED} (?:back )?to (?:default.)?(?P<to>disabl|enabl|off|on\b)",
    )
]
_ADDITION = re.compile(
    rf"\b(?:[Aa]dd(?:ed|s)?|[Ii]ntroduce[ds]?|guarded by) (?:a|an|a new|the new|new) {_NAMED}"
)


def date_patches(gates: Sequence[Gate], changelogs: Sequence[ReleaseNotes]) -> list[Gate]:
    """A note only dates a change. What the gate became is still the list's to say."""
    by_name = {gate.name: gate for gate in gates}
    for patch, text in _gate_notes(changelogs):
        for match in _ADDITION.finditer(text):
            if (gate := by_name.get(match["name"])) and gate.at(patch):
                by_name[gate.name] = replace(gate, added_in=(*gate.added_in, patch))
        for match in (match for switch in _SWITCHES for match in switch.finditer(text)):
            if gate := by_name.get(match["name"]):
                on = match["to"].lower() in ("enabl", "on")
                by_name[gate.name] = replace(gate, steps=_with_flip(gate, patch, on=on))
    return list(by_name.values())


def _gate_notes(changelogs: Sequence[ReleaseNotes]) -> Iterator[tuple[Version, str]]:
    for published in sorted(changelogs, key=lambda published: published.version):
        if published.version.patch:
            texts = (note.text.replace("`", "") for note in published.notes)
            yield from ((published.version, text) for text in texts if "feature" in text)


def _with_flip(gate: Gate, patch: Version, *, on: bool) -> tuple[Step, ...]:
    minor = patch.release
    now = gate.at(minor)
    dated = any(step.version.release == minor and step.version.patch for step in gate.steps)
    if not now or now.default is not on or now.stage is Stage.REMOVED or dated or patch in gate.added_in:
        return gate.steps
    earlier = [step for step in gate.steps if step.version < minor]
    first = Step(minor, now.stage, not on, state=State.SHIPPED, sources=(Evidence.CHANGELOG,))
    is_unchanged = earlier and (earlier[-1].stage, earlier[-1].default) == (first.stage, first.default)
    return (
        *earlier,
        *([] if is_unchanged else [first]),
        replace(now, version=patch, sources=(*now.sources[:1], Evidence.CHANGELOG)),
        *(step for step in gate.steps if step.version > minor),
    )
