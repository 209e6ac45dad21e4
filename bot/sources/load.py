"""A whole mirror as facts, without a store."""

from pathlib import Path
from typing import Any

from bot.model.facts import Facts
from bot.sources.records import Records, gather, unpack, update
from bot.sources.registry import SOURCES
from bot.sources.source import Source
from bot.sources.transports.mirror import Mirror
from bot.sources.transports.transport import NotMirrored, SourceError


def read_mirror(folder: Path) -> Facts:
    """A source that the mirror lacks stays empty. One that is there but unreadable raises ValueError."""
    mirror = Mirror(folder)
    return gather((source, _read(mirror, source)) for source in SOURCES)


def _read(mirror: Mirror, source: Source[Any]) -> tuple[Any, ...]:
    try:
        return unpack(source, update(source, Records(), mirror.fetch(source.place, {}).files))
    except NotMirrored:
        return ()
    except SourceError as error:
        raise ValueError(f"{source.name}: {error}") from error
