"""Parses HTML, unless it nests so deeply that parsing, whose time grows with the depth, would stall."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

DEEPEST = 2000

# These have no end tag, or are closed by the next of their kind.
_FLAT = "a|br|col|dd|dt|hr|img|input|li|link|meta|option|p|source|td|th|tr|wbr"
_TAG = re.compile(rf"<(/?)(?!(?:{_FLAT})[\s/>])([a-z][^\s/<>]*+)")


def parse_html(html: str) -> LexborHTMLParser:
    """Raises ValueError past `DEEPEST` levels."""
    if html.count("<") > DEEPEST and _is_too_deep(html):
        raise ValueError(f"its HTML nests more than {DEEPEST:,} elements deep")
    return LexborHTMLParser(html)


def _is_too_deep(html: str) -> bool:
    depth, unclosed = 0, Counter[str]()
    for closing, name in _TAG.findall(html.lower()):
        step = -bool(unclosed[name]) if closing else 1
        unclosed[name] += step
        depth += step
        if depth > DEEPEST:
            return True
    return False
