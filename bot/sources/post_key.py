"""What makes two sightings the same post.

A guid or a URL will not do, since both hold the date and posts get re-dated. Nor will the slug alone:
the blog has reused slugs for new posts, once within a month.
"""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from bot.model.post import Post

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
    """The posts that have left a feed, of which some come back under another title."""

    def __init__(self, posts: Iterable[Post]) -> None:
        self._by_address = {_address(post.url): post for post in sorted(posts, key=_moment) if post.url}

    def claim_key(self, post: Post) -> str | None:
        """The key that a post had under its former title, if it had one."""
        address = _address(post.url)
        old = self._by_address.get(address)
        if not old or not _is_same_occasion(old, post):
            return None
        return self._by_address.pop(address).key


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
