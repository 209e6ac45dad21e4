"""Walk a parsed document, and hand each part to the reader for its kind."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from bot.check.gate_paste.context import LIST_OF_OTHER_THINGS
from bot.check.read.arguments import EMULATED, GATES, Flag, flags_in, is_opened, read_arguments
from bot.check.read.fragments import read_loose_gates
from bot.check.read.gate_blocks import (
    GATES_KEY,
    Pair,
    as_pair,
    holes_within,
    read_gate_block,
    read_gate_pairs,
    stray_gates,
)
from bot.check.read.objects import read_kops_flags, read_kubelet_fields, read_type
from bot.check.read.owners import component_run_by, container_owner, object_owner, owner_under
from bot.check.read.placeholders import unmask
from bot.check.read.queries import read_query
from bot.check.read.vocabulary import Vocabulary
from bot.check.read.yaml_tree import Node
from bot.check.uses import Found, Owner, Use

_ARGUMENTS_KEY = re.compile(r"(?:arg|argument|flag|opt|option)s?\+?$", re.I)
_KUBELET_CONFIG_KEY = re.compile(r"(?:kubelet_?)?(?:extra_?)?config(?:uration)?(?:_extra_args)?", re.I)
_FLAG_KEY = re.compile(r"(?:--)?[a-z][a-z\d_-]*")
_QUERY_KEYS = frozenset({"expr", "expression", "query", "definition"})
# An object stands there. Anywhere else, an apiVersion and a kind without metadata only refer to one.
_OBJECT_KEYS = frozenset({"", "items", "objects"})
_KOPS_KEYS = frozenset({"kubeAPIServer", "kubeControllerManager", "masterKubelet", "controlPlaneKubelet"})
_EMBEDS = re.compile(r"--[a-z]|apiVersion|kind: |\bexpr\b|xtraArgs")
_SETTING = re.compile(r"([A-Z]\w*)=\w+")

ReadText = Callable[[str, int, Owner], Iterator[Found]]


@dataclass(frozen=True, slots=True)
class _Place:
    key: str
    owner: Owner
    kind: str = ""  # of the object that it is in
    in_kops: bool = False


@dataclass(frozen=True)
class Manifest:
    vocabulary: Vocabulary
    read_text: ReadText  # for a string that holds a script or another document
    relocate: Callable[[Iterator[Found], Node], Iterator[Found]]  # to the lines where a string's parts stand
    holes: Mapping[int, str]  # by line, what a template would write there
    guarded: bool
    typed: bool

    def read(self, root: Node, owner: Owner) -> Iterator[Found]:
        return self._node(root, _Place("", owner))

    def _node(self, node: Node, place: _Place) -> Iterator[Found]:
        if node.children is None:
            return self._string(node, place)
        return self._mapping(node, place) if node.is_mapping else self._list(node, place)

    def _mapping(self, node: Node, place: _Place) -> Iterator[Found]:
        pairs, fields = node.pairs, node.fields
        if "kind" in fields and (place.key in _OBJECT_KEYS or "metadata" in fields or place.owner.component):
            kind, api_version = fields["kind"].text, _text(fields, "apiVersion")
            yield from read_type(node, kind, self.vocabulary, guarded=self.guarded)
            if kind == "CustomResourceDefinition":  # Its schema only describes settings.
                return
            built_in = self.vocabulary.is_built_in(api_version)
            owner = object_owner(api_version, kind, place.owner, built_in=built_in)
            place = _Place("", owner, kind, api_version.startswith("kops"))
        if place.owner.component == "kubelet" and (
            _KUBELET_CONFIG_KEY.fullmatch(place.key)
            or (place.kind, place.key) == ("KubeletConfiguration", "")
        ):
            yield from read_kubelet_fields(node, self.vocabulary)
            place = replace(place, key="")
        elif place.owner.component and place.owner.firm and (place.in_kops or place.key in _KOPS_KEYS):
            yield from read_kops_flags(node, place.owner.component, self.vocabulary)
        if place.key.lower().endswith("containers") or (
            "image" in fields and fields.keys() & {"args", "command"}
        ):
            words = [word for key in ("command", "args") if key in fields for word in fields[key].items]
            owner = container_owner(
                [word.text for word in words], _text(fields, "image"), _text(fields, "name")
            )
            # In a chart's values, the key above an image says more than the image's own keys.
            if "name" in fields or _text(fields, "image"):
                place = replace(
                    place, owner=owner if owner.component or not place.owner.firm else place.owner
                )
            yield from self._words(words, place, literal=True)
            pairs = [pair for pair in pairs if not (pair[0].text in ("command", "args") and pair[1].items)]
        yield from self._pairs(pairs, place)

    def _pairs(self, pairs: list[Pair], place: _Place) -> Iterator[Found]:
        takes_flags = _ARGUMENTS_KEY.search(place.key) and not place.owner.other
        # A paste can lose its indentation, which leaves the gates beside their key.
        expected = self.typed and not place.key and not place.kind and _holds_only_gates(pairs)
        strays = (
            []
            if LIST_OF_OTHER_THINGS.search(place.key)
            else stray_gates(pairs, self.vocabulary, expected=expected)
        )
        yield from read_gate_pairs(strays, place.owner)
        flags, read = [], {key for key, _ in strays}
        for key, value in pairs:
            name = key.text
            if key in read:
                continue
            if value.is_scalar and (
                name.lstrip("-") in (GATES, EMULATED) or (takes_flags and _FLAG_KEY.fullmatch(name))
            ):
                line = value.line + value.is_literal if name.endswith(GATES) else key.line
                flags.append(Flag(name.lstrip("-").replace("_", "-"), value.text, line))
            else:
                yield from self._pair(key, value, place)
        if flags:
            yield from self._arguments(flags, place.owner)

    def _pair(self, key: Node, value: Node, place: _Place) -> Iterator[Found]:
        name, owner = key.text, owner_under(key.text, place.owner, place.key)
        if GATES_KEY.search(name) and not (value.is_literal and ": " in value.text):
            is_kubeadms = "clusterconfiguration" in (place.key.lower(), place.key or place.kind.lower())
            yield from read_gate_block(
                key, value, Owner(other="kubeadm") if is_kubeadms else owner, self.holes
            )
        elif name in _QUERY_KEYS and value.is_scalar:
            yield from self.relocate(
                read_query(value.text, value.line + value.is_literal, self.vocabulary), value
            )
        elif name.endswith("last-applied-configuration"):  # It tells how the object was once written.
            found = self.relocate(self.read_text(value.text, value.line + value.is_literal, owner), value)
            yield from (
                replace(one, sure=False) for one in found if isinstance(one, Use) and one.kind == "api"
            )
        elif not (value.is_scalar and (name == "kind" or LIST_OF_OTHER_THINGS.search(name))):
            if not name.isalnum() and any(self.vocabulary.gates_in(name)):
                yield from read_loose_gates(
                    f"{name}:{value.text[:10]}", key.line, owner, self.vocabulary, False
                )
            inside = place.key if LIST_OF_OTHER_THINGS.search(place.key) and name == "name" else name
            yield from self._node(value, _Place(inside, owner, place.kind, place.in_kops))
            if owner.firm and owner.component and _ARGUMENTS_KEY.search(name) and value.is_scalar:
                holes = holes_within(key.line, key.line, self.holes)
                yield from self._arguments([Flag("", text, line) for line, text in holes], owner)

    def _list(self, node: Node, place: _Place) -> Iterator[Found]:
        words, records = [], []
        for item in node.items:
            if item.is_scalar:
                words.append(item)
            elif len(item.pairs) == 2 and (record := as_pair(item)):
                records.append(record)
            else:
                yield from self._node(item, place)
        if records:
            yield from self._pairs(records, place)
        if words and not LIST_OF_OTHER_THINGS.search(place.key):
            settings = [match[1] for word in words if (match := _SETTING.fullmatch(word.text))]
            if len(settings) == len(words) and any(map(self.vocabulary.is_gate, settings)):
                yield from read_gate_block(node, node, place.owner, self.holes)
            else:
                yield from self._words(words, place)

    def _words(self, words: list[Node], place: _Place, *, literal: bool = False) -> Iterator[Found]:
        """A list of arguments. In a container's, no shell takes the quotes away, so they are `literal`."""
        owner = place.owner
        if words and (component := component_run_by(words[0].text)):
            owner = Owner(component, firm=True)
        dashless = bool(owner.component) and place.key.rstrip("+").endswith("-arg")
        plain = [
            word for word in words if word.text.startswith("-") or " " not in word.text.strip() or dashless
        ]
        flags = flags_in(((word.text.strip(), word.line) for word in plain), dashless=dashless)
        if flags:
            if not literal:
                flags = [replace(flag, value=flag.value.strip("\"'")) for flag in flags]
            # Without dashes on the first word, the list is some other program's command.
            is_command = place.key == "command" and not words[0].text.startswith("-")
            yield from self._arguments(flags, owner, guess=not is_command)
        opened = {flag.line for flag in flags if is_opened(flag.name)}
        listed = set(plain)
        for word in words:
            if word not in listed:
                yield from self._string(word, place)
            elif word.line not in opened:
                yield from read_loose_gates(unmask(word.text), word.line, owner, self.vocabulary, False)

    def _arguments(self, flags: list[Flag], owner: Owner, *, guess: bool = True) -> Iterator[Found]:
        if flags and flags[0].name:
            lines = [flag.line for flag in flags]
            flags += [Flag("", text, line) for line, text in holes_within(min(lines), max(lines), self.holes)]
        return read_arguments(flags, owner, self.vocabulary, guess=guess)

    def _string(self, node: Node, place: _Place) -> Iterator[Found]:
        text = node.text
        if place.owner.component and _ARGUMENTS_KEY.search(place.key) and "--" not in text:
            yield from self._words([node], place) if text else ()
        elif _EMBEDS.search(text) or (
            self.vocabulary.mentions_gates(text) and not LIST_OF_OTHER_THINGS.search(place.key)
        ):
            found = self.read_text(unmask(text), node.line + node.is_literal, place.owner)
            yield from self.relocate(found, node)


def _text(fields: Mapping[str, Node], key: str) -> str:
    return fields[key].text if key in fields else ""


def _holds_only_gates(pairs: list[Pair]) -> bool:
    return all(key.text[:1].isupper() for key, _ in pairs) or any(
        GATES_KEY.search(key.text) and value.is_scalar and not value.text for key, value in pairs
    )
