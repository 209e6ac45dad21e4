"""Reads one post's passages into an Article."""

from collections.abc import Sequence
from dataclasses import replace

from bot.model.post import Article, Post
from bot.sources.document import Passage
from bot.sources.summary import summarise_post


def read_article(post: Post, passages: Sequence[Passage], description: str = "") -> Article:
    return Article(replace(post, summary=summarise_post(post.title, passages, description)))
