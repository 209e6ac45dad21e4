import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catalogue.attribution import attribute
from bot.model.post import PostKind
from bot.sources.anyfile import read_any
from bot.sources.prose.markdown import markdown_to_html

BODY = """# Kubernetes v1.40: Café
## Features graduating to Stable
### Warm starts
This work was done as part of [KEP #7001](https://kep.k8s.io/7001) led by SIG Node.
"""
PAGE = f"""<!doctype html><title>Café | Kubernetes</title><link rel="canonical" href="https://example.org/cafe">
<ul><li><a href="https://kep.k8s.io/1">Menu</a></ul><main>{markdown_to_html(BODY)}</main>"""


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (BODY.encode(), "post.md"),
        (BODY.replace(" ", "\xa0").encode(), "pasted.md"),
        (BODY.replace("\n", "\r\n").encode("utf-16"), "POST.TXT"),
        (f"<!-- a comment -->\n\n{BODY}".encode("cp1252"), "post"),
        (f"\n---\nTitle: 'Kubernetes v1.40: Café'\n---\n{BODY}".encode("utf-8-sig"), "post.md"),
        (PAGE.encode(), "saved.txt"),
        (markdown_to_html(BODY).encode(), "fragment.html"),
    ],
)
def test_a_post_reads_the_same_in_any_form(data, name):
    (article,) = read_any(data, name)
    assert (article.post.kind, article.post.name) == (PostKind.ANNOUNCEMENT, "Café")
    assert [(claim.keps, claim.stage) for claim in article.claims] == [((7001,), "stable")]


def test_a_url_is_never_invented():
    assert read_any(PAGE.encode(), "a.html")[0].post.url == "https://example.org/cafe"
    assert read_any(b"---\ntitle: Mine\ndate: 2026-01-05\n---\nText.", "a.md")[0].post.url == ""


def test_a_feed_is_known_by_its_content():
    feed = b'<!-- hi --><rss version="2.0"><channel><item><title>A</title></item></channel></rss>'
    assert [article.post.title for article in read_any(feed, "feed.md")] == ["A"]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b" \n", "a.md", "empty"),
        (b'{"version": "https://jsonfeed.org/version/1.1"}', "cves.json", "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "logo.png", "not text"),
        (b"<project></project>", "pom.xml", "expected an RSS or Atom feed"),
        (b"<html><body></body></html>", "a.html", "no text"),
        (b"---\ntitle: Cut", "a.md", "not closed"),
    ],
)
def test_other_files_are_refused_with_the_cause(data, name, cause):
    with pytest.raises(ValueError, match=cause):
        read_any(data, name)


LINES = [
    *(
        "## Stable",
        "### Deprecations and removals",
        "#### KEP-12",
        "### (SIG Node)",
        "## Alpha features",
        "#",
    ),
    *("- KEP-7", "- .", "- [](https://kep.k8s.io/7)", "This work was done as part of KEP #70.", "> - Beta"),
]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=12).filter(lambda line: "\0" not in line)))
def test_every_feature_of_a_jumbled_post_has_a_title(lines):
    text = "\n\n".join(["# Kubernetes v1.40 Sneak Peek", *lines])
    (post,) = attribute(read_any(text.encode(), "post.md"), (), ())
    assert post.kind is PostKind.PREVIEW
    assert all(mention.title and "None" not in mention.title for mention in post.mentions)


def test_the_cve_feed_reads_as_posts():
    data = b'{"items": [{"id": "CVE-2026-1", "summary": "A leak", "url": "https://cve.example/1"}]}'
    assert [article.post.title for article in read_any(data, "index.json")] == ["CVE-2026-1: A leak"]


def test_a_saved_error_page_is_no_post():
    with pytest.raises(ValueError, match="error page"):
        read_any(b"<html><title>502 Bad Gateway</title><h1>502 Bad Gateway</h1></html>", "post.html")
