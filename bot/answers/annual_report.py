"""What a SIG's annual report needs to say about its features."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.answers.listing import FeatureFilter, slipped, stage_moves, standing, versions_of_year
from bot.answers.moves import Move, stage_changes
from bot.answers.slips import Slip
from bot.model.catalogue import Catalogue
from bot.model.change import Change
from bot.model.feature import Dispute, Evidence, Feature, State, Step
from bot.model.version import Stage, Version

_LONGEST_WAITING = 10
_A_LONG_WAIT = 3  # releases, which is a year


@dataclass(frozen=True)
class Contradiction:
    """A kep.yaml's milestone, and what the feature's gate shows in its place."""

    feature: Feature
    claim: Dispute
    actual: Step  # where the gate reached that stage, or else the stage that it is at


@dataclass(frozen=True)
class AnnualReport:
    versions: list[Version]
    shipped: list[Move]
    planned: list[Move]
    slips: list[Slip]
    waiting: list[Move]  # in alpha or beta today, the longest first
    contradictions: list[Contradiction]


def annual_report(catalogue: Catalogue, sig: str, year: int, logged: Iterable[Change]) -> AnnualReport:
    wanted = FeatureFilter((sig,), year=year)
    moves = stage_moves(catalogue, wanted)
    long_ago = catalogue.releases[-1].version.plus(-_A_LONG_WAIT)
    waiting = [
        move
        for move in standing(catalogue, replace(wanted, year=None))
        if move.step.stage in (Stage.ALPHA, Stage.BETA) and move.step.version <= long_ago
    ]
    return AnnualReport(
        versions=versions_of_year(catalogue, year),
        shipped=[move for move in moves if move.step.state is State.SHIPPED],
        planned=[move for move in moves if move.step.state is State.PLANNED],
        slips=slipped(catalogue, wanted, logged),
        waiting=waiting[:_LONGEST_WAITING],
        contradictions=[
            found
            for feature in catalogue.features
            if feature.sig == sig
            for found in _contradictions(feature)
        ],
    )


def _contradictions(feature: Feature) -> list[Contradiction]:
    """Only a gate speaks for the code. An announcement that differs from kep.yaml may itself be wrong."""
    gated = {Evidence.GATE_LIST, Evidence.GATE_PAGE}
    steps = [step for step in stage_changes(feature) if gated.intersection(step.sources)]
    return [
        Contradiction(feature, claim, next((step for step in steps if step.stage is claim.stage), steps[-1]))
        for claim in feature.disputes
        if claim.source is Evidence.KEP and steps
    ]
