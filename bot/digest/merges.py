"""Merged pull requests as lines. One on a feature's stage or default tells the net effect of all on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from bot.answers.merges import features_touched, unreleased_merges
from bot.catalogue.notes import classify, impact_of
from bot.catalogue.notes.kind import demotes, ends_a_gate, is_on_at_once
from bot.digest import weight
from bot.digest.actions import under_a_stage
from bot.digest.clauses import LEANS, TITLE_ROOM, as_predicate, fits, main_clause
from bot.digest.features import (
    about,
    about_gate,
    at_stage,
    is_experimental,
    owner_of,
    ranked,
    setting,
    subject_of,
)
from bot.digest.gates import ended_gates
from bot.digest.labels import beside_a_stage, warning
from bot.digest.line import Line, Part, Section
from bot.digest.notes import interest, noted
from bot.digest.reader import Reader
from bot.model.catalogue import Catalogue
from bot.model.change import Merged
from bot.model.impact import MAJOR, NOTABLE, Impact, NoteKind
from bot.model.merge import Merge
from bot.model.version import Stage, Version
from bot.summary.voice import without_gate
from bot.text.sentences import first_sentence, sentences
from bot.text.words import stem_set

_DEFAULT = re.compile(
    r"\b(?:not enabl|(enabl)|disabl)(?:e[ds]?|ing)\b(?:(?!\b(?:en|dis)abl).)*\bby default"
    r"|\b(?:(on)|off) by default|\bdefault\w* (?:\w+ )?to `?(?:(true)|false)"
    r"|^disabled? (?:the )?\S+ feature gate(?! (?:by default|for|in) )",
    re.I,
)
_STAGE = re.compile(r"\b(?:to|as|now) `?(?:(beta)|GA|stable)\b", re.I)
_GROUNDWORK = re.compile(r"\b(?:until|before)\b[^.]{0,40}\balpha\b", re.I)  # so it cannot be tried yet
_TERSE = 90  # characters
_SAME_NOTE = 80  # percent alike


def merge_lines(changes: Sequence[Merged], reader: Reader) -> Iterator[Line]:
    """As the catalogue has each now. A promotion that it no longer has was taken back."""
    catalogue = reader.catalogue
    known = catalogue.derived(merge_lines, lambda: {one.pull: one for one in unreleased_merges(catalogue)})
    lines: dict[int, Line] = catalogue.derived(_line, dict)
    for change in changes:
        if change.pull in known and change.pull not in lines:
            lines[change.pull] = _line(known[change.pull], catalogue)
        if change.pull in known or change.stage not in weight.PROMOTED:
            line = lines.get(change.pull) or _line(_as_logged(change), catalogue)
            yield reader.placed(line, change)


def _as_logged(change: Merged) -> Merge:
    merge = Merge(change.pull, change.version, change.title, importance=change.importance)
    return replace(merge, action_required=change.action_required, lwkd_url=change.lwkd_url)


def _line(merge: Merge, catalogue: Catalogue) -> Line:
    impact = impact_of(merge)
    blank = Line(Section(Part.MERGED, merge.version), merge.importance, "", merge.url, version=merge.version)
    line = _promoted(blank, merge, catalogue) or _new_feature(blank, merge, catalogue)
    line = line or _new_default(blank, merge, catalogue)
    if not line:
        text, why = (merge.why, "") if _is_retold(merge) else (merge.text, merge.why)
        line = noted(replace(blank, form="merged"), text, impact, why)
        if ends_a_gate(line.headline) and not impact.urgent:
            line = ended_gates(line, merge, catalogue)
        elif not line.mark:
            line = _ordinary(line, merge, catalogue)
    elif impact.is_vital:
        line = warning(replace(line, detail=under_a_stage(merge.text, impact) or line.detail), impact)
        line = replace(line, label=beside_a_stage(line.label))
        if line.form == "promoted" and merge.day and not merge.lwkd_url:
            line = _warned_later(line, impact)
    if line.feature:
        line = ranked(replace(line, weight=line.weight + line.is_warning), catalogue)
    uses_why = merge.why and merge.why[:20] in f"{line.headline} {line.detail}"
    return replace(line, credits=(*line.credits, merge.lwkd_url, merge.why_url if uses_why else ""))


def _ordinary(line: Line, merge: Merge, catalogue: Catalogue) -> Line:
    """A note that only moves a gate needs a sentence on what the gate does."""
    is_part = merge.kind is NoteKind.FEATURE and merge.gates and merge.features
    line = replace(line, weight=_weight(merge, catalogue), adds_to=merge.features[0] if is_part else "")
    if _default(merge) and (purpose := without_gate(merge.headline)) != merge.headline:
        line = replace(line, predicate=as_predicate(main_clause(purpose, TITLE_ROOM)) or line.predicate)
    is_of_a_gate = "gate" in merge.headline and _default(merge) and len(merge.headline) < _TERSE
    if (
        merge.stage
        and merge.gates
        and not any(_is_behind(one, merge.stage, catalogue) for one in merge.gates)
    ):
        return replace(line, weight=weight.TRIVIA)  # It was at that stage already.
    if not is_of_a_gate and (not merge.stage or impact_of(merge).newsworthy):
        return line
    does = about_gate(line, merge.gates[0], catalogue).detail if merge.gates else ""
    detail = does or line.detail
    return replace(line, rest=line.rest.removesuffix("."), detail=detail, bare=not detail)


def _warned_later(line: Line, impact: Impact) -> Line:
    """LWKD has told the promotion, so what the note adds is the news."""
    said = main_clause(impact.effect, TITLE_ROOM)
    can_head = fits(said, TITLE_ROOM) and impact.effect != impact.action and not LEANS.search(said)
    return replace(line, form="promoted-warning", title=said if can_head else "")


def _promoted(line: Line, merge: Merge, catalogue: Catalogue) -> Line | None:
    """Its note gives only a gate's name, so its line tells of the feature. None unless that is plain."""
    stage, feature = merge.stage, next(map(catalogue.feature_by_id.get, merge.features), None)
    gates = [gate for gate in merge.gates if stage and _is_behind(gate, stage, catalogue)]
    if first := _first_of_two_steps(merge):
        gates = [gate for gate in gates if gate in first]
        is_plain = first.lower().endswith("beta") == (stage is Stage.BETA)
        if not (is_plain and merge.action_required and feature and set(gates) & set(feature.follows)):
            return None  # Its own words tell both.
    if not stage or stage not in weight.PROMOTED or not (feature or gates):
        return None
    # A side gate that moves as its feature was planned to is explained by that feature, or stands for it.
    touched = filter(None, map(catalogue.feature_by_id.get, sorted(features_touched(catalogue, merge))))
    due = next((one for one in touched if any(step.stage is stage for step in one.plans)), None)
    if not feature and due and stem_set(due.name) == stem_set(gates[0]):
        feature = due
    line = replace(line, form="promoted", setting=setting(stage, _last_default(merge, catalogue)))
    if feature:
        others = tuple(gate for gate in gates if gate not in feature.gates)
        worth = weight.PROMOTED[stage] + bool(merge.why) - weight.OFF * (line.setting == "off")
        worth -= weight.GATE_ALONE * (not feature.kep)
        line = replace(about(line, feature), items=others, weight=worth)
    else:
        line = about_gate(line, gates[0], catalogue)
        if not line.detail and due:
            line = replace(line, detail=due.line, bare=not due.line, credits=(due.line_credit,))
        line = replace(line, items=tuple(gates[1:]), weight=weight.PROMOTED[stage] - weight.GATE_ALONE)
    return at_stage(line, feature, stage, merge.version)


