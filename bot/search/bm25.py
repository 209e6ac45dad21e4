"""The BM25 formula, which ranks both described features and posts."""

import math
from collections.abc import Mapping

# Counted as already having each word, so that a stray everyday word is not taken for a rare term.
_PRIOR_DOCUMENTS = 10


def word_scores(frequencies: Mapping[int, float], documents: int) -> dict[int, float]:
    """What one word adds to each document. A passing mention makes the word only a little less rare."""
    saturated = {document: count / (count + 1) for document, count in frequencies.items()}
    spread = _PRIOR_DOCUMENTS + sum(share * share for share in saturated.values())
    rarity = math.log(1 + (documents + _PRIOR_DOCUMENTS - spread + 0.5) / (spread + 0.5))
    return {document: rarity * share for document, share in saturated.items()}


def frequency_at(rank: int) -> float:
    """Texts are kept as their words in order of weight, so a word's place stands in for its count."""
    return 1 / (1 + rank / 12)
