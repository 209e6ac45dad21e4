"""Notice a field that upstream has renamed. The files still parse, but their records come out poorer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from bot.model.codec import encode
from bot.model.version import Version

_FEWEST = 3  # records that must lose a field; fewer is an ordinary edit
_RARE = 0.05  # a field that fewer records have comes and goes by itself
_USUAL = 0.8

Identity = tuple[object, ...]


@dataclass
class _Field:
    """The records that could have one field, and those that do."""

    records: set[Identity] = field(default_factory=set)
    filled: set[Identity] = field(default_factory=set)


def lost_field(
    old: Sequence[Any], new: Sequence[Any], unchanged: Callable[[], Iterable[Any]] | None = None
) -> str | None:
    """Says which field most of its records have lost, if any. `unchanged` gives those of other files."""
    before, after = _census(old), _census(new)
    others = None
    for name, was in before.items():
        now = after.get(name, _Field())
        lost = was.filled & now.records - now.filled
        if len(lost) < _FEWEST:
            continue
        # One file may carry many records over from its earlier copies, and those cannot lose anything.
        if not unchanged and _gone_from_all_that_changed(name, old, new):
            return f"{len(lost)} records have lost their {name}: upstream may have renamed it"
        others = _census(unchanged() if unchanged else ()) if others is None else others
        rest = others.get(name, _Field())
        had = len(was.filled & now.records) + len(rest.filled)
        records = len(was.records & now.records) + len(rest.records)
        if len(lost) * 2 > had >= _RARE * records:
            return f"{len(lost)} of {had} records have lost their {name}: upstream may have renamed it"
    return None


def _gone_from_all_that_changed(name: str, old: Sequence[Any], new: Sequence[Any]) -> bool:
    """For a field that nearly every record had."""
    was, same = _census(old)[name], set(map(encode, old))
    now = _census(record for record in new if encode(record) not in same)[name]
    return len(was.filled) > _USUAL * len(was.records) and not now.filled


def _census(records: Iterable[Any]) -> dict[str, _Field]:
    found: dict[str, _Field] = defaultdict(_Field)

    def visit(record: Any, path: str, within: Identity) -> None:
        identity = (*within, _name_of(record))
        for name in (each.name for each in fields(record)):
            value = getattr(record, name)
            found[path + name].records.add(identity)
            if value:
                found[path + name].filled.add(identity)
            for part in value if isinstance(value, tuple) else (value,):
                if _is_record(part):
                    visit(part, f"{path}{name}.", identity)

    for record in records:
        visit(record, "", ())
    return found


def _name_of(record: Any) -> object:
    """A record's first field says which one it is."""
    first = getattr(record, fields(record)[0].name)
    return _name_of(first) if _is_record(first) else str(first)


def _is_record(value: object) -> bool:
    return is_dataclass(value) and not isinstance(value, Version)
