"""Changes of plan, as one line for each KEP that says what is planned now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.answers.merges import merges_of_feature
from bot.digest import weight
from bot.digest.features import about, is_experimental, ranked
from bot.digest.line import Line, Part, Section
from bot.digest.reader import Reader
from bot.model.catalogue import Catalogue
from bot.model.change import FeatureNews, NewKep, TargetMoved, Withdrawn
from bot.model.feature import Feature
from bot.model.merge import UndoneMerge
from bot.model.version import RETIREMENTS, Stage, Version

_LONG_AGO = 4  # releases; a target that is older than this had been given up


def plan_lines(changes: Sequence[FeatureNews], reader: Reader) -> Iterator[Line]:
    by_feature: dict[str, list[FeatureNews]] = defaultdict(list)
    for change in changes:
        by_feature[change.features[0]].append(change)
    for own in by_feature.values():
        if line := _line(own, reader.catalogue):
            merges = merges_of_feature(reader.catalogue, line.feature)
            is_done = line.form == "planned" and any(one.stage is line.stage for one in merges)
            # Once the code is frozen, a new plan for that version only brings the record up to date.
            is_done |= line.form != "slipped" and reader.is_frozen(line.version)
            line = ranked(line, reader.catalogue) if line.weight > weight.TRIVIA else line
            yield reader.placed(replace(line, weight=weight.TRIVIA) if is_done else line, own[0])


def _line(changes: Sequence[FeatureNews], catalogue: Catalogue) -> Line | None:
    feature = catalogue.feature_by_id.get(changes[0].features[0])
    line = Line(Section(Part.PLANS), weight.GIVEN_UP, changes[0].title, "" if feature else changes[0].url)
    line, moves = about(line, feature), _net_moves(changes, feature)
    if any(isinstance(one, Withdrawn) for one in changes):
        is_in_use = feature and feature.current and not feature.replaced_by
        return replace(line, form="withdrawn", weight=line.weight if is_in_use else weight.TRIVIA)
    if new := next((one for one in changes if isinstance(one, NewKep)), None):
        return _proposed(line, moves.get(new.stage, new), feature)
    if not moves:
        return None
    move = min(moves.values(), key=lambda one: one.stage.rank)  # Later stages only follow the next one.
    undone = (one for one in catalogue.records.of(UndoneMerge) if one.features[:1] == move.features[:1])
    if not move.version and any((one.stage, one.version) == (move.stage, move.previous) for one in undone):
        return replace(
            line, form="undone", stage=move.stage, previous=move.previous, weight=weight.NEW_DEFAULT
        )
    latest = catalogue.latest.version if catalogue.latest else Version(1, 0)
    return _moved(line, move, feature, latest)


def _proposed(line: Line, target: NewKep | TargetMoved, feature: Feature | None) -> Line:
    stage, form = target.stage, "proposed" if target.version else "proposed-undated"
    line = replace(line, form=form, stage=stage, version=target.version, weight=weight.PROPOSED)
    if feature and feature.current:  # Its KEP was written after it shipped.
        return replace(line, form="planned") if target.version else replace(line, weight=weight.TRIVIA)
    if feature and f"“{feature.title}”" in feature.retires:  # Its title names the new behaviour.
        return replace(line, form="proposed-for" if target.version else form, stage=None)
    if stage and stage in RETIREMENTS:
        return replace(line, weight=weight.PLANNED[stage])
    if feature and target.version and not feature.gates and stage is Stage.ALPHA:
        return replace(line, form="proposed-for")  # With no gate, that stage is often only the template's.
    # What needs no alpha and no gate is mostly about how the project itself works.
    is_inner = stage in (Stage.STABLE, None) and not (feature and feature.gates)
    return replace(line, weight=weight.TRIVIA) if is_inner else line


def _moved(line: Line, move: TargetMoved, feature: Feature | None, latest: Version) -> Line:
    plan, current = (next(iter(feature.plans), None), feature.current) if feature else (None, None)
    # Nobody counted on a stage that is not the next.
    is_far = move.stage not in RETIREMENTS and move.stage.rank > (current.stage.rank + 1 if current else 0)
    line = replace(line, stage=move.stage, version=move.version, previous=move.previous)
    was, upcoming = move.previous, latest.plus(1)
    if not move.version and was and plan and plan.version <= was:  # It skips that stage.
        return replace(
            line, form="planned", weight=weight.PLANNED[plan.stage], stage=plan.stage, version=plan.version
        )
    if not move.version:
        following = (plan.stage, str(plan.version)) if plan and plan.stage.rank <= move.stage.rank else ()
        line = replace(line, form="missed" if was and was <= latest else "dropped", items=following)
        line = replace(line, status=current.stage if current else "")
        return line if was == upcoming and line.detail and not is_far else replace(line, weight=weight.TRIVIA)
    if (
        was
        and was.minor <= latest.minor - _LONG_AGO
        and move.version > latest
        and (not feature or is_experimental(feature))
    ):
        now = plan or move
        line = replace(line, form="revived", stage=now.stage, version=now.version)
    else:
        line = replace(line, form="slipped" if was == upcoming < move.version else "planned")
    is_near = upcoming in (was, line.version) and not (is_far and line.form == "slipped")
    return replace(line, weight=weight.PLANNED[move.stage] if is_near else weight.TRIVIA)


def _net_moves(changes: Sequence[FeatureNews], feature: Feature | None) -> dict[Stage | None, TargetMoved]:
    """From where each target was to where it is, less those that are back or have been reached."""
    net: dict[Stage | None, TargetMoved] = {}
    for move in (one for one in changes if isinstance(one, TargetMoved)):
        net[move.stage] = replace(move, previous=net.get(move.stage, move).previous)
    reached = feature and feature.current and (feature.current.stage, feature.current.version)
    return {
        stage: move
        for stage, move in net.items()
        if move.previous != move.version and (stage, move.version) != reached
    }
