"""Walk a parsed document, and hand each part to the reader for its kind."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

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
from bot.check.read.json_patch import patched_tree
from bot.check.read.objects import (
    looks_like_kubelet_fields,
    read_kops_flags,
    read_kubelet_fields,
    read_target,
    read_type,
)
from bot.check.read.owners import (
    component_run_by,
    container_owner,
    installer_of,
    object_owner,
    owner_under,
    usual_key,
)
from bot.check.read.placeholders import unmask
from bot.check.read.queries import read_query
from bot.check.read.vocabulary import KnownNames
from bot.check.read.yaml_tree import Node
from bot.check.uses import Found, Owner, UseInFile

_ARGUMENTS_KEY = re.compile(r"(?:arg|argument|flag|opt|option)s?\+?$", re.I)
_KUBELET_CONFIG_KEY = re.compile(r"(?:kubelet_?)?(?:extra_?)?config(?:uration)?(?:_extra_args)?", re.I)
_FLAG_KEY = re.compile(r"(?:--)?[a-z][a-z\d_-]*")
_QUERY_KEY = re.compile(r"(?:^|_)(?:expr|expression|query|definition)$|[a-z](?:Query|Expr)$")
# An object stands there. Anywhere else, an apiVersion and a kind without metadata only refer to one.
_OBJECT_KEYS = frozenset({"", "items", "objects"})
_KOPS_KEYS = frozenset({"kubeAPIServer", "kubeControllerManager", "masterKubelet", "controlPlaneKubelet"})
_COMMAND_KEYS = ("command", "args")
_EMBEDS = re.compile(r"--[a-z]|apiVersion|kind: |\bexpr\b|xtraArgs")
_SETTING = re.compile(r"([A-Z]\w*)=\w+")
_DASHLESS_FLAG = re.compile(r"[a-z][a-z\d-]*+=")
# Files repeat the same few keys.
_holds_arguments = lru_cache(maxsize=4096)(_ARGUMENTS_KEY.search)
_holds_gates = lru_cache(maxsize=4096)(GATES_KEY.search)


@dataclass(slots=True)
class _Place:
    key: str
    owner: Owner
    kind: str = ""  # of the object that it is in
    installer: str = ""

    @property
    def holds_other_things(self) -> bool:
        """Such as admission plugins, some of which have a gate's name."""
        return bool(LIST_OF_OTHER_THINGS.search(self.key))


