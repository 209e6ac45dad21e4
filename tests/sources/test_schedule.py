from datetime import date

import pytest

from bot.model.facts import Patch, Release
from bot.model.version import Version
from bot.sources.schedule import combine_releases, parse_end_of_life, parse_schedule, read_releases
from bot.sources.source import File
from tests.upstream import schedule

SCHEDULE = b"""
schedules:
- release: 1.31
  releaseDate: 2024-08-13
  next: {release: 1.31.0}
- release: 1.30
  releaseDate: 2024-04-17
  endOfLifeDate: TBD
  next: {release: 1.30.11, targetDate: 2025-03-11}
  previousPatches:
  - {release: 1.30.10, targetDate: 2025-02-12}
  - {release: 1.30.9}
  - {release: 1.30.0}
"""


def test_only_versions_that_are_out_are_releases():
    assert parse_schedule(SCHEDULE) == [
        Release(
            Version(1, 30),
            released=date(2024, 4, 17),
            patches=(Patch(Version(1, 30, 9)), Patch(Version(1, 30, 10), date(2025, 2, 12))),
            next_patch=Patch(Version(1, 30, 11), date(2025, 3, 11)),
        )
    ]


def test_a_retired_version_keeps_its_dates_and_gains_its_last_patch():
    supported = read_releases(
        File("schedule.yaml", schedule("1.31").encode(), earlier=parse_schedule(SCHEDULE))
    )
    ended = parse_end_of_life(
        b"branches: [{release: 1.30, finalPatchRelease: 1.30.14, endOfLifeDate: 2025-07-15}]"
    )
    old, new = combine_releases([*ended, *supported])
    assert (old.released, old.end_of_life, old.next_patch) == (date(2024, 4, 17), date(2025, 7, 15), None)
    assert [patch.version.patch for patch in old.patches] == [9, 10, 14]
    assert new.version == Version(1, 31)


@pytest.mark.parametrize(
    "data", [b"", b"<html></html>", b"schedules: []", b"schedules:\n- endOfLifeDate: 2026"]
)
def test_a_file_without_releases_is_refused(data):
    with pytest.raises(ValueError, match="schedules"):
        parse_schedule(data)
