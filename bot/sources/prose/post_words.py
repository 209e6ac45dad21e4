"""The words that a post uses most."""

import string
from collections import Counter
from collections.abc import Sequence

from bot.sources.prose.document import Passage
from bot.text.words import FILLER_WORDS

# Splitting translated bytes is much faster than a pattern, which tells over the whole archive.
_SPELLING = (string.ascii_lowercase + string.digits).encode()
_SPACES = bytes(byte if byte in _SPELLING else 32 for byte in range(256))
_IGNORED = FILLER_WORDS | {"com", "http", "https", "io", "post", "v1", "www"}  # and the parts of links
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
