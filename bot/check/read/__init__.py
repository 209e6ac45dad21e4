"""Find the gates, flags, kubelet fields, APIs and metrics that a file uses.

Valid YAML and JSON go to a real parser, and so does a template once its placeholders are masked.
All else goes to the tolerant reader.

A pattern that scans whole files starts with a literal or a set of characters, and looks behind only then.
`re` skips quickly to such a start, and otherwise tries the whole pattern at every character.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bot.check.gate_settings import Unread
from bot.check.read.fragments import read_fragment
from bot.check.read.live_metrics import is_live_metrics, read_live_metrics
from bot.check.read.manifests import Manifest
from bot.check.read.objects import read_type
from bot.check.read.owners import file_owner
from bot.check.read.placeholders import mask_template
from bot.check.read.vocabulary import KnownNames
from bot.check.read.yaml_tree import Node, Parsed, joined_objects, parse_yaml, plain_type
from bot.check.uses import Found, Gap, GateUse, InputFile, Owner, UseInFile

__all__ = ["is_live_metrics", "read_file"]

_DEEPEST = 4  # documents within the strings of documents
# YAML's marker, a code fence, or the seam between two JSON values.
_DOCUMENT_BREAK = re.compile(r"\n(?:---(?!\S)|(?:```|~~~)\w*$|(?<=\}\n)(?=\{\s*\"))", re.M)
_HERE_MARK = re.compile(
    r"""(?<!<)<<-? ?["'\\]?(?P<opens>[A-Za-z_][\w-]*+)[^\n]{0,200}\n|^[ \t]*+(?P<closes>[\w-]++)$""", re.M
)
_INLINE_FENCE = re.compile(r"\A\s*`{1,3}(?:(?:ya?ml|json)\b)?|`{1,3}\s*\Z")
# People leave out a part so. At the margin it is also YAML's end mark, which a "---" follows anyway.
_ELLIPSIS = re.compile(r"^ *+(?:- )?(?:\.\.\.|…) *+$", re.M)
_INDENTATION = re.compile(r"^ *+\t[ \t]*+", re.M)
_DECORATION = re.compile("[“”‘’\u200b]")
_HAS_BRANCH = re.compile(r"\{[{%]-? *if\b")
_DATA_FILE = re.compile(r"\.(?:ya?ml|json)(?:\.\w+)?$", re.I)
# As a key, and not as a word that a script's `sed` or `grep` looks for.
_STRUCTURE = re.compile(r"""(?:^|[{,:])[ \t"'-]*+(?:apiVersion|\w*[eE]xtraArgs)["']?:|kind: Kubelet""", re.M)
_DETAILS = (
    "kube",
    "apiserver",
    "api-server",
    "api_server",
    "manager",
    "scheduler",
    "expr",
    "query",
    "definition",
    "target:",
    "k0s",
)


def read_file(file: InputFile, vocabulary: KnownNames, *, typed: bool = False) -> Iterator[Found]:
    """In `typed` text, a name alone is enough to stand for a gate or an API."""
    if is_live_metrics(file.text):
        return read_live_metrics(file.text)
    text = _INLINE_FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), file.text) if typed else file.text
    reader = _Reader(vocabulary, typed, is_data=bool(_DATA_FILE.search(file.name)))
    return reader.text(
        _ELLIPSIS.sub("", text) if "..." in text or "…" in text else text, 1, file_owner(file.name)
    )


