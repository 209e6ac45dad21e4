"""The sentence that a digest shows under the name of a feature or a gate, from all that was written on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.catalogue.descriptions import is_own, turns_it_on
from bot.catalogue.notes import impact_of
from bot.model.catalogue import Catalogue
from bot.model.facts import Kep
from bot.model.feature import Feature, Gate, Step
from bot.model.impact import NoteKind
from bot.model.manual import ManualSection
from bot.model.merge import Merge
from bot.model.post import PostKind
from bot.model.version import Version
from bot.summary import Offer, Writer, feature_line, offers_in, offers_of

_Subject = TypeVar("_Subject", Feature, Gate)
_Offers = Iterator[tuple[str, Iterable[Offer]]]  # on the feature or the gate of that name

_RECENT = 8  # releases. A digest has nothing to tell of what has not moved for so long.
_NAME = re.compile(r"\b[A-Z]\w+")


def with_lines(catalogue: Catalogue, keps: Sequence[Kep]) -> Catalogue:
    offers = offers_by_subject(catalogue, keps, _RECENT)

    def lined(subject: _Subject, key: str) -> _Subject:
        best = feature_line(subject.name, offers[key]) if key in offers else None
        return replace(subject, line=best.text, line_credit=best.credit) if best else subject

    return replace(
        catalogue,
        features=tuple(lined(one, one.id) for one in catalogue.features),
        gates=tuple(lined(one, one.name) for one in catalogue.gates),
    )


def offers_by_subject(catalogue: Catalogue, keps: Sequence[Kep], releases: int) -> dict[str, list[Offer]]:
    """By the id of each feature that has moved in so many releases, and the name of each such side gate."""
    latest = catalogue.latest.version if catalogue.latest else Version(1, 0)

    def has_moved(steps: Sequence[Step]) -> bool:
        return not steps or steps[-1].version.minor > latest.minor - releases

    features = {one.id: one for one in catalogue.features if has_moved(one.timeline)}
    subjects = {gate.name: gate.name for gate in catalogue.gates if has_moved(gate.steps)}
    for feature in catalogue.features:
        for gate in (catalogue.gate_by_name.get(name) for name in feature.follows):
            if feature.kep and gate and is_own(feature, gate):
                subjects.pop(gate.name, None)
                if feature.id in features and turns_it_on(gate) and not feature.retires:
                    subjects[gate.name] = feature.id
    offers: dict[str, list[Offer]] = defaultdict(list)
    for name, found in _of_keps(keps, features):
        offers[name] += found
    described = {name: one for name, one in features.items() if not one.retires}
    for name, found in (
        *_of_posts(catalogue, described, latest),
        *_of_gates(catalogue, subjects),
        *_of_merges(catalogue, described, subjects),
    ):
        offers[name] += found
    return {name: list({one.text: one for one in found}.values()) for name, found in offers.items() if found}


def _of_keps(keps: Sequence[Kep], features: dict[str, Feature]) -> _Offers:
    by_folder = {one.url.partition("/keps/")[2]: one for one in features.values()}
    for kep in keps:
        if feature := by_folder.get(kep.folder):
            yield feature.id, offers_of(Writer.KEP, kep.summary, kep.readme.summary_score, kep.runners_up)


def _of_posts(catalogue: Catalogue, features: dict[str, Feature], latest: Version) -> _Offers:
    """Once a release is out, its preview no longer speaks for it."""
    for post in catalogue.posts:
        if post.kind is PostKind.POST and post.release and len(post.keps) == 1:
            if str(post.keps[0]) in features:
                yield str(post.keps[0]), offers_in(Writer.BLOG, post.title, post.line)
        elif post.kind is not PostKind.PREVIEW or (post.release or latest) > latest:
            for one in (one for one in post.mentions if str(one.kep) in features):
                yield str(one.kep), offers_of(Writer.RELEASE, one.summary, one.summary_score, one.runners_up)


def _of_gates(catalogue: Catalogue, subjects: dict[str, str]) -> _Offers:
    """From a gate's page, the manual, and the notes that brought or promoted it."""
    for gate in (one for one in catalogue.gates if one.name in subjects):
        yield subjects[gate.name], offers_in(Writer.GATE_PAGE, gate.name, gate.description)
    for one in (one for one in catalogue.records.of(ManualSection) if one.gate in subjects):
        yield subjects[one.gate], offers_of(Writer.MANUAL, one.summary, one.summary_score, one.runners_up)
    for published in (one for one in catalogue.changelogs if not one.version.patch):
        for note in published.notes:
            kind = impact_of(note).kind
            names = {name for name in _NAME.findall(note.text) if name in catalogue.gate_by_name}
            if len(names) == 1 and (name := names.pop()) in subjects:
                is_new = not catalogue.gate_by_name[name].at(published.version.release.plus(-1))
                if kind is NoteKind.PROMOTION or (kind is NoteKind.FEATURE and is_new):
                    yield subjects[name], offers_in(Writer.NOTE, name, note.text)


def _of_merges(catalogue: Catalogue, features: dict[str, Feature], subjects: dict[str, str]) -> _Offers:
    for merge in catalogue.records.of(Merge):
        feature = features.get(merge.features[0]) if merge.features else None
        gate = merge.gates[0] if merge.gates else ""
        subject = subjects.get(gate) or (feature.id if feature else gate)
        is_new = not catalogue.gate_by_name.get(gate) if gate else feature and not feature.current
        if subject and (merge.stage or (merge.kind is NoteKind.FEATURE and is_new)):
            name = gate or (feature.name if feature else "")
            yield subject, offers_in(Writer.NOTE, name, merge.text, credit=merge.lwkd_url)
            yield subject, offers_in(Writer.LWKD, name, merge.why, credit=merge.why_url)
