import pytest

from bot.sources.anyfile import read_any

COUNTS = "This release consists of 60 enhancements."
BY_STAGE = "## Features promoted to beta\n### Warm starts\nThey are warm."


def read(title, body):
    post = read_any(f"# {title}\n\n{body}".encode(), "post.md")[0].post
    return post.kind, post.release and str(post.release), post.name


@pytest.mark.parametrize(
    ("title", "body", "name"),
    [
        ("Kubernetes v1.40: Fig (The Orchard Release)", COUNTS, "Fig"),
        ("Kubernetes v1.40: イチジク (Ichijiku)", COUNTS, "イチジク (Ichijiku)"),
        ("Kubernetes 1.40: Of Figs & Thistles", BY_STAGE, "Of Figs & Thistles"),
        ("Kubernetes v1.40 is out", f'{COUNTS}\n\nThe release theme is "Fig".', "Fig"),
        ("Kubernetes 1.40", "此版本包含 44 项改进。主题是“{name}”。", ""),
        ("Kubernetes 1.40：无花果", "## 发布主题\n## 发布团队", "无花果"),
    ],
)
def test_announcements(title, body, name):
    assert read(title, body) == ("announcement", "1.40", name)


@pytest.mark.parametrize(
    "title",
    [
        "Kubernetes v1.40 Sneak Peek",
        "A Peek at Kubernetes v1.40",
        "Upcoming changes in Kubernetes 1.40",
        "Kubernetes Removals and Major Changes In v1.40",
        "Kubernetes 1.40 中的移除和弃用",
    ],
)
def test_previews(title):
    assert read(title, f"{COUNTS}\n\n{BY_STAGE}") == ("preview", "1.40", "")


@pytest.mark.parametrize(
    ("title", "body", "release"),
    [
        ("Kubernetes v1.40: Warm starts graduate to beta", BY_STAGE, "1.40"),
        ("Kubernetes v1.40: Warm Starts", "With the release of Kubernetes v1.40, Pods start warm.", "1.40"),
        ("Kubernetes v1.40: Deprecation and removal of cold starts", "They are going.", "1.40"),
        ("Figs: the Kubernetes 1.40 release interview", COUNTS, "1.40"),
        ("Gateway API v1.4: New Features", f"{COUNTS}\n\n{BY_STAGE}", None),
        ("Cluster API v1.12 sneak peek", BY_STAGE, None),
        ("Announcing etcd v3.7.0", COUNTS, None),
    ],
)
def test_ordinary_posts(title, body, release):
    assert read(title, body) == ("post", release, "")
