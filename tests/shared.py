"""The real upstream data beside the checkout. Tests that need it skip where it is absent."""

import fcntl
from datetime import date
from functools import cache
from pathlib import Path

import pytest

from bot.catalogue.build import build
from bot.model.catalogue import Catalogue
from bot.model.codec import decode, encode
from bot.model.facts import Facts
from bot.sources.load import read_mirror
from bot.sources.transports.transport import digest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
BEFORE_1_35 = SHARED / "upstream" / "2025-12-15"
AFTER_1_35 = SHARED / "upstream" / "2026-01-09"
BEFORE_1_37 = SHARED / "upstream" / "2026-08-21"

needs_shared = pytest.mark.skipif(not BEFORE_1_37.is_dir(), reason="../shared is absent")


@cache
def real_facts(mirror=BEFORE_1_37):
    """Reading a whole mirror takes seconds, so all test processes share one reading by the same code."""
    return _shared(mirror, Facts, lambda: read_mirror(mirror))


@cache
def real_catalogue(mirror=BEFORE_1_37):
    return _shared(mirror, Catalogue, lambda: build(real_facts(mirror), date.fromisoformat(mirror.name)))


def _shared(mirror, kind, make):
    packages = ["text", "model", "summary", "sources", *["catalogue"] * (kind is Catalogue)]
    code = (file for package in packages for file in sorted((ROOT / "bot" / package).rglob("*.py")))
    stamp = digest(str(mirror.stat().st_mtime).encode(), *(file.read_bytes() for file in code)).encode()
    file = ROOT / ".pytest_cache" / f"{mirror.name}-{kind.__name__}"
    file.parent.mkdir(exist_ok=True)
    with file.open("a+b") as kept:
        fcntl.flock(kept, fcntl.LOCK_EX)
        kept.seek(0)
        if kept.read(len(stamp)) == stamp:
            return decode(kept.read(), kind)
        made = make()
        kept.truncate(0)
        kept.write(stamp + encode(made))
        return made
