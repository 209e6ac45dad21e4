"""Removed and locked gates as lines. They are names to search one's files for, so a digest lists them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from bot.catalogue.notes import impact_of
from bot.catalogue.notes.key_sentences import action
from bot.catalogue.notes.kind import ends_a_gate
from bot.digest import weight
from bot.digest.features import owner_of
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.reader import Reader
from bot.model.catalogue import Catalogue
from bot.model.change import GateEvent, GateLocked, GateRemoved
from bot.model.impact import NoteKind
from bot.model.merge import Merge
from bot.model.version import Version
from bot.text.sentences import first_sentence

GATE_NAME = re.compile(r"\b[A-Z]+[a-z\d]+[A-Z]\w*")

_LISTS = ("gates-removed", "gates-locked")
# What follows may name a component or a kind.
_CLAUSE_ON_GATES = re.compile(r".*?[A-Z]\w+`? feature.?gates?\b(?=[;,]| which)")
_MISSPELT = 94  # percent alike


def gate_lists(events: Iterable[GateEvent], reader: Reader) -> Iterator[Line]:
    """Of a release."""
    for event in events:
        line = Line(Section(Part.SHIPPED, event.version), weight.GATE_LIST, "", mark=Mark.BREAKS)
        line = replace(line, version=event.version, items=(event.gate,), watched=reader.is_watching(event))
        feature = owner_of(event.gate, reader.catalogue)
        if not isinstance(event, GateRemoved):
            presumed = isinstance(event, GateLocked) and event.presumed
            yield replace(line, form="gates-locked", setting=_state(event.default), unconfirmed=presumed)
        elif advice := _advice(event.version, reader.catalogue).get(event.gate):
            yield replace(line, form="gates-removed", detail=advice)
        elif feature and feature.follows[-1] != event.gate:  # The gate is gone, but its feature goes on.
            line = replace(line, form="gate-replaced", items=(event.gate, feature.follows[-1]))
            yield reader.placed(replace(line, name=feature.name, url=event.url), event)
        else:
            yield replace(line, form="gates-removed")


def ended_gates(line: Line, merge: Merge, catalogue: Catalogue) -> Line:
    """Of a merge that opens by ending a gate. That stops a component, unless it is only deprecated."""
    is_removal = merge.kind is NoteKind.REMOVAL
    if not is_removal and "lock" not in merge.headline.lower():
        has_an_effect = impact_of(merge).breaks or "by default" in merge.text
        return line if has_an_effect else replace(line, mark=None, label="", weight=weight.TRIVIA)
    is_kubeadms = "kubeadm" in merge.headline.lower()
    clause = _CLAUSE_ON_GATES.match(merge.headline)
    said_of = clause[0] if clause else merge.headline
    names = GATE_NAME.findall(said_of) if is_kubeadms else _known_gates(said_of, catalogue)
    steps = (gate.steps[-1] for gate in map(catalogue.gate_by_name.get, names) if gate and gate.steps)
    said = re.search(r"\b(?:(true|enabled)|false|disabled)\b", merge.headline)
    default = bool(said[1]) if said else next((step.default for step in steps), None)
    if not names or (not is_removal and default is None):
        return replace(line, mark=Mark.BREAKS)
    impact = impact_of(merge)
    effect = impact.effect if impact.breaks and impact.effect != merge.headline else ""
    advice = _advice_in(merge.text)
    return Line(
        line.section,
        max(line.weight, weight.TERSE * bool(advice)),
        "",
        form="gates-removed" if is_removal else "gates-locked",
        detail=" ".join(dict.fromkeys(filter(None, (effect, advice)))),
        mark=Mark.BREAKS,
        component="kubeadm" * is_kubeadms,
        version=merge.version,
        setting="" if is_removal else _state(default),
        items=tuple(names),
        links=tuple((name, merge.url) for name in names),
    )


def as_lists(lines: Sequence[Line]) -> list[Line]:
    """Gates that a version removes share a line, as do those that it locks, unless their advice differs."""
    lists: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        key = line.section, line.form, line.setting, line.component, line.detail
        lists[key if line.form in _LISTS else id(line)].append(line)
    return [_joined(own) if own[1:] else own[0] for own in lists.values()]


def _joined(own: Sequence[Line]) -> Line:
    homes = {(one.sigs, one.topic) for one in own}
    sigs, topic = homes.pop() if len(homes) == 1 else ((), "")
    return replace(
        max(own, key=lambda one: one.weight),
        items=tuple(sorted({gate for one in own for gate in one.items})),
        links=tuple(link for one in own for link in one.links),
        credits=tuple(url for one in own for url in one.credits),
        sigs=sigs,
        topic=topic,
        unconfirmed=any(one.unconfirmed for one in own),
        watched=any(one.watched for one in own),
    )


def _state(default: bool | None) -> str:
    return "on" if default else "off"


def _known_gates(sentence: str, catalogue: Catalogue) -> list[str]:
    """People search for these names, so a misspelt one is put right."""
    known = catalogue.gate_by_name.keys()
    words = re.findall(r"\b[A-Z]\w{4,}", sentence)
    found = (process.extractOne(one, known, scorer=fuzz.ratio, score_cutoff=_MISSPELT) for one in words)
    gates = dict(zip(words, found, strict=True))
    names, written = [gate[0] for gate in gates.values() if gate], GATE_NAME.findall(sentence)
    if not names and len(written) == 1:
        return written
    return names if all(map(gates.get, written)) else []


def _advice(version: Version, catalogue: Catalogue) -> dict[str, str]:
    """What the release's notes say to do in place of each gate that they remove."""
    notes = (note for one in catalogue.changelogs if one.version.release == version for note in one.notes)
    return catalogue.derived(
        (_advice, version),
        lambda: {
            gate: _advice_in(note.text)
            for note in notes
            if impact_of(note).kind is NoteKind.REMOVAL and ends_a_gate(note.text)
            for gate in GATE_NAME.findall(first_sentence(note.text))
        },
    )


def _advice_in(note: str) -> str:
    return said if (said := action(note)) != first_sentence(note) else ""
