"""Read the schedule words of `subscribe`: cadence, day, time and zone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import time
from functools import cache
from zoneinfo import available_timezones

from bot.commands.arguments import nearest
from bot.commands.request import Refusal
from bot.model.subscription import Cadence, Schedule

_CADENCES = {
    **dict.fromkeys(("instant", "instantly", "immediate", "immediately", "realtime"), Cadence.INSTANT),
    **dict.fromkeys(("daily", "day", "everyday"), Cadence.DAILY),
    **dict.fromkeys(("weekly", "week"), Cadence.WEEKLY),
}
_DAYS = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_FILLER = frozenset({"at", "on", "in", "every", "each", "time", "tz", "timezone", "digest", "digests", "@"})
_TIME = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::00)?)?h?(?:([ap])\.?m?)?", re.ASCII)
_REGIONS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])0?(\d{1,2})(?::?00)?", re.ASCII)
# People mean the region, clock changes included. IST is left out, since three regions use it.
_ABBREVIATIONS = {
    "America/Los_Angeles": "pt pst pdt pacific",
    "America/Denver": "mt mst mdt",
    "America/Chicago": "ct cdt",
    "America/New_York": "et est edt eastern",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
    "UTC": "utc gmt z",
}


@dataclass(frozen=True)
class Wish:
    """The parts of a schedule that someone named."""

    cadence: Cadence | None = None
    weekday: int | None = None
    at: time | None = None
    zone: str | None = None

    def applied_to(self, schedule: Schedule) -> Schedule:
        cadence = self.cadence or schedule.cadence
        if self.weekday is not None or (self.at is not None and cadence is Cadence.INSTANT):
            cadence = Cadence.WEEKLY
        weekday = schedule.weekday if self.weekday is None else self.weekday
        return Schedule(cadence, weekday, self.at or schedule.at, self.zone or schedule.zone)


def read_schedule(words: Sequence[str]) -> tuple[Wish, list[str]]:
    """The schedule that the words name, and the words that are left."""
    wish, rest = Wish(), []
    text = re.sub(r"(?i)(?<=\d) (?=[ap]\.?m\b)", "", " ".join(words))
    pending = text.split()
    while pending:
        word = pending.pop(0)
        if pending and f"{word}_{pending[0]}".lower() in _zones():  # New York
            word = f"{word}_{pending.pop(0)}"
        if part := _part(word):
            wish = _joined(wish, part, word)
        elif word.lower() not in _FILLER:
            rest.append(word)
    if wish.cadence is Cadence.INSTANT and (wish.weekday is not None or wish.at is not None):
        raise Refusal("`instant` sends news as it comes, so it takes no day or time.", usage=True)
    if wish.cadence is Cadence.DAILY and wish.weekday is not None:
        raise Refusal("`daily` takes a time but no day. For one day a week, say `weekly`.", usage=True)
    return wish, rest


def refuse_near_miss(word: str) -> None:
    """Name the zone, day or cadence that a word falls just short of, if there is one."""
    if near := nearest(word, (*_CADENCES, *(day[:-1] for day in _DAYS)), 75):
        raise Refusal(f"I don't know `{word}`. Did you mean `{near}`?")
    if word.lower() in ("hourly", "monthly", "biweekly", "fortnightly"):
        raise Refusal(f"I can't send `{word}`: choose `instant`, `daily` or `weekly`.")
    zone = nearest(word, _zones(), 80)
    if zone or re.fullmatch(r"(?!(?i:sig)/)\w+/\w+|[A-Z]{1,3}[SD]T|(?i:utc|gmt).+", word):
        advice = f"Did you mean `{_zones()[zone]}`?" if zone else "Name one like `Europe/Berlin` or `UTC`."
        raise Refusal(f"I don't know the time zone `{word}`. {advice}")


def known_zone(name: str | None) -> str | None:
    return _zones().get((name or "").lower())


def _part(word: str) -> Wish | None:
    word = word.lower()
    if word in _CADENCES:
        return Wish(cadence=_CADENCES[word])
    for number, day in enumerate(_DAYS):
        if len(word) >= 3 and day.startswith(word):
            return Wish(weekday=number)
    if word in ("noon", "midnight"):
        return Wish(at=time(12 if word == "noon" else 0))
    if word[0].isdigit():
        return Wish(at=_time(word))
    if offset := _OFFSET.fullmatch(word):
        # The names of fixed offsets have their signs the other way round.
        word = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return Wish(zone=zone) if (zone := known_zone(word)) else None


def _time(word: str) -> time:
    if match := _TIME.fullmatch(word):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise Refusal(f"`{word}` is not a time of day. Write one like `09:00` or `5pm`.")


def _joined(wish: Wish, part: Wish, word: str) -> Wish:
    named = {name: value for name, value in vars(part).items() if value is not None}
    if any(getattr(wish, name) not in (None, value) for name, value in named.items()):
        raise Refusal(
            f"`{word}` clashes with an earlier word: there is one schedule for all of a digest's SIGs."
        )
    return replace(wish, **named)


@cache
def _zones() -> dict[str, str]:
    """By lower-case name, city or abbreviation."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    zones = {name.rpartition("/")[2].lower(): name for name in names if name.startswith(_REGIONS)}
    zones |= {name.lower(): name for name in names}
    return zones | {short: name for name, shorts in _ABBREVIATIONS.items() for short in shorts.split()}
