"""The tolerant reader, for all that is not valid YAML or JSON: scripts, units, fragments and typed words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.check.gate_paste import read_paste
from bot.check.gate_paste.text import without_comments
from bot.check.gate_settings import Fault, Setting, Unread
from bot.check.read.command_lines import CommandLines
from bot.check.read.objects import api_name
from bot.check.read.placeholders import mask_template, mask_variables, unmask
from bot.check.read.queries import metrics_in
from bot.check.read.vocabulary import KnownNames
from bot.check.uses import Emulation, Found, GateUse, Owner, UseInFile

_LOOKALIKES = str.maketrans("“”‘’\xa0\u200b", "\"\"''  ")
# A flag's dashes keep `read_paste` from taking the words of a sentence or a command for a list of gates.
_NO_LIST = "\n--x"
_WORD = r"\$?\w+"
_PIECE = 100_000  # characters for `read_paste`, which looks back along each line
_API_VERSION = r"(?:[a-z][a-z\d.]*+/)?v\d\w*+"
_IS = r"""["']? *+[:=] *+["']?"""
_TYPE_FIELD = re.compile(
    rf"a(?<!\w.)piVersion{_IS}(?P<version>{_API_VERSION})|k(?<!\w.)ind{_IS}(?P<kind>[A-Z]\w*+)"
)
_TYPED_API = re.compile(rf"(?<![\w./-])({_API_VERSION})`?[ ,/]+`?([A-Z]\w*+)")
_BARE_LIST = re.compile(r"(?:[\s,;]*+[A-Z][A-Z\d]*+[a-z][A-Za-z\d]*+ *+[=:] *+\w++)++[\s,;]*+")
_HAS_ARGUMENTS = re.compile(r"[-–—][a-z]|(?:ARGS|OPTS|OPTIONS|FLAGS)=|kubelet|xtra_?[aA]rgs")


def read_fragment(text: str, line: int, owner: Owner, vocabulary: KnownNames, typed: bool) -> Iterator[Found]:
    """In `typed` text, a name alone is enough to stand for a gate or an API."""
    text = without_comments(text.translate(_LOOKALIKES))
    if typed and (named := _named(text.strip(), line, vocabulary)):
        yield from named
        return
    masked, holes = mask_template(text)
    rest = masked = mask_variables(masked)
    if _HAS_ARGUMENTS.search(masked):
        commands = CommandLines(masked, line, owner, vocabulary, typed)
        found = list(commands.read())
        yield from found
        rest = commands.rest() + _NO_LIST * bool(found)
    apis = list(_apis(masked, line, vocabulary, typed))
    yield from apis
    yield from metrics_in(masked, line, vocabulary)
    if holes:
        rest = "\n".join(row + holes.get(number, "") for number, row in enumerate(rest.split("\n")))
    rest = unmask(_TYPED_API.sub("", rest) if apis else rest)
    start = 0
    while start < len(rest):
        end = start + _PIECE if len(rest) <= start + _PIECE else rest.rfind("\n", start + 1, start + _PIECE)
        piece = rest[start : (end := end if end > 0 else start + _PIECE)]
        yield from read_loose_gates(piece, line, owner, vocabulary, typed)
        start, line = end, line + piece.count("\n")


def read_loose_gates(
    text: str, line: int, owner: Owner, vocabulary: KnownNames, typed: bool
) -> Iterator[Found]:
    """Gates in any layout but a flag's."""
    is_list = typed or bool(_BARE_LIST.fullmatch(text))
    if not (typed or vocabulary.mentions_gates(text)):
        return
    paste = read_paste(text if is_list else text + _NO_LIST, vocabulary.is_gate)
    scope = object()
    yield from (Emulation(version, line) for version in paste.emulations)
    if paste.has_list:
        yield GateUse(None, line, owner, scope)
    entries: list[Setting | Fault | Unread] = [*paste.settings]
    # Prose and code may name a gate. It is only a doubt where gates are set, or where it stands alone.
    if typed or paste.has_list or paste.settings or len(text.split()) == 1:
        entries += [*paste.faults, *paste.unread]
    else:
        entries += [one for one in paste.unread if f"{one.name}=" in text]
    lines = _lines_of_words(text, line) if entries else {}
    for entry in entries:
        word = entry.name or next(iter(re.findall(_WORD, getattr(entry, "text", ""))), "")
        places = lines.get(word) or [line]
        place = places.pop(0) if len(places) > 1 else places[0]
        if isinstance(entry, Setting) and entry.owner and not owner.firm:
            yield GateUse(replace(entry, owner=""), place, Owner(other=entry.owner), (scope, entry.owner))
        else:
            yield GateUse(
                replace(entry, owner="") if isinstance(entry, Setting) else entry, place, owner, scope
            )


def _named(word: str, line: int, vocabulary: KnownNames) -> list[UseInFile]:
    """A kubelet field, or an API's version, typed on its own."""
    if word in vocabulary.lifetimes.fields and not vocabulary.mentions_gates(word):
        return [UseInFile("config", word, line)]
    apis = vocabulary.lifetimes.apis if re.fullmatch(_API_VERSION, word) else ()
    return [UseInFile("api", name, line) for name in apis if name.startswith(f"{word} ")]


def _lines_of_words(text: str, first_line: int) -> dict[str, list[int]]:
    lines = defaultdict(list)
    for line, row in enumerate(text.split("\n"), first_line):
        for word in set(re.findall(_WORD, row)):
            lines[word].append(line)
    return lines


def _apis(text: str, line: int, vocabulary: KnownNames, typed: bool) -> Iterator[UseInFile]:
    """An apiVersion goes with the kind beside it. It may be a mere reference, unless it opens its line."""
    counted, previous = 0, None
    for field in _TYPE_FIELD.finditer(text):
        if previous and previous.lastgroup != field.lastgroup and field.start() - previous.end() < 20:
            version, kind = (previous, field) if field["kind"] else (field, previous)
            line, counted = line + text.count("\n", counted, version.start()), version.start()
            if vocabulary.is_built_in(version["version"]) and kind["kind"] != "List":
                is_nested = text[max(0, previous.start() - 60) : previous.start()].rstrip().endswith("Ref:")
                yield UseInFile("api", api_name(version["version"], kind["kind"]), line, sure=not is_nested)
            previous = None
        else:
            previous = field
    if typed and not counted:
        for match in _TYPED_API.finditer(text):
            if vocabulary.is_built_in(match[1]):
                yield UseInFile("api", f"{match[1]} {match[2]}", line + text.count("\n", 0, match.start()))
