import pytest

from tests.digest.reading import FULL, digest, text, written
from tests.finding import diff
from tests.world import catalogue, gate_list, kep, page


def told(*milestones):
    states = [
        catalogue([kep(1, "Widgets", one, stage="alpha", summary="Lets a pod turn freely.")])
        for one in milestones
    ]
    message = digest(states, "node")
    return message and text(message).partition("• ")[2].partition("\n")[0]


@pytest.mark.parametrize(
    ("milestones", "line"),
    [
        (("alpha 1.36", "alpha 1.37", "alpha 1.38"), "alpha slips from v1.36, and is now planned for v1.38"),
        (("alpha 1.38", "alpha 1.36"), "alpha is now planned for v1.36"),
        (
            ("alpha 1.36, beta 1.37", "alpha 1.37, beta 1.38"),
            "alpha slips from v1.36, and is now planned for v1.37",
        ),
        (("alpha 1.21, beta 1.25", "alpha 1.21, beta 1.36"), "revived, with beta planned for v1.36"),
    ],
)
def test_a_line_says_what_is_planned_now(milestones, line):
    assert told(*milestones) == f"Widgets: {line}"


@pytest.mark.parametrize(
    "milestones",
    [("alpha 1.36", "alpha 1.37", "alpha 1.36"), ("alpha 1.36, beta 1.38", "alpha 1.36, beta 1.39")],
)
def test_a_move_back_or_far_ahead_is_no_reason_for_a_digest(milestones):
    assert told(*milestones) is None


def test_an_alpha_whose_gate_is_not_in_the_release_is_told_as_missing_it():
    keps, pages = [kep(1, "Widgets", "alpha 1.35", ["Widgets"])], [page("Other", "alpha 1.20 off")]
    after = catalogue(keps, pages, lists=[gate_list("1.35", Other="alpha 1.20 off")])
    said = text(written(diff(catalogue(keps, pages, latest="1.34"), after), after, "node", edition=FULL))
    assert "Widgets: no sign that alpha made v1.35\n  It has no new target." in said


def test_a_kep_that_skips_a_stage_is_not_said_to_be_dropped():
    assert told("alpha 1.36", "stable 1.36") == "Widgets: stable is now planned for v1.36"


@pytest.mark.parametrize(
    ("name", "stage", "step"), [("Gangs", "alpha", "alpha"), ("Remove tapes", "deprecated", "deprecation")]
)
def test_a_proposal_is_news_though_no_sentence_explains_it(name, stage, step):
    after = catalogue(
        [kep(9, "Other", "alpha 1.30"), kep(1, name, f"{stage} 1.36", ["GangSpin"], stage=stage)]
    )
    said = text(digest([catalogue([kep(9, "Other", "alpha 1.30")]), after], "node"))
    assert said.startswith(f"SIG Node: “{name}” is proposed, with {step} planned for v1.36")
