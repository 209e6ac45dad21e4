"""The words that name a release or a year, which several commands share."""

import re

from bot.commands.arguments import read_version
from bot.commands.request import Refusal, Request
from bot.model.version import Version

_AFTER_LATEST = {"latest": 0, "current": 0, "next": 1, "previous": -1}


def latest_version(request: Request) -> Version:
    if not request.catalogue.latest:
        raise Refusal("I don't know of any release yet.", suggestion="status")
    return request.catalogue.latest.version


def names_version(word: str) -> bool:
    """Also a version that is mistyped, which is then refused by name."""
    return word.lower() in _AFTER_LATEST or bool(re.match(r"[vV]?\d+[.,]\d", word))


def named_version(request: Request, word: str) -> Version:
    offset = _AFTER_LATEST.get(word.lower())
    return read_version(word) if offset is None else latest_version(request).plus(offset)


def is_year(word: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)[0-9]{2}", word))
