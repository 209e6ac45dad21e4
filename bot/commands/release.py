"""`release`: what changed stage in a version, or is planned to."""

from typing import Any

from bot.answers.moves import Move, by_sig, moves_in, tally
from bot.commands.arguments import read_sigs, read_version
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.feature import State
from bot.model.subscription import ALL
from bot.model.version import Version


def show(request: Request) -> Reply:
    catalogue = request.catalogue
    version, words = _read(request)
    sigs = [sig for sig in read_sigs(words, catalogue) if sig != ALL]
    release = catalogue.release_by_version.get(version)
    is_out = bool(catalogue.latest and version <= catalogue.latest.version)
    found = [move for move in moves_in(catalogue, version) if not sigs or move.feature.sig in sigs]
    moves = [move for move in found if move.step.state is not State.UNCONFIRMED]
    unconfirmed = [move for move in found if move.step.state is State.UNCONFIRMED]
    data = {
        "release": str(version),
        "name": (release.name or None) if release else None,
        "out": is_out,
        "features": [_described(move) for move in moves],
        "unconfirmed": [_described(move) for move in unconfirmed],
    }
    return request.reply(
        "release",
        data,
        version=version,
        release=release,
        is_out=is_out,
        sigs=sigs,
        sections=by_sig(moves, lambda move: move.feature.sig),
        tally=tally(move.step.stage for move in moves),
        unconfirmed=unconfirmed,
    )


def _read(request: Request) -> tuple[Version, list[str]]:
    if not request.catalogue.latest:
        raise Refusal("I don't know of any release yet.", suggestion="status")
    latest = request.catalogue.latest.version
    named = {"latest": latest, "current": latest, "next": latest.plus(1), "previous": latest.plus(-1)}
    versions, words = [], []
    for word in request.words:
        if word.lower() in named:
            versions.append(named[word.lower()])
        elif word.lower().removeprefix("v")[:1].isdigit():
            versions.append(read_version(word).release)
        elif word.lower() not in ("notes", "kubernetes", "in"):
            words.append(word)
    if len(set(versions)) > 1:
        raise Refusal("Name one release.", suggestion=f"upgrade {min(versions)} {max(versions)}")
    return (versions[0] if versions else latest), words


def _described(move: Move) -> dict[str, Any]:
    feature, step = move.feature, move.step
    return {
        "kep": feature.kep,
        "title": feature.title,
        "sig": feature.sig,
        "stage": step.stage,
        "state": step.state,
        "default": step.default,
    }
