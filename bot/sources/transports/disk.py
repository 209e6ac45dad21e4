"""A source's files on disk, in a mirror or a git checkout."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from fnmatch import translate
from functools import partial
from pathlib import Path

from bot.sources.source import Folder
from bot.sources.transports.transport import (
    MAX_FILE_BYTES,
    MAX_FILES,
    MAX_FOLDER_BYTES,
    TOO_LARGE,
    SourceError,
)


def list_folder(root: Path, place: Folder) -> dict[str, str]:
    """The paths of the place's files, by their names below `root`. Raises SourceError if there are none."""
    wanted = re.compile(translate(place.pattern))
    paths: dict[str, str] = {}
    pending = [(str(root), "")]
    followed: set[Path] = set()
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.startswith("."):
                        continue
                    if entry.is_dir():
                        if not _leads_back(entry, followed):
                            pending.append((entry.path, f"{prefix}{entry.name}/"))
                    elif wanted.match(entry.name) and entry.is_file():
                        paths[prefix + entry.name] = entry.path
                    elif entry.name.lower() == place.companion.lower() and entry.is_file():
                        paths[prefix + place.companion] = entry.path
        except OSError as error:
            raise SourceError(f"cannot list {place.path}/{prefix}: {error.strerror}") from error
        if len(paths) > MAX_FILES:
            raise SourceError(f"the folder {place.path} holds more than {MAX_FILES} files")
    if not paths:
        raise SourceError(f"the folder {place.path} is empty")
    return paths


def readers(paths: Mapping[str, str]) -> dict[str, Callable[[], bytes]]:
    return {_printable(name): partial(_read, path) for name, path in paths.items()}


def preloaded(paths: Mapping[str, str]) -> dict[str, Callable[[], bytes]]:
    """Readers that no longer depend on the disk. A file that is too large still says so when it is read."""
    files = readers(paths)
    total = 0
    for name, read in files.items():
        with suppress(ValueError):
            data = read()
            files[name] = partial(bytes, data)
            total += len(data)
        if total > MAX_FOLDER_BYTES:
            raise SourceError(f"the folder is larger than {MAX_FOLDER_BYTES // 1_000_000} MB")
    return files


def _leads_back(entry: os.DirEntry[str], followed: set[Path]) -> bool:
    """Whether this is a link that would have a folder listed again."""
    if not entry.is_symlink():
        return False
    link = Path(entry.path)
    target = link.resolve()
    again = target in followed or link.parent.resolve().is_relative_to(target)
    followed.add(target)
    return again


def _printable(name: str) -> str:
    # A name that is not UTF-8 could not be stored.
    return name.encode(errors="replace").decode()


def _read(path: str) -> bytes:
    file = Path(path)
    if file.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(TOO_LARGE)
    return file.read_bytes()
