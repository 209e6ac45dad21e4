"""Find the gates that each KEP uses. kep.yaml names most, misspells some and leaves out the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from bot.model.facts import GatePage, Kep, Milestone
from bot.model.feature import Gate
from bot.text.words import split_words

# The least likeness of two names, out of 100: as nearly all the proof, and beside other clues.
_MISSPELT, _RENAMED = 88, 55
_ENOUGH_CLUES = 2.4


def declared_gates(keps: Sequence[Kep], gates: Sequence[Gate]) -> Iterator[tuple[Kep, Gate, tuple[str, ...]]]:
    """Each gate that a kep.yaml names, with the components that it gives."""
    by_name = {name.lower(): gate for gate in gates for name in (gate.name, *gate.aliases)}
    taken = {named.name.lower() for kep in keps for named in kep.gates}
    free = [name for name in by_name if name not in taken]
    for kep in keps:
        for named in kep.gates:
            typed = named.name.lower()
            if typed in by_name:
                yield kep, by_name[typed], named.components
                continue
            near = process.extractOne(typed, free, scorer=fuzz.ratio, score_cutoff=_MISSPELT)
            # One planned gate may have become several, each with a suffix.
            for name in [name for name in free if name.startswith(typed)] or ([near[0]] if near else []):
                if closeness(kep, by_name[name]):
                    yield kep, by_name[name], named.components


def implied_gates(
    keps: Sequence[Kep], free: Sequence[Gate], pages: Sequence[GatePage]
) -> Iterator[tuple[Kep, Gate]]:
    """The likeliest KEP for each gate that no kep.yaml names. One clue is not enough."""
    linked = {page.name: page.keps for page in pages}
    naming: dict[str, set[str]] = defaultdict(set)
    for kep in keps:
        for name in kep.readme.names:
            naming[name.lower()].add(kep.folder)
    titles = [_title_words(kep) for kep in keps]
    for gate in free:
        own, named, links = words(gate.name), naming.get(gate.name.lower(), ()), linked.get(gate.name, ())
        scored = [
            (_clues(kep, gate, len(own & title) / len(own), kep.folder in named, kep.number in links), kep)
            for kep, title in zip(keps, titles, strict=True)
            if own and (not own.isdisjoint(title) or kep.folder in named or kep.number in links)
        ]
        score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        if best and score >= _ENOUGH_CLUES:
            yield best, gate


def renamed_gates(keps: Sequence[Kep], free: Sequence[Gate]) -> Iterator[tuple[Kep, Gate]]:
    """For KEPs whose gate never appeared: one that began at their first milestone, under a kindred name."""
    for gate in (gate for gate in free if gate.steps):
        birth = Milestone(gate.steps[0].stage, gate.steps[0].version)
        kindred = [
            kep
            for kep in keps
            if birth in kep.milestones[:1] and any(_is_kindred(named.name, gate.name) for named in kep.gates)
        ]
        if len(kindred) == 1:
            yield kindred[0], gate


def _is_kindred(planned: str, actual: str) -> bool:
    return len(words(planned) & words(actual)) >= max(2, len(words(planned)) / 2)


def _clues(kep: Kep, gate: Gate, in_title: float, in_readme: bool, linked: bool) -> float:
    """`in_title` is the share of the gate's words that the KEP's title has."""
    if not (in_readme or linked):
        renamed = any(fuzz.ratio(gate.name, named.name) >= _RENAMED for named in kep.gates)
        if in_title <= 0.5 or (kep.gates and not renamed):
            return 0
    dated = closeness(kep, gate)
    if not dated and not linked and (in_title < 0.75 or (milestones(kep) and not in_readme)):
        return 0
    undated = 0.5 * (not milestones(kep) and (kep.status == "implemented" or len(words(gate.name)) > 1))
    score = 2 * linked + 1.5 * in_readme + 2 * in_title * (in_title > 0.5) + min(dated, 2) + undated
    # A KEP that names its gates has seldom left one out.
    return score - 0.5 * bool(kep.gates)


def milestones(kep: Kep) -> tuple[Milestone, ...]:
    """Some KEPs give their newest milestone only as `stage` and `latest-milestone`."""
    if kep.stage and kep.latest_milestone and all(known.stage is not kep.stage for known in kep.milestones):
        return (*kep.milestones, Milestone(kep.stage, kep.latest_milestone))
    return kep.milestones


def closeness(kep: Kep, gate: Gate) -> float:
    """One for each milestone that the gate met, and half for each that it missed by a release."""
    total = 0.0
    for milestone in milestones(kep):
        steps = (step for step in gate.steps if step.stage is milestone.stage)
        gap = min((abs(step.version.minor - milestone.version.minor) for step in steps), default=2)
        total += {0: 1, 1: 0.5}.get(gap, 0)
    return total


def likeness(kep: Kep, gate: Gate) -> float:
    own, title = words(gate.name), _title_words(kep)
    return len(own & title) / max(1, len(own | title))


def affinity(kep: Kep, gate: Gate) -> float:
    return closeness(kep, gate) + 2 * likeness(kep, gate)


def _title_words(kep: Kep) -> frozenset[str]:
    return words(f"{kep.title} {kep.folder.rpartition('/')[2]}")


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in split_words(text) if not word.isdigit())
