"""Records by their type, so that a new source needs no field in `Facts` or in the `Catalogue`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Raw

from bot.model.codec import decode, encode

R = TypeVar("R")


@dataclass(frozen=True)
class RecordSets:
    """Each set stays JSON until it is asked for, so a command pays only for those that it reads."""

    encoded: dict[str, Raw] = field(default_factory=dict)  # by the name of the records' class

    def __post_init__(self) -> None:
        # A decoded Raw is a view, which would keep the whole catalogue's bytes alive.
        self.encoded.update({name: raw.copy() for name, raw in self.encoded.items()})

    def __bool__(self) -> bool:
        return bool(self.encoded)

    def of(self, kind: type[R]) -> tuple[R, ...]:
        """Empty if their source has never been read."""
        if kind not in self._decoded:
            listed: Any = list.__class_getitem__(kind)
            self._decoded[kind] = tuple(decode(bytes(self.encoded.get(kind.__name__, b"[]")), listed))
        return self._decoded[kind]

    def replacing(self, kind: type[R], records: Iterable[R]) -> "RecordSets":
        others = {name: raw for name, raw in self.encoded.items() if name != kind.__name__}
        listed = list(records)
        return RecordSets(others | {kind.__name__: Raw(encode(listed, canonical=True))} if listed else others)

    @cached_property
    def _decoded(self) -> dict[type[Any], tuple[Any, ...]]:
        return {}
