"""The real upstream data beside the checkout. Tests that need it skip where it is absent."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
BEFORE_1_35 = SHARED / "upstream" / "2025-12-15"
AFTER_1_35 = SHARED / "upstream" / "2026-01-09"
BEFORE_1_37 = SHARED / "upstream" / "2026-08-21"

needs_shared = pytest.mark.skipif(not BEFORE_1_37.is_dir(), reason="../shared is absent")
