"""What makes two sightings the same post.

A guid or a URL alone will not do, since both hold the date and posts get re-dated. Nor will the slug alone:
the blog has reused slugs for new posts, once within a month.
"""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from bot.model.post import Article, Post

_DAY = re.compile(r"/(?:19|20)\d\d/\d\d/\d\d(?=/.)")
_VERSION_PREFIX = re.compile(r"\bv(?=\d)")
_RENAME_DAYS = 45


def web_url(text: str) -> str:
    """The text if it is an http(s) address, or else ""."""
    text = text.strip()
    try:
        parts = urlsplit(text)
    except ValueError:
        return ""
    return text if parts.scheme in ("http", "https") and parts.hostname else ""


def post_key(url: str, title: str) -> str:
    letters = "".join(filter(str.isalnum, _VERSION_PREFIX.sub("", title.casefold())))
    return f"{_address(url)}#{zlib.crc32(letters.encode()):08x}"


class Departed:
    """The posts that have left a feed, of which some come back under another title or link."""

    def __init__(self, articles: Iterable[Article], present: Iterable[Post] = ()) -> None:
        """`present` are the posts in the feed now."""
        in_order = sorted(articles, key=lambda article: _moment(article.post))
        self._by_address = {_address(old.post.url): old.post for old in in_order if old.post.url}
        self._by_name = {
            (name, old.post.published): old.post
            for old in in_order
            for name in (old.post.title, old.guid)
            if name and old.post.published
        }
        # A site that moves to another host or port may date its posts anew, or give them no dates.
        by_title = {old.post.title: old.post for old in in_order}
        pairs = ((post, by_title[post.title]) for post in present if post.title in by_title)
        moved = {
            post.key: old for post, old in pairs if urlsplit(post.url).netloc != urlsplit(old.url).netloc
        }
        self._moved = moved if len(moved) > 1 else {}
        self._claimed: set[str] = set()

    def claim_key(self, post: Post, guid: str) -> str | None:
        """The key that a post had under its former title or link, if it had one."""
        old = self._by_address.get(_address(post.url))
        if not old or not _is_same_occasion(old, post):
            # Some sites reuse titles and guids, so either counts only together with the date.
            named = (
                self._by_name.get((name, post.published)) for name in (guid, post.title) if post.published
            )
            old = next(filter(None, named), None) or self._moved.get(post.key)
        if not old or old.key in self._claimed:
            return None
        self._claimed.add(old.key)
        return old.key


def _moment(post: Post) -> float:
    return post.published.timestamp() if post.published else 0.0


def _is_same_occasion(old: Post, new: Post) -> bool:
    if old.published and new.published and _DAY.search(new.url):
        return abs(new.published - old.published).days <= _RENAME_DAYS
    # Some sites give every item the same link.
    return old.published == new.published


def _address(url: str) -> str:
    parts = urlsplit(url)
    path = _DAY.sub("", unquote(parts.path)).rstrip("/").lower()
    query = "&".join(pair for pair in parts.query.split("&") if pair and not pair.startswith("utm_"))
    host = (parts.hostname or "").removeprefix("www.")
    return host + path + (f"?{query}" if query else "") + (f"#{parts.fragment}" if parts.fragment else "")
