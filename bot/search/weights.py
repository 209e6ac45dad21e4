"""The fitted weights of search. `python -m evaluation.fit_search` writes their file."""

from pathlib import Path
from typing import NamedTuple

from bot.model.codec import decode
from bot.search.scores import Scores

FILE = Path(__file__).with_name("weights.json")


class FieldWeights(NamedTuple):
    """For a description: how many uses a word counts as in each place, and what adds to the total."""

    name: float
    text: float
    purpose: float
    summary: float
    meaning: float
    fame: float


class Weights(NamedTuple):
    scores: Scores  # log-odds, so one point more is 2.7 times as likely
    # The score of "none of these", for a query of one, two, three and more words. Some README holds
    # any two words by chance, but seldom four. A single word pays for its commonness in `users`.
    none: tuple[float, ...]
    fields: FieldWeights


def _read() -> Weights:
    found = decode(FILE.read_bytes(), dict[str, dict[str, float]])
    return Weights(Scores(**found["scores"]), tuple(found["none"].values()), FieldWeights(**found["fields"]))


WEIGHTS = _read()
