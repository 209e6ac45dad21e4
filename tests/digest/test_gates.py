"""Removed and locked gates are told in one way, whatever their notes' words."""

import pytest

from bot.digest.compose import Composer
from bot.model.subscription import Cadence, Interests
from bot.model.upgrade import Note, ReleaseNotes
from tests.cycle import note
from tests.digest.reading import TEMPLATES, digest, merged, text, title
from tests.finding import diff
from tests.world import catalogue, page, v

ADVICE = "Use the `DiskHum` feature gate instead."


def test_the_gates_that_a_week_removes_are_one_list_with_a_misspelt_name_put_right():
    notes = [
        note(7, "Removed generally available feature-gate `WidgetSpinn`.", "node"),
        note(8, "DiskHum feature gate removed.", "node"),
    ]
    message = merged(*notes, sig="all")
    assert "v1.36 will remove the DiskHum and WidgetSpin gates" in title(message)
    assert text(message).count("• ") == 1 and "A component that still sets one won't start." in text(message)


def test_a_list_of_gates_keeps_what_else_breaks_and_what_to_do():
    effect = "Static Pods are no longer allowed to read this volume."
    said = text(merged(note(7, f"Removed the `WidgetSpin` feature gate. {effect} {ADVICE}", "node")))
    assert effect in said and ADVICE in said and "`WidgetSpin`" in said


def test_kubeadms_own_gate_stops_kubeadm_and_no_component():
    said = text(merged(note(7, "kubeadm: Removed the `QuickJoin` feature gate.", "node"), sig="all"))
    assert "kubeadm gate removed: `QuickJoin`" in said and "kubeadm refuses a configuration" in said


def test_release_day_says_which_gate_takes_the_place_of_a_removed_one():
    pages = [page("GangSpin", "alpha 1.34-1.34 off", removed=True)]
    notes = (ReleaseNotes(v("1.35.0"), (Note(f"Removed the `GangSpin` feature gate. {ADVICE}", "cleanup"),)),)
    states = catalogue([], pages, latest="1.34"), catalogue([], pages, changelogs=notes)
    assert f"`GangSpin`\n  A component that still sets it won't start. {ADVICE}" in text(
        digest(states, "all")
    )


@pytest.mark.parametrize(
    "words",
    [
        "kubeadm: Removed the `QuickJoin` feature gate; the CoreDNS add-on now waits for the upgrade.",
        "Removed the `WidgetSpin` feature gate in favor of `DiskHum`.",
        "Removed the `WidgetSpin` feature gate and the `--widget-dir` kubelet flag.",
        "Removed the `WidgetSpin` feature gate, which fixes CVE-2026-1234.",
        "Removed the `WidgetSpin` feature gate and locked the `DiskHum` feature gate to true.",
        "Locked the `WidgetSpin` feature gate to true and the `DiskHum` feature gate to false.",
        "Deprecated the `BlockHum` feature gate, which is enabled by default.",
    ],
)
def test_a_sentence_that_says_more_than_a_list_could_keeps_its_own_words(words):
    assert words in text(merged(note(7, words, "node"), sig="all"))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("Locked the `DiskHum` feature gate to its default; it can no longer be disabled.", "on: `DiskHum`"),
        ("The `DiskHum` feature gate is now locked and cannot be set to false.", "on: `DiskHum`"),
        ("Locked the `DiskHum` feature gate, which was enabled by default, to false.", "off: `DiskHum`"),
        ("Removed the `WidgetSpin2` feature gate.", "removed: `WidgetSpin2`"),
    ],
)
def test_a_list_has_the_right_gate_and_value(words, said):
    assert said in text(merged(note(7, words, "node"), sig="all"))


def test_a_topic_has_the_gates_of_its_program():
    removal = Note("kubeadm: Removed the `QuickJoin` feature gate.", "cleanup", ("cluster-lifecycle",))
    after = catalogue(changelogs=(ReleaseNotes(v("1.35.0"), (removal,)),))
    changes, interests = diff(catalogue(latest="1.34"), after), Interests(topics=frozenset({"kubeadm"}))
    message = Composer(TEMPLATES, lambda: after).digest(changes, interests, Cadence.WEEKLY, True, None)
    assert "kubeadm gate removed: `QuickJoin`" in text(message)


def test_release_day_keeps_the_warning_of_a_note_that_opens_by_promoting_a_gate():
    pages, effect = [page("GangSpin", "beta 1.34 on, stable 1.35 on")], "Pods that nap are now rejected."
    promotion = Note(f"Promoted the `GangSpin` feature gate to stable. {effect}", "feature", ("node",))
    after = catalogue([], pages, changelogs=(ReleaseNotes(v("1.35.0"), (promotion,)),))
    assert effect in text(digest((catalogue([], pages, latest="1.34"), after), "all"))
