import pytest

from bot.catalogue.gate_patches import date_patches
from bot.model.feature import Gate
from bot.model.upgrade import Note, ReleaseNotes
from tests.commands.upgrading import step, v

OFF = Gate("PodSleep", (step("1.51", "alpha", False), step("1.52", "beta", False)))


def defaults(text):
    (gate,) = date_patches([OFF], [ReleaseNotes(v("1.52.2"), (Note(text, "bug"),))])
    return [(found := gate.at(v(one))) and found.default for one in ("1.51", "1.52.1", "1.52.2", "1.52")]


@pytest.mark.parametrize(
    "text",
    [
        "Disabled the `PodSleep` feature gate.",
        "The PodSleep feature gate has been disabled for now.",
        "Reverted the `PodSleep` feature gate to default-off.",
    ],
)
def test_a_note_dates_the_flip_that_the_list_shows(text):
    assert defaults(text) == [False, True, False, False]


@pytest.mark.parametrize(
    "text",
    ["Enabled the `PodSleep` feature gate.", "Fixed naps when the `PodSleep` feature gate is disabled."],
)
def test_a_note_never_overrules_the_list(text):
    assert defaults(text) == [False] * 4


def test_a_gate_that_a_patch_adds_is_unknown_before_it():
    assert defaults("The fix is guarded by a `PodSleep` feature gate.") == [False, None, False, False]
