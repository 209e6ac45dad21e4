from collections import Counter

import pytest

from bot.catalogue.attribution import attribute
from bot.model.post import PostKind
from bot.sources.anyfile import read_any
from evaluation.posts import measure
from tests.shared import SHARED, needs_shared, real_facts

pytestmark = needs_shared

STABLE_IN_1_32 = {1769, 1847, 1860, 1967, 2681, 3221, 3545, 4017, 4026, 4193, 4292, 4358, 4420}


@pytest.fixture(scope="module")
def facts():
    return real_facts()


@pytest.fixture(scope="module")
def archive(facts):
    return attribute(facts.archive, facts.keps, facts.groups)


def read(name, facts):
    return attribute(read_any((SHARED / "posts" / name).read_bytes(), name), facts.keps, facts.groups)


def at(post, stage):
    return {mention.kep for mention in post.mentions if mention.stage == stage}


def test_the_syndicated_announcement(facts):
    (post,) = read("v1.32-announcement-syndicated.md", facts)
    assert (post.kind, str(post.release), post.name) == (PostKind.ANNOUNCEMENT, "1.32", "Penelope")
    assert at(post, "stable") == STABLE_IN_1_32
    assert 753 not in post.keps


def test_the_chinese_summary(facts):
    (post,) = read("v1.32-summary-zh.md", facts)
    assert (post.kind, post.name) == (PostKind.ANNOUNCEMENT, "")
    assert at(post, "stable") == STABLE_IN_1_32
    assert (len(at(post, "beta")), len(at(post, "alpha")), at(post, "removed")) == (11, 18, {3063})


def test_the_sneak_peek(facts):
    (post,) = read("v1.32-sneak-peek.md", facts)
    assert post.kind is PostKind.PREVIEW
    assert {4815, 4816} <= set(post.keps)
    assert (at(post, "stable"), at(post, "beta")) == ({1860}, {4369})


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("feed-zh-cn-2023-02-22.xml", {"post": 45, "preview": 3, "announcement": 2}),
        ("feed-de-empty-2023-02-22.xml", {}),
        ("cpython-releases.atom", {"post": 10}),
    ],
)
def test_other_feeds(facts, name, kinds):
    assert Counter(post.kind for post in read(name, facts)) == kinds


def test_every_archived_post_has_a_key_of_its_own(archive):
    assert len({post.key for post in archive}) == len(archive) > 700


def test_each_release_has_one_announcement_with_its_stable_features(archive):
    recent = [post for post in archive if post.kind is PostKind.ANNOUNCEMENT and post.release.minor >= 27]
    assert sorted((post.release.minor, post.name, len(at(post, "stable"))) for post in recent) == [
        (27, "Chill Vibes", 12),
        (28, "Planternetes", 12),
        (29, "Mandala", 11),
        (30, "Uwubernetes", 17),
        (31, "Elli", 11),
        (32, "Penelope", 13),
        (34, "Of Wind & Will", 23),
        (35, "Timbernetes", 14),
        (36, "ハル (Haru)", 19),
    ]


def test_a_feature_post_is_about_its_kep_and_not_the_follow_up(archive):
    (post,) = [post for post in archive if post.url.endswith("/kubernetes-v1-35-in-place-pod-resize-ga/")]
    assert (post.keps, post.sigs) == ((1287,), ("node",))


def test_sigs_reach_their_targets(facts):
    shares = {label: right / total for label, right, total in measure(facts, SHARED / "cases")}
    assert shares["Post SIGs, reference posts"] >= 0.95
    assert shares["Post SIGs, validation posts"] >= 0.9
