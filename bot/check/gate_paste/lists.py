"""Find each list of gates, and read its entries."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from bot.check.gate_paste.text import column, line_before
from bot.check.gate_settings import Fault, Setting, Unread

IsGate = Callable[[str], bool]
Entry = Setting | Fault | Unread

# Go's strconv.ParseBool reads a flag's values. A configuration file's are also YAML 1.1's.
FLAG_VALUES = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "False", "FALSE"), False
)
YAML_VALUES = FLAG_VALUES | {
    spelling: word in ("y", "yes", "on")
    for word in ("y", "yes", "on", "n", "no", "off")
    for spelling in (word, word.title(), word.upper())
}

_NAME = r"(?:(?P<component>[a-z][\w-]{0,40}):(?=\w+ ?=))?(?P<name>[A-Za-z][\w.-]{0,99})"
_VALUE = r"(?P<value>\{\{.{0,200}?\}\}|\$\{\w+\}|[^\s,;\[\]{}]*)"
_PAIR = rf"{_NAME}(?: *+(?P<sign>[=:]) *(?![A-Za-z]\w* ?[=:]|--){_VALUE})?"
_LISTED = re.compile(_PAIR)
_SETTING = re.compile(rf"(?<![\w.-]){_PAIR}")
# A longer key, such as kubeletFeatureGates or feature_gates_extra, counts only where it is given a value.
ANCHOR = re.compile(
    r"(?<![\w./-])(?P<prefix>[\w.-]{0,200}?)"
    r"(?:(?<![A-Za-z])(?i:feature[-_]?gates)\b|(?:(?<![A-Za-z])|(?=F))(?i:feature[-_]?gates)\w*+(?= *+[=:]))"
    r"(?:(?P<path>\.)(?=[A-Z]\w*+ *+[=:])|(?![./-]) *+(?P<sign>[=:])?)"
)
_MERGE = r"<<: *\*\S+"
_OPENING = re.compile(rf"(?:[\s,\[{{]|[>|][-+]?|-\s|[&!]\S+|value:|{_MERGE})*")
_BETWEEN = re.compile(rf"(?:[\s,;]|[-*•]\s|\}}[\s,-]*+\{{(?!\{{)|{_MERGE})*")
_PLACEHOLDER = re.compile(r"(?:,|[ >|-]{0,8}(?:\s*value:)?)\s*(\$\S+|\{\{.*)")
QUOTED = 60  # characters of the paste that a reply repeats


@dataclass(slots=True)
class PastedList:
    matches: list[re.Match[str]] = field(default_factory=list)
    rest: Unread | None = None  # where reading stopped short of the list's end

    def entries(self, *, needs_value: bool = True) -> Iterator[Entry]:
        """A later value replaces an earlier one, but a bad one is refused wherever it stands."""
        settings = {}
        for match in self.matches:
            name, value = match["name"], _value(match)
            if value is None and (needs_value or match["sign"]):
                text = _value_text(match)[:QUOTED]
                yield Unread(text, name) if text.startswith(("$", "{{")) else Fault(name, text)
            else:
                owner = "" if match["component"] in (None, "kube") else match["component"]
                settings[name, owner] = Setting(name, value, owner)
        yield from settings.values()
        if self.rest:
            yield self.rest


def bare_list(text: str, is_gate: IsGate) -> PastedList:
    """Empty unless the text is a list of gates, and not some other file or command line."""
    matches = list(_SETTING.finditer(text))
    if re.search(r"(?<!\S)--\w", text) or any(m["sign"] == ":" and _is_key(m, is_gate) for m in matches):
        return PastedList()
    found = PastedList()
    for match in matches:
        if _is_key(match, is_gate) and _value(match) is None:
            found.rest = found.rest or _unread_from(text, match.start())
        elif match["sign"] or _reads_as_gate(match["name"], is_gate, len(matches)):
            found.matches.append(match)
    return found


def list_after(anchor: re.Match[str], end: int, is_gate: IsGate) -> PastedList:
    text, found = anchor.string, PastedList()
    if anchor["path"]:  # as in Helm's --set featureGates.Name=true
        return PastedList([only] if (only := _LISTED.match(text, anchor.end())) else [])
    for match in _matches_after(anchor, end, is_gate):
        if isinstance(match, int) or (_is_key(match, is_gate) and _value(match) is None):
            found.rest = _unread_from(text, match if isinstance(match, int) else match.start())
            break
        found.matches.append(match)
    if hidden := _PLACEHOLDER.match(text, found.matches[-1].end() if found.matches else anchor.end()):
        found.rest = Unread(hidden[1][:QUOTED])
    return found


def stray_lists(text: str, taken: set[int], is_gate: IsGate) -> Iterator[PastedList]:
    """A real gate marks a list that nothing else does, such as a shell variable's."""
    pairs = (
        match
        for name in re.finditer(rf"(?<![\w.-]){_NAME}", text)
        if name.start("name") not in taken
        and (match := _SETTING.match(text, name.start()))
        and match["value"]
        and _is_camel(match["name"])
        and (is_gate(match["name"]) or _value(match) is not None)
    )
    return (PastedList(run) for run in _runs(pairs) if any(is_gate(match["name"]) for match in run))


