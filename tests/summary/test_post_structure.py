"""Lines that come from a post's headings, or from the feature that it is about."""

import pytest

from bot.catalogue.attribution import attribute
from bot.model.post import Post, RawMention
from bot.sources.prose.article import read_article
from bot.sources.prose.document import read_markdown
from bot.summary import Summary, better_line, preview_line

SCENE = "The world of idle workloads continues to evolve at a great pace."
TITLE = "Kubernetes v1.50: Sleeping Pods"
NEWS = "Kubernetes v1.50 introduces sleeping Pods, which give their memory back."


def article(title, *blocks):
    return read_article(Post("key", "https://example.org/", title), read_markdown("\n\n".join(blocks)))


def line(title, *blocks):
    return attribute([article(title, *blocks)], [], [])[0].summary


def test_a_release_names_its_features_but_not_its_plans():
    text = line(
        "Dozer v2.1: Moving on",
        SCENE,
        "## New features\n### Naps\n### Alarm clocks",
        "## New experimental features\n### Dreams",
        "## What's next\n### Planned features\n#### Hibernation",
    )
    assert text == "Highlights: Naps; Alarm clocks; Dreams (experimental)."


def test_a_round_up_names_the_links_that_open_its_paragraphs_with_their_stages():
    text = line(
        "New in Dozer",
        "## Features promoted to beta\n[Naps](/naps) are short.\n\nSee [the manual](/manual).",
        "## New alpha features\n[Dreams](/dreams) are odd.\n\n[Alarms](/alarms) are loud.",
    )
    assert text == "Highlights: Naps (beta); Dreams (alpha); Alarms (alpha)."


def test_numbered_headings_are_the_line():
    text = line("Three mistakes", NEWS, "## 1. No limits\n## 2. No probes\n## 3. No logs\n## Conclusion")
    assert text == "Covers: No limits; No probes; No logs."


HEADINGS = (
    "## Why?\n## Measuring idle time\n## Overview\n## Picking a limit\n## Waking on demand\n## Get involved"
)


def test_telling_headings_stand_in_for_scene_setting():
    assert (
        line("Saving money", SCENE, HEADINGS)
        == "Covers: Measuring idle time; Picking a limit; Waking on demand."
    )


def test_a_confident_sentence_needs_no_headings():
    why = (
        "This feature allows you to put idle Pods to sleep, so that a cluster holds twice as many workloads."
    )
    assert line(TITLE, NEWS, why, HEADINGS) == why


def test_the_section_on_the_subject_beats_scene_setting():
    what = "The project keeps a pool of warm nodes for the night."
    assert line("Saving money", SCENE, "## Introducing Dozer", what).endswith(what)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            "We are thrilled to announce Dozer, a tool that puts idle workloads to sleep.",
            "A tool that puts idle workloads to sleep.",
        ),
        (
            "We are thrilled to announce Napper, a tool that puts idle workloads to sleep.",
            "We are thrilled to announce Napper, a tool that puts idle workloads to sleep.",
        ),
        (
            "Dozer closes that gap by putting idle workloads to sleep.",
            "Dozer works by putting idle workloads to sleep.",
        ),
        (
            "We built Dozer to bridge this gap, letting idle workloads sleep at night.",
            "We built Dozer, letting idle workloads sleep at night.",
        ),
    ],
)
def test_a_line_loses_what_repeats_the_title_or_points_at_nothing(written, shown):
    assert line("Introducing Dozer", written) == shown


def test_a_date_is_not_told_twice():
    told = "Dozer's retirement was announced for May 2031, allowing users ample time to find other tools."
    assert line("A statement on Dozer", told, "In May 2031, we will stop all fixes.").count("May 2031") == 1


def test_a_default_is_not_claimed_without_one_feature_to_claim_it_of():
    blocks = (NEWS, "Its gate is enabled by default in v1.50.")
    assert line(TITLE, *blocks) == NEWS
    assert line(TITLE, *blocks, *["See [KEP-7001](https://kep.k8s.io/7001)."] * 3).endswith(
        "It is on by default."
    )


def test_an_expected_default_is_not_a_fact():
    hope = "We expect its gate to be enabled by default in v1.50."
    assert "It is on" not in article(TITLE, NEWS, hope).post.summary


@pytest.mark.parametrize(
    ("feature", "shown"),
    [
        ("Lets idle Pods give their memory back. It is new.", "Lets idle Pods give their memory back."),
        ("Ensure that idle Pods give their memory back.", "Ensures that idle Pods give their memory back."),
        ("Make idle Pods rest and wake on demand.", "Makes idle Pods rest and wake on demand."),
        ("Currently idle Pods hold on to all their memory.", "Clusters grow."),
    ],
)
def test_a_doubtful_line_yields_to_its_features_sentence_and_keeps_the_default(feature, shown):
    own = Summary("Clusters grow. It is on by default.", -2)
    assert better_line(TITLE, own, "Sleeping Pods", [Summary(feature, 1)]) == f"{shown} It is on by default."


def test_a_line_yields_neither_when_it_is_good_nor_to_another_subject():
    found = [Summary("Adds a flag that rotates the audit log daily.", 3)]
    assert better_line(TITLE, Summary(NEWS, 2), "Sleeping Pods", found) == NEWS
    assert better_line(TITLE, Summary(SCENE, -2), "Log rotation", found) == SCENE


def test_a_preview_names_a_component_once():
    mentions = [RawMention("Kubectl: kubectl nap goes", None), RawMention("Kubelet: No naps", None)]
    assert preview_line(mentions) == "Ahead: kubectl nap goes; Kubelet: No naps."
