"""Records as JSON bytes, for the database and the bundled snapshot."""

from typing import TypeVar

import msgspec

T = TypeVar("T")


def encode(record: object, *, canonical: bool = False) -> bytes:
    """With `canonical`, sets are sorted, so that equal records give equal bytes."""
    return msgspec.json.encode(record, order="deterministic" if canonical else None)


def decode(data: bytes, kind: type[T]) -> T:
    """Raises ValueError when the bytes do not hold that kind of record."""
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.MsgspecError as error:
        raise ValueError(str(error)) from error
