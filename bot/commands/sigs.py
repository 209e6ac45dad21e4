"""`sigs` and `sig`: who there is to follow."""

import textwrap
from dataclasses import asdict
from itertools import accumulate

from bot.answers.meetings import local_start, main_first
from bot.answers.moves import moves_in, tally
from bot.commands.arguments import read_sigs
from bot.commands.readers_zone import readers_zone
from bot.commands.request import Refusal, Request
from bot.commands.zones import known_zone
from bot.model.exchange import Reply
from bot.model.feature import State
from bot.model.post import PostKind
from bot.model.subscription import ALL
from bot.text.sentences import sentences

_POSTS = 3
_MISSION = 400  # characters


def show_all(request: Request) -> Reply:
    sigs = sorted(request.catalogue.sigs.values(), key=lambda sig: sig.label)
    return request.reply(
        "sigs", {"sigs": [{"label": sig.label, "name": sig.name} for sig in sigs]}, sigs=sigs
    )


def show(request: Request) -> Reply:
    labels = read_sigs(request.words, request.catalogue)
    if labels == (ALL,):
        return show_all(request)
    return answer(request, labels[0] if len(labels) == 1 else "")


def answer(request: Request, sig: str) -> Reply:
    catalogue = request.catalogue
    if not (group := catalogue.sigs.get(sig)):
        raise Refusal("Name one SIG.", usage=True)
    releases = []
    if latest := catalogue.latest:
        for version, state in ((latest.version, State.SHIPPED), (latest.version.plus(1), State.PLANNED)):
            moves = moves_in(catalogue, version)
            stages = [
                move.step.stage for move in moves if (move.feature.sig, move.step.state) == (sig, state)
            ]
            if stages:
                releases.append((version, state, tally(stages)))
    posts = [post for post in catalogue.posts if post.kind is PostKind.POST and sig in post.sigs]
    data = {
        "sig": sig,
        "name": group.name,
        "mission": group.mission,
        "slack": group.slack,
        "chairs": group.chairs,
        "meetings": [asdict(meeting) for meeting in group.meetings],
    }
    zone = readers_zone(request) if group.meetings else "UTC"
    meetings = [
        (meeting, local_start(meeting, known_zone(meeting.zone.removesuffix(" Time")), zone, request.now))
        for meeting in main_first(group)
    ]
    return request.reply(
        "sig",
        data,
        sig=group,
        mission=_whole_sentences(group.mission),
        releases=releases,
        meetings=meetings,
        zone=zone,
        posts=posts[:_POSTS],
    )


def _whole_sentences(mission: str) -> str:
    """Missions are lists of duties, and one that is cut at a comma would pass for all of them."""
    fitting = [text for text in accumulate(sentences(mission), "{} {}".format) if len(text) <= _MISSION]
    return fitting[-1] if fitting else textwrap.shorten(mission, _MISSION, placeholder="…")
