"""What makes two sightings the same post.

A guid or a URL will not do, since both hold the date and posts get re-dated. Nor will the slug alone:
the blog has reused slugs for new posts, once within a month.
"""

import re
import zlib
from urllib.parse import unquote, urlsplit

from bot.model.post import Post

_DAY = re.compile(r"/(?:19|20)\d\d/\d\d/\d\d(?=/.)")
_VERSION_PREFIX = re.compile(r"\bv(?=\d)")
_RENAME_DAYS = 90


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


def is_retitled(old: Post, new: Post) -> bool:
    """Whether a post that has left a feed is the one that has come in under another title."""
    if not new.url or _address(old.url) != _address(new.url):
        return False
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
