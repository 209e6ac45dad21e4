"""`feature`: where a feature stands, and how it got there."""

import re
from dataclasses import replace
from typing import Any

from bot.answers.card import Card, card_for
from bot.commands.arguments import read_version
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.feature import Feature, Step
from bot.model.version import Version
from bot.search import Found

_IN_VERSION = re.compile(
    r"(?:^|\s)(?:(?:in|on|at|for) )?(?:(?:k8s|kubernetes|version) )?(v?\d+\.\d+[\w.+-]*?)[?.!]*$", re.I
)
_NO_VERSION = re.compile(r"\sin(?: (v?\d[\w.]*))?$", re.I)


def show(request: Request) -> Reply:
    query, version = _read(request.text)
    return request.library.remembered(
        (query, version, request.as_of), lambda: _answer(request, query, version)
    )


def _answer(request: Request, query: str, version: Version | None) -> Reply:
    found = request.library.index.find(query)
    data: dict[str, Any] = {"feature": None, "candidates": [_named(other) for other in found.candidates]}
    if version:
        data["at"] = None
    if not found.winner:
        suffix = f" in {version}" if version else ""
        return replace(choose(request, found, query, "feature", suffix), data=data)
    card = card_for(found.winner, query, version, request.catalogue)
    data["feature"] = _described(card)
    if card.asked and (at := card.asked.step):
        data["at"] = {"version": str(version), "stage": at.stage, "default": at.default, "locked": at.locked}
    return request.reply("feature", data, card=card, related=found.candidates)


def choose(request: Request, found: Found, query: str, command: str, suffix: str = "") -> Reply:
    """The reply when no feature stands out: a short list to pick from, or no match."""
    return request.reply(
        "choose",
        ok=bool(found.candidates),
        query=query,
        candidates=found.candidates,
        command=command,
        suffix=suffix,
    )


def bare_query(text: str) -> str:
    return " ".join(re.sub(r"[`\"*]", " ", text).split()).strip(" '?!.,;:<>")


def _read(text: str) -> tuple[str, Version | None]:
    query, version = bare_query(text), None
    if match := _IN_VERSION.search(query) or _NO_VERSION.search(query):
        if match[1]:
            query, version = bare_query(query[: match.start()]), read_version(match[1])
        elif not query.lower().endswith(("drop in", "built in", "plug in", "opt in")):
            raise Refusal("Say which version after `in`.", usage=True)
    if not query:
        raise Refusal("Say which feature you mean.", usage=True)
    return query, version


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
