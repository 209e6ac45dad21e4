"""Find the feature-gate settings in pasted text.

A paste is rarely a valid document: it is a fragment, a Helm template, or YAML whose newlines chat has
dropped. So this scans for the settings, where a YAML or shell parser would give up.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

# Go's strconv.ParseBool reads a flag's values. A configuration file's are also YAML 1.1's.
_FLAG_VALUES = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "False", "FALSE"), False
)
_YAML_VALUES = _FLAG_VALUES | {
    spelling: word in ("y", "yes", "on")
    for word in ("y", "yes", "on", "n", "no", "off")
    for spelling in (word, word.title(), word.upper())
}

_NAME = r"(?<![\w.-])(?:(?P<component>[a-z][\w-]{0,40}):(?=\w+ ?=))?(?P<name>[A-Za-z][\w.-]{0,99})"
_VALUE = r"(?P<value>\{\{.{0,200}?\}\}|\$\{\w+\}|[^\s,;\[\]{}]*)"
_SETTING = re.compile(rf"{_NAME}(?: {{0,8}}(?P<sign>[=:]) {{0,40}}(?![A-Za-z]\w* ?[=:]|--){_VALUE})?")
_ANCHOR = re.compile(r"(?<![a-z/])feature[-_]?gates\b(?![./-]) *(?P<sign>[=:])?", re.I)
_OPENING = re.compile(r"(?:[\s,\[{]|[>|][-+]?|-\s|[&!]\S+|value:)*")
_BETWEEN = re.compile(r"(?:[\s,;]|[-*•]\s)*")
_FENCE = re.compile(r"(?:```|~~~)(?:(?:ya?ml|json|(?:ba|z)?sh|shell|console|text|ini)\b)?")
_QUOTES = re.compile(r"\\?[\"'`“”‘’]|[\u200b\ufeff]")
_COMMENT = re.compile(r"(?<!\S)#.*")
_COMMENT_IN_ONE_LINE = re.compile(r"(?<!\S)# ?\S+.*?(?= [A-Z]\w+ ?[:=]| --|$)")
_TEMPLATE_LOGIC = re.compile(r"\{\{-? ?(?:if|else|end|with|range)\b[^{}]{0,200}\}\}")
_PLACEHOLDER = re.compile(r"(?:,|[ >|-]{0,8}(?:\s*value:)?)\s*(\$\S+|\{\{.*)")
# kubeadm's extraArgs are name and value, in either order.
_VALUE_FIRST = re.compile(r"- value: (\S+)\s+name: feature-gates\b")
_KUBEADM_COMMAND = re.compile(r"\bkubeadm +(?:init|upgrade|config)\b[^;&|]*$")
_DOCUMENT_BREAK = re.compile(r"(?<!\S)---(?!\S)")
_KUBEADM_KIND = re.compile(r"kind: *ClusterConfiguration\b")


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: bool | None  # None: only the name was given
    owner: str = ""  # set when the gate is another program's, such as kubeadm's


@dataclass(frozen=True, slots=True)
class Fault:
    """An entry that Kubernetes could not parse either, or a placeholder that hides the real one."""

    name: str  # empty when the whole list is unreadable
    text: str

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith(("$", "{{"))


@dataclass(frozen=True, slots=True)
class Paste:
    settings: tuple[Setting, ...]
    faults: tuple[Fault, ...]
    has_list: bool  # it holds a flag or a block, even an empty one


IsGate = Callable[[str], bool]


def read_paste(text: str, is_gate: IsGate) -> Paste:
    """`is_gate` knows the real names in any letter case. It decides where nothing else marks a gate."""
    text = _plain(text)
    entries: list[Setting | Fault] = []
    for document in _DOCUMENT_BREAK.split(text):
        entries += _entries(document, is_gate)
    once = dict.fromkeys(entries)
    return Paste(
        tuple(entry for entry in once if isinstance(entry, Setting)),
        tuple(entry for entry in once if isinstance(entry, Fault)),
        has_list=any(anchor["sign"] for anchor in _ANCHOR.finditer(text)),
    )


def _plain(text: str) -> str:
    """Without fences, comments, quotes, template logic and line continuations."""
    text = "\n".join(_FENCE.sub("", text).splitlines()).expandtabs(4).replace("\xa0", " ").strip("\n")
    text = (_COMMENT if "\n" in text else _COMMENT_IN_ONE_LINE).sub("", text)
    text = re.sub(r"(?<!\w)[–—]+(?=\w)", "--", text.replace("\\n", "\n"))
    text = _QUOTES.sub("", text.replace("\\\n", "")).replace("\\", " ")
    return _VALUE_FIRST.sub(r"--feature-gates=\1", _TEMPLATE_LOGIC.sub("", text))


def _entries(text: str, is_gate: IsGate) -> Iterator[Setting | Fault]:
    anchors = list(_ANCHOR.finditer(text))
    if not anchors and (bare := _bare_list(text, is_gate)):
        yield from _last_wins(bare, needs_value=False)
        return
    taken: set[int] = set()
    kubeadm_file = bool(_KUBEADM_KIND.search(text)) and "KubeletConfiguration" not in text
    for anchor, end in zip(anchors, [*(anchor.start() for anchor in anchors[1:]), len(text)], strict=False):
        matches = list(_list_after(anchor, end, is_gate))
        taken.update(match.start("name") for match in matches)
        owner = "kubeadm" if _is_kubeadms(anchor, kubeadm_file) else ""
        for entry in _last_wins(matches, needs_value=True):
            yield replace(entry, owner=owner) if owner and isinstance(entry, Setting) else entry
        if hidden := _PLACEHOLDER.match(text, matches[-1].end() if matches else anchor.end()):
            yield Fault("", hidden[1][:60])
    # A real gate must not be lost because it stands somewhere unforeseen, such as in a shell variable.
    for name in re.finditer(_NAME, text):
        if name.start("name") not in taken and is_gate(name["name"]):
            match = _SETTING.match(text, name.start())
            if match and match["value"] and name["name"][0].isupper():
                yield _entry(match, needs_value=True)


def _bare_list(text: str, is_gate: IsGate) -> list[re.Match[str]]:
    """Empty unless the text is a list of gates, and not some other file or command line."""
    matches = list(_SETTING.finditer(text))
    valued = [match for match in matches if match["sign"]]
    if re.search(r"(?<!\S)--\w", text) or any(
        match["name"][0].islower() and not is_gate(match["name"]) and match["sign"] == ":" for match in valued
    ):
        return []
    return [
        match for match in matches if match["sign"] or _reads_as_gate(match["name"], is_gate, len(matches))
    ]


def _reads_as_gate(word: str, is_gate: IsGate, words: int) -> bool:
    return is_gate(word) or (word.isalnum() and (words == 1 or not word[1:].islower()) and len(word) > 3)


def _list_after(anchor: re.Match[str], end: int, is_gate: IsGate) -> Iterator[re.Match[str]]:
    text = anchor.string
    gap = _gap(_OPENING, text, anchor.end())
    position = anchor.end() + len(gap)
    if "{{" in gap:
        return
    margin = _column(text, anchor.start())
    bracketed = "{" in gap or "[" in gap
    indented = "\n" in gap and "value:" not in gap and _indent(text, position) > margin
    column, first = _indent(text, position), True
    while match := _SETTING.match(text, position, end):
        outdented = "\n" in gap and indented and not bracketed and _indent(text, position) < column
        # Mixed tabs and spaces make a block ragged, so only its parent's margin ends it for certain.
        if outdented and (match["name"][0].islower() or _indent(text, position) <= margin):
            return
        # Layout shows that it belongs to the list, or else its look must.
        placed = bracketed or indented or (first and anchor["sign"] == "=")
        if not (placed or _looks_listed(match, gap, is_gate, first=first)):
            return
        yield match
        gap = _gap(_BETWEEN, text, match.end())
        position, first = match.end() + len(gap), False


def _looks_listed(match: re.Match[str], gap: str, is_gate: IsGate, *, first: bool) -> bool:
    """Gates are in UpperCamelCase, and the keys and flags around them are not."""
    name, sign = match["name"], match["sign"]
    capital = name[0].isupper() and "_" not in name
    if gap.startswith(","):
        return capital or sign == "=" or is_gate(name)
    return bool(sign) and (is_gate(name) or (capital and (first or sign == ":" or "-" in gap)))


def _gap(pattern: re.Pattern[str], text: str, position: int) -> str:
    match = pattern.match(text, position)
    return match[0] if match else ""


def _column(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1


def _indent(text: str, position: int) -> int:
    before = text[position - _column(text, position) : position]
    return len(before) - len(before.lstrip())


def _is_kubeadms(anchor: re.Match[str], kubeadm_file: bool) -> bool:
    """kubeadm has gates of its own, which no component knows."""
    text, start = anchor.string, anchor.start()
    if anchor[0].startswith("featureGates"):
        return kubeadm_file
    return bool(_KUBEADM_COMMAND.search(text[start - min(_column(text, start), 500) : start]))


def _last_wins(matches: list[re.Match[str]], *, needs_value: bool) -> Iterator[Setting | Fault]:
    """Within one list a later value replaces an earlier one, but a bad one is refused wherever it stands."""
    settings = {}
    for match in matches:
        entry = _entry(match, needs_value=needs_value)
        if isinstance(entry, Fault):
            yield entry
        else:
            settings[entry.name, entry.owner] = entry
    yield from settings.values()


def _entry(match: re.Match[str], *, needs_value: bool) -> Setting | Fault:
    name, text = match["name"], (match["value"] or "").rstrip(".)")
    value = (_YAML_VALUES if match["sign"] == ":" else _FLAG_VALUES).get(text)
    if value is None and (needs_value or match["sign"]):
        return Fault(name, text[:60])
    return Setting(name, value, "" if match["component"] in (None, "kube") else match["component"])