def _first_of_two_steps(merge: Merge) -> str:
    """Of "A to stable and B to beta, off by default", the words on A."""
    steps = list(_STAGE.finditer(merge.headline))
    return merge.headline[: steps[0].end()] if len({bool(one[1]) for one in steps}) > 1 else ""


def _new_feature(line: Line, merge: Merge, catalogue: Catalogue) -> Line | None:
    """The first merge of a KEP that no release has. Its note mostly names a gate or a field, and no more."""
    feature = next(map(catalogue.feature_by_id.get, merge.features), None)
    if not feature or feature.current or feature.retires or not feature.kep:
        return None
    # Without a gate, only the KEP's plan says what the merge is leading to.
    stage = next((one.stage for one in feature.plans if one.version == merge.version), None)

    def can_open(one: Merge) -> bool:
        is_feature = one.kind is NoteKind.FEATURE and one.features[:1] == (feature.id,)
        return (
            is_feature
            and bool(one.gates or stage)
            and one.importance >= NOTABLE
            and not (impact_of(one).is_vital or _GROUNDWORK.search(one.text))
        )

    if not can_open(merge):
        return None
    alike = list(filter(can_open, (merge, *unreleased_merges(catalogue))))
    first = min(alike, key=lambda one: (one.day or date.max, one.pull))
    # The draft notes have no dates, so an older pull request of theirs may have come first.
    if merge != min((one for one in alike if one is first or not one.day), key=lambda one: one.pull):
        return None
    stages = [one.stage for one in feature.plans if one.version == merge.version]
    form = "added" if merge.gates else "begun" if stages in ([Stage.ALPHA], [Stage.BETA]) else "new"
    line = replace(line, form=form, items=merge.gates[:1], stage=stage)
    return about(replace(line, weight=weight.NEW_FEATURE), feature)


def _is_behind(name: str, stage: Stage, catalogue: Catalogue) -> bool:
    gate = catalogue.gate_by_name.get(name)
    step = gate.at(catalogue.latest.version) if gate and catalogue.latest else None
    return not step or step.stage.rank < stage.rank


