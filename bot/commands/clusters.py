"""`cluster add`, `cluster remove` and `clusters`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.answers.cve_report import coverage
from bot.answers.fleet import ClusterStatus, fleet, status_of
from bot.commands.cluster_words import read_cluster, refuse_unlikely_patch, refuse_unoffered, typed_words
from bot.commands.following import announce, read_destination
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import is_private
from bot.commands.target import is_version_like
from bot.model.exchange import Reply
from bot.model.preferences import MOST_CLUSTERS, Cluster, Preferences, clusters_problem, name_problem
from bot.model.provider import provider_named
from bot.model.subscription import Destination, Subscription

_ADD = ("add", "set", "update", "save")
_REMOVE = ("remove", "rm", "delete", "forget")


def fits(request: Request) -> bool:
    """`cluster trust bundles` is a search."""
    words = [word.lower() for word in request.words]
    return not set(words) - {"list", "here"} or words[0] in (*_ADD, *_REMOVE)


def change(request: Request) -> Reply:
    verb, *words = typed_words(request.text) or ("list",)
    if verb.lower() not in (*_ADD, *_REMOVE):
        return show(request)
    if not words:
        raise Refusal("Give the cluster a name, such as `prod`.", usage=True)
    if (
        words[0].lower() == "here"
        and words[1:]
        and not (provider_named(words[1]) or is_version_like(words[1]))
    ):
        words = [*words[1:], "here"]
    destination, rest = read_destination(request, words[1:])
    edit = _add if verb.lower() in _ADD else _remove
    if not destination.direct or is_private(request):
        return edit(request, destination, words[0], rest)
    # Others can read the reply, and even a refusal can show what is saved.
    try:
        private = edit(request, destination, words[0], rest)
    except Refusal as refusal:
        private = request.reply(
            "refusal", ok=False, reason=refusal.reason, suggestion=refusal.suggestion, command=None
        )
    request.store.outbox.add(destination, [private.message], request.now)
    pointer = request.reply("cluster_by_dm", {"clusters": []}, ok=private.ok, done=private.ok)
    return replace(pointer, by_dm=True)


def show(request: Request) -> Reply:
    caller, catalogue, today = request.caller, request.catalogue, request.now.date()
    only_here = caller.place is not None and "here" in map(str.lower, request.words)
    owners = filter(None, (caller.place, caller.user if is_private(request) and not only_here else None))
    fleets = [
        (owner, fleet(catalogue, request.store.preferences.get(owner).clusters, today)) for owner in owners
    ]
    fleets = [(owner, rows) for owner, rows in fleets if rows]
    every = [row for _, rows in fleets for row in rows]
    reply = request.reply(
        "clusters",
        {"clusters": [_described(row, owner) for owner, rows in fleets for row in rows]},
        fleets=fleets,
        place=caller.place,
        hidden=not is_private(request),
        managed=any(row.cluster.provider for row in every),
        unsubscribed=[owner for owner, _ in fleets if not _gets_digests(request, owner)],
        coverage=coverage(catalogue, today),
        most=MOST_CLUSTERS,
    )
    return replace(reply, personal=not fleets or any(owner.direct for owner, _ in fleets))


def _add(request: Request, destination: Destination, name: str, words: Sequence[str]) -> Reply:
    catalogue = request.catalogue
    if problem := name_problem(name, catalogue.sigs):
        raise Refusal(f"`{name}` can't be a cluster's name: {problem}.", usage=True)

    def edit(old: Preferences) -> Preferences:
        cluster = read_cluster(name, words, _named(old, name))
        refuse_unoffered(catalogue, cluster.provider, cluster.version, request.now.date())
        refuse_unlikely_patch(catalogue, cluster)
        new = replace(old, clusters=old.joined_by(Preferences(clusters=(cluster,))).clusters)
        if not _named(old, name) and (problem := clusters_problem(new.clusters)):
            raise Refusal(f"I can't save `{name}`: {problem}.", suggestion="clusters")
        return new

    before, after = request.store.preferences.update(destination, edit)
    return _confirm(request, destination, _named(before, name), _named(after, name), after)


def _remove(request: Request, destination: Destination, name: str, words: Sequence[str]) -> Reply:
    if words:
        raise Refusal(
            f"Remove one cluster at a time, by its name alone: I can't place `{words[0]}`.", usage=True
        )

    def edit(old: Preferences) -> Preferences:
        if not (cluster := _named(old, name)):
            whose = "You have" if destination.direct else "This channel has"
            raise Refusal(f"{whose} no cluster called `{name}`.", suggestion="clusters")
        return replace(old, clusters=tuple(other for other in old.clusters if other != cluster))

    channels = request.caller.place and _named(request.store.preferences.get(request.caller.place), name)
    if channels and destination.direct and not _named(request.store.preferences.get(destination), name):
        raise Refusal(f"`{name}` is saved for everyone there.", suggestion=f"cluster remove {name} here")
    before, after = request.store.preferences.update(destination, edit)
    return _confirm(request, destination, _named(before, name), None, after)


def _confirm(
    request: Request, destination: Destination, old: Cluster | None, new: Cluster | None, now: Preferences
) -> Reply:
    """Say what is now saved: to the caller, and to the channel when the cluster is the channel's."""
    catalogue, caller, today = request.catalogue, request.caller, request.now.date()
    values: dict[str, Any] = {
        "happened": "removed" if not new else "saved" if not old else "same" if old == new else "updated",
        "cluster": new or old,
        "old": old,
        "row": new and status_of(catalogue, new, today),
        "owner": destination,
        "offer": bool(new) and not _gets_digests(request, destination),
    }
    trouble = ""
    if old != new and not destination.direct:
        subscription = request.store.subscriptions.get(destination) or Subscription(destination)
        notice = request.reply("cluster_changed", who=caller.user.id, trouble="", **values).message
        trouble = announce(request, subscription, notice, subscription.paused)
    data = {"clusters": [_described(row, destination) for row in fleet(catalogue, now.clusters, today)]}
    who = caller.user.id if caller.overheard and not destination.direct else ""
    return request.reply("cluster_changed", data, who=who, trouble=trouble, **values)


def _named(preferences: Preferences, name: str) -> Cluster | None:
    return next((one for one in preferences.clusters if one.name.casefold() == name.casefold()), None)


def _gets_digests(request: Request, destination: Destination) -> bool:
    subscription = request.store.subscriptions.get(destination)
    return bool(subscription and subscription.sigs)


def _described(row: ClusterStatus, owner: Destination) -> dict[str, Any]:
    cluster, release = row.cluster, row.cover.release
    return {
        "name": cluster.name,
        "provider": cluster.provider or None,
        "version": str(cluster.version),
        "support_ends": release.support_ends and release.support_ends.isoformat(),
        "extended_support_ends": release.extended_ends and release.extended_ends.isoformat(),
        "period": row.cover.period,
        "days_left": row.cover.days_left,
        "patches_behind": row.patches_behind,
        "cves": [found.cve.id for found in row.cves.affected],
        "next_version": row.next_version and str(row.next_version),
        "direct": owner.direct,
    }
