"""A Feature for each KEP, and for each gate that belongs to none."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

from bot.catalogue.descriptions import describe
from bot.catalogue.gate_links import milestones, words
from bot.catalogue.merges.routing import SigRouter
from bot.catalogue.ownership import ABANDONED, Ties, tie
from bot.catalogue.releases import reconcile_releases
from bot.catalogue.timeline import (
    AnnouncedStage,
    KepEvidence,
    further_steps,
    reconcile_timeline,
    retired_thing,
)
from bot.model.addresses import GATES_URL
from bot.model.facts import Facts, Kep, Milestone
from bot.model.feature import Evidence, Feature, Gate, Step, lasting_steps
from bot.model.manual import ManualSection
from bot.model.post import Post, PostKind
from bot.model.version import Stage, Version

_KEPS = "https://github.com/kubernetes/enhancements/tree/master/keps/"
_MOST_LABELS = 4  # a note with more is about many gates
_LONG_BEFORE = timedelta(days=180)
_POST_EVIDENCE = {PostKind.ANNOUNCEMENT: Evidence.ANNOUNCEMENT, PostKind.PREVIEW: Evidence.PREVIEW}


def reconcile_features(
    facts: Facts, gates: Sequence[Gate], posts: Sequence[Post], latest: Version
) -> tuple[tuple[Feature, ...], tuple[Gate, ...]]:
    """The features, and the gates with their features and components filled in."""
    facts = replace(facts, keps=_with_retries_marked(facts.keps))
    ids = _ids(facts.keps)
    claims = _claims(posts)
    dated = [_dated(kep, claims.get(ids[kep.folder], ())) for kep in facts.keps]
    ties = tie(dated, gates, facts.gate_pages)
    announced = frozenset(
        post.release
        for post in posts
        if post.kind is PostKind.ANNOUNCEMENT and post.release and post.mentions
    )
    listed = frozenset(gate_list.release for gate_list in facts.gate_lists)
    days = {release.version: release.released for release in reconcile_releases(facts.releases, posts, ())}
    features = []
    for kep in facts.keps:
        own_claims = claims.get(ids[kep.folder], ())
        followed, used = ties.followed[kep.folder], ties.used[kep.folder]
        record = KepEvidence(
            kep, followed, used, own_claims, latest, announced, listed, gates_known=bool(gates)
        )
        record = replace(record, gate_predates=_gate_predates(kep, followed, days))
        feature = _kep_feature(record, ids, _successor(kep, facts.keps, ties, ids))
        own = (gate for gate in used if ties.users[gate.name][0].folder == kep.folder)
        features.append(replace(feature, further_steps=further_steps(feature, own) if followed else ()))
    owned = {gate.name: ties.users[gate.name][0] for gate in gates if ties.users[gate.name]}
    tied, noted_sig = [], _sigs_by_notes(facts)
    for gate in gates:
        users = tuple(ids[kep.folder] for kep in ties.users[gate.name])
        if not users:
            kindred = _kindred_kep(gate, owned)
            features.append(_gate_feature(gate, kindred, kindred.sig if kindred else noted_sig(gate)))
        tied.append(
            replace(gate, features=users or (gate.name,), components=ties.components.get(gate.name, ()))
        )
    manual = facts.records.of(ManualSection)
    return describe(features, tied, posts, manual, latest, facts.changelogs), tuple(tied)


def _gate_predates(kep: Kep, followed: Sequence[Gate], days: Mapping[Version, date | None]) -> bool:
    """Whether the gate shipped long before the KEP was written, and the KEP too puts its alpha later.

    The oldest KEPs were written after their features, so only a gate from the time of the lists counts.
    """
    first = followed[0].steps[0] if followed else None
    if not first or first.stage is not Stage.ALPHA or Evidence.GATE_LIST not in first.sources:
        return False
    alpha = next((known.version for known in kep.milestones if known.stage is Stage.ALPHA), first.version)
    out = days.get(first.version.release)
    return bool(out and kep.created and kep.created - out > _LONG_BEFORE and alpha > first.version)


def _kindred_kep(gate: Gate, owned: Mapping[str, Kep]) -> Kep | None:
    """The KEP of the longest gate whose name is part of this one's, as `AppArmor` is of `AppArmorFields`."""
    parents = (name for name in owned if name in gate.name)
    return owned.get(max(parents, key=len, default=""))


def _sigs_by_notes(facts: Facts) -> Callable[[Gate], str]:
    """Finds a gate's SIG among the labels of the first release note that names it."""
    router = SigRouter(facts, ())
    oldest_first = sorted(facts.changelogs, key=lambda published: published.version)
    notes = [note for published in oldest_first for note in published.notes if note.sigs]

    def sig(gate: Gate) -> str:
        named = (note for note in notes if gate.name in note.text and len(note.sigs) <= _MOST_LABELS)
        note = next((note for note in named if re.search(rf"\b{gate.name}\b", note.text)), None)
        return next(iter(router.merge_sigs(note.text, (), note.sigs)), "") if note else ""

    return sig


