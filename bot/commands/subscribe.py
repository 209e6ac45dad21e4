"""`subscribe`, `unsubscribe` and `subscriptions`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from bot.commands.arguments import UnknownSig, nearest, read_sigs
from bot.commands.following import change, confirm, described, read_destination
from bot.commands.request import Refusal, Request
from bot.commands.schedule import ScheduleEdit, read_schedule, refuse_near_miss
from bot.commands.zones import ZONE_ADVICE, refuse_unknown_zone
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.subscription import ALL, GENERAL, Destination, Subscription

_EXCEPT = ("except", "but", "without", "excluding", "minus")
_ESSENTIALS = ("essentials", "essential", "--essentials")


def add(request: Request) -> Reply:
    destination, words = read_destination(request, request.words)
    wish, words = read_schedule(words)
    was_essentials = request.store.preferences.get(destination).essentials
    is_cut_down = was_essentials and bool((own := request.store.subscriptions.get(destination)) and own.sigs)
    essentials, words = read_essentials(words, alone=is_cut_down)
    try:
        sigs, spared = _read_choice(request, words)
    except UnknownSig as unknown:
        raise _explained(request, words, unknown, wish, destination) from None

    def edit(old: Subscription) -> Subscription:
        if not sigs and (not old.sigs or (wish == ScheduleEdit() and essentials is None)):
            raise Refusal("Say which SIGs to follow, or `all`.", usage=True)
        together = _everything(request) - spared if spared else old.sigs.union(sigs)
        followed = frozenset({ALL}) if ALL in together or together >= _everything(request) else together
        return replace(old, sigs=followed, schedule=wish.applied_to(old.schedule))

    before, after = change(request, destination, edit)
    if essentials is not None:
        request.store.preferences.update(destination, lambda old: replace(old, essentials=essentials))
    # `all except` can do nothing but take SIGs away, and is then confirmed as `unsubscribe` is.
    dropped = sorted(before.sigs - after.sigs) if after.sigs < before.sigs else ()
    return confirm(request, before, after, dropped, was_essentials)


def read_essentials(words: Sequence[str], *, alone: bool = False) -> tuple[bool | None, list[str]]:
    """Whether the words choose `essentials`, `everything` or neither; and the other words.

    Where no SIG is named, `everything` is another word for `all`, unless the choice may stand `alone`.
    """
    lower = [word.lower() for word in words]
    is_essentials = any(word in _ESSENTIALS for word in lower)
    choices = (*_ESSENTIALS, "only") if is_essentials else ()
    rest = [word for word in words if word.lower() not in choices]
    if "everything" not in lower:
        return is_essentials or None, rest
    others = [word for word in rest if word.lower() != "everything"]
    names_sigs = _names_sigs(list(takewhile(lambda word: word.lower() not in _EXCEPT, others)))
    if names_sigs and is_essentials:
        raise Refusal("Choose `essentials` or `everything`. For every SIG, say `all`.", usage=True)
    is_choice = names_sigs or (alone and not is_essentials and not _names_sigs(others))
    return is_essentials, others if is_choice else rest


def _names_sigs(words: Sequence[str]) -> bool:
    """Whether they hold more than filler, as "to" and "please" are."""
    try:
        return bool(read_sigs(words, Catalogue()))
    except UnknownSig:
        return True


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
    if near := nearest(unknown.typed, ("essentials", "everything"), 80):
        return Refusal(f"I don't know `{unknown.typed}`. Did you mean `{near}`?")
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
    cut_down = [own for own in subscriptions if request.store.preferences.get(own.destination).essentials]
    return request.reply(
        "subscriptions",
        {"subscriptions": [described(own, own in cut_down) for own in subscriptions]},
        subscriptions=subscriptions,
        essentials=[own for own in cut_down if own.sigs],
        overheard=request.caller.overheard,
    )


def own_subscriptions(request: Request) -> list[Subscription]:
    """The caller's, unless others would see it, then that of the channel where they ask."""
    caller = request.caller
    destinations = filter(None, (None if caller.overheard else caller.user, caller.place))
    return list(filter(None, map(request.store.subscriptions.get, destinations)))
