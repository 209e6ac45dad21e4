"""The files and folders that `check` and `gates` are given in a terminal."""

import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.chat.terminal import TerminalCaller
from bot.check.uses import File
from bot.cli.session import LARGEST_FILE, read_file
from bot.model.exchange import SetupError
from bot.text.decoding import decode

LARGEST_TOTAL = LARGEST_FILE  # bytes, in all the files of one run

_LOOKS_LIKE_A_PATH = re.compile(r"[^=\s]*(/|\.(ya?ml|json|txt|conf|env|service|sh))[^=\s]*")
_LOOKS_LIKE_AN_API = re.compile(r"[a-z][a-z\d.]*/v\d\w*")
# A folder's prose quotes old settings without using them.
_PROSE = (".md", ".markdown", ".rst", ".adoc")
_HEAD = 8000  # as git does, a file counts as binary by a NUL in so many bytes


@dataclass(frozen=True)
class Files:
    """Read one at a time, as they are checked."""

    named: Sequence[str]
    found: Sequence[tuple[str, str]]  # in the folders, each with why it can't be read, if that is known

    def __iter__(self) -> Iterator[File]:
        yield from (_read(name, in_folder=False) for name in self.named)
        for name, problem in self.found:
            yield File(name, problem=problem, in_folder=True) if problem else _read(name, in_folder=True)


@dataclass(frozen=True)
class CallerWithFiles(TerminalCaller):
    files: Files | None = None


def take_files(typed: Sequence[str]) -> tuple[list[str], Files | None]:
    """The words that are no paths, and the files. With only a version, the text is standard input."""
    words = [word.removeprefix("--file=") for word in typed if word not in ("--file", "-f")]
    if len(words) == 1 and not sys.stdin.isatty() and " " not in words[0] and not _is_path(words[0], "", 0):
        words.append("-")
    taken = [
        _is_path(word, before, place)
        for place, (before, word) in enumerate(zip(["", *words], words, strict=False))
    ]
    paths = [os.path.expanduser(word) for word, is_path in zip(words, taken, strict=True) if is_path]  # noqa: PTH111
    rest = [word for word, is_path in zip(words, taken, strict=True) if not is_path]
    if not paths:
        return rest, None
    named = [path for path in dict.fromkeys(paths) if path == "-" or not Path(path).is_dir()]
    if len(paths) == 1 and named and paths != ["-"] and not Path(paths[0]).exists():
        raise SetupError(f"cannot read {paths[0]}: No such file or directory")
    found = dict(one for path in paths if path not in named for one in _walk(path) if one[0] not in named)
    size = sum(_size(name) for name in (*named, *(name for name, problem in found.items() if not problem)))
    if size > LARGEST_TOTAL:
        raise SetupError(
            f"those files hold {size / 1e6:,.1f} MB, and the limit is {LARGEST_TOTAL // 1_000_000} MB. "
            "Check them in parts"
        )
    return rest, Files(named, list(found.items()))


def _is_path(word: str, before: str, place: int) -> bool:
    """One that does not exist must be reported as such, and not be checked as if it were a gate."""
    if word == "-":
        return True
    if before.startswith("--") and "=" not in before:  # a flag's value
        return False
    if place == 0 and "/" not in word and not os.path.isfile(word):  # noqa: PTH113
        return False  # A version or a cluster, though a folder may have the same name.
    is_there = os.path.lexists(word)  # Path's methods raise on a very long word.
    return is_there or bool(_LOOKS_LIKE_A_PATH.fullmatch(word) and not _LOOKS_LIKE_AN_API.fullmatch(word))


def _walk(folder: str) -> Iterator[tuple[str, str]]:
    """A link within the folder leads to what is checked anyway, and one out of it is not followed."""
    root, closed = Path(folder).resolve(), list[OSError]()
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if name != ".git")
        for path in (Path(parent, name) for name in (*sorted(names), *folders) if name != ".git"):
            try:
                mode = path.lstat().st_mode
                if stat.S_ISLNK(mode) and not Path(os.path.realpath(path)).is_relative_to(root):
                    yield str(path), "it is a link out of the folder"
                elif stat.S_ISREG(mode) and path.suffix.lower() not in _PROSE:
                    with path.open("rb") as file:
                        if not _is_binary(file.read(_HEAD)):
                            yield str(path), ""
            except OSError as error:
                closed.append(error)
    yield from ((str(Path(error.filename)), str(error.strerror).lower()) for error in closed)


def _is_binary(head: bytes) -> bool:
    """Text in UTF-16 has NULs too, but none once it is decoded."""
    return b"\0" in head and "\0" in decode(head)


def _size(name: str) -> int:
    return os.path.getsize(name) if os.path.isfile(name) else 0  # noqa: PTH113, PTH202


def _read(name: str, *, in_folder: bool) -> File:
    shown = "<stdin>" if name == "-" else os.fsencode(name).decode(errors="replace")
    try:
        data = read_file(name)
    except SetupError as error:
        if name == "-":
            raise
        return File(shown, problem=str(error).rpartition(": ")[2].lower(), in_folder=in_folder)
    if _is_binary(data[:_HEAD]):
        return File(shown, problem="it is not text", in_folder=in_folder)
    return File(shown, decode(data), in_folder=in_folder)
