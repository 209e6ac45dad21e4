"""Find the feature-gate settings in pasted text.

A paste is rarely a valid document: it is a fragment, a Helm template, or YAML whose newlines chat has
dropped. So this scans for the settings, where a YAML or shell parser would give up.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.check.gate_paste.context import Context
from bot.check.gate_paste.lists import ANCHOR, Entry, IsGate, PastedList, bare_list, list_after, stray_lists
from bot.check.gate_paste.text import plain
from bot.check.gate_settings import Fault, Paste, Setting, Unread
from bot.model.version import Version

_DOCUMENT_BREAK = re.compile(r"(?<!\S)---(?!\S)")
_CAMEL_CASE = re.compile(r"(?<![A-Za-z\d])[A-Z][A-Z\d]*+[a-z][A-Za-z\d]*")


def read_paste(text: str, is_gate: IsGate) -> Paste:
    """`is_gate` knows the real names in any letter case. It decides where nothing else marks a gate."""
    entries: list[Entry] = []
    emulations: list[Version] = []
    has_list = False
    for document in _DOCUMENT_BREAK.split(plain(text)):
        anchors = list(ANCHOR.finditer(document))
        context = Context(document, anchors)
        entries += _entries(document, anchors, context, is_gate)
        emulations += context.emulations.values()
        has_list = has_list or any(anchor["sign"] for anchor in anchors)
    once = dict.fromkeys(entries)
    return Paste(
        tuple(entry for entry in once if isinstance(entry, Setting)),
        tuple(entry for entry in once if isinstance(entry, Fault)),
        tuple(entry for entry in once if isinstance(entry, Unread)),
        tuple(dict.fromkeys(emulations)),
        has_list,
    )


def _entries(
    text: str, anchors: Sequence[re.Match[str]], context: Context, is_gate: IsGate
) -> Iterator[Entry]:
    taken: set[int] = set()

    def take(found: PastedList, *, needs_value: bool = True) -> Iterator[Entry]:
        for match in found.matches:
            taken.update(range(*match.span()))
        return found.entries(needs_value=needs_value)

    if not anchors:
        yield from take(bare_list(text, is_gate), needs_value=False)
    for anchor, end in zip(anchors, [*(anchor.start() for anchor in anchors[1:]), len(text)], strict=False):
        owner, emulated = context.owner(anchor), context.emulated(anchor)
        for entry in take(list_after(anchor, end, is_gate)):
            if isinstance(entry, Setting):
                entry = replace(entry, owner=entry.owner or owner, emulated=emulated)
            yield entry
    for found in stray_lists(text, taken, is_gate):
        if not context.names_another_thing(found.matches[0].start()):
            yield from take(found)
    # The safety net: no layout, however unforeseen, may hide a real gate.
    for word in _CAMEL_CASE.finditer(text):
        if is_gate(word[0]) and word.start() not in taken and not context.names_another_thing(word.start()):
            yield Unread("", word[0])
