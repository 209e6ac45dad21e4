"""The reply when no feature stands out: a numbered list to pick from, or no match."""

from bot.commands.request import Request
from bot.model.exchange import Reply
from bot.search import Found

_POSTS = 3


def choose(request: Request, found: Found, query: str, command: str, suffix: str = "") -> Reply:
    """A pick runs `command`, the feature's ID and `suffix`."""
    is_lost = command == "feature" and not found.candidates and not query.isdecimal()
    return request.reply(
        "choose",
        ok=bool(found.candidates),
        query=query,
        candidates=found.candidates,
        command=command,
        suffix=suffix,
        posts=request.library.index.posts(query)[:_POSTS] if is_lost else (),
    )
