"""How well merges are routed, staged and ranked, judged by what upstream later published.

The rules were tuned on the v1.36 cycle. A route is made from LWKD's words alone: the draft notes are opened
only to mark it.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from bot.catalogue.merges.pulls import describe
from bot.catalogue.merges.routing import Router
from bot.model.catalogue import Catalogue
from bot.model.facts import Facts
from bot.model.merge import Importance, Merge
from bot.model.merge_reports import DraftNote, LwkdIssue, LwkdMerge
from bot.model.version import Version

Row = tuple[str, int, int]

_TUNED_ON = Version(1, 36)


def measure(facts: Facts, catalogue: Catalogue, cases: Path) -> list[Row]:
    router = Router(facts, catalogue.features, catalogue.gates)
    notes = [note for note in facts.records.of(DraftNote) if note.text]
    reports: dict[int, list[LwkdMerge]] = defaultdict(list)
    for issue in sorted(facts.records.of(LwkdIssue), key=lambda issue: issue.week_ending):
        # A merge is routed when it is first told, so what later issues add about it does not count.
        told = set(reports)
        for item in issue.merges:
            if item.pull not in told:
                reports[item.pull].append(item)
    drafted = [
        describe(
            Merge(note.pull, note.version, note.text, action_required=note.action_required), note, (), router
        )
        for note in notes
    ]
    return [
        *_routing(_TUNED_ON, "tuning", notes, reports, router),
        *_routing(_TUNED_ON.plus(1), "not tuned on", notes, reports, router),
        *_promotions(drafted, catalogue),
        *_ranking(drafted, cases / "breaking-notes.tsv"),
    ]


def _routing(
    version: Version, use: str, notes: list[DraftNote], reports: dict[int, list[LwkdMerge]], router: Router
) -> Iterator[Row]:
    labels = {note.pull: set(note.sigs) for note in notes if note.version == version and note.pull in reports}
    routes = {
        pull: describe(Merge(pull, version, reports[pull][0].text), None, reports[pull], router).sigs
        for pull in labels
    }
    routed = {pull: sigs for pull, sigs in routes.items() if sigs}
    right = sum(set(sigs) <= labels[pull] for pull, sigs in routed.items())
    commonest = Counter(sig for sigs in labels.values() for sig in sigs - {"testing"}).most_common(1)
    yield f"Merges, v{version} ({use}): routed to a SIG", len(routed), len(routes)
    yield "  of those, only to SIGs that upstream's labels name", right, len(routed)
    for sig, count in commonest:
        yield f"  baseline: all to the commonest label, {sig}", count, len(routes)


def _promotions(merges: list[Merge], catalogue: Catalogue) -> Iterator[Row]:
    """Against the gate lists, which are generated from the code."""
    steps = [
        (step.stage, merge.stage)
        for merge in merges
        if merge.stage and merge.version in catalogue.listed and merge.version != _TUNED_ON
        for name in merge.gates
        if name in catalogue.gate_by_name and (step := catalogue.gate_by_name[name].at(merge.version))
    ]
    yield (
        "Promoted gates of older drafts that shipped at that stage",
        sum(a is b for a, b in steps),
        len(steps),
    )


def _ranking(merges: list[Merge], labelled: Path) -> Iterator[Row]:
    if not labelled.is_file():
        return
    with labelled.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    pulls, releases = {int(row["pr"]) for row in rows}, {row["release"] for row in rows}
    for name, breaking in (("Breaking notes", True), ("Other notes", False)):
        scores = [
            m.importance for m in merges if str(m.version) in releases and (m.pull in pulls) is breaking
        ]
        for band, least in (("major", Importance.MAJOR), ("notable or above", Importance.NOTABLE)):
            yield f"{name} ranked {band}", sum(score >= least for score in scores), len(scores)
