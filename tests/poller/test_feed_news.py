"""The ways in which feed bots repeat or lose items."""

import codecs
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.store.database import open_store
from tests.upstream import FEED, feed, item

FIFTY = [item(f"post-{number}") for number in range(50)]


@pytest.fixture
def publish(bot, upstream):
    def publish(*items):
        upstream.write(FEED, feed(*items))
        return [title for _, title in bot.poll()]

    return publish


def test_the_first_read_is_silent_and_a_later_post_is_announced_once(bot, publish):
    assert publish(*FIFTY) == []
    assert len(bot.catalogue.feed_keys) == 50
    assert publish(item("new", "2026-01-08"), *FIFTY[:49]) == ["new"]
    assert bot.poll() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (item("a", guid="1"), item("a", guid="2")),
        (item("a", guid=""), item("a", guid="", body="Reworded.")),
        (item("a"), item("a", "2026-01-08")),
        (item("a"), item("a", title="A better title")),
        (item("a", title="Same"), item("b", title="Same")),
        (item("a", guid="1"), item("b", guid="1")),
    ],
    ids=["guid", "description", "date", "title", "link", "link and title"],
)
def test_an_edited_item_is_not_new(bot, publish, before, after):
    publish(before)
    assert publish(after) == []
    assert len(bot.catalogue.feed_keys) == 1


def test_items_that_all_share_a_guid_are_still_news(publish):
    publish(item("a", guid="1"), item("b", guid="1"))
    assert publish(item("c", guid="1"), item("a", guid="1")) == ["c"]


def test_an_old_item_that_slides_into_the_window_is_recorded_quietly(bot, publish):
    publish(item("a"), item("deleted"))
    assert publish(item("a"), item("old", "2025-06-01")) == []
    assert "old" in [post.title for post in bot.catalogue.posts]


def test_items_with_one_date_in_successive_polls_are_both_announced(publish):
    publish(item("a"))
    assert publish(item("b"), item("a")) == ["b"]
    assert publish(item("c"), item("b"), item("a")) == ["c"]


def test_a_backdated_item_is_logged_when_it_is_seen(bot, publish):
    publish(item("a", "2026-01-08"))
    cut_off = bot.now = bot.now + timedelta(days=3)
    bot.now += timedelta(hours=1)
    publish(item("a", "2026-01-08"), item("late", "2026-01-02"))
    assert [change.title for _, change in bot.store.changes.since(cut_off)] == ["late"]


def test_a_feed_that_shrinks_and_recovers_announces_nothing(publish):
    assert publish(*FIFTY) + publish(FIFTY[0]) + publish(*FIFTY) == []


def test_a_frozen_feed_shows_the_date_of_its_newest_item(bot, publish):
    publish(item("a", "2026-01-02"), item("typo", "2062-01-02"))
    bot.now += timedelta(days=120)
    bot.poll()
    status = bot.status("feed")
    assert (status.newest_item, status.succeeded) == (datetime(2026, 1, 2, tzinfo=UTC), bot.now)


def test_an_item_dated_far_ahead_does_not_silence_the_feed(publish):
    publish(item("a"), item("typo", "2062-01-02"))
    assert publish(item("b", "2026-01-08"), item("a"), item("typo", "2062-01-02")) == ["b"]


def test_an_empty_title_falls_back_to_the_link(publish):
    publish(item("a"))
    titles = publish(item("untitled", title=""), item("b"), item("a"))
    assert sorted(titles) == ["b", "https://kubernetes.io/blog/2026/01/05/untitled/"]


BROKEN = [
    (feed(item("b"), item("a"))[:-60], "truncated"),
    ("<!DOCTYPE html><html><body>Bad gateway</body></html>", "HTML"),
    ("", "empty"),
    (feed(), "no items"),
]


@pytest.mark.parametrize(("content", "cause"), BROKEN)
def test_a_broken_feed_is_reported_and_loses_nothing(bot, upstream, publish, content, cause):
    publish(item("a"))
    stored = bot.store.sources.catalogue()
    upstream.write(FEED, content)
    for _ in range(2):
        assert bot.poll() == []
        assert cause in bot.failed["feed"]
    assert bot.store.sources.catalogue() == stored
    assert publish(item("b"), item("a")) == ["b"]
    assert bot.status("feed").error == ""


@pytest.mark.parametrize("content", [content for content, _ in BROKEN])
def test_a_broken_first_read_is_no_baseline(bot, upstream, publish, content):
    upstream.write(FEED, content)
    bot.poll()
    assert publish(*FIFTY) == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: f"\r\n{text}".encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("utf-8", "iso-8859-1").encode("latin-1"),
    ],
)
def test_a_feed_saved_another_way_reads_the_same(bot, upstream, publish, save):
    publish(item("a", title="Café"))
    upstream.write(FEED, save(feed(item("b", title="Crème"), item("a", title="Café"))))
    assert bot.poll() == [("post", "Crème")]


def sighted(slug, retitled, **rest):
    return item(slug, title=f"About {slug}" if retitled else slug, **rest)


sightings = st.fixed_dictionaries(
    {
        "day": st.sampled_from(["2026-01-02", "2026-01-05", "2026-01-09"]),
        "guid": st.sampled_from([None, ""]),
        "body": st.sampled_from(["One.", "Two."]),
        "retitled": st.booleans(),
    }
)
feeds = st.tuples(st.dictionaries(st.sampled_from("abcde"), sightings), st.sampled_from([0, 0, 0, 40]))
_databases = count()


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(feeds, min_size=2, max_size=6))
def test_any_series_of_feeds_announces_each_later_post_exactly_once(bot, upstream, tmp_path, series):
    bot.store.close()
    bot.store = open_store(f"sqlite:///{tmp_path}/{next(_databases)}.db")
    known = set()
    for posts, lost in series:
        text = feed(*(sighted(slug, **sighting) for slug, sighting in posts.items()))
        upstream.write(FEED, text[: len(text) - lost])
        bot.poll()
        arrived = set() if lost else posts.keys() - known
        assert sorted(change.url.split("/")[-2] for change in bot.changes) == sorted(arrived if known else ())
        known |= arrived
