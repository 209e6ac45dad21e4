"""A bot that knows v1.35, and a cycle for v1.36 that is under way."""

from dataclasses import replace

import pytest

from bot.model.upgrade import Note, ReleaseNotes
from tests.cycle import PULL, issue, link, note, with_cycle
from tests.world import catalogue, kep, page, v

KEPS = [
    kep(1, "Resizable widgets", "alpha 1.30, beta 1.33, stable 1.35", ["WidgetResize", "WidgetStatus"]),
    kep(2, "Spinning disks", "alpha 1.35, beta 1.36", ["DiskSpin"], sig="storage", stage="alpha"),
    kep(3, "Quiet disks", "alpha 1.28, beta 1.35", ["DiskHush"], sig="storage"),
    kep(4, "Warm disks", "alpha 1.36", ["DiskWarmth"], sig="storage"),
    kep(5, "Round disks", "alpha 1.31, beta 1.32", ["DiskShape"], sig="storage"),
]
PAGES = [
    page("WidgetResize", "alpha 1.30 off, beta 1.33 on, stable 1.35 on locked"),
    page("WidgetStatus", "beta 1.34 off"),
    page("DiskSpin", "alpha 1.35 off"),
    page("DiskHush", "alpha 1.28 off"),
    page("DiskShape", "alpha 1.31 off, beta 1.33 on"),
]
NOTES = [
    note(11, "Promoted `DiskSpin` to beta, enabled by default.", "storage"),
    note(12, "Graduated `WidgetStatus` to GA. Old widgets may fail to start.", "node", action_required=True),
    note(13, "Added alpha support for warming, behind `DiskWarmth`.", "storage", kinds=["feature"]),
    note(14, "Fixed the kubelet's count.", "apps", "node", "storage"),
    note(15, "Disabled `DiskSpin` by default.", "storage", kinds=["bug"]),
]
ROWS = [
    ("Start of Release Cycle", "5 January 2026"),
    ("Begin Enhancements Freeze", "5 January 2026 (AoE)"),
    ("Begin Code Freeze", "18 March 2026 (AoE)"),
    ("v1.36.0-rc.0 released", "8 April 2026"),
    ("v1.36.0 released", "22 April 2026"),
]
CHANGELOGS = (
    ReleaseNotes(v("1.35.0"), (Note("Promoted `WidgetResize` to GA.", "feature", ("node",), f"{PULL}/1"),)),
    ReleaseNotes(
        v("1.35.1"),
        (
            Note("Kubernetes is now built using Go 1.25.1", "feature", ("release",), f"{PULL}/2"),
            Note("Kubeadm: joins StatefulSets again", "bug", ("cluster-lifecycle",), f"{PULL}/3"),
        ),
    ),
)


def known(notes=NOTES, **changed):
    issues = [issue(other_merges=[link(16, "Add a CSI knob for <!channel>")])]
    base = catalogue(KEPS, PAGES, changelogs=CHANGELOGS)
    return replace(with_cycle(base, KEPS, issues, notes, ROWS), **changed)


@pytest.fixture(name="bot")
def in_cycle(new_bot):
    new_bot.learn(known())
    return new_bot
