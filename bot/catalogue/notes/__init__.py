"""The one classifier of release notes, for a changelog's and for merged pull requests' alike."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from bot.catalogue.notes.audience import audience
from bot.catalogue.notes.harm import weigh
from bot.catalogue.notes.importance import importance
from bot.catalogue.notes.interest import interest
from bot.catalogue.notes.key_sentences import action, effect
from bot.catalogue.notes.kind import closes_a_hole, is_regression, is_severe, kind_of
from bot.model.impact import Impact, NoteKind
from bot.model.merge import Merge
from bot.model.merge_reports import DraftNote
from bot.model.upgrade import Note, ReleaseNotes
from bot.model.version import Version
from bot.model.vulnerability import CVE_ID


def classify(text: str, labels: Collection[str] = (), promotions: Sequence[str] = ()) -> Impact:
    """`labels` are upstream's, such as "bug" or "urgent". `promotions` are LWKD's lines on it, if any."""
    if "security" in labels:
        return Impact(NoteKind.SECURITY, importance=100)
    kind, stage = kind_of(text, labels, promotions)
    harm, weight = weigh(text, labels)
    impact = Impact(
        kind,
        stage,
        harm,
        round(weight, 1),
        who=audience(text, harm),
        effect=effect(text, harm) if harm else "",
        action=action(text) if harm else "",
        urgent="urgent" in labels,
        regression=is_regression(text),
        severe=kind is NoteKind.FIX and is_severe(text),
        fixes_cve=bool(CVE_ID.search(text)) or closes_a_hole(text),
    )
    return replace(impact, importance=importance(text, impact), interest=round(interest(text, impact), 1))


def impact_of(note: Note | Merge) -> Impact:
    """A stored catalogue can be older than the classifier, until the next poll."""
    if note.impact:
        return note.impact
    return _classed(note.text, "urgent" if isinstance(note, Merge) and note.action_required else note.kind)


@lru_cache(maxsize=4096)
def _classed(text: str, label: str) -> Impact:
    return classify(text, [label])


def with_impacts(
    changelogs: Iterable[ReleaseNotes], drafts: Iterable[DraftNote] = ()
) -> tuple[ReleaseNotes, ...]:
    """A changelog's urgent section lacks some of the notes that its draft marked as needing action."""
    marked = {draft.pull for draft in drafts if draft.action_required}

    def classed(note: Note, version: Version) -> Note:
        is_marked = not version.patch and note.kind != "security" and note.pull in marked
        return replace(note, impact=_classed(note.text, "urgent") if is_marked else impact_of(note))

    return tuple(
        replace(one, notes=tuple(classed(note, one.version) for note in one.notes)) for one in changelogs
    )
