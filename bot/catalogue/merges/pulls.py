"""One record for each pull request that is merged for a version that is not out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from bot.catalogue.merges.describer import Describer
from bot.catalogue.notes.kind import demotes
from bot.model.cycle import CycleEvent, EventKind
from bot.model.facts import Facts, Release
from bot.model.feature import Evidence, Gate
from bot.model.merge import Merge
from bot.model.merge_reports import DraftNote, LwkdIssue, LwkdMerge, LwkdSection
from bot.model.version import VERSION_PATTERN, Stage
from bot.text.words import FILLER_WORDS, split_words

_WEEK = timedelta(days=7)
_VERSION = re.compile(VERSION_PATTERN)
# Names such as kubectl keep their small letter.
_PLAIN_WORD = re.compile(r"(?!kube|etcd|cgroup|apiserver|[ni]\w+tables)[a-z]+ ")
_ACTION_LABEL = re.compile(r"^\W*action.required\W+", re.I)
_CHERRY_PICK = re.compile(r"\brelease-1\.\d+\b|\bcherry.?pick|\bbackport", re.I)


def reconcile_merges(
    issues: Sequence[LwkdIssue], facts: Facts, latest: Release, describer: Describer
) -> list[Merge]:
    """The most important first. `issues` run from the oldest."""
    # A pull request in two drafts was merged for the older version.
    drafts = sorted(facts.records.of(DraftNote), key=lambda note: note.version, reverse=True)
    notes = {note.pull: note for note in drafts}
    shipped = {note.pull for changelog in facts.changelogs for note in changelog.notes}
    opens, frozen, released = _cycle_days(facts, latest)
    first_issue: dict[int, LwkdIssue] = {}
    items: dict[int, list[tuple[LwkdIssue, LwkdMerge]]] = defaultdict(list)
    for issue in issues:
        for item in filter(_names_something, issue.merges):
            first_issue.setdefault(item.pull, issue)
            items[item.pull].append((issue, item))

    merges = []
    for pull in notes.keys() | first_issue.keys():
        note, first = notes.get(pull), first_issue.get(pull)
        reports = [item for _, item in items[pull]]
        if note and note.text and note.version > latest.version:
            merge = Merge(
                pull, note.version, note.text, labels=note.sigs, action_required=note.action_required
            )
        elif not note and first and opens <= first.week_ending < released:
            # In a freeze LWKD also features pull requests that are held for a later version. Its lists catch
            # up on the last rush for a week longer. After that, the draft notes must confirm each.
            is_listed = any(report.section is not LwkdSection.FEATURED for report in reports)
            if first.week_ending - frozen >= _WEEK * (1 + is_listed):
                continue
            issue, item = min(items[pull], key=lambda pair: list(LwkdSection).index(pair[1].section))
            text, marked = _ACTION_LABEL.subn("", item.text)
            merge = Merge(pull, latest.version.plus(1), _as_sentence(text), action_required=bool(marked))
            merge = replace(merge, lwkd_url=issue.url)
            if pull in shipped or any(_CHERRY_PICK.search(report.text) for report in reports):
                continue
        else:
            continue
        why, why_url = next(((item.why, issue.url) for issue, item in items[pull] if item.why), ("", ""))
        merge = replace(merge, day=first.published if first else None, why=why, why_url=why_url)
        merges.append(describer.describe(merge, note, reports))
    return sorted(merges, key=lambda merge: (-merge.importance, -merge.pull))


def _names_something(item: LwkdMerge) -> bool:
    """An item such as "GA in 1.37" waits for a report that says what it is about."""
    return not FILLER_WORDS.issuperset(split_words(_VERSION.sub("", item.text)))


def undone(merges: Sequence[Merge], facts: Facts, gates: Sequence[Gate]) -> list[Merge]:
    """The promotions that a later pull request takes back, or that their release's list of gates lacks."""
    undoings = {merge for merge in merges if demotes(merge.text)}
    listed = {one.release for one in facts.gate_lists}
    coded = {one.name: one for one in gates if any(Evidence.GATE_LIST in step.sources for step in one.steps)}

    def is_undone(merge: Merge, stage: Stage) -> bool:
        if merge.version in listed and merge.gates and coded.keys() >= set(merge.gates):
            return all(step.stage.rank < stage.rank for name in merge.gates for step in coded[name].steps)
        moves = (one for one in merges if one.stage or one in undoings)
        own = (one for one in moves if set(one.gates) & set(merge.gates))
        return max(own, key=lambda one: one.pull, default=merge) in undoings  # It may be promoted again.

    return [merge for merge in merges if merge.stage and is_undone(merge, merge.stage)]


def _cycle_days(facts: Facts, latest: Release) -> tuple[date, date, date]:
    """When the main branch opens for the next version, when its code is frozen, and when it is due."""
    events = [one for one in facts.records.of(CycleEvent) if one.version == latest.version.plus(1)]
    freezes = (one.at.date() for one in events if one.kind is EventKind.FREEZE and "code" in one.name.lower())
    due = (one.at.date() for one in events if one.kind is EventKind.RELEASE)
    return latest.released or date.max, min(freezes, default=date.max), min(due, default=date.max)


def _as_sentence(text: str) -> str:
    if _PLAIN_WORD.match(text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "!", "?")) else f"{text}."
