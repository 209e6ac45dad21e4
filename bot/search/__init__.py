"""Finding the feature that someone means."""

from bot.search.index import Found, Index, Match

__all__ = ["Found", "Index", "Match"]
