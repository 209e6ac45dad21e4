"""Tie gates to KEPs: which gates a KEP uses, and which of them tell its own history."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from bot.model.facts import GatePage, Kep, Milestone
from bot.model.feature import Gate
from bot.model.version import Stage

ABANDONED = frozenset({"withdrawn", "rejected", "replaced", "removed"})
_MISSPELT = 88  # the least likeness, out of 100, between a misspelt name and its gate
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+")


@dataclass(frozen=True)
class Ties:
    used: Mapping[str, list[Gate]]  # by KEP folder, the main gate first
    followed: Mapping[
        str, list[Gate]
    ]  # by KEP folder: the gate whose history is the KEP's, after any it replaced
    users: Mapping[str, list[Kep]]  # by gate name, the owner first
    components: Mapping[str, tuple[str, ...]]  # by gate name


def tie(keps: Sequence[Kep], gates: Sequence[Gate], pages: Sequence[GatePage]) -> Ties:
    used: dict[str, list[Gate]] = {kep.folder: [] for kep in keps}
    users: dict[str, list[Kep]] = defaultdict(list)
    components: dict[str, dict[str, None]] = defaultdict(dict)

    def link(kep: Kep, gate: Gate) -> None:
        if gate not in used[kep.folder]:
            used[kep.folder].append(gate)
            users[gate.name].append(kep)

    for kep, gate, named in _declared(keps, gates):
        link(kep, gate)
        components[gate.name].update(dict.fromkeys(named))
    for kep, gate in _implied(keps, [gate for gate in gates if gate.name not in users], pages, used):
        link(kep, gate)
    for gate in gates:
        users[gate.name].sort(key=lambda kep: _claim(kep, gate), reverse=True)

    followed = {}
    for kep in keps:
        own = [gate for gate in used[kep.folder] if _owns(kep, gate, users[gate.name])]
        main = max(own, key=lambda gate: _fit(kep, gate), default=None)
        followed[kep.folder] = [*_forerunner(kep, main, gates, users), main] if main else []
        for gate in followed[kep.folder]:
            link(kep, gate)
        used[kep.folder].sort(key=lambda gate: gate is not main)
    return Ties(used, followed, users, {name: tuple(named) for name, named in components.items()})


def milestones(kep: Kep) -> tuple[Milestone, ...]:
    """Some KEPs give their newest milestone only as `stage` and `latest-milestone`."""
    if kep.stage and kep.latest_milestone and all(known.stage is not kep.stage for known in kep.milestones):
        return (*kep.milestones, Milestone(kep.stage, kep.latest_milestone))
    return kep.milestones


def _declared(keps: Sequence[Kep], gates: Sequence[Gate]) -> Iterator[tuple[Kep, Gate, tuple[str, ...]]]:
    by_name = {name.lower(): gate for gate in gates for name in (gate.name, *gate.aliases)}
    taken = {named.name.lower() for kep in keps for named in kep.gates}
    free = [name for name in by_name if name not in taken]
    for kep in keps:
        for named in kep.gates:
            gate = by_name.get(named.name.lower())
            if not gate and (near := process.extractOne(named.name.lower(), free, scorer=fuzz.ratio)):
                candidate = by_name[near[0]]
                if near[1] >= _MISSPELT and _closeness(kep, candidate) > 0:
                    gate = candidate
            if gate:
                yield kep, gate, named.components


def _implied(
    keps: Sequence[Kep], free: Sequence[Gate], pages: Sequence[GatePage], used: Mapping[str, list[Gate]]
) -> list[tuple[Kep, Gate]]:
    """Find the KEP of a gate that no kep.yaml names. One clue is not enough: the dates must fit too."""
    linked = {page.name: page.keps for page in pages}
    naming: dict[str, list[Kep]] = defaultdict(list)
    for kep in keps:
        for name in kep.readme.names:
            naming[name.lower()].append(kep)
    titles = [_words(f"{kep.title} {kep.folder.rpartition('/')[2]}") for kep in keps]
    found = []
    for gate in free:
        words = _words(gate.name)
        scores = []
        for kep, title in zip(keps, titles, strict=True):
            overlap = len(words & title) / len(words) if words else 0
            named = any(kep is other for other in naming.get(gate.name.lower(), ()))
            clues = (
                2 * (kep.number in linked.get(gate.name, ()))
                + 1.5 * named
                + (2 * overlap if overlap > 0.5 else 0)
            )
            if not clues:
                continue
            dated = _closeness(kep, gate) if milestones(kep) else 0.5 * (kep.status == "implemented")
            # A KEP that names its gates has seldom left one out.
            score = clues + min(dated, 2) - bool(used[kep.folder])
            if dated or (named and overlap > 0.5) or kep.number in linked.get(gate.name, ()):
                scores.append((score, kep))
        score, best = max(scores, key=lambda scored: scored[0], default=(0, None))
        if best and score >= 2.4:
            found.append((best, gate))
    return found


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)}


def _closeness(kep: Kep, gate: Gate) -> float:
    """One for each milestone that the gate met, and half for each that it missed by a release."""
    total = 0.0
    for milestone in milestones(kep):
        gaps = [
            abs(step.version.minor - milestone.version.minor)
            for step in gate.steps
            if step.stage is milestone.stage
        ]
        total += {0: 1, 1: 0.5}.get(min(gaps, default=2), 0)
    return total


def _likeness(kep: Kep, gate: Gate) -> float:
    words = _words(gate.name)
    title = _words(f"{kep.title} {kep.folder.rpartition('/')[2]}")
    return len(words & title) / len(words | title)


def _claim(kep: Kep, gate: Gate) -> tuple[bool, float]:
    return kep.status not in ABANDONED, _closeness(kep, gate) + 2 * _likeness(kep, gate)


def _fit(kep: Kep, gate: Gate) -> tuple[bool, float]:
    """A side gate that was dropped or deprecated does not speak for the feature."""
    stages = {step.stage for step in gate.steps}
    lasted = Stage.STABLE in stages or not stages & {Stage.DEPRECATED, Stage.REMOVED}
    return lasted, _closeness(kep, gate) + 2 * _likeness(kep, gate)


def _owns(kep: Kep, gate: Gate, users: Sequence[Kep]) -> bool:
    """A KEP may only lean on a gate: another KEP's, or one that had matured before it began."""
    if not gate.steps:
        return False
    targets = milestones(kep)
    if users[0] is not kep:
        # Two KEPs can travel under one gate, step for step.
        return kep.status not in ABANDONED and len(targets) > 1 and _closeness(kep, gate) == len(targets)
    begun = min((milestone.version for milestone in targets), default=None)
    if begun is None or _closeness(kep, gate):
        return True
    return gate.steps[0].version >= begun.plus(-3)


def _forerunner(kep: Kep, main: Gate, gates: Sequence[Gate], users: Mapping[str, list[Kep]]) -> list[Gate]:
    """A renamed gate: it began at one of the KEP's milestones, and ended just as the main gate began."""
    for gate in gates:
        if len(gate.steps) < 2 or any(user is not kep for user in users[gate.name]):
            continue
        first, last = gate.steps[0], gate.steps[-1]
        if (
            last.stage is Stage.REMOVED
            and last.version == main.steps[0].version
            and Milestone(first.stage, first.version) in kep.milestones
            and (users[gate.name] or len(_words(gate.name) & _words(main.name)) > 1)
        ):
            return [gate]
    return []
