"""`posts`: search the Kubernetes blog."""

from collections.abc import Sequence
from contextlib import suppress

from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.request import Request
from bot.model.exchange import Reply

_NEWEST = 5


def show(request: Request) -> Reply:
    """After the word "SIG" come the names of SIGs, and not words to look for."""
    if request.text.lower().startswith(("sig ", "sig-", "sig/")):
        with suppress(UnknownSig):
            return answer(request, sigs=read_sigs(request.words, request.catalogue))
    return answer(request, " ".join(request.words))


def answer(request: Request, words: str = "", sigs: Sequence[str] = ()) -> Reply:
    """Without words, the newest posts: of these SIGs, if there are any."""
    if words:
        posts = list(request.library.index.posts(words))
    else:
        posts = [post for post in request.catalogue.posts if not sigs or set(sigs) & set(post.sigs)][:_NEWEST]
    listed = [
        {
            "title": post.title,
            "url": post.url,
            "published": post.published and post.published.date().isoformat(),
        }
        for post in posts
    ]
    return request.reply("posts", {"posts": listed}, ok=bool(posts), words=words, sigs=sigs, posts=posts)
