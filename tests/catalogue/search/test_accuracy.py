from dataclasses import replace
from datetime import date

import pytest

from bot.catalogue.build import build
from bot.catalogue.search import Index
from bot.sources.load import read_mirror
from evaluation.search import OWN_CASES, read_cases
from tests.shared import BEFORE_1_37, SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def catalogue():
    return build(read_mirror(BEFORE_1_37), date(2026, 8, 21))


@pytest.fixture(scope="module")
def index(catalogue):
    """Without sentences, as in the bundled snapshot."""
    features = tuple(replace(feature, summary="") for feature in catalogue.features)
    posts = tuple(replace(post, summary="") for post in catalogue.posts)
    return Index(replace(catalogue, features=features, posts=posts))


@pytest.mark.parametrize(
    ("path", "floor"),
    [(SHARED / "cases" / "queries.tsv", 0.95), (OWN_CASES / "queries-tuning.tsv", 0.92)],
    ids=["reference", "tuning"],
)
def test_accuracy(index, path, floor):
    cases = read_cases(path)
    wrong = [case.query for case in cases if not case.accepts(index.find(case.query).winner)]
    assert len(wrong) <= (1 - floor) * len(cases), wrong


def test_reference_nonsense_gets_not_even_a_list(index):
    nonsense = [case.query for case in read_cases(SHARED / "cases" / "queries.tsv") if not case.answers]
    assert nonsense
    assert [query for query in nonsense if index.find(query).winner or index.find(query).candidates] == []


def test_every_id_and_gate_finds_its_feature(catalogue, index):
    assert [
        feature.id for feature in catalogue.features if index.find(feature.id).winner.id != feature.id
    ] == []
    assert [
        gate.name for gate in catalogue.gates if index.find(gate.name).winner.id != gate.features[0]
    ] == []


def test_a_follow_up_is_related_to_its_parent(index):
    assert 5419 in [feature.kep for feature in index.find("in-place-resize").candidates]
