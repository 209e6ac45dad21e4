"""`posts`: search the Kubernetes blog."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile

from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.request import Request
from bot.model.exchange import Reply
from bot.model.post import Post, PostKind
from bot.model.version import Version
from bot.text.words import FILLER_WORDS

_NEWEST = 5
_PREPOSITIONS = ("about", "on", "regarding", "for")
_OF_A_RELEASE = FILLER_WORDS | {"release", "announcement", "official", "post"}


def show(request: Request) -> Reply:
    """After the word "SIG" come the names of SIGs, and not words to look for."""
    if request.text.lower().startswith(("sig ", "sig-", "sig/")):
        with suppress(UnknownSig):
            return answer(request, sigs=read_sigs(request.words, request.catalogue))
    return answer(request, " ".join(dropwhile(lambda word: word.lower() in _PREPOSITIONS, request.words)))


def answer(request: Request, words: str = "", sigs: Sequence[str] = ()) -> Reply:
    """Without words, the newest posts: of these SIGs, if there are any."""
    if words:
        posts = list(dict.fromkeys((*_announcement(request, words), *request.library.index.posts(words))))[
            :_NEWEST
        ]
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


def _announcement(request: Request, words: str) -> list[Post]:
    """Where the words name only a release. Its title has the version, as dozens of others do."""
    named = [Version.parse(word) for word in words.lower().split() if word not in _OF_A_RELEASE]
    posts = request.catalogue.posts
    return [post for post in posts if post.kind is PostKind.ANNOUNCEMENT and named == [post.release]]
