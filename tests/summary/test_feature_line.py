import pytest

from bot.summary import Offer, Summary, Writer, best_summary, feature_line, offers_in
from bot.summary.voice import in_one_voice

FOR_USERS = "Lets you put idle Pods to rest, so that a cluster can hold twice as many workloads."
FOR_REVIEWERS = "Defines a SleepPolicy struct in the PodSleepManager library."


def line(name, *scored):
    best = feature_line(name, [Offer(text, Writer.KEP, score, True) for text, score in scored])
    return best and best.text


def test_a_sentence_for_users_beats_one_for_reviewers_with_a_higher_score():
    found = [(FOR_REVIEWERS, 1.5), (FOR_USERS, 0.5)]
    assert line("Sleeping Pods", *found) == FOR_USERS
    assert best_summary("Sleeping Pods", [Summary(*one) for one in found]).text == FOR_USERS


def test_what_other_writers_say_too_beats_a_detail():
    detail = "Lets you name the alarm clock of each container, so that its ring is easy to tell apart."
    echo = "Idle Pods rest, and a cluster holds more workloads."
    assert line("Sleeping Pods", (detail, 1), (FOR_USERS, 0.5), (echo, -2)) == FOR_USERS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Sleeping Pods", FOR_REVIEWERS),
        ("Sleeping Pods", "Deployments should allow users to put idle workloads to rest, to save room."),
        ("Sleeping Pods", "Lets you put those Pods to rest, so that a cluster can hold more workloads."),
        ("Sleeping Pods", "Lets you put idle Pods to rest by default, so that a cluster can hold more."),
        ("Sleeping Pods", "This tutorial shows you how you can put idle Pods to rest without a restart."),
        ("Remove sleeping Pods", "Removes sleeping Pods, so that users can no longer put them to rest."),
    ],
)
def test_a_name_stands_alone_rather_than_over_internals_a_wish_or_a_repeat(name, text):
    assert line(name, (text, 1)) is None
    assert line(name, (text, 1), (FOR_USERS, 1)) == FOR_USERS


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Add a bed and report its size.", "Adds a bed and reports its size."),
        ("Allow users to make and use a bed.", "Allows users to make and use a bed."),
        ("Simplify naps.", "Simplifies naps."),
        ("This will allow Pods to nap.", "Allows Pods to nap."),
        ("When enabled, the kubelet lets Pods nap.", "The kubelet lets Pods nap."),
        ("Introduces the ability to nap.", "Lets you nap."),
        ("Kubernetes is adding support for naps.", "Adds support for naps."),
        ("To avoid noise, naps are short.", None),
        ("Support for naps is costly.", None),
        ("This allows them to nap.", None),
    ],
)
def test_a_sentence_says_what_the_feature_does(written, shown):
    assert in_one_voice(written) == (shown or written)


def test_a_note_on_a_new_gate_offers_what_the_gate_is_for():
    note = "Added the `PodNap` feature gate (beta) to stop the containers of a Pod that is idle."
    assert [one.text for one in offers_in(Writer.NOTE, "PodNap", note)] == [
        "Stops the containers of a Pod that is idle."
    ]
