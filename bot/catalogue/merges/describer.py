"""What a merge or a changelog's note is about, whose news it is and how much it matters."""

from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.merges.feature_words import FeatureWords
from bot.catalogue.merges.gate_names import GateNames
from bot.catalogue.merges.routing import SigRouter
from bot.catalogue.notes import classify, impact_of
from bot.catalogue.notes.experiments import Experiments
from bot.catalogue.notes.importance import URGENT
from bot.catalogue.notes.kind import ends_a_gate, says_promoted
from bot.catalogue.notes.patterns import METRIC, found, plain
from bot.model.catalogue import Catalogue
from bot.model.facts import Facts
from bot.model.feature import Feature, Gate
from bot.model.impact import FIRM, MAJOR, NOTABLE, Harm, NoteKind
from bot.model.merge import Merge
from bot.model.merge_reports import DraftNote, LwkdMerge, LwkdSection
from bot.model.schema import ObjectType
from bot.model.upgrade import Note
from bot.model.version import Version

_A_SENTENCE = 9  # words; fewer are a pull request's title
_GUESSED = (Harm.STRICTER, Harm.BEHAVIOUR)


class Describer:
    def __init__(
        self, facts: Facts, features: Sequence[Feature], gates: Sequence[Gate], types: Sequence[ObjectType]
    ) -> None:
        self.router = SigRouter(facts, features)
        self._names = GateNames(facts.keps, features, gates)
        self._words = FeatureWords(features)
        self._experiments = Experiments(gates, types)

    def describe(
        self, merge: Merge, note: DraftNote | None = None, reports: Sequence[LwkdMerge] = ()
    ) -> Merge:
        """The merge with its kind, features, SIGs and importance."""
        names = self._names
        # LWKD lists the ends of several gates in one item, each with its own pull request.
        others = () if ends_a_gate(merge.text) else (report.text for report in reports)
        text = " ".join(dict.fromkeys([merge.text, *others]))
        keps = [*(note.keps if note else ()), *(number for report in reports for number in report.keps)]
        listed = [report.text for report in reports if report.section is LwkdSection.PROMOTIONS]
        labels = [*(note.kinds if note else ()), *["urgent"] * merge.action_required]
        impact = merge.impact or classify(merge.text, labels, listed)
        if merge.why:  # It then stands under the title, and may be all that explains it.
            impact = replace(impact, interest=max(impact.interest, classify(merge.why).interest))
        if merge.lwkd_url and len(merge.text.split()) < _A_SENTENCE and impact.harm in _GUESSED:
            impact = replace(impact, weight=min(impact.weight, FIRM / 2))  # Its note will say if it breaks.
        kind, stage = impact.kind, impact.stage
        subject = " ".join([merge.headline * says_promoted(merge.text), *listed])
        # A promotion may mention other gates, which it does not promote. Metrics have a stage of their own.
        gates = names.named(subject if stage else text)
        worded = self._words.find(merge.text, merge.version)
        of_metrics = not (gates or worded) and bool(found(METRIC, plain(subject)))
        if stage and not gates and not of_metrics and impact.importance >= NOTABLE:
            gates = names.spelt_out(subject)
        features = names.features(gates, () if stage and gates else keps)
        is_nicknamed = not features and not of_metrics and impact.importance >= NOTABLE
        if stage and is_nicknamed and (meant := self._words.promoted(subject, stage, merge.version)):
            features = (meant.id,)
            if names.promoted(features, (), stage, merge.version):  # or else only some part of it moves
                gates = gates or meant.follows[-1:] or meant.gates[:1]
        if not features and not gates:
            features = worded
        for_owner = (
            merge.action_required or bool(stage and not of_metrics) or bool(names.named(merge.headline))
        )
        for_owner |= kind is NoteKind.FEATURE and bool(
            keps or gates or names.are_new(features, merge.version)
        )
        owned = features or (names.owners(merge.headline) if ends_a_gate(merge.text) else ())
        for_owner |= owned != features
        sigs = self.router.merge_sigs(f"{text} {merge.why}", owned, merge.labels, for_owner=for_owner)
        if impact.is_vital and impact.harm is not Harm.AUTHORS:
            affected = self.router.affected_sigs(merge.text, merge.labels, urgent=impact.urgent)
            sigs = tuple(dict.fromkeys((*sigs, *affected)))
        if "etcd" in sigs and "api-machinery" in merge.labels:  # It is the API server's use of etcd.
            sigs = tuple(dict.fromkeys((*sigs, "api-machinery")))
        if stage:
            features = () if of_metrics else names.promoted(features, gates, stage, merge.version)
        featured = any(report.section is LwkdSection.FEATURED for report in reports)
        score = impact.importance
        if NOTABLE <= score < URGENT:
            score = min(score + 5 * bool(features) + 8 * featured, URGENT - 1)
        return replace(
            merge,
            kind=kind,
            stage=stage,
            gates=gates,
            features=features,
            sigs=sigs,
            impact=self._experiments.weighed(impact, merge.text, gates, merge.version),
            importance=max(score, MAJOR * bool(stage and (gates or features))),
        )


def describe_note(note: Note, version: Version, catalogue: Catalogue) -> Merge:
    """A note of that version's changelog, by the rules for a merge."""
    types = catalogue.records.of(ObjectType)
    describer = catalogue.derived(
        Describer,
        lambda: Describer(Facts(groups=catalogue.groups), catalogue.features, catalogue.gates, types),
    )
    impact = impact_of(note)
    merge = Merge(note.pull or 0, version.release, note.text, labels=note.sigs, impact=impact)
    return describer.describe(replace(merge, action_required=impact.urgent))
