"""`watch` and `unwatch`: hear at once about one feature."""

from dataclasses import replace

from bot.commands.arguments import UnknownSig, read_sigs, split_words
from bot.commands.choices import choose
from bot.commands.feature import bare_query
from bot.commands.following import change, confirm, read_destination
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.subscription import ALL, MOST_WATCHES, Destination, Subscription
from bot.search import Found


def add(request: Request) -> Reply:
    destination, query = _read(request)
    found = request.library.index.find(query)
    _refuse_sigs(request, query, found, "subscribe", destination)
    if not (feature := found.winner):
        return choose(request, found, query, "watch", "" if destination.direct else " here")

    def edit(old: Subscription) -> Subscription:
        if len(watches := old.watches | {feature.id}) > MOST_WATCHES:
            raise Refusal(f"The limit is {MOST_WATCHES} watches. `unwatch` one, or follow its SIG instead.")
        return replace(old, watches=watches)

    return confirm(request, *change(request, destination, edit))


def remove(request: Request) -> Reply:
    destination, query = _read(request)
    current = request.store.subscriptions.get(destination)
    watches = current.watches if current else frozenset()
    # An ID is taken as it stands, so that a feature which left the catalogue can still be dropped.
    dropped = watches if query.lower() == ALL else watches & {query}
    if not dropped and query.lower() != ALL:
        found = request.library.index.find(query)
        meant = (found.winner,) if found.winner else tuple(f for f in found.candidates if f.id in watches)
        if len(meant) != 1 or meant[0].id not in watches:
            _refuse_sigs(request, query, found, "unsubscribe", destination)
        if len(meant) != 1:
            found = replace(found, candidates=meant or found.candidates)
            return choose(request, found, query, "unwatch", "" if destination.direct else " here")
        dropped = frozenset({meant[0].id})

    def edit(old: Subscription) -> Subscription:
        return replace(old, watches=old.watches - dropped)

    return confirm(
        request, *request.store.subscriptions.update(destination, edit, request.now), asked=[query]
    )


def _refuse_sigs(request: Request, query: str, found: Found, command: str, destination: Destination) -> None:
    """A SIG's name is taken for a feature only if one stands out, and the word "SIG" is not there."""
    if found.winner and "sig" not in query.lower():
        return
    try:
        sigs = read_sigs(split_words(query), request.catalogue)
    except UnknownSig:
        return
    if sigs:
        suggestion = " ".join((command, *sigs)) + ("" if destination.direct else " here")
        named = "every SIG" if ALL in sigs else " and ".join(map(request.catalogue.sig_name, sigs))
        raise Refusal(f"`{query}` stands for {named}, and a watch is for one feature.", suggestion=suggestion)


def _read(request: Request) -> tuple[Destination, str]:
    words = bare_query(request.text).split()
    # Only a last `here` names the place: "channel" and "room" may be part of a feature's name.
    here = [words.pop()] if words and words[-1].lower() == "here" else []
    if not words:
        raise Refusal("Say which feature you mean.", usage=True)
    return read_destination(request, here)[0], bare_query(" ".join(words))
