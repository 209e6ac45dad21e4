"""A source's parsed records, kept file by file so that only changed files are parsed again."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from bot.model.codec import decode, encode
from bot.model.facts import Facts
from bot.model.record_sets import RecordSets
from bot.model.version import Version
from bot.sources.going_back import Direction, Recencies, direction
from bot.sources.lost_fields import lost_field
from bot.sources.parallel_map import parallel_map
from bot.sources.source import File, Files, Folder, PerRelease, Source
from bot.sources.transports.transport import SourceError, digest
from bot.sources.yamlfile import is_cut_short

log = logging.getLogger(__name__)

Readers = Mapping[str, Callable[[], bytes]]

_NAMED_FILES = 3
_LONGEST_ERROR = 160

_LARGE_FOLDER = 100  # files; one of these never shrinks much at once, unless a part of it is missing
_LARGE_PART = 5  # files in one of its subfolders, such as a SIG's KEPs


@dataclass(frozen=True, slots=True)
class FileRecords:
    """What one file said when it was last read whole."""

    digest: str = ""
    records: bytes = b"[]"  # left encoded until they are needed
    error: str = ""  # why the file as it now is was passed over
    # The file is old, but its records are missing: it was bad from the start, or it has vanished.
    # So reading it at last is no news.
    overdue: bool = False
    yaml: bytes = b""  # the file itself, if it is YAML, which still parses when it is cut short
    bad_items: str = ""  # why some of its items were left out


@dataclass(frozen=True, slots=True)
class Records:
    version: int = 0  # of the parser; 0 if the source was never read
    entries: dict[str, FileRecords] = field(default_factory=dict)

    @property
    def passed_over(self) -> str:
        """The bad files, named for the source's status."""
        causes = {name: entry.error or entry.bad_items for name, entry in self.entries.items()}
        errors = [f"{name}: {cause}" for name, cause in causes.items() if cause]
        more = f"; and {len(errors) - _NAMED_FILES} more" if len(errors) > _NAMED_FILES else ""
        return f"passed over {'; '.join(errors[:_NAMED_FILES])}{more}" if errors else ""


def restore(source: Source[Any], payload: bytes | None) -> Records:
    """The stored records, or none if they are missing, damaged or of an older shape."""
    try:
        records = decode(payload or b"", Records)
        unpack(source, records)
    except ValueError:
        return Records()
    return records


def update(
    source: Source[Any], old: Records, files: Readers, step: Callable[[int, int], None] | None = None
) -> Records:
    """`old` with the fetched files read in. Raises SourceError if they cannot be the whole source.

    `step` is told, before each file, how many are done and how many there are.
    """
    place = source.place
    names = sorted(files)
    entries = dict(old.entries)
    if isinstance(place, Folder):
        names = [name for name in names if fnmatchcase(name.rpartition("/")[2], place.pattern)]
        _refuse_loss(source, old, names)
        entries |= dict.fromkeys(old.entries.keys() - names, FileRecords(overdue=True))
    with closing(parallel_map(partial(_read, source, old, files=files), names)) as read:
        for done, name in enumerate(names):
            if step:
                step(done, len(names))
            entries[name] = next(read)
    _refuse_errors(source, {name: entry for name, entry in entries.items() if entry.digest})
    new = Records(source.version, dict(sorted(entries.items())))
    _refuse_lost_field(source, old, new)
    return new


def baseline(source: Source[Any], old: Records, new: Records) -> Records:
    """What to compare `new` with: `old`, as if all that is only late to be read had been known."""
    if not old.version or old is new:
        return new
    late = {name for name, entry in old.entries.items() if entry.overdue and not new.entries[name].overdue}
    if old.version != new.version:
        # What a new parser makes of the same file is no news. What changed upstream meanwhile still is.
        late |= {name for name, entry in old.entries.items() if entry.digest == new.entries[name].digest}
    if (moved := direction_of(source, old, new)).is_clear:
        late |= moved.back
    if isinstance(source.place, PerRelease):
        releases = {name: Version.parse(name.partition("/")[0]) for name in new.entries}
        newest = max(filter(None, map(releases.get, old.entries)), default=Version(0, 0))
        late |= {
            name for name in new.entries.keys() - old.entries.keys() if (releases[name] or newest) < newest
        }
    entries = old.entries | {name: new.entries[name] for name in late}
    return Records(new.version, dict(sorted(entries.items())))


def direction_of(source: Source[Any], old: Records, new: Records) -> Direction:
    if not (recency := source.recency) or old.version != new.version:
        return Direction()

    def recencies(records: Records) -> Recencies:
        return {
            name: sorted(filter(None, map(recency, _decode(source, entry))), reverse=True)
            for name, entry in records.entries.items()
            if entry.digest
        }

    return direction(recencies(old), recencies(new), in_folder=isinstance(source.place, Folder))


