"""`subscribe`, `unsubscribe` and `subscriptions`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.following import change, confirm, described, read_destination
from bot.commands.request import Refusal, Request
from bot.commands.schedule import ScheduleEdit, read_schedule, refuse_near_miss
from bot.commands.zones import ZONE_ADVICE, refuse_unknown_zone
from bot.model.exchange import Reply
from bot.model.subscription import ALL, GENERAL, Destination, Subscription

_EXCEPT = ("except", "but", "without", "excluding", "minus")


def add(request: Request) -> Reply:
    destination, words = read_destination(request, request.words)
    wish, words = read_schedule(words)
    try:
        sigs, spared = _read_choice(request, words)
    except UnknownSig as unknown:
        raise _explained(request, words, unknown, wish, destination) from None

    def edit(old: Subscription) -> Subscription:
        if not sigs and (not old.sigs or wish == ScheduleEdit()):
            raise Refusal("Say which SIGs to follow, or `all`.", usage=True)
        together = _everything(request) - spared if spared else old.sigs.union(sigs)
        followed = frozenset({ALL}) if ALL in together or together >= _everything(request) else together
        return replace(old, sigs=followed, schedule=wish.applied_to(old.schedule))

    before, after = change(request, destination, edit)
    # `all except` can do nothing but take SIGs away, and is then confirmed as `unsubscribe` is.
    return confirm(
        request, before, after, sorted(before.sigs - after.sigs) if after.sigs < before.sigs else ()
    )


def remove(request: Request) -> Reply:
    destination, words = read_destination(request, request.words)
    try:
        sigs, spared = _read_choice(request, words)
    except UnknownSig as unknown:
        raise _as_feature(request, words, unknown, "unwatch", destination) from None
    if not sigs:
        raise Refusal("Say which SIGs to stop, or `all`.", usage=True)

    def edit(old: Subscription) -> Subscription:
        followed = _everything(request) if ALL in old.sigs else old.sigs
        return replace(old, sigs=followed & spared if ALL in sigs else followed.difference(sigs))

    asked = sorted(_everything(request) - spared) if spared else sigs
    return confirm(request, *request.store.subscriptions.update(destination, edit, request.now), asked=asked)


def _read_choice(request: Request, words: Sequence[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    """The SIGs named, and those that `all except` leaves out."""
    cut = next((place for place, word in enumerate(words) if word.lower() in _EXCEPT), len(words))
    sigs = read_sigs(words[:cut], request.catalogue)
    rest = [word for word in words[cut:] if word.lower() not in (*_EXCEPT, "not")]
    spared = frozenset(read_sigs(rest, request.catalogue))
    if cut < len(words) and (sigs != (ALL,) or not spared or ALL in spared):
        raise Refusal(
            f"`{words[cut]}` goes between `all` and the SIGs to leave out, as in `all except docs`."
        )
    return sigs, spared


def _explained(
    request: Request, words: Sequence[str], unknown: UnknownSig, wish: ScheduleEdit, destination: Destination
) -> Refusal:
    """A word that is no SIG may be meant as a day, a zone or a feature."""
    refuse_near_miss(unknown.typed)
    place = " ".join([unknown.typed, *takewhile(str.istitle, words[words.index(unknown.typed) + 1 :])])
    refuse_unknown_zone(place, request.now)
    refusal = _as_feature(request, words, unknown, "watch", destination)
    near_a_sig = not unknown.suggestion
    if wish.at and not near_a_sig and (refusal is unknown or place.istitle()):
        return Refusal(f"`{place}` is no SIG or time zone that I know. {ZONE_ADVICE}")
    return refusal


def _as_feature(
    request: Request, words: Sequence[str], unknown: UnknownSig, command: str, destination: Destination
) -> Refusal:
    """Point to the command for features, if the words name one."""
    misspelt_sig = len(words) == 1 and not unknown.suggestion
    if misspelt_sig or not (feature := request.library.index.find(" ".join(words)).winner):
        return unknown
    return Refusal(
        f"{unknown.reason} Do you mean the feature “{feature.title}”?",
        suggestion=f"{command} {feature.id}{'' if destination.direct else ' here'}",
    )


def _everything(request: Request) -> frozenset[str]:
    return frozenset({*request.catalogue.sigs, GENERAL})


def show(request: Request) -> Reply:
    subscriptions = own_subscriptions(request)
    data = {"subscriptions": [described(subscription) for subscription in subscriptions]}
    return request.reply(
        "subscriptions", data, subscriptions=subscriptions, overheard=request.caller.overheard
    )


def own_subscriptions(request: Request) -> list[Subscription]:
    """The caller's, unless others would see it, then that of the channel where they ask."""
    caller = request.caller
    destinations = filter(None, (None if caller.overheard else caller.user, caller.place))
    return list(filter(None, map(request.store.subscriptions.get, destinations)))
