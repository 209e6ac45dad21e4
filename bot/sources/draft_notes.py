"""The release team's draft of the next release's notes: one entry for each merged pull request."""

import re

import msgspec

from bot.model.merge_reports import DraftNote
from bot.model.version import Version
from bot.sources.note_text import note_blocks, note_text, unquoted
from bot.sources.prose.document import Link, Passage
from bot.sources.prose.references import kep_references
from bot.sources.source import File
from bot.summary import capitalised
from bot.text.decoding import decode

_ACTION_LABEL = re.compile(r"\[?\bACTION.REQUIRED\b\]?:?|(?<![Nn]o )\[?\b(?i:action.required)\]?:")
# The last is the pull request template's own advice, left where the note should be.
_NO_NOTE = re.compile(r"\W*(?:none|n/a|When adding links which point to .*)?\W*", re.I | re.S)


class _Link(msgspec.Struct):
    url: str = ""


class _Entry(msgspec.Struct):
    pr_number: int
    text: str
    sigs: list[str] | None = None
    kinds: list[str] | None = None
    documentation: list[_Link] | None = None
    action_required: bool = False
    do_not_publish: bool = False


def read_draft_notes(file: File[DraftNote]) -> list[DraftNote]:
    """The file is named by its version."""
    version = Version.parse(file.name)
    assert version is not None
    try:
        entries = msgspec.json.decode(decode(file.data), type=dict[str, msgspec.Raw])
    except msgspec.MsgspecError as error:
        raise ValueError(f"the file is not a JSON object of notes: {error}") from error
    notes = []
    for key, raw in entries.items():
        try:
            notes.append(_note(msgspec.json.decode(raw, type=_Entry), version))
        except msgspec.MsgspecError as error:
            file.passed_over.append(f"note {key}: {error}")
    if len(notes) * 2 < len(entries):
        raise ValueError(f"most notes are unreadable, such as {file.passed_over[0]}")
    if file.earlier and not notes:
        raise ValueError(f"the file has no notes, and had {len(file.earlier)}")
    return notes


def _note(entry: _Entry, version: Version) -> DraftNote:
    if entry.do_not_publish or _NO_NOTE.fullmatch(entry.text):
        # Kept without its words, so that LWKD's report of the same pull request is withheld too.
        return DraftNote(entry.pr_number, version, "")
    opening, *marked = _ACTION_LABEL.split(note_text(*note_blocks(entry.text)))
    text = " ".join([opening, *(capitalised(part.strip()) for part in marked)])
    links = tuple(Link("", link.url) for link in entry.documentation or ())
    return DraftNote(
        pull=entry.pr_number,
        version=version,
        text=unquoted(" ".join(text.split()).removeprefix("• ")),
        sigs=tuple(entry.sigs or ()),
        kinds=tuple(entry.kinds or ()),
        action_required=entry.action_required or bool(marked),
        keps=tuple(found.number for found in kep_references(Passage("p", text, links))),
    )