def unpack(source: Source[Any], records: Records) -> tuple[Any, ...]:
    each = (record for entry in records.entries.values() for record in _decode(source, entry))
    return tuple(source.combine(each))


def gather(unpacked: Iterable[tuple[Source[Any], tuple[Any, ...]]]) -> Facts:
    fields: dict[str, Any] = {}
    sets = RecordSets()
    for source, records in unpacked:
        if source.facts:
            fields[source.facts] = fields.get(source.facts, ()) + records
        else:
            sets = sets.replacing(source.record, sets.of(source.record) + records)
    return Facts(**fields, records=sets)


def _read(source: Source[Any], old: Records, name: str, files: Readers) -> FileRecords:
    outdated = old.version != source.version
    entry = old.entries.get(name, FileRecords())
    content = "unreadable"
    try:
        data, companion = files[name](), _companion(source, name, files)
        content = digest(data, companion)
        if content == entry.digest and not outdated:
            return entry
        file = File(name, data, companion, _decode(source, entry), outdated)
        parsed = source.parse(file)
        records = encode([record for record in parsed if record is not None])
        if records != entry.records and is_cut_short(entry.yaml, data):
            raise ValueError(
                f"the file is cut short: it ends after {len(data)} of its {len(entry.yaml)} bytes"
            )
        yaml = data if name.endswith(".yaml") else b""
        return FileRecords(content, records, yaml=yaml, bad_items=_one_line("; ".join(file.passed_over)))
    except PermissionError as error:  # Unlike other errors of the disk, it lasts until the file changes.
        cause = error.strerror or ""
    except OSError as error:
        raise SourceError(f"cannot read {name}: {error.strerror}") from error
    except ValueError as error:
        cause = str(error)
    except Exception as error:
        log.exception("The %s parser broke on %s", source.name, name)
        cause = f"the parser broke ({type(error).__name__})"
    cause = _one_line(cause) or "unreadable"
    return replace(entry, digest=content, error=cause, overdue=entry.overdue or outdated)


def _one_line(cause: str) -> str:
    return " ".join(cause.encode(errors="replace").decode().split())[:_LONGEST_ERROR]


def _companion(source: Source[Any], name: str, files: Readers) -> bytes:
    if not isinstance(source.place, Folder) or not source.place.companion:
        return b""
    folder, slash, _ = name.rpartition("/")
    return files.get(folder + slash + source.place.companion, bytes)()


def _decode(source: Source[Any], entry: FileRecords) -> list[Any]:
    kind: Any = list.__class_getitem__(source.record)
    records: list[Any] = decode(entry.records, kind)
    return records


def _refuse_loss(source: Source[Any], old: Records, names: list[str]) -> None:
    if not names:
        raise SourceError("the folder holds none of the source's files")
    # A new parser version is how the project accepts a folder that upstream really did cut down.
    held = [name for name, entry in old.entries.items() if entry.digest and old.version == source.version]
    count, had = len(names), len(held)
    if count < had * (0.8 if had >= _LARGE_FOLDER else 0.5):
        raise SourceError(f"the folder is cut short: it holds {count} files, and held {had}")
    parts = {name.partition("/")[0] for name in names}
    for part, size in Counter(name.partition("/")[0] for name in held).items():
        # A part that was only renamed leaves the count as it was.
        if part not in parts and size >= _LARGE_PART and had - count > size / 2:
            raise SourceError(f"the folder is cut short: {part} is gone, with its {size} files")


def _refuse_lost_field(source: Source[Any], old: Records, new: Records) -> None:
    if old.version != new.version:
        return
    changed = [name for name, entry in old.entries.items() if entry.records != new.entries[name].records]

    def among(records: Records, names: Iterable[str]) -> list[Any]:
        return [record for name in names for record in _decode(source, records.entries[name])]

    if isinstance(source.place, Folder):
        unchanged = partial(among, new, old.entries.keys() - changed)
        losses = [lost_field(among(old, changed), among(new, changed), unchanged)]
    else:
        losses = [lost_field(among(old, [name]), among(new, [name])) for name in changed]
    if loss := next(filter(None, losses), None):
        raise SourceError(loss)


def _refuse_errors(source: Source[Any], entries: Mapping[str, FileRecords]) -> None:
    bad = [(name, entry.error) for name, entry in entries.items() if entry.error]
    if bad and isinstance(source.place, Files):
        name, error = bad[0]
        raise SourceError(error if len(source.place.urls) == 1 else f"{name}: {error}")
    if len(bad) * 2 > len(entries):
        raise SourceError(f"{len(bad)} of {len(entries)} files are bad, such as {': '.join(bad[0])}")
