"""What the confirmation of a changed subscription says. `subscription_changed.xml.j2` words it."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from bot.model.subscription import ALL, Subscription

# More SIGs than this are told as "all but…".
_MOST_NAMED = 6


class Deed(StrEnum):
    NOT_FOLLOWED = "not-followed"
    ALREADY_SET = "already-set"
    WATCHED = "watched"
    UNWATCHED = "unwatched"
    LEFT_ALL_BUT = "left-all-but"
    LEFT = "left"
    JOINED = "joined"
    ESSENTIALS = "essentials"
    EVERYTHING = "everything"
    RESCHEDULED = "rescheduled"


@dataclass(frozen=True, slots=True)
class Confirmation:
    deed: Deed
    about: Collection[str] = ()  # the SIGs, or the ids of the features, that it was done to
    facts: tuple[str, ...] = ()  # the lines that follow, on what is now set
    buttons: tuple[str, ...] = ()


def confirmation(
    before: Subscription, after: Subscription, asked: Collection[str], essentials: tuple[bool, bool]
) -> Confirmation:
    """`asked` is what the caller wanted to stop, and `essentials` that choice as it was and as it is."""
    deed, about = _deed(before, after, asked, essentials)
    if deed in (Deed.WATCHED, Deed.UNWATCHED):
        return Confirmation(deed, sorted(about), buttons=("unwatch",) * (deed is Deed.WATCHED))
    if not after.sigs:
        return Confirmation(deed, about, ("watches",) * bool(after.watches))
    added = about if deed is Deed.JOINED else ()
    facts = {
        "following": after.sigs != added,
        "schedule": True,
        "essentials": essentials[1],
        "next" if before.sigs else "first": after.next_due is not None,
        "cves": "security" in added or ALL in added,
    }
    return Confirmation(deed, about, tuple(filter(facts.get, facts)), ("preview",) * (not asked))


def _deed(
    before: Subscription, after: Subscription, asked: Collection[str], essentials: tuple[bool, bool]
) -> tuple[Deed, Collection[str]]:
    added, dropped = after.sigs - before.sigs, before.sigs - after.sigs
    if watched := after.watches - before.watches:
        return Deed.WATCHED, watched
    if unwatched := before.watches - after.watches:
        return Deed.UNWATCHED, unwatched
    if asked and (added or dropped):
        if 0 < len(after.sigs) <= _MOST_NAMED < len(asked):
            return Deed.LEFT_ALL_BUT, after.sigs
        as_asked = ALL in before.sigs or (ALL in asked and len(dropped) > 3)
        return Deed.LEFT, asked if as_asked else dropped
    if added:
        # "All SIGs but…" is true only of the whole subscription, and not of what was added to it.
        return Deed.JOINED, after.sigs if dropped or len(added) > _MOST_NAMED else added
    if essentials[0] != essentials[1]:
        return Deed.ESSENTIALS if essentials[1] else Deed.EVERYTHING, ()
    if after.sigs and before.schedule != after.schedule:
        return Deed.RESCHEDULED, ()
    return Deed.NOT_FOLLOWED if asked else Deed.ALREADY_SET, ()
