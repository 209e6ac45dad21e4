"""`versions`: which minors are supported, and for how long."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from bot.answers.calendars import Cover, SupportPeriod, calendar, cover, cover_of
from bot.answers.support import Phase, Support, support, supported
from bot.commands.cluster_words import refuse_unoffered
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import SavedCluster
from bot.commands.target import Target, place_named, unknown_place
from bot.model.exchange import Reply
from bot.model.facts import Patch
from bot.model.provider import PROVIDERS, from_openshift, own_number
from bot.model.version import Version
from bot.text.words import FILLER_WORDS

_FILLER = (
    FILLER_WORDS
    | {"version", "versions", "release", "releases", "upstream"}
    | {"list", "latest", "newest", "date", "dates", "eol", "end", "life", "patch", "patches"}
)


def show(request: Request) -> Reply:
    typed = [word for word in request.words if Version.parse(word)]
    others = [word for word in request.words if word not in typed]
    places = list(dict.fromkeys(filter(None, (place_named(request, word) for word in others))))
    if len(places) > 1:
        raise Refusal("Ask about one provider or cluster at a time.", usage=True)
    # Upstream's dates must not pass for those of a provider that I don't know.
    unknown = [] if places else [word for word in others if word.lower() not in _FILLER]
    stranger = unknown_place(request, unknown[0]).reason if len(unknown) == 1 else ""
    target = places[0] if places else Target()
    if target.saved and not typed:
        return of_cluster(request, target.saved)
    versions = []
    for word in typed:
        target = target.at(word)
        versions += [target.version] if target.version else []
    if stranger and not target.provider:
        return _of_upstream(request, list(dict.fromkeys(one.release for one in versions)), "", stranger)
    return target.guard(answer(request, versions, target.provider))


def of_cluster(request: Request, saved: SavedCluster) -> Reply:
    cluster = saved.cluster
    return saved.guard(answer(request, [cluster.version], cluster.provider, cluster.name))


def answer(request: Request, versions: Sequence[Version] = (), provider: str = "", name: str = "") -> Reply:
    """`name` is that of the saved cluster that runs the one version."""
    asked = list(dict.fromkeys(from_openshift(version) or version.release for version in versions))
    return _of_provider(request, asked, provider, name) if provider else _of_upstream(request, asked, name)


def _of_upstream(request: Request, asked: Sequence[Version], name: str, stranger: str = "") -> Reply:
    """`stranger` says which word was not understood."""
    catalogue, today = request.catalogue, request.now.date()
    if not catalogue.latest:
        raise Refusal("I have not read the release schedule yet.", suggestion="status")
    for version in asked:
        refuse_unoffered(catalogue, "", version, today)
    rows = [support(catalogue.release_by_version[version], today) for version in asked]
    every = (support(release, today) for release in reversed(catalogue.releases))
    ended = None if rows else next((found for found in every if found.phase is Phase.ENDED), None)
    rows = rows or supported(catalogue.releases, today)
    data = {"versions": [support_data(row) for row in rows], "last_ended": ended and support_data(ended)}
    lagging = any(row.overdue_patch for row in rows)
    return request.reply(
        "versions",
        data,
        rows=rows,
        ended=ended,
        asked=bool(asked),
        name=name,
        lagging=lagging,
        stranger=stranger,
    )


def _of_provider(request: Request, asked: Sequence[Version], provider: str, name: str) -> Reply:
    catalogue, today, about = request.catalogue, request.now.date(), PROVIDERS[provider]
    every = {release.version: cover(release, today) for release in reversed(calendar(catalogue, provider))}
    if not every:
        raise Refusal(f"I have not read the calendar of {about.title} yet.", suggestion="status")
    for version in (version for version in asked if version not in every):
        refuse_unoffered(catalogue, provider, version, today)
    ended = (
        None if asked else next((one for one in every.values() if one.period is SupportPeriod.ENDED), None)
    )
    # A version without dates counts only if it is newer than one whose support has ended.
    current = [
        one
        for version, one in every.items()
        if one.period is not SupportPeriod.ENDED
        and (one.period is not SupportPeriod.UNKNOWN or not ended or version > ended.release.version)
    ]
    covers = [cover_of(catalogue, provider, version, today) for version in asked] or current
    upstream = catalogue.latest.version if catalogue.latest and not asked else None
    return request.reply(
        "versions_provider",
        {
            "provider": provider,
            "versions": list(map(_cover_data, covers)),
            "last_ended": ended and _cover_data(ended),
        },
        title=about.title,
        url=about.url,
        covers=covers,
        ended=ended,
        asked=bool(asked),
        name=name,
        awaited=upstream if upstream and upstream > max(every) else None,
    )


def _cover_data(found: Cover) -> dict[str, Any]:
    release = found.release
    return {
        "version": str(release.version),
        "number": str(own_number(release.provider, release.version)),
        "period": found.period.value,
        "released": _iso(release.released),
        "support_ends": _iso(release.support_ends),
        "extended_support_ends": _iso(release.extended_ends),
        "days_left": found.days_left,
    }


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
