"""`subscribe`, `unsubscribe` and `subscriptions`."""

from dataclasses import replace

from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.following import change, confirm, described, read_destination
from bot.commands.request import Refusal, Request
from bot.commands.schedule import Wish, read_schedule, refuse_near_miss
from bot.model.exchange import Reply
from bot.model.subscription import ALL, GENERAL, Subscription


def add(request: Request) -> Reply:
    destination, words = read_destination(request, request.words)
    wish, words = read_schedule(words)
    try:
        sigs = read_sigs(words, request.catalogue)
    except UnknownSig as unknown:
        refuse_near_miss(unknown.typed)
        raise

    def edit(old: Subscription) -> Subscription:
        if not sigs and (not old.sigs or wish == Wish()):
            raise Refusal("Say which SIGs to follow, or `all`.", usage=True)
        together = old.sigs.union(sigs)
        followed = frozenset({ALL}) if ALL in together or together >= _everything(request) else together
        return replace(old, sigs=followed, schedule=wish.applied_to(old.schedule))

    return confirm(request, *change(request, destination, edit))


def remove(request: Request) -> Reply:
    destination, words = read_destination(request, request.words)
    sigs = read_sigs(words, request.catalogue)
    if not sigs:
        raise Refusal("Say which SIGs to stop, or `all`.", usage=True)

    def edit(old: Subscription) -> Subscription:
        followed = _everything(request) if ALL in old.sigs else old.sigs
        return replace(old, sigs=frozenset() if ALL in sigs else followed.difference(sigs))

    return confirm(request, *request.store.subscriptions.update(destination, edit, request.now), asked=sigs)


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
