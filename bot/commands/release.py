"""`release`: what changed stage in a version, or is planned to."""

from collections.abc import Sequence

from bot.answers.merges import concerns, merges_for
from bot.answers.moves import by_sig, moves_in, tally
from bot.commands.arguments import read_sigs
from bot.commands.listing import described
from bot.commands.release_words import latest_version, named_version, names_version
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.feature import State
from bot.model.subscription import ALL, GENERAL
from bot.model.version import Version

_FEW = 20  # so many lines leave room to say what each feature does


def show(request: Request) -> Reply:
    versions, words = [], []
    for word in request.words:
        if names_version(word) or word.lower().removeprefix("v")[:1].isdigit():
            versions.append(named_version(request, word))
        elif word.lower() not in ("notes", "kubernetes", "in"):
            words.append(word)
    minors = {version.release for version in versions}
    if len(minors) > 1:
        raise Refusal("Name one release.", suggestion=f"upgrade {min(minors)} {max(minors)}")
    return answer(request, max(versions, default=None), read_sigs(words, request.catalogue))


def answer(request: Request, version: Version | None = None, sigs: Sequence[str] = ()) -> Reply:
    """Without a version, the latest."""
    catalogue, latest = request.catalogue, latest_version(request)
    asked = version or latest
    version, sigs = asked.release, [sig for sig in sigs if sig != ALL]
    release = catalogue.release_by_version.get(version)
    found = [move for move in moves_in(catalogue, version) if concerns(sigs, [move.feature.sig or GENERAL])]
    moves = [move for move in found if move.step.state is not State.UNCONFIRMED]
    unconfirmed = [move for move in found if move.step.state is State.UNCONFIRMED]
    data = {
        "release": str(version),
        "name": (release.name or None) if release else None,
        "out": version <= latest,
        "features": [described(move) for move in moves],
        "unconfirmed": [described(move) for move in unconfirmed],
    }
    moving = {move.feature.id for move in moves}
    return request.reply(
        "release",
        data,
        version=version,
        release=release,
        is_out=version <= latest,
        sigs=sigs,
        sections=by_sig(moves, lambda move: move.feature.sig),
        tally=tally(move.step.stage for move in moves),
        unconfirmed=unconfirmed,
        explain=len(moves) <= _FEW,
        cautions=[
            (feature, caution)
            for feature in catalogue.features
            for caution in feature.cautions
            if caution.version == version and feature.id not in moving
            if concerns(sigs, [feature.sig or GENERAL])
        ],
        any_merged=bool(merges_for(catalogue, version, sigs)),
        notes_command=" ".join(["notes", str(asked), *sigs]),
        patch=asked if asked.patch else None,
    )
