"""How often search names the right feature outright, beside a fuzzy match on titles."""

import csv
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature
from bot.search import Index

OWN_CASES = Path(__file__).parent / "cases"

Search = Callable[[str], Feature | None]


@dataclass(frozen=True)
class Case:
    query: str
    answers: frozenset[str]  # the acceptable KEPs, or gates that have none; empty if nothing should match

    def accepts(self, winner: Feature | None) -> bool:
        """A short list is no answer: wrong for a real feature, and right for nonsense."""
        if winner is None:
            return not self.answers
        return str(winner.kep or winner.id) in self.answers


def read_cases(path: Path) -> list[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Case(row["query"], frozenset(filter(None, row["keps"].split(",")))) for row in rows]


def mistyped(cases: Sequence[Case]) -> list[Case]:
    """Each real query that has a long word, with one letter of it dropped, doubled, moved or changed."""
    chance = random.Random(1)
    typos = []
    for case in cases:
        words = list(re.finditer(r"[A-Za-z]{6,}", case.query))
        if case.answers and words and "://" not in case.query:
            word = chance.choice(words)
            at = chance.randrange(word.start() + 1, word.end() - 1)
            this, following = case.query[at : at + 2]
            other = chance.choice("aeiorst".replace(this, ""))
            slip = chance.choice([following, this * 2 + following, following + this, other + following])
            typos.append(Case(case.query[:at] + slip + case.query[at + 2 :], case.answers))
    return typos


def measure(catalogue: Catalogue, cases: Path) -> list[tuple[str, int, int]]:
    """Rows of label, right and total. `cases` is the folder that holds queries.tsv."""
    index = Index(catalogue)
    baseline = _fuzzy_titles(catalogue)

    def search(query: str) -> Feature | None:
        return index.find(query).winner

    sets = {
        "reference queries": read_cases(cases / "queries.tsv"),
        "tuning queries": read_cases(OWN_CASES / "queries-tuning.tsv"),
        "held-out queries on well-known KEPs": read_cases(OWN_CASES / "queries-held-out.tsv"),
        "held-out queries on random KEPs": read_cases(OWN_CASES / "queries-held-out-random.tsv"),
    }
    rows = []
    for label, queries in sets.items():
        nonsense = [case for case in queries if not case.answers]
        rows += [
            (f"Search, {label}", _right(search, queries), len(queries)),
            ("  of which nonsense, given no card", _right(search, nonsense), len(nonsense)),
            ("  baseline: fuzzy titles", _right(baseline, queries), len(queries)),
        ]
    topics = [index.find(case.query) for case in read_cases(OWN_CASES / "queries-topics.tsv")]
    listed = sum(not found.winner and bool(found.candidates) for found in topics)
    typos = mistyped([case for case in sets["tuning queries"] if case.accepts(search(case.query))])
    return [
        *rows,
        ("Search, topics given a short list", listed, len(topics)),
        ("Search, right answers that survive a typo", _right(search, typos), len(typos)),
    ]


def _right(search: Search, cases: Sequence[Case]) -> int:
    return sum(case.accepts(search(case.query)) for case in cases)


def _fuzzy_titles(catalogue: Catalogue) -> Search:
    keps = [feature for feature in catalogue.features if feature.kep is not None]
    titles = [utils.default_process(feature.title) for feature in keps]

    def search(query: str) -> Feature | None:
        text = utils.default_process(query)
        best = process.extractOne(text, titles, scorer=fuzz.token_set_ratio, score_cutoff=60)
        return keps[best[2]] if best else None

    return search
