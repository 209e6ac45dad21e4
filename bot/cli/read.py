"""`k8sbot read`: the per-SIG digest of one post or feed."""

from typing import Any

from bot import snapshot
from bot.answers.moves import READING_ORDER, by_sig
from bot.catalogue.attribution import attribute
from bot.cli.session import read_file
from bot.config import Settings
from bot.message.templates import Templates
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply, SetupError
from bot.model.post import Mention, Post
from bot.sources.anyfile import read_any
from bot.sources.prose.language import LANGUAGES


def read_reply(settings: Settings, file: str) -> Reply:
    try:
        articles = read_any(read_file(file), file)
    except ValueError as error:
        raise SetupError(f"cannot read {file}: {error}") from None
    known = snapshot.facts()
    posts = attribute(articles, known.keps, known.groups)
    message = Templates(settings.templates).render(
        "read",
        catalogue=Catalogue(groups=known.groups),
        releases=[(post, _sections(post)) for post in posts if post.mentions],
        others=by_sig((post for post in posts if not post.mentions), _first_sig),
        unreadable=sum(not article.readable for article in articles),
        languages=LANGUAGES,
    )
    described = [
        _described(post) | {"readable": one.readable} for post, one in zip(posts, articles, strict=True)
    ]
    return Reply(message, data={"posts": described})


def _first_sig(item: Post | Mention) -> str | None:
    return item.sigs[0] if item.sigs else None


def _sections(post: Post) -> list[tuple[str | None, list[Mention]]]:
    order = (*READING_ORDER, None)
    ordered = sorted(post.mentions, key=lambda mention: (not mention.breaking, order.index(mention.stage)))
    return by_sig(ordered, _first_sig)


def _described(post: Post) -> dict[str, Any]:
    return {
        "url": post.url or None,
        "title": post.title,
        "kind": post.kind,
        "release": post.release and str(post.release),
        "name": post.name or None,
        "sigs": list(post.sigs),
        "keps": list(post.keps),
        "summary": post.summary,
        "features": [_feature(mention) for mention in post.mentions],
    }


def _feature(mention: Mention) -> dict[str, Any]:
    return {
        "kep": mention.kep,
        "title": mention.title,
        "stage": mention.stage,
        "sigs": list(mention.sigs),
        "summary": mention.line,
        "breaking": mention.breaking,
    }
