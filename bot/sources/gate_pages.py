"""The website's page for each feature gate: its stages by version, and what it does."""

import re
from pathlib import PurePosixPath
from typing import Any

from bot.model.facts import GatePage, GateSpec
from bot.model.version import Version
from bot.sources.gate_lists import STAGES
from bot.sources.prose.document import Passage
from bot.sources.prose.hugo import read_hugo
from bot.sources.prose.references import kep_references
from bot.sources.yamlfile import boolean, mapping, scalar, sequence, split_front_matter
from bot.text.decoding import decode
from bot.text.sentences import sentences

_LOCK_FIELDS = ("locked", "locktodefault", "lockedtodefault", "lock")
_POINTER = re.compile(r"(see|check|refer|read|please (see|refer|read)|for (more|further))\b", re.I)
_CLIENT_SIDE = re.compile(r"client|informer|reflector|kubectl", re.I)
_DESCRIPTION_LENGTH = 320


def parse_gate_page(path: str, data: bytes) -> GatePage | None:
    """None for the folder's index page. Raises ValueError for a gate's page without readable stages."""
    stem = PurePosixPath(path).stem
    if stem.lstrip("_") == "index":
        return None
    fields, body = split_front_matter(decode(data))
    specs = [spec for entry in sequence(fields.get("stages")) if (spec := _spec(mapping(entry)))]
    if not specs:
        raise ValueError("the page lists no stages")
    passages = read_hugo(body)
    return GatePage(
        name=scalar(fields.get("title")) or stem,
        specs=tuple(sorted(specs, key=lambda spec: spec.since)),
        removed=boolean(fields.get("removed")) is True,
        description=_description(passages),
        client_side=bool(_CLIENT_SIDE.search(f"{stem} {body}")),
        keps=tuple(dict.fromkeys(kep.number for passage in passages for kep in kep_references(passage))),
    )


def _spec(entry: dict[str, Any]) -> GateSpec | None:
    fields = {name.lower().replace("_", "").replace("-", ""): value for name, value in entry.items()}
    since = Version.parse(scalar(fields.get("fromversion")))
    stage = STAGES.get(scalar(fields.get("stage")).lower())
    if since is None or stage is None:
        return None
    return GateSpec(
        since=since if since.patch else since.release,
        stage=stage,
        default=boolean(fields.get("defaultvalue", fields.get("default"))),
        locked=any(boolean(fields.get(name)) for name in _LOCK_FIELDS),
        until=Version.parse(scalar(fields.get("toversion"))),
    )


def _description(passages: list[Passage]) -> str:
    opening = next((passage.text for passage in passages if not passage.level), "")
    first, *rest = list(sentences(opening)) or [""]
    if rest and not _POINTER.match(rest[0]) and len(both := f"{first} {rest[0]}") <= _DESCRIPTION_LENGTH:
        return first if both.endswith(":") else both
    return first
