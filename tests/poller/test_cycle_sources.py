"""LWKD, the draft notes and the schedule, through a real poll."""

import pytest

from bot.model.cycle import CycleEvent
from bot.model.merge import Merge
from tests.cycle import LWKD, cycle_path, draft, draft_path, issue, link, note, timeline
from tests.upstream import FEED, SCHEDULE, feed, item, schedule

FIRST, SECOND = note(1, "Added a kubelet flag.", "node"), note(2, "Added a kubelet field.", "node")


def publish(upstream, *args, **sections):
    name, text = issue(*args, **sections)
    upstream.write(f"{LWKD}/{name}", text)


def freeze_on(upstream, when, version="1.35"):
    upstream.write(cycle_path(version), timeline(("Begin Code Freeze", when), ("Thaw", "1 June 2026")))


def pulls(bot):
    return sorted(merge.pull for merge in bot.catalogue.records.of(Merge))


def freezes(bot):
    events = bot.catalogue.records.of(CycleEvent)
    return [f"{event.version} {event.at:%d %b}" for event in events if event.is_deadline]


@pytest.fixture(autouse=True)
def cycle(upstream):
    publish(upstream, other_merges=[link(3, "Add a kubelet knob")])
    upstream.write(draft_path("1.35"), draft(FIRST, SECOND))
    freeze_on(upstream, "19 March 2026")


def test_the_first_read_is_silent(bot):
    assert (bot.poll(), pulls(bot), freezes(bot)) == ([], [1, 2, 3], ["1.35 19 Mar"])


def test_the_first_read_is_silent_also_when_a_release_came_out_meanwhile(bot, upstream):
    upstream.remove(LWKD)
    upstream.remove(draft_path("1.35"))
    bot.poll()
    upstream.write(SCHEDULE, schedule("1.35", "1.34"))
    upstream.write(draft_path("1.35"), draft(note(3, "Added a kubelet knob.", "node")))
    upstream.write(draft_path("1.36"), draft(note(4, "Added a kubelet dial.", "node")))
    publish(upstream, other_merges=[link(3, "Add a kubelet knob")])
    publish(upstream, "2026-12-06", other_merges=[link(5, "Add a kubelet lever")])
    assert ("release", "Kubernetes v1.35") in bot.poll()
    assert pulls(bot) and not [change for change in bot.changes if change.kind == "merged"]


def test_an_odd_issue_and_a_bad_date_are_lost_alone_and_show_in_status(bot, upstream):
    bot.poll()
    publish(upstream, "2026-01-11", "soon", other_merges=[link(4, "Lost")])
    publish(upstream, "2026-01-18", other_merges=[link(5, "Kept")])
    freeze_on(upstream, "30 February 2026")
    bot.poll()
    assert (pulls(bot), bot.failed) == ([1, 2, 3, 5], {})
    assert [event.name for event in bot.catalogue.records.of(CycleEvent)] == ["Thaw"]
    assert "2026-01-11-update.md: cannot read the issue's date 'soon'" in bot.status("lwkd").error
    assert "Code Freeze: cannot read the date '30 February 2026'" in bot.status("release-cycle").error


def test_a_broken_draft_keeps_its_notes_and_stops_nothing_else(bot, upstream):
    bot.poll()
    upstream.write(draft_path("1.35"), "{")
    upstream.write(FEED, feed(item("second"), item("first")))
    assert (bot.poll(), pulls(bot), list(bot.failed)) == ([("post", "second")], [1, 2, 3], ["draft-notes"])


def test_an_older_draft_is_passed_over(bot, upstream):
    bot.poll()
    upstream.write(draft_path("1.35"), draft(FIRST))
    assert (bot.poll(), pulls(bot)) == ([], [1, 2, 3])
    assert "older" in bot.status("draft-notes").error


def test_a_date_may_move_earlier_but_one_that_was_left_is_an_older_copy(bot, upstream):
    bot.poll()
    freeze_on(upstream, "12 March 2026")
    bot.poll()
    assert freezes(bot) == ["1.35 12 Mar"]
    freeze_on(upstream, "19 March 2026")
    assert (bot.poll(), freezes(bot)) == ([], ["1.35 12 Mar"])


def test_the_next_cycle_is_found(bot, upstream):
    bot.poll()
    freeze_on(upstream, "23 July 2026", "1.36")
    bot.poll()
    assert freezes(bot) == ["1.35 19 Mar", "1.36 23 Jul"]
