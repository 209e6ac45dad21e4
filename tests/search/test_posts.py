import pytest

from bot.search.posts import PostIndex
from tests.world import post

POSTS = [
    post("Lantern 2.0: brighter dashboards", "2026-01-05", terms=("lantern", "dashboard", "plugin")),
    post("Retiring the Teapot controller", "2025-11-11", terms=("teapot", "retirement", "maintenance")),
    post("Growing a persistent volume claim", "2025-06-01", terms=("volume", "expansion"), keps=(7,)),
    post("Introducing Lantern", "2024-03-01", terms=("lantern", "dashboard")),
    *(
        post(f"Notes from summit {year}", f"{year}-01-01", terms=("summit",))
        for year in range(2023, 2015, -1)
    ),
]


@pytest.mark.parametrize(
    ("words", "places"),
    [
        ("lantern", [0, 3]),
        ("the teapot is retired", [1]),
        ("lantren dashboards", [0, 3]),
        ("lantern v2.0.1", [0]),
        ("lantern 0.2", []),
        ("pvc", [2]),
        ("lantern pizza", []),
        ("the", []),
        ("", []),
    ],
)
def test_posts_that_hold_the_words_come_newest_first(words, places):
    assert PostIndex(POSTS).find(words) == tuple(POSTS[place] for place in places)


def test_a_post_about_the_feature_needs_none_of_its_words():
    assert PostIndex(POSTS).find("resizing", kep=7) == (POSTS[2],)
