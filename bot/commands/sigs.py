"""`sigs` and `sig`: who there is to follow."""

from bot.answers.moves import moves_in, tally
from bot.commands.arguments import read_sigs
from bot.commands.request import Refusal, Request
from bot.model.exchange import Reply
from bot.model.feature import State
from bot.model.post import PostKind
from bot.model.subscription import ALL

_POSTS = 3


def show_all(request: Request) -> Reply:
    sigs = sorted(request.catalogue.sigs.values(), key=lambda sig: sig.label)
    return request.reply(
        "sigs", {"sigs": [{"label": sig.label, "name": sig.name} for sig in sigs]}, sigs=sigs
    )


def show(request: Request) -> Reply:
    catalogue = request.catalogue
    labels = read_sigs(request.words, catalogue)
    if labels == (ALL,):
        return show_all(request)
    if len(labels) != 1 or labels[0] not in catalogue.sigs:
        raise Refusal("Name one SIG.", usage=True)
    sig = catalogue.sigs[labels[0]]
    releases = []
    if latest := catalogue.latest:
        for version, state in ((latest.version, State.SHIPPED), (latest.version.plus(1), State.PLANNED)):
            moves = moves_in(catalogue, version)
            stages = [
                move.step.stage for move in moves if (move.feature.sig, move.step.state) == (sig.label, state)
            ]
            if stages:
                releases.append((version, state, tally(stages)))
    posts = [post for post in catalogue.posts if post.kind is PostKind.POST and sig.label in post.sigs]
    data = {"sig": sig.label, "name": sig.name, "mission": sig.mission, "slack": sig.slack}
    return request.reply("sig", data, sig=sig, releases=releases, posts=posts[:_POSTS])
