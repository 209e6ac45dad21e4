"""The time zone in which a reply gives its times."""

from bot.commands.request import Request
from bot.commands.zones import known_zone


def readers_zone(request: Request) -> str:
    """That of the caller's digests, if they chose one, or else their profile's."""
    subscription = request.store.subscriptions.get(request.caller.user)
    if subscription and subscription.schedule.zone != "UTC":
        return subscription.schedule.zone
    zone = known_zone(request.caller.time_zone()) or "UTC"
    return "UTC" if zone == "Etc/UTC" else zone
