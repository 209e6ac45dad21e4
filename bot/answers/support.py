"""Where a minor release stands in its support period."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bot.model.facts import Patch, Release


class Phase(StrEnum):
    ACTIVE = "active"
    MAINTENANCE = "maintenance"  # only critical fixes
    ENDED = "end-of-life"
    UNKNOWN = "unknown"  # the schedule has no dates for it


@dataclass(frozen=True, slots=True)
class Support:
    release: Release
    phase: Phase
    days_left: int | None
    latest_patch: Patch | None
    next_patch: Patch | None  # planned, and its day has not passed
    overdue_patch: Patch | None  # its day has passed, but upstream has not said that it is out

    @property
    def last_patch_is_sure(self) -> bool:
        """The schedule lags, and may list as planned a patch that came out before the end."""
        return self.phase is Phase.ENDED and not self.overdue_patch


def support(release: Release, today: date) -> Support:
    days_left = (release.end_of_life - today).days if release.end_of_life else None
    if days_left is None:
        phase = Phase.UNKNOWN
    elif days_left < 0:
        phase = Phase.ENDED
    else:
        phase = Phase.MAINTENANCE if release.maintenance and release.maintenance <= today else Phase.ACTIVE
    planned = release.next_patch
    overdue = bool(planned and planned.day and planned.day < today)
    return Support(
        release,
        phase,
        days_left,
        latest_patch=release.patches[-1] if release.patches else None,
        next_patch=None if overdue or phase is Phase.ENDED else planned,
        overdue_patch=planned if overdue else None,
    )


def supported(releases: tuple[Release, ...], today: date) -> list[Support]:
    """Newest first. A release without dates counts only if it is newer than all that have them."""
    newest_first = [support(release, today) for release in reversed(releases)]
    dated = next((i for i, found in enumerate(newest_first) if found.phase is not Phase.UNKNOWN), 1)
    return [
        found
        for place, found in enumerate(newest_first)
        if place < dated or found.phase in (Phase.ACTIVE, Phase.MAINTENANCE)
    ]
