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
from bot.model.version import Stage, Version
from bot.text.sentences import first_sentence
from bot.text.words import stem_set

GATE_NAME = re.compile(r"\b(?:[A-Z]+[a-z\d]+[A-Z]\w*|[A-Z]{2,}[a-z]\w*)")

_LISTS = ("gates-removed", "gates-locked")
_SERIES = re.compile(rf"{GATE_NAME.pattern}(?:\W+(?:and\W+)?{GATE_NAME.pattern})*")
# With these a sentence tells only how far a gate had come, so a list loses nothing of it.
_HISTORY = stem_set(
    "remove drop deprecate lock down feature gate featuregate following general generally available GA "
    "graduate graduation promote stable enable disable always unconditionally completely default value "
    "true false set no longer now can cannot since after because previous future release version "
    "overridden kubernetes kubeadm dra"
)
_LOCKS = re.compile(r"(?<!be )\block", re.I)
_LOCKED_TO = re.compile(r"(?<!set )\bto `?(?:(true|enabled)|false|disabled)\b")
_MISSPELT = 94  # percent alike


def gate_lists(events: Iterable[GateEvent], reader: Reader) -> Iterator[Line]:
    """Of a release."""
    for event in events:
        line = Line(Section(Part.SHIPPED, event.version), weight.GATE_LIST, "", mark=Mark.BREAKS)
        line = replace(line, version=event.version, items=(event.gate,), watched=reader.is_watching(event))
        feature = owner_of(event.gate, reader.catalogue)
        if not isinstance(event, GateRemoved):
            presumed = isinstance(event, GateLocked) and event.presumed
            line = replace(line, stage=Stage.STABLE if _goes_stable(event, reader.catalogue) else None)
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
    impact, is_removal = impact_of(merge), merge.kind is NoteKind.REMOVAL
    if not is_removal and not _LOCKS.search(merge.headline):
        has_an_effect = impact.breaks or impact.fixes_cve or "by default" in merge.text
        return line if has_an_effect else replace(line, mark=None, label="", weight=weight.TRIVIA)
    is_kubeadms = "kubeadm:" in merge.headline.lower().replace("`", "")
    names = gates_ended(merge.headline)
    names = names if is_kubeadms else [_spelt_right(one, catalogue) for one in names]
    steps = (gate.steps[-1] for gate in map(catalogue.gate_by_name.get, names) if gate and gate.steps)
    said = _LOCKED_TO.search(merge.headline)
    default = bool(said[1]) if said else next((step.default for step in steps), None)
    if not names or (not is_removal and default is None):
        return replace(line, mark=line.mark or Mark.BREAKS)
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


def gates_ended(sentence: str) -> list[str]:
    """The gates that it removes or locks, if it says nothing else."""
    series = _SERIES.findall(text := re.sub(r"\bv?\d+\.\d+\b|`?GA`?ed\b", "", sentence))
    is_plain = len(series) == 1 and stem_set(text.replace(series[0], "")) <= _HISTORY
    return GATE_NAME.findall(series[0]) if is_plain else []


def as_lists(lines: Sequence[Line]) -> list[Line]:
    """Gates that a version removes share a line, as do those that it locks, unless their advice differs."""
    lists: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        key = line.section, line.form, line.setting, line.stage, line.component, line.detail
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


def _goes_stable(event: GateEvent, catalogue: Catalogue) -> bool:
    gate = catalogue.gate_by_name.get(event.gate)
    first = next((step for step in gate.steps if step.stage is Stage.STABLE), None) if gate else None
    return bool(first and first.version == event.version)


def _state(default: bool | None) -> str:
    return "on" if default else "off"


def _spelt_right(name: str, catalogue: Catalogue) -> str:
    """People search for these names. One with another number is another gate."""
    known = process.extractOne(name, catalogue.gate_by_name.keys(), scorer=fuzz.ratio, score_cutoff=_MISSPELT)
    return known[0] if known and re.findall(r"\d", name) == re.findall(r"\d", known[0]) else name


def _advice(version: Version, catalogue: Catalogue) -> dict[str, str]:
    """What the release's notes say to do in place of each gate that they remove."""
    notes = (note for one in catalogue.changelogs if one.version.release == version for note in one.notes)
    return catalogue.derived(
        (_advice, version),
        lambda: {
            gate: _advice_in(note.text)
            for note in notes
            if impact_of(note).kind is NoteKind.REMOVAL and ends_a_gate(note.text)
            for gate in gates_ended(first_sentence(note.text))
        },
    )


def _advice_in(note: str) -> str:
    return said if (said := action(note)) != first_sentence(note) else ""
