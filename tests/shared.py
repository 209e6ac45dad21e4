"""The real upstream data beside the checkout. Tests that need it skip where it is absent."""

from datetime import date
from functools import cache
from pathlib import Path

import pytest

from bot.catalogue.build import build
from bot.sources.load import read_mirror

SHARED = Path(__file__).resolve().parents[2] / "shared"
BEFORE_1_35 = SHARED / "upstream" / "2025-12-15"
AFTER_1_35 = SHARED / "upstream" / "2026-01-09"
BEFORE_1_37 = SHARED / "upstream" / "2026-08-21"

needs_shared = pytest.mark.skipif(not BEFORE_1_37.is_dir(), reason="../shared is absent")


@cache
def real_facts(mirror=BEFORE_1_37):
    """Reading a whole mirror takes seconds, so all tests share one reading."""
    return read_mirror(mirror)


@cache
def real_catalogue(mirror=BEFORE_1_37):
    return build(real_facts(mirror), date.fromisoformat(mirror.name))
