"""How near two texts are in meaning, though they share no word: "disk" and "volume storage".

Each word has a vector, and a text's is their sum. `python -m evaluation.fit_word_vectors` makes the file.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("word_vectors.msgpack")  # from a stem to its coordinates, as signed bytes


def meaning_of(stems: Iterable[tuple[str, float]]) -> list[float]:
    """A vector of length 1, from stems with their weights. Empty if none of them is known."""
    vectors = _vectors()
    known = [(memoryview(vectors[stem]).cast("b"), weight) for stem, weight in stems if stem in vectors]
    weights = [weight for _, weight in known]
    total = [sum(map(mul, axis, weights)) for axis in zip(*(vector for vector, _ in known), strict=True)]
    length = math.hypot(*total) or 1
    return [each / length for each in total]


def nearness(one: Sequence[float], other: Sequence[float]) -> float:
    """About 0 for texts on different things, and 1 for the same text."""
    return float(sum(map(mul, one, other)))


@cache
def _vectors() -> dict[str, bytes]:
    return msgspec.msgpack.decode(FILE.read_bytes(), type=dict[str, bytes])