def _gate_feature(gate: Gate, kindred: Kep | None, sig: str) -> Feature:
    removed = bool(gate.steps) and gate.steps[-1].stage is Stage.REMOVED
    return Feature(
        id=gate.name,
        title=gate.name,
        url=f"{GATES_URL}{'-removed' if removed else ''}/#{gate.name}",
        sig=sig or None,
        summary=gate.description,
        gates=(gate.name,),
        follows=(gate.name,),
        timeline=tuple(lasting_steps(gate)),
        disputes=gate.disputes,
        see_also=(str(kindred.number),) if kindred and kindred.number else (),
    )


def _with_retries_marked(keps: Sequence[Kep]) -> tuple[Kep, ...]:
    """A graduation that was proposed a second time did not happen the first, whatever that KEP says."""

    def subject(kep: Kep) -> frozenset[str] | None:
        return words(kep.title) - {"api"} if kep.title.lower().startswith("graduate ") else None

    newest = {subject(kep): kep.number for kep in sorted(keps, key=lambda kep: kep.number or 0)}
    return tuple(
        replace(kep, status="replaced", superseded_by=(later,))
        if subject(kep) and (later := newest[subject(kep)]) and later != kep.number
        else kep
        for kep in keps
    )


def _ids(keps: Sequence[Kep]) -> dict[str, str]:
    """By folder. Where KEPs share a number, the live one keeps it."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for kep in sorted(keps, key=lambda kep: (kep.status in ABANDONED, kep.folder)):
        choices = (str(kep.number or ""), kep.folder.rpartition("/")[2], kep.folder)
        ids[kep.folder] = next(choice for choice in choices if choice and choice not in taken)
        taken.add(ids[kep.folder])
    return ids


def _claims(posts: Sequence[Post]) -> dict[str, list[AnnouncedStage]]:
    claims: dict[str, list[AnnouncedStage]] = defaultdict(list)
    for post in reversed(posts):
        if post.release and (source := _POST_EVIDENCE.get(post.kind)):
            for mention in post.mentions:
                if mention.kep and mention.stage:
                    claims[str(mention.kep)].append(
                        AnnouncedStage(mention.stage, post.release.release, source)
                    )
    return claims


def _dated(kep: Kep, claims: Sequence[AnnouncedStage]) -> Kep:
    """The oldest KEPs have no milestones to match a gate with, but an announcement may give one."""
    announced = (
        Milestone(claim.stage, claim.version) for claim in claims if claim.source is Evidence.ANNOUNCEMENT
    )
    return kep if milestones(kep) else replace(kep, milestones=tuple(announced))


def _kep_feature(record: KepEvidence, ids: Mapping[str, str], successor: str | None) -> Feature:
    kep = record.kep
    timeline, disputes = reconcile_timeline(record)
    withdrawn, retires = kep.status in ABANDONED, retired_thing(record)
    gates = [gate.name for gate in record.used] or [gate.name for gate in kep.gates]
    return Feature(
        id=ids[kep.folder],
        title=kep.title.rstrip("."),
        kep=kep.number,
        url=_KEPS + kep.folder,
        sig=kep.sig or None,
        other_sigs=kep.other_sigs,
        summary=kep.summary,
        status=kep.status,
        gates=tuple(gates),
        follows=() if retires else tuple(gate.name for gate in record.followed),
        timeline=timeline,
        disputes=disputes,
        withdrawn=withdrawn,
        withdrawn_in=_withdrawn_in(timeline) if withdrawn else None,
        replaced_by=successor,
        retires=retires or _superseded_behaviour(kep, timeline),
        see_also=tuple(str(number) for number in kep.see_also),
        readme=kep.readme,
        authors=kep.authors,
        aims_at=kep.latest_milestone,
        gate_predates=record.gate_predates,
    )


def _superseded_behaviour(kep: Kep, timeline: Sequence[Step]) -> str:
    """A KEP whose gate is born deprecated changes a behaviour at once. What is going is the way back."""
    born_deprecated = bool(timeline) and timeline[0].stage is Stage.DEPRECATED
    return f"the opt-out from “{kep.title}”" if born_deprecated else ""


def _withdrawn_in(timeline: Sequence[Step]) -> Version | None:
    return next((step.version for step in reversed(timeline) if step.stage.rank > Stage.STABLE.rank), None)


def _successor(kep: Kep, keps: Sequence[Kep], ties: Ties, ids: Mapping[str, str]) -> str | None:
    history = _history(kep, ties)
    removed_in = history[-1].version if history and history[-1].stage is Stage.REMOVED else None
    if kep.status not in ABANDONED and not removed_in:
        return None
    named = (*kep.superseded_by, *kep.readme.successors)
    citing = [(other, _history(other, ties)) for other in keps if kep.number in other.see_also]
    heirs = [
        *(other for number in named for other in keps if other.number == number),
        *(other for other in keps if kep.number in other.replaces),
        *(ties.users[gate.name][0] for gate in ties.used[kep.folder]),
        *(other for other, steps in citing if steps and steps[0].version == removed_in),
    ]
    live = (heir for heir in heirs if heir.status not in ABANDONED and heir.folder != kep.folder)
    return next((ids[heir.folder] for heir in live), None)


def _history(kep: Kep, ties: Ties) -> list[Step]:
    followed = ties.followed[kep.folder]
    return lasting_steps(followed[-1]) if followed else []