def _new_default(line: Line, merge: Merge, catalogue: Catalogue) -> Line | None:
    """It turns one feature on or off, against the latest release or against another merge."""
    main = sorted(merge.gates, key=lambda name: subject_of(name, catalogue) not in merge.features)
    gate = catalogue.gate_by_name.get(main[0]) if main and 1 in (len(main), len(merge.features)) else None
    step = gate.at(catalogue.latest.version) if gate and catalogue.latest else None
    ends = merge.kind in (NoteKind.REMOVAL, NoteKind.DEPRECATION)
    if not gate or not (step or owner_of(gate.name, catalogue)) or _default(merge) is None or ends:
        return None
    if _flips_another(merge, gate.name):
        return None
    default = _last_default(merge, catalogue)
    if default == bool(step and step.default) and not any(
        one.stage or _default(one) == (not default) for one in _on_its_gate(merge, catalogue)
    ):
        return None
    line = replace(line, form="default-merged", weight=weight.NEW_DEFAULT, setting="on" if default else "off")
    line = about_gate(line, gate.name, catalogue)
    # Why a feature is turned off matters more than what it does.
    is_told = (default or _default(merge)) and (line.detail or ", which " not in merge.headline)
    return line if is_told else replace(line, detail=merge.headline, bare=False)


def _flips_another(merge: Merge, gate: str) -> bool:
    """Its words on a default follow the name of another gate, with which this one is not listed."""
    said = _DEFAULT.search(merge.text)
    before = merge.text[: said.end()] if said else ""
    last = max(merge.gates, key=before.rfind)
    between = before[before.rfind(gate) : before.rfind(last)]
    return last != gate and (gate not in before or bool(re.search(r"\b(?!and\b)[a-z]", between)))


def _on_its_gate(merge: Merge, catalogue: Catalogue) -> list[Merge]:
    """The latest first, whichever digest has each."""
    others = (one for one in unreleased_merges(catalogue) if merge.gates and one.gates[:1] == merge.gates[:1])
    return sorted({merge, *others}, key=lambda one: -one.pull)


def _last_default(merge: Merge, catalogue: Catalogue) -> bool | None:
    return next((said for one in _on_its_gate(merge, catalogue) if (said := _default(one)) is not None), None)


def _default(merge: Merge) -> bool | None:
    """A note may first tell of an earlier release's default."""
    text = _first_of_two_steps(merge) or (merge.text if merge.stage else merge.headline)
    now = merge.version
    ordered = sorted(sentences(text), key=lambda one: max(Version.find_all(one), default=now) < now)
    said = next(filter(None, map(_DEFAULT.search, ordered)), None)
    return any(said.groups()) if said else None


def _weight(merge: Merge, catalogue: Catalogue) -> int:
    """Of a note that is no warning, and is told in its own words."""
    impact = impact_of(merge)
    features = [catalogue.feature_by_id[one] for one in merge.features if one in catalogue.feature_by_id]
    # An experiment's arrival and its promotion are news, and the work in between is not.
    is_under_way = features and all(map(is_experimental, features))
    if impact.breaks and not merge.stage:  # It only adds a check, or else it would be a warning.
        return weight.TRIVIA
    # A promotion of this cycle that is reverted has a line of its own, which takes it back.
    if merge.gates and demotes(merge.text) and "to alpha" in merge.headline:
        return weight.NEW_DEFAULT
    is_major = merge.importance >= MAJOR and (merge.stage or impact.newsworthy or not impact.harm)
    if is_major and not (is_under_way and not merge.stage and _default(merge) is False):
        return merge.importance
    if merge.importance < NOTABLE or is_under_way or _is_in_a_patch(merge, catalogue):
        return weight.TRIVIA
    least = weight.WORTH_SENDING if is_on_at_once(merge.text) else weight.WORTH_A_LINE * _is_retold(merge)
    return max(interest(impact), least)


def _is_retold(merge: Merge) -> bool:
    """LWKD gives only the pull request's title, but features it with a sentence that can stand for that."""
    is_told = merge.lwkd_url and as_predicate(merge.why) and not impact_of(merge).is_vital
    return bool(is_told) and interest(classify(merge.why)) > weight.TRIVIA


def _is_in_a_patch(merge: Merge, catalogue: Catalogue) -> bool:
    """A fix is picked into a patch with much the same note, and is told with that patch."""
    before = merge.version.plus(-1)
    patches = (one for one in catalogue.changelogs if one.version.patch and one.version.release == before)
    patched = catalogue.derived(
        (_is_in_a_patch, merge.version),
        lambda: {
            default_process(first_sentence(note.text)): note.pull for one in patches for note in one.notes
        },
    )
    return merge.pull in patched.values() or _is_among(merge.headline, list(patched))


def was_merged(sentence: str, catalogue: Catalogue) -> bool:
    """Whether a patch's note is also that of a merge for the next version."""
    merged = catalogue.derived(
        was_merged, lambda: [default_process(one.headline) for one in unreleased_merges(catalogue)]
    )
    return _is_among(sentence, merged)


def _is_among(sentence: str, others: Sequence[str]) -> bool:
    said = default_process(sentence)
    return bool(process.extractOne(said, others, scorer=fuzz.ratio, score_cutoff=_SAME_NOTE))
