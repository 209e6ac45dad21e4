"""`calendar`: a release cycle's freezes and its release day, in the reader's zone."""

from bot.answers.cycle_calendar import cycle_calendar, planned_patches
from bot.commands.readers_zone import readers_zone
from bot.commands.release_words import latest_version, named_version, names_version
from bot.commands.request import Refusal, Request
from bot.commands.zones import known_zone
from bot.model.exchange import Reply
from bot.model.version import Version
from bot.text.words import COMMAND_FILLER

_FILLER = COMMAND_FILLER | {"release", "cycle"}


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
    """`about` names the event to lead with, such as "code freeze" or "patch"."""
    catalogue, zone = request.catalogue, zone or readers_zone(request)
    latest_version(request)
    calendar = cycle_calendar(catalogue, request.now, zone, version, about)
    release = catalogue.release_by_version.get(calendar.version)
    patches = planned_patches(catalogue, version)
    coming_patches = [(day, names) for day, names in patches if day >= request.now.date()]
    events = [
        {"name": event.name, "at": event.at.isoformat(), "kind": event.kind, "all_day": event.all_day}
        for event in calendar.events
    ]
    return request.reply(
        "calendar",
        {"release": str(calendar.version), "events": events},
        ok=bool(events or release),
        calendar=calendar,
        state="out" if release else "unreleased" if events else "unknown",
        release=release,
        next_patches=(coming_patches or patches)[:1] if "patch" in about.lower() else [],
        patch_tense="coming" if coming_patches else "past",
        patches=coming_patches,
        zone=zone,
    )


def _words(request: Request) -> list[str]:
    return [word for word in request.words if word.lower() not in _FILLER]
