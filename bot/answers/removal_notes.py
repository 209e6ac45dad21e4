"""Find the release note that says a flag, a field or a metric is gone."""

import re
from collections.abc import Iterator

from bot.model.catalogue import Catalogue
from bot.model.upgrade import Note
from bot.model.version import Version
from bot.text.sentences import sentences

_GONE = re.compile(
    r"(?<!be )(?<!not )\b(?:remov(?:e|es|ed|al of)|drop(?:s|ped)?|deleted|renamed?|replaced)\b"
    r"|\bno longer (?:available|supported|accepted|exists?)\b",
    re.I,
)
# What follows these words is what to use instead, or what is yet to go.
_NOT_GONE = re.compile(
    r"\b(?:in favou?r of|(?:replaced|superseded) (?:by|with)|renamed to|use|(?:will|may|to) be removed)\b.*",
    re.I,
)


def removal_note(catalogue: Catalogue, name: str, release: Version) -> Note | None:
    """A note of that minor which removes or renames `name`. Give a flag with its dashes."""
    named = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    for published in catalogue.changelogs:
        if published.version.release == release.release:
            for note in published.notes:
                if name in note.text and any(map(named.search, _removals(note.text))):
                    return note
    return None


def _removals(text: str) -> Iterator[str]:
    """The parts of a note that name what is gone. A list belongs to the sentence that opens it."""
    opened = False
    for sentence in sentences(text):
        told = _NOT_GONE.sub("", sentence)
        if _GONE.search(sentence) or (opened and sentence.startswith("•")):
            opened = "•" in sentence
            yield told