@dataclass(slots=True)
class Manifest:
    vocabulary: KnownNames
    read_text: Callable[[str, int, Owner], Iterator[Found]]  # for a string that holds a script or a document
    relocate: Callable[[Iterator[Found], Node], Iterator[Found]]  # to the lines where a string's parts stand
    holes: Mapping[int, str]  # by line, what a template would write there
    guarded: bool  # see `read_type`
    typed: bool

    def read(self, root: Node, owner: Owner) -> Iterator[Found]:
        if not owner.other and looks_like_kubelet_fields(root.fields, self.vocabulary):
            return self._node(root, _Place("", Owner("kubelet"), "KubeletConfiguration"))
        return self._node(root, _Place("", owner))

    def _node(self, node: Node, place: _Place) -> Iterator[Found]:
        if node.is_scalar:
            return self._string(node, place)
        return self._mapping(node, place) if node.is_mapping else self._list(node, place)

    def _mapping(self, node: Node, place: _Place) -> Iterator[Found]:
        pairs = node.pairs
        fields = {key.text: value for key, value in pairs}
        if "op" in fields and (patched := patched_tree(fields)):
            yield from self._node(patched, replace(place, key=""))
            return
        if "kind" in fields and (place.key in _OBJECT_KEYS or "metadata" in fields or place.owner.component):
            kind, api_version = fields["kind"].text, _text(fields, "apiVersion")
            yield from read_type(pairs, kind, self.vocabulary, guarded=self.guarded)
            if kind == "CustomResourceDefinition":  # Its schema only describes settings.
                return
            built_in = self.vocabulary.is_built_in(api_version)
            owner = object_owner(api_version, kind, place.owner, built_in=built_in)
            place = _Place("", owner, kind, installer_of(api_version))
        elif "kind" in fields and place.key.endswith(("target", "targetRef", "TargetRef")):
            yield from read_target(fields, self.vocabulary)
        elif "apiVersion" in fields and (installer := installer_of(fields["apiVersion"].text)):
            place = replace(place, installer=installer)
        if "patch" in fields and "target" in fields:  # Only Kustomize's target says what is patched.
            component = component_run_by(_text(fields["target"].fields, "name"))
            place = replace(place, owner=Owner(component)) if component else place
        if _is_kubelet_configuration(place):
            yield from read_kubelet_fields(node, self.vocabulary)
        elif (
            place.owner.component
            and place.owner.firm
            and (place.installer == "kops" or place.key in _KOPS_KEYS)
        ):
            yield from read_kops_flags(node, place.owner.component, self.vocabulary)
        if _is_container(fields, place.key):
            words = [word for key in _COMMAND_KEYS if key in fields for word in fields[key].items]
            owner = container_owner(
                [word.text for word in words], _text(fields, "image"), _text(fields, "name")
            )
            # Under a key such as kubeScheduler, an image of any name is that component.
            if owner.component or not (place.owner.component and place.owner.firm):
                place = _Place(place.key, owner, place.kind, place.installer)
            yield from self._words(words, place, literal=True)
            pairs = [(key, value) for key, value in pairs if not (key.text in _COMMAND_KEYS and value.items)]
        yield from self._pairs(pairs, place)

    def _pairs(self, pairs: list[Pair], place: _Place) -> Iterator[Found]:
        takes_flags = not place.owner.other and _holds_arguments(place.key)
        # A paste can lose its indentation, which leaves the gates beside their key.
        expected = self.typed and not place.key and not place.kind and _holds_only_gates(pairs)
        if (
            strays := stray_gates(pairs, self.vocabulary, expected=expected)
        ) and not place.holds_other_things:
            yield from read_gate_pairs(strays, place.owner)
            read = {key for key, _ in strays}
            pairs = [(key, value) for key, value in pairs if key not in read]
        flags = []
        for key, value in pairs:
            name = key.text.lstrip("-")
            if name in (GATES, EMULATED) and value.is_scalar:
                flags.append(Flag(name, value.text, value.first_line))
                continue
            if takes_flags and _FLAG_KEY.fullmatch(name) and not value.is_mapping:
                flags.append(Flag(name.replace("_", "-"), value.text, key.line))
            if key.is_telling or value.is_telling or place.owner.component:
                yield from self._pair(key, value, place)
        if flags:
            yield from self._arguments(flags, place.owner)

    def _pair(self, key: Node, value: Node, place: _Place) -> Iterator[Found]:
        name = key.text
        if value.is_scalar and name in ("kind", "apiVersion"):
            return
        usual = usual_key(place.installer, place.key, name)
        owner = owner_under(usual, place.owner)
        # kubeadm and Talos name each argument. A list of them with dashes may be any chart's.
        if place.owner.namesake and "--" in (value.items or [value])[0].text:
            owner = place.owner if owner.component == place.owner.component else owner
        if _holds_gates(name) and not (value.is_literal and ": " in value.text):
            if (place.key or place.kind).lower() == "clusterconfiguration":
                owner = Owner(other="kubeadm")
            elif owner.other == name:  # as in operatorFeatureGates
                owner = Owner(other=GATES_KEY.sub("", name).strip("-_.") or name)
            yield from read_gate_block(key, value, owner, self.holes)
        elif value.is_scalar and _QUERY_KEY.search(name):
            yield from self.relocate(read_query(value.text, value.first_line, self.vocabulary), value)
        elif name.endswith("last-applied-configuration"):  # It only tells how the object was once written.
            for one in self._string(value, place):
                if isinstance(one, UseInFile) and one.kind == "api":
                    yield replace(one, sure=False)
        else:
            if not name.isalnum() and any(self.vocabulary.gates_in(name)):  # as in FEATURE_ImageVolume
                yield from read_loose_gates(f"{name}:", key.line, owner, self.vocabulary, typed=False)
            inside = place.key if name == "name" and place.holds_other_things else usual
            yield from self._node(value, _Place(inside, owner, place.kind, place.installer))
            if owner.firm and owner.component and value.is_scalar and _holds_arguments(name):
                yield from self._arguments(self._holes(key.line, key.line), owner)

    def _list(self, node: Node, place: _Place) -> Iterator[Found]:
        words, records = [], []
        for item in node.items:
            if item.is_scalar:
                words.append(item)
            elif record := as_pair(item, alone=True):
                records.append(record)
            elif item.is_telling or place.owner.component:
                yield from self._node(item, place)
        if records:
            yield from self._pairs(records, place)
        if words and not place.holds_other_things:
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
        dashless = bool(owner.component and _holds_arguments(place.key)) and (
            place.key.rstrip("+").endswith("-arg") or all(_DASHLESS_FLAG.match(word.text) for word in words)
        )
        plain = []
        for word in words:
            if dashless or word.text.startswith("-") or " " not in word.text.strip():
                plain.append(word)
            else:
                yield from self._string(word, replace(place, key=""))
        flags = flags_in([(word.text.strip(), word.line) for word in plain], dashless=dashless)
        if flags:
            if not literal:
                flags = [Flag(flag.name, flag.value.strip("\"'"), flag.line) for flag in flags]
            is_command = place.key == "command" and not words[0].text.startswith("-")
            yield from self._arguments(flags, owner, guess=not is_command)
        opened = {flag.line for flag in flags if is_opened(flag.name)}
        unread = [word for word in plain if word.is_telling and word.line not in opened]
        if self.vocabulary.mentions_gates(unmask(" ".join([word.text for word in unread]))):
            for word in unread:
                yield from read_loose_gates(unmask(word.text), word.line, owner, self.vocabulary, typed=False)

    def _arguments(self, flags: list[Flag], owner: Owner, *, guess: bool = True) -> Iterator[Found]:
        if self.holes and (lines := [flag.line for flag in flags if flag.name]):
            flags = flags + self._holes(min(lines), max(lines))
        return read_arguments(flags, owner, self.vocabulary, guess=guess)

    def _holes(self, first: int, last: int) -> list[Flag]:
        return [Flag("", text, line) for line, text in holes_within(first, last, self.holes)]

    def _string(self, node: Node, place: _Place) -> Iterator[Found]:
        text = node.text
        if text and place.owner.component and _holds_arguments(place.key) and "--" not in text:
            yield from self._words([node], place)
        elif _EMBEDS.search(text) or (self.vocabulary.mentions_gates(text) and not place.holds_other_things):
            yield from self.relocate(self.read_text(unmask(text), node.first_line, place.owner), node)


def _text(fields: Mapping[str, Node], key: str) -> str:
    return fields[key].text if key in fields else ""


def _is_kubelet_configuration(place: _Place) -> bool:
    is_root = (place.kind, place.key) == ("KubeletConfiguration", "")
    return place.owner.component == "kubelet" and (is_root or bool(_KUBELET_CONFIG_KEY.fullmatch(place.key)))


def _is_container(fields: Mapping[str, Node], key: str) -> bool:
    if key.endswith(("containers", "Containers")):
        return "name" in fields or "image" in fields or "command" in fields
    return bool(_text(fields, "image")) and ("args" in fields or "command" in fields)


def _holds_only_gates(pairs: list[Pair]) -> bool:
    return all(key.text[:1].isupper() for key, _ in pairs) or any(
        _holds_gates(key.text) and value.is_scalar and not value.text for key, value in pairs
    )
