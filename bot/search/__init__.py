"""Finding the feature that someone means."""

from bot.search.index import Found, Index

__all__ = ["Found", "Index"]
