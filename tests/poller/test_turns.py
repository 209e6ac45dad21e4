from collections import Counter
from datetime import timedelta

from bot.poller.source_state import SourceState
from bot.poller.turns import MOST_REQUESTS, in_turn
from bot.sources.registry import SOURCES
from tests.world import NOW, v

NEWEST = v("1.35")


def all_read(moment):
    return {each.name: SourceState(each.version, asked=moment, newest=NEWEST) for each in SOURCES}


def test_idle_polls_keep_to_the_budget_and_leave_no_source_behind():
    states, turns, days = all_read(NOW), Counter(), 4
    for quarter in range(1, days * 96 + 1):
        now = NOW + timedelta(minutes=15 * quarter)
        names = in_turn(SOURCES, states, now, NEWEST)
        assert sum(each.place.idle_requests for each in SOURCES if each.name in names) <= MOST_REQUESTS
        states |= {name: state for name, state in all_read(now).items() if name in names}
        turns.update(names)
    assert turns["feed"] == turns["cves"] == days * 96
    for source in (each for each in SOURCES if each.every):
        assert 0.5 <= turns[source.name] * source.every / timedelta(days=days) <= 1, source.name


def test_a_new_release_or_a_long_wait_gives_a_turn_at_once():
    assert {"gate-lists", "changelogs"} <= in_turn(SOURCES, all_read(NOW), NOW, v("1.36"))
    assert len(in_turn(SOURCES, all_read(NOW), NOW + timedelta(days=30), NEWEST)) == len(SOURCES)
