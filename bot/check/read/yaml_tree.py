"""YAML and JSON as a tree that knows its lines. Scalars stay as written, and repeated keys are all kept."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import yaml

DEEPEST = 100
_MOST_EXPANSION = 50  # times its own size, once its aliases are written out
_MOST_BRACKETS = 1000  # An old libyaml takes quadratic time over deep nesting.
_TYPE_KEY = re.compile(r"^(apiVersion|kind): ([\w./-]+)$", re.M)
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# JSON allows these, and YAML does not.
_JSON_ONLY = re.compile(
    r"[\\\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff](?:(?<!\\)|u[dD][89a-fA-F]\w\w)"
)


@dataclass(slots=True, eq=False)
class Node:
    line: int
    text: str = ""
    children: "list[Node] | None" = None  # None for a scalar; keys and values in turn for a mapping
    is_mapping: bool = False
    last_line: int = 0  # of a scalar
    is_literal: bool = False  # a scalar under "|", whose lines are the file's
    has_merge: bool = False
    is_telling: bool = False  # it is, or it holds, a scalar that the caller cares about

    @property
    def first_line(self) -> int:
        """Of a scalar's text."""
        return self.line + self.is_literal

    @property
    def is_scalar(self) -> bool:
        return self.children is None

    @property
    def items(self) -> "list[Node]":
        return [] if self.is_mapping else self.children or []

    @property
    def pairs(self) -> "list[tuple[Node, Node]]":
        if not self.is_mapping or not self.children:
            return []
        nodes = iter(self.children)
        pairs = [*zip(nodes, nodes)]  # noqa: B905 (a keyword doubles the cost of this call)
        if not self.has_merge:
            return pairs
        own = [pair for pair in pairs if pair[0].text != "<<"]
        merged = (one for key, value in pairs if key.text == "<<" for one in value.items or [value])
        keys = {key.text for key, _ in own}
        return [pair for one in merged for pair in one.pairs if pair[0].text not in keys] + own

    @property
    def fields(self) -> "dict[str, Node]":
        return {key.text: value for key, value in self.pairs}


@dataclass(frozen=True, slots=True)
class Parsed:
    root: Node  # as far as it could be read
    problem: str = ""
    problem_line: int = 0


class _Unusable(Exception):
    pass


def parse_yaml(text: str, first_line: int, is_telling: Callable[[str], bool] = bool) -> Parsed:
    """One document. It is built from events, since PyYAML's composer crashes on deep nesting."""
    top = Node(first_line, children=[])
    problem, line = "", first_line
    try:
        _build(_JSON_ONLY.sub(" ", text), first_line, top, is_telling)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        problem = error.problem or "it is malformed"
        line += min(mark.line, text.rstrip().count("\n")) if mark else 0
    except (yaml.YAMLError, UnicodeError):
        problem = "it holds a character that YAML forbids"
    except _Unusable as error:
        problem, line = error.args
    return Parsed(top.items[0] if top.items else Node(first_line), problem, line)


def joined_objects(root: Node) -> Node:
    """`cat *.yaml` runs objects together with no "---". They become a list, cut where a key repeats."""
    if sum(key.text == "kind" for key, _ in root.pairs) < 2:
        return root
    objects: list[dict[str, tuple[Node, Node]]] = [{}]
    for key, value in root.pairs:
        if key.text in objects[-1]:
            objects.append({})
        objects[-1][key.text] = (key, value)
    items = [replace(root, children=[node for pair in one.values() for node in pair]) for one in objects]
    return replace(root, children=items, is_mapping=False)


def plain_type(text: str, first_line: int) -> list[tuple[Node, Node]] | None:
    """A valid document's apiVersion and kind, where they stand plainly at its margin.

    It builds no tree, and so takes a fifth of the time.
    """
    found = list(_TYPE_KEY.finditer(text))
    if sorted(match[1] for match in found) != ["apiVersion", "kind"] or not yaml.__with_libyaml__:
        return None
    if text.count("[") + text.count("{") > _MOST_BRACKETS:
        return None
    try:
        _LOADER(text).raw_parse()
    except (yaml.YAMLError, UnicodeError):
        return None
    lines = (first_line + text.count("\n", 0, match.start()) for match in found)
    return [(Node(line, match[1]), Node(line, match[2])) for match, line in zip(found, lines, strict=True)]


def _build(text: str, first_line: int, top: Node, is_telling: Callable[[str], bool]) -> None:
    siblings: Any = top.children
    stack: list[tuple[Node, Any, str | None, int]] = []
    anchors: dict[str, tuple[Node, int]] = {}
    parent, values = top, 0
    for event in iter(_LOADER(text).get_event, None):
        kind = type(event)
        values += 1
        if kind is yaml.ScalarEvent:
            line, last = event.start_mark.line + first_line, event.end_mark.line + first_line
            siblings.append(node := Node(line, event.value, None, False, last, event.style == "|"))
            values += len(node.text)
            if is_telling(node.text):
                node.is_telling = parent.is_telling = True
            if node.text == "<<":
                parent.has_merge = True
            if event.anchor:
                anchors[event.anchor] = (node, 1 + len(node.text))
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            node = Node(event.start_mark.line + first_line, "", [], kind is yaml.MappingStartEvent)
            if parent.is_mapping and not len(siblings) % 2:
                raise _Unusable("a key is no plain text", node.line)
            if len(stack) >= DEEPEST:
                raise _Unusable(f"it is nested more than {DEEPEST} deep", node.line)
            siblings.append(node)
            stack.append((parent, siblings, event.anchor, values))
            parent, siblings = node, node.children
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node = parent
            parent, siblings, anchor, before = stack.pop()
            parent.is_telling |= node.is_telling
            if anchor:
                anchors[anchor] = (node, values - before)
        elif kind is yaml.AliasEvent:
            line = event.start_mark.line + first_line
            if event.anchor not in anchors:
                raise _Unusable(f"the alias *{event.anchor} has no anchor", line)
            node, size = anchors[event.anchor]
            values += size
            if values > _MOST_EXPANSION * len(text) or _height(node) + len(stack) > DEEPEST:
                raise _Unusable("its aliases expand too far", line)
            siblings.append(node)
            parent.is_telling |= node.is_telling


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.children)) if node.children else 0
