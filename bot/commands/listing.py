"""`list`: features by SIG, stage, release or year, and those that slipped."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from bot.answers.listing import FeatureFilter, next_steps, slipped, stage_moves, standing
from bot.answers.moves import Move, tally
from bot.answers.slips import Slip, by_certainty
from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.release_words import is_year, latest_version, named_version, names_version
from bot.commands.request import Refusal, Request
from bot.model.change import Change
from bot.model.exchange import Reply
from bot.model.feature import State
from bot.model.version import Stage
from bot.text.words import COMMAND_FILLER

_STAGES = {stage.value: stage for stage in Stage} | {
    "ga": Stage.STABLE,
    "deprecations": Stage.DEPRECATED,
    "removals": Stage.REMOVED,
}
_SLIPPED = frozenset({"slipped", "slips"})
_FILLER = COMMAND_FILLER | {"features", "feature", "keps", "still", "that", "all", "full"}
_SHOWN = 60  # in all; each stage gets its share
_FINISHED_SHOWN = 5  # of all that was ever finished, in a list of every stage
_FEW = 12  # so many lines leave room to say what each feature does


@dataclass(frozen=True)
class StageList:
    name: str  # a stage, or "planned"
    moves: list[Move]
    more: int
    command: str  # shows all of it

    @property
    def oldest_first(self) -> bool:
        return self.moves[0].step.version < self.moves[-1].step.version


def fits(request: Request) -> bool:
    try:
        read_sigs(_sig_words(request), request.catalogue)
    except UnknownSig:
        # With a stage it is a list all the same, and the SIG is mistyped.
        return any(word.lower() in _STAGES.keys() | _SLIPPED for word in request.words)
    return True


def show(request: Request) -> Reply:
    words = [word.lower() for word in request.words]
    stages = {_STAGES[word] for word in words if word in _STAGES}
    versions = {named_version(request, word).release for word in words if names_version(word)}
    years = {int(word) for word in words if is_year(word)}
    if len(stages) > 1 or len(versions) + len(years) > 1:
        raise Refusal("Name at most one stage, and one release or year.", usage=True)
    wanted = FeatureFilter(
        sigs=read_sigs(_sig_words(request), request.catalogue),
        stage=min(stages, default=None),
        version=min(versions, default=None),
        year=min(years, default=None),
        slipped=not _SLIPPED.isdisjoint(words),
    )
    return answer(request, wanted, full="full" in words)


def answer(request: Request, wanted: FeatureFilter, full: bool = False) -> Reply:
    catalogue = request.catalogue
    latest_version(request)
    if wanted.slipped:
        slips = slipped(catalogue, wanted, change_log(request))
        data = {"features": [described_slip(slip) for slip in slips]}
        return request.reply("list_slipped", data, wanted=wanted, slips=by_certainty(slips))
    is_now = wanted.versions(catalogue) is None
    moves = standing(catalogue, wanted) if is_now else stage_moves(catalogue, wanted)
    return request.reply(
        "list",
        {"features": [described(move) for move in moves]},
        wanted=wanted,
        view="now" if is_now else "then",
        shipped=tally(move.step.stage for move in moves if move.step.state is State.SHIPPED),
        planned=tally(move.step.stage for move in moves if move.step.state is State.PLANNED),
        sections=_sections(moves, wanted, full, overview=is_now and not wanted.stage),
        next_steps=next_steps(catalogue) if is_now else {},
        explain=len(moves) <= _FEW,
    )


def change_log(request: Request) -> list[Change]:
    return [change for _, change in request.store.changes.since(datetime(2000, 1, 1, tzinfo=UTC))]


def described(move: Move) -> dict[str, Any]:
    feature, step = move.feature, move.step
    return {
        "kep": feature.kep,
        "title": feature.title,
        "sig": feature.sig,
        "stage": step.stage,
        "version": str(step.version.release),
        "state": step.state,
        "default": step.default,
        "gate": step.gate or None,
        "merged": move.merge.url if move.merge else None,
    }


def described_slip(slip: Slip) -> dict[str, Any]:
    return described(Move(slip.feature, slip.step)) | {"slipped_from": str(slip.missed)}


def _sections(moves: list[Move], wanted: FeatureFilter, full: bool, *, overview: bool) -> list[StageList]:
    by_name: dict[str, list[Move]] = {name: [] for name in (*Stage, State.PLANNED)}
    for move in moves:
        by_name[move.step.stage if move.step.state is State.SHIPPED else State.PLANNED].append(move)
    by_name = {name: members for name, members in by_name.items() if members}
    share = len(moves) if full or len(moves) <= _SHOWN else _SHOWN // len(by_name)
    sections = []
    for name, members in by_name.items():
        room = _FINISHED_SHOWN if overview and not full and name in (Stage.STABLE, Stage.REMOVED) else share
        shown = members if len(members) <= room + 1 else members[:room]
        narrowed = replace(wanted, stage=_STAGES.get(name, wanted.stage))
        sections.append(StageList(name, shown, len(members) - len(shown), f"{narrowed.command} full"))
    return sections


def _sig_words(request: Request) -> list[str]:
    known = _FILLER | _SLIPPED | _STAGES.keys()
    return [w for w in request.words if not (w.lower() in known or names_version(w) or is_year(w))]
