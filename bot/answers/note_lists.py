"""A version's notes as one list: from its changelog once it is out, and from its merges until then."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.answers.merges import merges_for
from bot.model.catalogue import Catalogue
from bot.model.merge import Importance
from bot.model.subscription import ALL, GENERAL
from bot.model.version import Version
from bot.text.words import STOP_WORDS, split_words, stems

# In the order that they are read. The keys are the kinds of both a merge and a changelog's note.
_GROUPS = {
    "security": "security",
    "urgent": "urgent",
    "removal": "removed",
    "api-removal": "removed",
    "deprecation": "deprecated",
    "promotion": "promoted",
    "api-change": "api",
    "feature": "new",
    "fix": "fixed",
    "bug": "fixed",
    "other": "other",
}
_ORDER = list(dict.fromkeys(_GROUPS.values()))


@dataclass(frozen=True)
class ListedNote:
    text: str
    url: str
    sigs: tuple[str, ...]
    group: str
    minor: bool = False  # it is about tests, refactorings or Go APIs
    lwkd_url: str = ""

    @property
    def label(self) -> str:
        """Its pull request's number, or its CVE's."""
        return "#" + self.url.rpartition("/")[2] if "/pull/" in self.url else self.url.rpartition("=")[2]


def merged_notes(catalogue: Catalogue, version: Version, sigs: Collection[str]) -> list[ListedNote]:
    """The most important first."""
    return [
        ListedNote(
            merge.text,
            merge.url,
            merge.sigs,
            _GROUPS["urgent" if merge.action_required else merge.kind],
            merge.importance < Importance.NOTABLE,
            merge.lwkd_url,
        )
        for merge in merges_for(catalogue, version, sigs)
    ]


def published_notes(catalogue: Catalogue, version: Version, sigs: Collection[str]) -> list[ListedNote] | None:
    """In reading order. None if the changelog does not have the version."""
    published = next((found for found in catalogue.changelogs if found.version == version), None)
    if published is None:
        return None
    notes = (
        ListedNote(note.text, note.url, note.sigs, _GROUPS.get(note.kind, "other"))
        for note in published.notes
        if not sigs or ALL in sigs or any(sig in sigs for sig in note.sigs or (GENERAL,))
    )
    return sorted(notes, key=lambda note: _ORDER.index(note.group))


def matching(notes: Sequence[ListedNote], words: Sequence[str]) -> list[ListedNote]:
    """Those that hold every word, in any of its forms. Its group counts, so "fixes" finds every fix."""
    wanted = _stems(" ".join(words))
    return [n for n in notes if not wanted or wanted <= _stems(f"{n.text} {n.group} {n.label}", joined=True)]


def grouped(notes: Sequence[ListedNote]) -> list[tuple[str, list[ListedNote]]]:
    groups = ((group, [note for note in notes if note.group == group]) for group in _ORDER)
    return [(group, members) for group, members in groups if members]


def _stems(text: str, *, joined: bool = False) -> set[str]:
    """With `joined`, StatefulSet gives "statefulset" as well as "stateful" and "set"."""
    words = split_words(text) + (split_words(text.lower()) if joined else [])
    return set(stems([word for word in words if word not in STOP_WORDS]))
