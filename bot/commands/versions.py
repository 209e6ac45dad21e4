"""`versions`: which minors are supported, and for how long."""

from datetime import date
from typing import Any

from bot.answers.support import Phase, Support, support, supported
from bot.commands.arguments import read_version
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.facts import Patch
from bot.model.version import Version


def show(request: Request) -> Reply:
    catalogue, today = request.catalogue, request.now.date()
    if not catalogue.latest:
        raise Refusal("I have not read the release schedule yet.", suggestion="status")
    asked = dict.fromkeys(read_version(word).release for word in request.words if Version.parse(word))
    if unknown := [version for version in asked if version not in catalogue.release_by_version]:
        raise Refusal(
            f"I know of no release v{unknown[0]}. The newest is v{catalogue.latest.version}.",
            suggestion="versions",
        )
    rows = [support(catalogue.release_by_version[version], today) for version in asked]
    every = (support(release, today) for release in reversed(catalogue.releases))
    ended = None if rows else next((found for found in every if found.phase is Phase.ENDED), None)
    rows = rows or supported(catalogue.releases, today)
    data = {"versions": [support_data(row) for row in rows], "last_ended": ended and support_data(ended)}
    return request.reply("versions", data, rows=rows, ended=ended, asked=bool(asked))


def support_data(found: Support) -> dict[str, Any]:
    release = found.release
    return {
        "version": str(release.version),
        "phase": found.phase.value,
        "released": _iso(release.released),
        "maintenance": _iso(release.maintenance),
        "end_of_life": _iso(release.end_of_life),
        "days_left": found.days_left,
        "latest_patch": _patch_data(found.latest_patch),
        "next_patch": _patch_data(found.next_patch),
        "overdue_patch": _patch_data(found.overdue_patch),
    }


def _patch_data(patch: Patch | None) -> dict[str, str | None] | None:
    return {"version": str(patch.version), "date": _iso(patch.day)} if patch else None


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
