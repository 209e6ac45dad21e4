"""The answers that do not change with the news: what the stages mean, and the rules of version skew."""

from collections.abc import Sequence

from bot.answers.skew import POLICY_URL, SKEW, allowed
from bot.commands.request import Request
from bot.model.exchange import Reply
from bot.model.version import Stage, Version

TOPICS = {
    "stages": "what alpha, beta and stable mean",
    "skew": "how far a component may be from the API server",
}


def show_topic(request: Request) -> Reply | None:
    """For `help stages` and `help skew [kubelet] [1.31] [1.34]`. None for any other topic."""
    words = [word.lower() for word in request.words]
    if words[:1] == ["skew"]:
        component = next((word for word in words if word in SKEW), "kubelet" if words[1:] else "")
        return skew(request, component, Version.find_all(request.text)[:2])
    return stages(request) if words[:1] == ["stages"] else None


def stages(request: Request) -> Reply:
    return request.reply("stages", {"stages": list(Stage)})


def skew(
    request: Request, component: str = "", versions: Sequence[Version] = (), *, yes_or_no: bool = True
) -> Reply:
    """`versions` has the component's and the API server's, or only the server's."""
    server = versions[-1].release if component and versions else None
    own = versions[0].release if server and len(versions) > 1 else None
    span = allowed(component, server) if server else None
    supported = own in span if own and span else None
    data = {
        "skew": {name: {"older": older, "newer": newer} for name, (older, newer) in SKEW.items()},
        "supported": supported,
    }
    return request.reply(
        "skew",
        data,
        component=component,
        rules=SKEW,
        own=own,
        server=server,
        span=span,
        supported=supported,
        answer=supported if yes_or_no else None,
        url=POLICY_URL,
    )
