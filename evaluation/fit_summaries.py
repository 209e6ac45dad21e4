"""Fit the summariser's weights to the labelled sentences. Usage: python -m evaluation.fit_summaries MIRROR"""

import csv
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from bot.catalogue.build import build
from bot.catalogue.feature_lines import offers_by_subject
from bot.model.catalogue import Catalogue
from bot.model.facts import Facts
from bot.sources.load import read_mirror
from bot.summary import Origin, Summary, ranking
from bot.summary.card_summary import card_traits
from bot.summary.feature_line import line_traits
from bot.summary.ranking import WEIGHTS, candidates, model_of, ranked, traits
from bot.summary.sentence import topic_of, versions_in
from evaluation.summary_texts import Text, fingerprint, read_texts

LABELS = Path(__file__).parent / "cases" / "summary-sentences.tsv"
CARDS = LABELS.with_name("card-sentences.tsv")
LINES = LABELS.with_name("feature-lines.tsv")
GRADES = {"poor": 0, "good": 1, "best": 2}

_LEAST_TEXTS = 6  # a word in fewer texts tells of their subject, and not of a good sentence
_WORD_SCALE = 0.4  # words are many, so they are held back harder than traits
_WORD = "word "
_RELEASES = 16  # within which the labelled features had moved


@dataclass(frozen=True)
class Example:
    text: str
    values: dict[str, float]
    grade: int


def examples(texts: Iterable[Text]) -> dict[str, list[Example]]:
    """By model."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = {row["text"]: row for row in csv.DictReader(file, delimiter="\t")}
    found = defaultdict(list)
    for text in (text for text in texts if text.name in rows):
        grades = _grades(rows[text.name])
        for candidate in candidates(text.title, text.paragraphs):
            if (grade := grades.get(fingerprint(candidate.written))) is not None:
                values = traits(candidate, topic_of(text.title), versions_in(text.title))
                values |= {_WORD + word: _WORD_SCALE for word in candidate.sentence.words}
                found[model_of(candidate)].append(Example(text.name, values, grade))
    return found


def fit(labelled: list[Example]) -> dict[str, float]:
    uses = Counter(name for name, _ in {(name, one.text) for one in labelled for name in one.values})
    rows = [{k: float(v) for k, v in one.values.items() if uses[k] >= _LEAST_TEXTS} for one in labelled]
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000).fit(
        columns.fit_transform(rows),
        [one.grade > 0 for one in labelled],
        sample_weight=[max(one.grade, 1) for one in labelled],
    )
    return dict(zip(columns.feature_names_, model.coef_[0], strict=True))


def card_examples(texts: Mapping[str, Text], catalogue: Catalogue) -> Iterator[Example]:
    with CARDS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            text, name = texts[row["text"]], catalogue.feature_by_id[row["feature"]].name
            for score, one in ranked(text.title, candidates(text.title, text.paragraphs)):
                if (grade := _grades(row).get(fingerprint(one.written))) is not None:
                    for_users = one.origin in (Origin.RELEASE_POST, Origin.MANUAL)
                    values = card_traits(name, Summary(one.sentence.text, score, for_users))
                    yield Example(row["feature"], values, grade)


def line_examples(facts: Facts, catalogue: Catalogue) -> Iterator[Example]:
    offers = offers_by_subject(catalogue, facts.keps, _RELEASES)
    with LINES.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            subject, own = row["subject"], offers.get(row["subject"], [])
            name = catalogue.feature_by_id[subject].name if subject in catalogue.feature_by_id else subject
            for offer, values in zip(own, line_traits(name, own), strict=True):
                if (grade := _grades(row).get(fingerprint(offer.text))) is not None:
                    yield Example(subject, values, grade)


def fit_choice(labelled: Sequence[Example], label: str) -> dict[str, float]:
    """A second stage, which chooses among the sentences that the first has found on one feature."""
    columns, model = DictVectorizer(sparse=False), LogisticRegression(fit_intercept=False, max_iter=1000)
    values = columns.fit_transform(one.values for one in labelled)
    good, subjects = [one.grade > 0 for one in labelled], [one.text for one in labelled]
    weighted = {"sample_weight": [max(one.grade, 1) for one in labelled]}
    scores = cross_val_predict(
        model, values, good, groups=subjects, cv=GroupKFold(), method="decision_function", params=weighted
    )
    best = {name: (score, grade) for score, name, grade in sorted(zip(scores, subjects, good, strict=True))}
    shown = [grade for score, grade in best.values() if score >= 0]
    print(f"{label}: of {len(best)}, left out in turn, {len(shown)} seem good, and {sum(shown)} are.")
    fitted = model.fit(values, good, **weighted).coef_[0]
    return dict(zip(columns.feature_names_, fitted.round(2), strict=True))


def _grades(row: Mapping[str, str]) -> dict[str, int]:
    return {mark: grade for column, grade in GRADES.items() for mark in row.get(column, "").split()}


def write(mirror: Path) -> None:
    texts = {text.name: text for text in read_texts(mirror, read_mirror(mirror))}
    models = json.loads(WEIGHTS.read_bytes())
    for name, labelled in sorted(examples(texts.values()).items()):
        weights = fit(labelled)
        words = {key[len(_WORD) :]: w * _WORD_SCALE for key, w in weights.items() if key.startswith(_WORD)}
        models[name] = {
            "traits": {key: round(w, 2) for key, w in weights.items() if not key.startswith(_WORD)},
            "words": {word: round(w, 2) for word, w in words.items() if abs(w) >= 0.04},
        }
    WEIGHTS.write_text(json.dumps(models))
    ranking.weights.cache_clear()
    facts = read_mirror(mirror)  # again, with the weights that have just been written
    catalogue = build(facts, date.max)
    models["card"]["traits"] = fit_choice(list(card_examples(texts, catalogue)), "Cards' summaries")
    models["line"]["traits"] = fit_choice(list(line_examples(facts, catalogue)), "Digests' sentences")
    WEIGHTS.write_text(json.dumps(models, indent=0) + "\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
