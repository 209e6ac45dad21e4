"""A release of Kubernetes and its patches as lines, with those of their notes that are the reader's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bot.catalogue.merges.describer import describe_note
from bot.catalogue.notes import impact_of
from bot.catalogue.notes.kind import demotes, ends_a_gate
from bot.digest import weight
from bot.digest.actions import under_a_stage
from bot.digest.features import subject_of
from bot.digest.gates import ended_gates, gates_ended
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.merges import was_merged
from bot.digest.notes import interest, noted
from bot.digest.reader import Reader
from bot.model.catalogue import Catalogue
from bot.model.change import NewPatch, NewRelease
from bot.model.impact import NOTABLE, Harm, NoteKind
from bot.model.merge import Merge
from bot.model.upgrade import Note
from bot.model.version import Version

_FLIPS = re.compile(r"(?:^|gate (?:has been|is now) )(?:en|dis)abled? ", re.I)
_NO_NOTE = re.compile(r"(?:none\W*)+", re.I)


def release_lines(changes: Sequence[NewRelease], reader: Reader) -> Iterator[Line]:
    catalogue = reader.catalogue
    for change in changes:
        version, known = change.version, catalogue.release_by_version.get(change.version)
        line = Line(Section(Part.SMALL_PRINT), weight.RELEASE, known.name if known else "", change.url)
        line = replace(line, form="release", version=version, feature="release")
        yield replace(line, command=f"upgrade {version.plus(-1)} {version}")
        yield from reader.own(warnings_of(version, catalogue))


def patch_lines(changes: Sequence[NewPatch], reader: Reader) -> Iterator[Line]:
    """A fix is picked into several branches, and is told once with all of them."""
    patches = sorted(changes, key=lambda patch: patch.version, reverse=True)
    links = tuple((f"v{patch.version}", patch.url) for patch in patches)
    if reader.sigs:  # Anyone else gets only those that mend their clusters, which are not the newest.
        yield Line(Section(Part.PATCHES), weight.WORTH_SENDING, "", form="patches", links=links)
    lines: dict[str, Line] = {}
    for patch in patches:
        fixes = reader.catalogue.derived(
            (patch_lines, patch.version), partial(_fixes, patch, reader.catalogue)
        )
        advisories = [line for line in fixes if line.mark is Mark.SECURITY]
        for line in (*advisories, *reader.own(line for line in fixes if line not in advisories)):
            told = lines.get(words := line.headline.lower().rstrip("."), line)
            lines[words] = replace(told, items=tuple(dict.fromkeys((*told.items, f"v{patch.version}"))))
    yield from lines.values()


def warnings_of(version: Version, catalogue: Catalogue) -> list[Line]:
    return catalogue.derived((warnings_of, version), partial(_warnings, version, catalogue))


def _warnings(version: Version, catalogue: Catalogue) -> list[Line]:
    lines = []
    staged = {one.id for one in catalogue.features if one.since and one.since.version == version}
    for note in _notes(replace(version, patch=0), catalogue):
        impact = impact_of(note)
        if impact.urgent or impact.breaks or impact.fixes_cve or (impact.is_vital and impact.action):
            merge = _described(note, version, catalogue)
            if not (impact := impact_of(merge)).is_vital:
                continue
            line = Line(Section(Part.SHIPPED, version), weight.RELEASE_WARNING, "", note.url, "noted")
            line = noted(
                replace(line, version=version, sigs=merge.sigs, stage=impact.stage), note.text, impact
            )
            if impact.stage and _feature_of(merge, catalogue) in staged:
                line = replace(line, detail=under_a_stage(note.text, impact))
            stops = impact.harm in (Harm.STARTUP, Harm.API, Harm.REMOVAL)
            if (stops or (impact.action and impact.breaks)) and line.label != "authors":
                worth = weight.RELEASE_BREAK + stops + bool(impact.action)
                line = replace(line, weight=max(line.weight, worth))
            # The lists of gates tell of one that is only removed or locked.
            ends = merge.gates and (impact.harm is Harm.STARTUP or ends_a_gate(note.text))
            is_listed = ends and gates_ended(merge.headline) and not impact.fixes_cve
            if not merge.gates and ends_a_gate(line.headline) and not impact.urgent:  # such as kubeadm's
                line = replace(ended_gates(line, merge, catalogue), sigs=line.sigs)
            if impact.urgent or impact.action or not is_listed:
                lines.append(replace(line, feature=_feature_of(merge, catalogue)))
    return lines


def _fixes(patch: NewPatch, catalogue: Catalogue) -> list[Line]:
    """A fix that can be installed today outweighs one that is only merged."""
    lines = []
    for note in _notes(patch.version, catalogue):
        merge = _described(note, patch.version, catalogue)
        impact = impact_of(merge)
        is_grave = impact.newsworthy and impact.importance > NOTABLE
        worth = weight.PATCHED_HARM if is_grave else interest(impact) * (impact.importance >= NOTABLE)
        gates = filter(None, map(catalogue.gate_by_name.get, merge.gates))
        is_dated = any(step.version == patch.version for gate in gates for step in gate.steps)
        flips = merge.gates and (_FLIPS.search(merge.headline) or demotes(note.text))
        if is_dated or flips:  # The gate lists may lag.
            worth = weight.NEW_DEFAULT
        line = Line(Section(Part.PATCHES), worth, "", note.url or patch.url)
        line = noted(replace(line, form="patched", sigs=merge.sigs), note.text, impact)
        if not line.is_warning and not merge.gates and was_merged(line.headline, catalogue):
            line = replace(line, name=line.title, rest="", detail="", label="backport")  # The news is where.
        if impact.kind is NoteKind.SECURITY:
            line = _advisory(line, note, patch.version, catalogue)
        fixed = line.predicate.removeprefix("fix ") if line.predicate.startswith("fix ") else ""
        about = _feature_of(merge, catalogue)
        lines.append(replace(line, feature=about, previous=patch.version, predicate=fixed))
    return lines


def _advisory(line: Line, note: Note, version: Version, catalogue: Catalogue) -> Line:
    """It goes to everybody, so one that is rated low leaves the title to a SIG's own news."""
    advisories = (
        one for notes in catalogue.changelogs if notes.version == version for one in notes.advisories
    )
    advisory = next((one for one in advisories if one.id in note.text), None)
    severity, fixed = (advisory.severity, advisory.fixed) if advisory else ("", ())
    line = replace(line, form="advisory", title=line.headline.rstrip("."), status=severity, sigs=())
    line = replace(line, items=tuple(f"v{one}" for one in sorted(set(fixed), reverse=True) if one.patch))
    return replace(line, weight=weight.MILD_ADVISORY.get(severity, line.weight))


def _notes(version: Version, catalogue: Catalogue) -> Iterator[Note]:
    notes = (note for one in catalogue.changelogs if one.version == version for note in one.notes)
    return (note for note in notes if not _NO_NOTE.fullmatch(note.text))


def _described(note: Note, version: Version, catalogue: Catalogue) -> Merge:
    """What needs action goes to all its labels rather than to nobody."""
    merge = describe_note(note, version, catalogue)
    is_plain = impact_of(merge).urgent or len(note.sigs) == 1
    return replace(merge, sigs=merge.sigs or (note.sigs if is_plain else ()))


def _feature_of(merge: Merge, catalogue: Catalogue) -> str:
    """That of its gate, or else the one whose point is to end what it names."""
    if merge.gates:
        return subject_of(merge.gates[0], catalogue)
    named = filter(None, map(catalogue.feature_by_id.get, merge.features))
    return next((one.id for one in named if one.retires), "")
