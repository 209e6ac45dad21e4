"""A copy of the stored catalogue, which one-off commands used to read past the store."""

from contextlib import closing, suppress
from dataclasses import dataclass

from bot.model.change import SourceStatus
from bot.model.exchange import SetupError
from bot.store.database import open_store
from bot.store.uncreated import is_uncreated


@dataclass(frozen=True)
class Glimpse:
    stamp: int = 0
    data: bytes | None = None
    found: tuple[SourceStatus, ...] = ()

    def catalogue_stamp(self) -> int:
        return self.stamp

    def catalogue(self) -> bytes | None:
        return self.data

    def statuses(self) -> list[SourceStatus]:
        return list(self.found)


def peek(url: str) -> Glimpse | None:
    """None for anything out of the ordinary, which `open_store` then handles or explains."""
    if is_uncreated(url):
        return Glimpse()
    with suppress(SetupError), closing(open_store(url)) as store:
        sources = store.sources
        return Glimpse(sources.catalogue_stamp(), sources.catalogue(), tuple(sources.statuses()))
    return None