@dataclass(frozen=True)
class _Reader:
    vocabulary: KnownNames
    typed: bool = False
    is_data: bool = False  # its name promises YAML or JSON
    depth: int = 0

    def text(self, text: str, line: int, owner: Owner) -> Iterator[Found]:
        for document in _documents(text):
            if document.strip():
                yield from self._document(document, line, owner)
            line += document.count("\n")

    def _document(self, text: str, line: int, owner: Owner) -> Iterator[Found]:
        if self.depth > _DEEPEST or ":" not in text:
            yield from read_fragment(text, line, owner, self.vocabulary, self.typed)
            return
        if "{{" not in text and not self._may_say_more(text) and (pairs := plain_type(text, line)):
            kind = next(value.text for key, value in pairs if key.text == "kind")
            yield from read_type(pairs, kind, self.vocabulary, guarded=False)
            return
        masked, holes = mask_template(text)
        parsed, holes = self._parse(masked, line), {line + number: hole for number, hole in holes.items()}
        if not parsed.problem and _is_structured(parsed.root):
            # In a template, a repeated key is another branch of the same object.
            root = joined_objects(parsed.root) if not _HAS_BRANCH.search(text) else parsed.root
            yield from self._tree(root, text, line, owner, holes)
            # Braces inside a string, as in an alert's text, make no template of the file.
            if masked != text and not self.depth and (raw := parse_yaml(text, line)).problem:
                yield Gap("template", "", raw.problem_line, doubtful=False)
        elif not self.is_data and len(pieces := _split_at_here_documents(text)) > 1:
            inner = replace(self, depth=self.depth + 1)
            for script, marker in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
                yield from inner._document(script, line, owner)
                line += (script + marker).count("\n")
        else:
            yield from self._broken(parsed, text, line, owner)

    def _may_say_more(self, text: str) -> bool:
        """Most objects say nothing that concerns us beyond their API."""
        lower = text.lower().replace("kubernetes.io", "")
        return (
            text.count("apiVersion") > 1
            or any(word in lower for word in _DETAILS)
            or ("--" in text and "containers:" not in text)
            or self.vocabulary.mentions_gates(text)
        )

    def _tree(self, root: Node, text: str, line: int, owner: Owner, holes: dict[int, str]) -> Iterator[Found]:
        embedded = _Reader(self.vocabulary, depth=self.depth + 1)
        relocate = partial(_relocate, rows=_Rows(text, line))
        guarded = ".Capabilities" in text
        # Some values have a gate's name, as HugePages does. They raise a doubt only near a list of gates.
        sets_gates = bool(re.search("feature[-_]?gate", text.lower()))
        manifest = Manifest(self.vocabulary, embedded.text, relocate, holes, guarded, self.typed)
        return (one for one in manifest.read(root, owner) if sets_gates or not _is_bare_name(one, text))

    def _broken(self, parsed: Parsed, text: str, line: int, owner: Owner) -> Iterator[Found]:
        found = list(read_fragment(text, line, owner, self.vocabulary, self.typed))
        yield from found
        if parsed.problem and (self.is_data or _STRUCTURE.search(text)):
            yield Gap("invalid", parsed.problem, parsed.problem_line, doubtful=not self.depth)
            # What came before the fault still shows its structure. The gates have all been read by now.
            seen = {(one.kind, one.name, one.line) for one in found if isinstance(one, UseInFile)}
            for one in self._tree(parsed.root, text, line, owner, {}) if parsed.root.children else ():
                if isinstance(one, UseInFile) and (one.kind, one.name, one.line) not in seen:
                    yield one

    def _parse(self, text: str, line: int) -> Parsed:
        """It undoes what word processors, chat clients and editors do to YAML."""
        text = text if text.isascii() else _DECORATION.sub("", text.replace("\xa0", " "))
        parsed = parse_yaml(text, line, self.vocabulary.is_telling)
        if parsed.problem and _INDENTATION.search(text):
            spaced = _INDENTATION.sub(lambda margin: margin[0].expandtabs(2), text)
            return parse_yaml(spaced, line, self.vocabulary.is_telling)
        return parsed


def _documents(text: str) -> Iterator[str]:
    start = 0
    for mark in _DOCUMENT_BREAK.finditer(f"\n{text}"):
        yield text[start : mark.start()]
        start = mark.end() - 1
    yield text[start:]


def _split_at_here_documents(text: str) -> list[str]:
    """As `re.split` does, with the marks that open and close them between the pieces."""
    pieces, position, names = [], 0, set()
    for mark in _HERE_MARK.finditer(text) if "<<" in text else ():
        if mark["opens"] or mark["closes"] in names:
            names.add(mark["opens"] or mark["closes"])
            pieces += [text[position : mark.start()], mark[0]]
            position = mark.end()
    return [*pieces, text[position:]]


def _is_bare_name(found: Found, text: str) -> bool:
    entry = found.entry if isinstance(found, GateUse) else None
    return isinstance(entry, Unread) and not entry.text and f"{entry.name}=" not in text


def _is_structured(root: Node) -> bool:
    """YAML also accepts a sentence, or a command with a colon in it."""
    if root.is_mapping:
        return not any(" " in key.text or "=" in key.text for key, _ in root.pairs)
    return not all(item.is_scalar for item in root.items)


@dataclass
class _Rows:
    text: str
    first_line: int

    @cached_property
    def by_line(self) -> dict[int, str]:
        return dict(enumerate(self.text.split("\n"), self.first_line))


def _relocate(found: Iterator[Found], node: Node, rows: _Rows) -> Iterator[Found]:
    """A quoted or folded string's lines are not the file's, so each name is looked for where it stands."""
    lines: dict[str, int] = {}
    for one in found:
        if node.is_literal or (one.line == node.line == node.last_line):
            yield one
            continue
        if not lines and node.last_line > node.line:
            for line in range(node.last_line, node.line - 1, -1):
                words = re.findall(r"\w[\w-]*", rows.by_line.get(line, ""))
                lines |= dict.fromkeys([*words, *(word.rpartition("_")[0] for word in words)], line)
        name = getattr(one.entry if isinstance(one, GateUse) else one, "name", "")
        yield replace(one, line=lines.get(name, node.line))
