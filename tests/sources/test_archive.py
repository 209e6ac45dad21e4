from datetime import UTC, datetime

import pytest

from bot.sources.archive import parse_archived
from tests.shared import AFTER_1_35, BEFORE_1_37, needs_shared, real_facts


def archived(header, path="2026/warm.md", body="Pods now start warm."):
    article = parse_archived(path, f"---\n{header}\n---\n{body}".encode())
    return article and article.post


@pytest.mark.parametrize(
    ("header", "path", "url"),
    [
        ("date: 2026-01-05\nslug: Warm", "2026/other/index.md", "2026/01/05/warm/"),
        ("date: 2026-01-05", "2026/warm.md", "2026/01/05/v1.35-warm-starts/"),
        ("slug: warm", "2026-01-05-other/index.md", "2026/01/05/warm/"),
        ("date: 2016-07-12\nslug: warm\nurl: /:section/:year/:month/:slug/", "2016/a.md", "2016/07/warm/"),
        ("date: 2015-03-28\nurl: /blog/2015/03/Warm", "2015-03-00-Warm.md", "2015/03/Warm/"),
    ],
)
def test_the_url_is_the_one_that_hugo_makes(header, path, url):
    assert (
        archived(f"title: 'v1.35: Warm - Starts!'\n{header}", path).url == f"https://kubernetes.io/blog/{url}"
    )


def test_the_day_in_the_url_is_the_authors():
    post = archived("title: Warm\ndate: 2025-12-31T18:00:00-08:00")
    assert post.url == "https://kubernetes.io/blog/2025/12/31/warm/"
    assert post.published == datetime(2026, 1, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ("title: Warm\ndate: 2026-01-05\ndraft: True", "2026/warm.md"),
        ("title: Warm", "2026/warm.md"),
        ("date: 2026-01-05", "2026/warm.md"),
        ("title: Blog\ndate: 2026-01-05", "2026/_index.md"),
        ("title: Warm\ndate: 2026-01-05", "2026/warm/pod.yaml"),
    ],
)
def test_drafts_and_other_files_are_no_posts(header, path):
    assert archived(header, path) is None


def test_broken_front_matter_is_an_error():
    with pytest.raises(ValueError, match="not valid YAML"):
        archived("title: [Warm")


@needs_shared
@pytest.mark.parametrize("mirror", [AFTER_1_35, BEFORE_1_37])
def test_the_real_feed_and_archive_agree(mirror):
    archive = {article.post.key: article.post for article in real_facts(mirror).archive}
    feed = [article.post for article in real_facts(mirror).feed]
    assert len(feed) == 50
    for post in feed:
        twin = archive[post.key]
        assert (twin.url, twin.published, twin.kind) == (post.url, post.published, post.kind)
