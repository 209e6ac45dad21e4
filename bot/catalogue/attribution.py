"""Ties posts to KEPs and SIGs."""

from collections.abc import Sequence

from bot.model.facts import Group, Kep
from bot.model.post import Article, Post


def attribute(articles: Sequence[Article], keps: Sequence[Kep], groups: Sequence[Group]) -> list[Post]:
    return [article.post for article in articles]
