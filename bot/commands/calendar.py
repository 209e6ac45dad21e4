"""`calendar`: a release cycle's freezes and its release day, in the reader's zone."""

from datetime import date

from bot.answers.cycle_calendar import cycle_calendar
from bot.commands.release_words import latest_version, named_version, names_version
from bot.commands.request import Refusal, Request
from bot.commands.zones import known_zone
from bot.model.cycle import EventKind
from bot.model.exchange import Reply
from bot.model.version import Version

_FILLER = frozenset({"for", "of", "in", "the", "release", "cycle", "kubernetes", "please"})


def fits(request: Request) -> bool:
    return all(names_version(word) or word.isdigit() or known_zone(word) for word in _words(request))


def show(request: Request) -> Reply:
    zones = [zone for word in _words(request) if (zone := known_zone(word))]
    versions = {named_version(request, word).release for word in _words(request) if not known_zone(word)}
    if len(versions) > 1:
        raise Refusal("Name one release.", usage=True)
    return answer(request, min(versions, default=None), zone=zones[0] if zones else None)


def answer(
    request: Request, version: Version | None = None, about: str = "", zone: str | None = None
) -> Reply:
    """`about` names the event to lead with, such as "code freeze"."""
    catalogue, latest = request.catalogue, latest_version(request)
    calendar = cycle_calendar(catalogue, request.now, version, about)
    release = catalogue.release_by_version.get(calendar.version)
    lead = calendar.lead
    if calendar.version <= latest and not (about and lead and lead.kind is not EventKind.RELEASE):
        lead = None  # The day that it really came out is the news.
    patches = [
        patch
        for found in reversed(catalogue.releases)
        if (patch := found.next_patch) and (patch.day or date.min) >= request.now.date()
        if version is None or found is release
    ]
    events = [
        {"name": event.name, "at": event.at.isoformat(), "kind": event.kind, "all_day": event.all_day}
        for event in calendar.events
    ]
    return request.reply(
        "calendar",
        {"release": str(calendar.version), "events": events},
        ok=bool(events or release),
        calendar=calendar,
        lead=lead,
        tense="coming" if lead and lead.ends > request.now else "past",
        release=release,
        patches=patches,
        zone=zone or _readers_zone(request),
    )


def _words(request: Request) -> list[str]:
    return [word for word in request.words if word.lower() not in _FILLER]


def _readers_zone(request: Request) -> str:
    """That of their digests, if they have one, or else their profile's."""
    subscription = request.store.subscriptions.get(request.caller.user)
    if subscription and subscription.schedule.zone != "UTC":
        return subscription.schedule.zone
    return known_zone(request.caller.time_zone()) or "UTC"
