"""What the text around a list of gates says: whose they are, and which version their component emulates."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from bot.check.gate_paste.outline import OpenKey, Outline
from bot.check.gate_paste.text import column, line_before
from bot.model.version import Version

_COMPONENT = re.compile(r"kubelet|api[-_]?server|controller[-_]?manager|scheduler|kube[-_]?proxy", re.I)
# Words of keys that only arrange a file, or that name the cluster or a part of it.
_NO_PROGRAM = frozenset(
    """additional agent all annotation arg argument cluster cmd command common component conf config
    configuration container content control custom data default disable disabled enable enabled env
    environment extra feature file flag gate global group item json k kind kube kubeadm kubernetes local
    machine master metadata node opt option override param parameter patch patches plane pool profile proxy
    run runcmd s server service set setting spec string template value var variable worker write yaml
    yml""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KIND = re.compile(r"\bkind: *(\w+)")
_KUBEADM_KINDS = {"ClusterConfiguration", "InitConfiguration", "JoinConfiguration"}
_KUBEADM_COMMAND = re.compile(r"\bkubeadm +(?:init|upgrade|config)\b[^;&|]*$")
_EMULATED = re.compile(r"(?<![\w-])-*+emulated-version[=:,\s-]++(?:[\w.=-]++,){0,5}?(?:kube=)?(v?\d+\.\d+)")
_NAMES_OF_OTHER_THINGS = re.compile(
    r"(?:\bkind: *|admission[-_]?plugins[=: ]+)[\w,]+|sync-?options: *[\w,=]+", re.I
)
LIST_OF_OTHER_THINGS = re.compile(r"^kinds$|plugins$|^admissionControl$|sync-?options$", re.I)


def names_a_program(key: str) -> bool:
    words = map(str.lower, _WORD.findall(key))
    return any(_NO_PROGRAM.isdisjoint((word, word.removesuffix("s"))) for word in words)


class Context:
    """Of one document."""

    def __init__(self, text: str, anchors: Sequence[re.Match[str]]) -> None:
        self._text, self._outline = text, Outline(text)
        self._components = [name.start() for name in _COMPONENT.finditer(text)]
        self._kinds: dict[OpenKey | None, set[str]] = defaultdict(set)
        for kind in _KIND.finditer(text):
            self._kinds[self._outline.block_at(kind.start())].add(kind[1])
        self._other_things = {
            position for match in _NAMES_OF_OTHER_THINGS.finditer(text) for position in range(*match.span())
        }
        self.emulations = {
            self._scope(flag.start()): version
            for flag in _EMULATED.finditer(text)
            if (version := Version.parse(flag[1]))
        }
        self._lists = Counter(self._scope(anchor.start()) for anchor in anchors if self.emulations)

    def owner(self, anchor: re.Match[str]) -> str:
        """The program, other than a component, that the list seems to be for."""
        start = anchor.start()
        path = [(key, start) for key in reversed(anchor["prefix"].split(".")) if key.strip("-_")]
        keys = path + self._outline.keys_at(start)
        if any(_COMPONENT.search(key) for key, _ in keys):
            return ""
        if self._is_kubeadms(anchor, keys[0][0] if keys else ""):
            return "kubeadm"
        for key, position in keys:
            if names_a_program(key):
                # A key of any name can hold a component's command line or its configuration file.
                since = min(position, start - column(self._text, start))
                named = bisect_left(self._components, since) < bisect_left(self._components, start)
                return "" if named else key.strip("-_")
        return ""

    def emulated(self, anchor: re.Match[str]) -> Version | None:
        """Only a flag of the same component counts. Two lists beside one flag may be two components'."""
        if not self.emulations or "feature-gates" not in anchor[0]:
            return None
        scope = self._scope(anchor.start())
        repeated_flag = anchor[0].startswith("--") and len(self._components) <= 1
        return self.emulations.get(scope) if self._lists[scope] == 1 or repeated_flag else None

    def names_another_thing(self, position: int) -> bool:
        """Some kinds, plugins and options have a gate's name, as PodSecurity and ServerSideApply do."""
        return position in self._other_things or any(
            LIST_OF_OTHER_THINGS.search(key) for key, _ in self._outline.keys_at(position)
        )

    def _is_kubeadms(self, anchor: re.Match[str], parent: str) -> bool:
        """kubeadm has gates of its own, which no component knows."""
        if "featureGates" not in anchor[0]:
            return bool(_KUBEADM_COMMAND.search(line_before(self._text, anchor.start())[-500:]))
        kinds = self._kinds[self._outline.block_at(anchor.start())]
        return parent.lower() == "clusterconfiguration" or (
            "ClusterConfiguration" in kinds and kinds <= _KUBEADM_KINDS
        )

    def _scope(self, position: int) -> Hashable:
        """Flags go together in one command, or as the items of one block."""
        block, before = self._outline.block_at(position), line_before(self._text, position)
        if block and (block.column is None or not before.strip(" -")):
            # Each record of a JSON list has brackets of its own.
            return block.parent if not block.key and self._text[block.start] == "{" else block
        return position - len(before) + max(map(before.rfind, ";&|")) + 1
