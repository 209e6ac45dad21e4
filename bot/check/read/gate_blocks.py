"""Read the gates that YAML or JSON lists under a key."""

import re
from collections.abc import Iterator, Mapping

from bot.check.gate_paste.lists import QUOTED, YAML_VALUES
from bot.check.gate_settings import Fault, Setting, Unread
from bot.check.read.gate_flag import read_gate_flag
from bot.check.read.placeholders import has_placeholder, mask_variables, unmask
from bot.check.read.vocabulary import CAMEL_CASE, KnownNames
from bot.check.read.yaml_tree import Node
from bot.check.uses import GateUse, Owner

GATES_KEY = re.compile(r"(?:(?<![A-Za-z])|(?=F))(?i:feature[-_]?gates)\w*+$")
_BEFORE_ENTRY = re.compile(r"(?<=\w)(?=\s+[A-Z]\w*+=)")
_VALUE_KEYS = ("value", "enabled", "enable")

Pair = tuple[Node, Node]


def as_pair(record: Node, *, alone: bool = False) -> Pair | None:
    """A record such as {name: A, value: true}, which lists of gates, arguments and variables are made of."""
    if alone and len(record.children or ()) != 4:
        return None
    fields = record.fields
    value = next((fields[key] for key in _VALUE_KEYS if key in fields), None)
    return (fields["name"], value) if value and "name" in fields else None


def read_gate_block(key: Node, block: Node, owner: Owner, holes: Mapping[int, str]) -> Iterator[GateUse]:
    """`holes` are the lines where a template would write more."""
    scope = object()
    yield GateUse(None, key.line, owner, scope)
    pairs, listed = block.pairs, []
    for item in [block] if block.is_scalar else block.items:
        if item.is_scalar:
            if item.text not in ("null", "~", *YAML_VALUES):
                # Whatever reads such a key makes the flag from it, and may part its entries by spaces.
                listed.append((_BEFORE_ENTRY.sub(",", item.text), item.first_line))
        else:
            pairs = pairs + ([pair] if (pair := as_pair(item)) else item.pairs)
    uses = [*read_gate_flag(listed, owner, None), *read_gate_pairs(pairs, owner)]
    yield from (GateUse(use.entry, use.line, owner, scope, use.prefixed) for use in uses)
    for hole, text in holes_within(key.line, max((use.line for use in uses), default=key.line), holes):
        yield GateUse(Unread(text[:QUOTED]), hole, owner, scope)


def holes_within(first: int, last: int, holes: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """Also those just below, past a line of logic."""
    return ((line, holes[line]) for line in range(first, last + 3) if line in holes) if holes else iter(())


def stray_gates(pairs: list[Pair], vocabulary: KnownNames, *, expected: bool) -> list[Pair]:
    """Gates under a key that does not announce them. A real one marks its neighbours too."""
    if not (expected or any(key.is_telling and key.text[:1].isupper() for key, _ in pairs)):
        return []
    named = [(key, value) for key, value in pairs if key.text[:1].isupper() or vocabulary.is_gate(key.text)]
    named = [(key, value) for key, value in named if value.is_scalar and key.text.isalnum()]
    switched = (key.text for key, value in named if value.text in YAML_VALUES or has_placeholder(value.text))
    if expected or any(CAMEL_CASE.fullmatch(name) and vocabulary.is_gate(name) for name in switched):
        return [
            (key, value)
            for key, value in named
            if value.text in YAML_VALUES or (key.text[0].isupper() and vocabulary.is_gate(key.text))
        ]
    return []


def read_gate_pairs(pairs: list[Pair], owner: Owner) -> Iterator[GateUse]:
    scope = object()
    for key, value in pairs:
        inner = value.fields
        value = next((inner[name] for name in _VALUE_KEYS if name in inner), value)
        name, text = mask_variables(key.text), mask_variables(value.text)
        entry: Setting | Fault | Unread
        if has_placeholder(name):
            entry = Unread(unmask(name)[:QUOTED])
        elif text in YAML_VALUES:
            entry = Setting(name, YAML_VALUES[text])
        elif has_placeholder(text):
            default, _, variable = text.rpartition(",")
            if default in YAML_VALUES:
                yield GateUse(Setting(name, YAML_VALUES[default]), key.line, owner, scope)
            entry = Unread(unmask(variable)[:QUOTED], name)
        elif value.is_scalar and name[:1].isupper():
            entry = Fault(name, text[:QUOTED])
        else:
            entry = Unread(f"{name}: {text}".strip()[:QUOTED])
        yield GateUse(entry, key.line, owner, scope)