def _runs(matches: Iterable[re.Match[str]]) -> list[list[re.Match[str]]]:
    """Those that follow each other in one line, or stand one under the other."""
    runs: list[list[re.Match[str]]] = []
    for match in matches:
        text, last = match.string, runs[-1][-1] if runs else None
        if (
            last
            and last.end() + len(gap := _gap(_BETWEEN, text, last.end())) == match.start()
            and ("\n" not in gap or "," in gap or column(text, last.start()) == column(text, match.start()))
        ):
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs


def _matches_after(anchor: re.Match[str], end: int, is_gate: IsGate) -> Iterator[re.Match[str] | int]:
    """The entries, and last the position of anything in the block that is no entry."""
    text = anchor.string
    gap = _gap(_OPENING, text, anchor.end())
    position = anchor.end() + len(gap)
    if "{{" in gap:
        return
    margin = column(text, anchor.start())
    bracketed = "{" in gap or "[" in gap
    indented = "\n" in gap and "value:" not in gap and _indent(text, position) > margin
    depth, first = _indent(text, position), True
    # YAML lets a list's dashes stand right under its key.
    dashes = ("\n" + " " * margin + "- ",) if anchor["sign"] == ":" else ()
    while match := _SETTING.match(text, position, end):
        outdented = "\n" in gap and indented and not bracketed and _indent(text, position) < depth
        # Mixed tabs and spaces make a block ragged, so only its parent's margin ends it for certain.
        if outdented and (match["name"][0].islower() or _indent(text, position) <= margin):
            return
        # Layout shows that it belongs to the list, or else its look must.
        beside = anchor["sign"] and "\n" not in gap and (match["sign"] == "=" or _is_camel(match["name"]))
        placed = (
            bracketed or indented or gap.endswith(dashes) or (first and (beside or anchor["sign"] == "="))
        )
        if not (placed or _looks_listed(match, gap, is_gate, first=first)):
            return
        yield match
        gap = _gap(_BETWEEN, text, match.end())
        position, first = match.end() + len(gap), False
    inside = (indented and _indent(text, position) >= depth) or gap.endswith(dashes)
    if position < end and (
        (inside and anchor["sign"] == ":" and text[position] not in "]}")
        or (text[position].isalnum() and (gap == "," or bracketed or (not gap and anchor["sign"] == "=")))
    ):
        yield position


def _unread_from(text: str, start: int) -> Unread:
    return Unread(text[start : start + QUOTED].partition("\n")[0].strip())


def _looks_listed(match: re.Match[str], gap: str, is_gate: IsGate, *, first: bool) -> bool:
    """Gates are in UpperCamelCase, and the keys and flags around them are not."""
    name, sign = match["name"], match["sign"]
    if gap.startswith(","):
        return name[0].isupper() or sign == "=" or is_gate(name)
    return bool(sign) and (is_gate(name) or (_is_camel(name) and (first or sign == ":" or "-" in gap)))


def _reads_as_gate(word: str, is_gate: IsGate, words: int) -> bool:
    return is_gate(word) or (word.isalnum() and (words == 1 or not word[1:].islower()) and len(word) > 3)


def _is_key(match: re.Match[str], is_gate: IsGate) -> bool:
    return bool(match["sign"]) and match["name"][0].islower() and not is_gate(match["name"])


def _is_camel(name: str) -> bool:
    return name[0].isupper() and "_" not in name and (len(name) == 1 or not name.isupper())


def _value_text(match: re.Match[str]) -> str:
    return (match["value"] or "").rstrip(".)")


def _value(match: re.Match[str]) -> bool | None:
    return (YAML_VALUES if match["sign"] == ":" else FLAG_VALUES).get(_value_text(match))


def _gap(pattern: re.Pattern[str], text: str, position: int) -> str:
    match = pattern.match(text, position)
    return match[0] if match else ""


def _indent(text: str, position: int) -> int:
    before = line_before(text, position)
    return len(before) - len(before.lstrip())
