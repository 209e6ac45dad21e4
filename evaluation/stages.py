"""How often stages are right, against the gate lists that Kubernetes generates from its code.

The bot reads those lists, so agreeing with them only checks the reconciling. The rows without the lists show
how well the other sources are weighed, which is what counts for older releases and before a list appears.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.catalogue.build import build
from bot.model.catalogue import Catalogue
from bot.model.facts import Facts, GateSpec, Kep
from bot.model.feature import step_at
from bot.model.version import Stage, Version

Row = tuple[str, int, int]


def measure(facts: Facts, catalogue: Catalogue) -> list[Row]:
    truth = {(name, release): spec for name, release, spec in _listed(facts)}
    unlisted = build(replace(facts, gate_lists=()), date.max)
    users = _sole_users(facts)
    pairs = [(users[name], release, spec.stage) for (name, release), spec in truth.items() if name in users]

    def keps_right(known: Catalogue) -> int:
        steps = (
            (step_at(known.feature_by_id[str(kep.number)].timeline, release), stage)
            for kep, release, stage in pairs
        )
        return sum(step is not None and step.stage is stage for step, stage in steps)

    def gates_right(known: Catalogue, *fields: str) -> int:
        gates = {name: gate for gate in known.gates for name in (gate.name, *gate.aliases)}
        steps = ((name in gates and gates[name].at(release), spec) for (name, release), spec in truth.items())
        return sum(
            bool(step) and all(getattr(step, f) == getattr(spec, f) for f in fields) for step, spec in steps
        )

    return [
        ("Stage of a KEP in a release", keps_right(catalogue), len(pairs)),
        ("  without the gate lists", keps_right(unlisted), len(pairs)),
        (
            "  baseline: kep.yaml alone",
            sum(_by_kep(kep, at) is stage for kep, at, stage in pairs),
            len(pairs),
        ),
        (
            "Stage, default and lock of a gate in a release",
            gates_right(catalogue, "stage", "default", "locked"),
            len(truth),
        ),
        (
            "  baseline: gate pages alone, stage and default",
            gates_right(unlisted, "stage", "default"),
            len(truth),
        ),
    ]


def _listed(facts: Facts) -> Iterator[tuple[str, Version, GateSpec]]:
    for listing in facts.gate_lists:
        for gate in listing.gates:
            if started := [spec for spec in gate.specs if spec.since <= listing.release]:
                yield gate.name, listing.release, started[-1]


def _sole_users(facts: Facts) -> dict[str, Kep]:
    """A gate stands for a KEP beyond doubt when each names only the other."""
    uses = Counter(gate.name for kep in facts.keps for gate in kep.gates)
    return {
        kep.gates[0].name: kep for kep in facts.keps if len(kep.gates) == 1 and uses[kep.gates[0].name] == 1
    }


def _by_kep(kep: Kep, release: Version) -> Stage | None:
    reached = [milestone.stage for milestone in kep.milestones if milestone.version <= release]
    return max(reached, key=lambda stage: stage.rank, default=None)
