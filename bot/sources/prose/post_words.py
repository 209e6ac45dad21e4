"""The words that a post uses most."""

import string
from collections import Counter
from collections.abc import Sequence

from bot.sources.prose.document import Passage
from bot.text.words import STOP_WORDS

# Splitting translated bytes is much faster than a pattern, which tells over the whole archive.
_SPELLING = (string.ascii_lowercase + string.digits).encode()
_SPACES = bytes(byte if byte in _SPELLING else 32 for byte in range(256))
_FILLER = """
    able across add added adding adds allow allowed allowing allows along alpha around available back based
    become best beta better blog called case cases com come currently different done example examples existing
    feature features find first following ga get getting give go goes going good got graduated graduates great
    help http https important including introduce introduced introduces io know learn let look lot made make
    makes making many means need needed needs new next part please possible post provide provided provides
    really right see set several something specific stable support supported supports sure take thank thanks
    thing things think two up use used uses using v1 want way ways work working works www
"""
_IGNORED = STOP_WORDS | frozenset(_FILLER.split())
_KEPT = 40
_SHORTEST = 500  # a few uses in a shorter post say little


def commonest_words(passages: Sequence[Passage]) -> dict[str, int]:
    """The telling words of the prose, with their uses per 1,000 words."""
    prose = " ".join(passage.text for passage in passages if passage.tag != "pre")
    words = prose.encode(errors="replace").lower().translate(_SPACES).decode().split()
    counts = {
        word: count
        for word, count in Counter(words).items()
        if count > 1 and word not in _IGNORED and len(word) > 1 and word[0].isalpha()
    }
    for plural in [word for word in counts if word[-1] == "s" and len(word) > 3]:
        if plural[:-1] in counts:
            counts[plural[:-1]] += counts.pop(plural)
    length = max(len(words), _SHORTEST)
    return {word: max(1, 1000 * count // length) for word, count in Counter(counts).most_common(_KEPT)}
