"""`feature`: where a feature stands, and how it got there."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.answers.calendars import offered
from bot.answers.card import Card, card_for
from bot.answers.card_places import on_clusters, on_supported, usable_on
from bot.commands.choices import choose
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import aside, in_view
from bot.commands.target import ANYWHERE, Target, place_named, unknown_place
from bot.model.exchange import Reply
from bot.model.feature import Feature, Step
from bot.model.preferences import Cluster
from bot.model.version import Version
from bot.search import Found, Index

_IN_VERSION = re.compile(
    r"(?:^|\s)(?:(?:in|on|at|for) )?(?:(?:k8s|kubernetes|version) )?(v?\d+\.\d+[\w.+-]*?)[?.!]*$", re.I
)
_ON_PLACE = re.compile(r"(?:^|\s)on (?:(?:my|our|the) )?(\S+?)(?: cluster)?$", re.I)
_NO_VERSION = re.compile(r"\sin(?: (v?\d[\w.]*))?$", re.I)


def show(request: Request) -> Reply:
    return answer(request, *_read(request))


def answer(
    request: Request,
    query: str,
    target: Target = ANYWHERE,
    *,
    found: Found | None = None,
    yes_or_no: bool | None = None,
) -> Reply:
    """`yes_or_no` leads with those words. Unless it is given, a question about a provider or cluster does."""
    in_reply, own = in_view(request), aside(request)
    leads = bool(target.provider or target.saved) if yes_or_no is None else yes_or_no
    clusters = tuple(tuple(saved.cluster for saved in each) for each in (in_reply, own))
    named = found and tuple(feature.id if feature else "" for feature in (found.winner, *found.candidates))
    reply = request.library.remembered(
        (query, target, named, leads, clusters, request.as_of, request.now.date()),
        lambda: _answer(request, query, target, found or request.library.index.find(query), leads, *clusters),
    )
    for saved in in_reply:
        reply = saved.guard(reply)
    return target.guard(reply)


def _answer(
    request: Request,
    query: str,
    target: Target,
    found: Found,
    leads: bool,
    clusters: Sequence[Cluster],
    own: Sequence[Cluster],
) -> Reply:
    catalogue, today = request.catalogue, request.now.date()
    version = target.version or (_newest(request, target.provider) if target.provider or leads else None)
    data: dict[str, Any] = {"feature": None, "candidates": [_named(other) for other in found.candidates]}
    if version:
        data["at"] = None
    if not found.winner:
        return replace(choose(request, found, query, "feature", f" {target.words}".rstrip()), data=data)
    card = card_for(found.winner, query, version, catalogue)
    data["feature"] = _described(card)
    if card.asked and (at := card.asked.step):
        data["at"] = {"version": str(version), "stage": at.stage, "default": at.default, "locked": at.locked}
    usable = version and usable_on(card, catalogue, target.provider, version, today, target.name)
    if usable:
        data["usable"] = {"answer": usable.answer, "provider": target.provider or None}
    all_managed = bool(clusters) and all(cluster.provider for cluster in clusters) and not target.saved
    reply = request.reply(
        "feature",
        data,
        card=replace(card, managed=bool(target.provider) or all_managed),
        related=found.candidates,
        usable=usable if leads or target.provider or target.saved else None,
        leads=leads,
        across=on_supported(card, catalogue, target.provider, today)
        if target.provider and not target.version
        else [],
        clusters=on_clusters(card, catalogue, [c for c in clusters if c.name != target.name], today),
    )
    if mine := on_clusters(card, catalogue, [c for c in own if c.name != target.name], today):
        return replace(reply, aside=request.reply("cluster_aside", clusters=mine).message)
    return reply


def _newest(request: Request, provider: str) -> Version | None:
    versions = offered(request.catalogue, provider, request.now.date()) or offered(request.catalogue, "")
    return versions[-1] if versions else None


def bare_query(text: str) -> str:
    return " ".join(re.sub(r"[`\"*]", " ", text).split()).strip(" '?!.,;:<>")


def _read(request: Request) -> tuple[str, Target]:
    """The order is free: `in 1.33 on eks`, `on eks in 1.33`, `on eks 1.33`."""
    query, version = _without_version(bare_query(request.text))
    target = ANYWHERE
    # Features have names such as "swap on nodes", so only a known place ends the name.
    if (match := _ON_PLACE.search(query)) and (place := place_named(request, match[1])):
        query, target = bare_query(query[: match.start()]), place
        if not version:
            query, version = _without_version(query)
    if not query:
        raise Refusal("Say which feature you mean.", usage=True)
    if (
        match
        and target is ANYWHERE
        and _is_meant_as_a_place(request.library.index, query, query[: match.start()], match[1])
    ):
        raise unknown_place(request, match[1])
    return query, target.at(version) if version else target


def _is_meant_as_a_place(index: Index, whole: str, name: str, word: str) -> bool:
    """The words before it name a feature, and it is no part of that name, nor a topic as "windows" is."""
    if index.find(whole).winner or not index.find(name).winner:
        return False
    alone = index.find(word)
    return not any(
        word.lower() in one.title.lower().split() for one in (alone.winner, *alone.candidates) if one
    )


def _without_version(query: str) -> tuple[str, str]:
    if match := _IN_VERSION.search(query) or _NO_VERSION.search(query):
        if match[1]:
            return bare_query(query[: match.start()]), match[1]
        if not query.lower().endswith(("drop in", "built in", "plug in", "opt in")):
            raise Refusal("Say which version after `in`.", usage=True)
    return query, ""


def _named(feature: Feature) -> dict[str, Any]:
    return {"kep": feature.kep, "title": feature.title, "id": feature.id}


def _described(card: Card) -> dict[str, Any]:
    feature = card.feature
    return {
        **_named(feature),
        "sig": feature.sig,
        "url": feature.url,
        "summary": feature.summary,
        "gates": list(feature.gates),
        "timeline": [_step(step) for step in feature.timeline],
        "authors": list(feature.authors),
        "manual": feature.manual or None,
        "withdrawn": feature.withdrawn,
        "replaced_by": card.successor.kep if card.successor else None,
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        "version": str(step.version),
        "stage": step.stage,
        "default": step.default,
        "locked": step.locked,
        "state": step.state,
        "sources": list(step.sources),
    }
