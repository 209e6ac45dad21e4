import pytest

from bot.model.vulnerability import AdvisorySource
from bot.sources.cve_ranges import read_spans
from bot.sources.cve_text import changelog_advisories, read_advisories, read_advisory
from tests.fleet import HIGH, advisory_text
from tests.world import v


def read(text, title="A hole"):
    return read_advisory("CVE-2030-1", title, text, AdvisorySource.FEED)


def told(values):
    return ", ".join(map(str, values))


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("<= v1.34.11", "1.34.11 and earlier"),
        ("< v1.15.4", "1.15.3 and earlier"),
        ("v1.27.0 - v1.27.2", "1.27.0 to 1.27.2"),
        ("v1.34.0 to v1.34.11", "1.34.0 to 1.34.11"),
        ("1.11.0–1.11.7", "1.11.0 to 1.11.7"),
        ("= v1.37.0", "1.37.0"),
        ("v1.8.0+", "1.8.0 and later"),
        (">= v1.30.0, < v1.30.4", "1.30.0 to 1.30.3"),
        ("v1.25.0, <= v1.24.14", "1.25.0, 1.24.14 and earlier"),
        ("prior to 1.14.4 and 1.13.8", "1.14.3 and earlier, 1.13.7 and earlier"),
    ],
)
def test_ways_to_word_a_range(text, spans):
    assert told(read_spans(text)) == spans


def test_a_list_of_versions():
    text = advisory_text(
        "kubelet: <= v1.33.4; kubelet: = v1.34.0",
        "kubelet master/v1.35.0 - fixed by #12; kubelet: >= v1.33.5; kubelet v1.34.1 - fixed by #13",
        HIGH,
    )
    found = read(text.replace("\n", "\r\n"))
    assert (found.score, found.severity, found.components) == (8.8, "high", ("kubelet",))
    assert told(found.affected) == "1.33.4 and earlier, 1.34.0"
    assert {v("1.33.5"), v("1.34.1")} <= set(found.fixed)


@pytest.mark.parametrize(
    ("opening", "affected", "add_on"),
    [
        ("A fault.", "toy-csi < v1.33.2", "toy-csi"),
        ("A fault was discovered in toy-ingress where pods leak.", "v1.33.0 - v1.33.1", "toy-ingress"),
        (
            "A fault was discovered in Kubernetes where pods leak.\n\nThis issue affects toy-ingress.",
            "< v1.33.2",
            "toy-ingress",
        ),
    ],
)
def test_an_add_on_s_versions_are_not_those_of_kubernetes(opening, affected, add_on):
    found = read(advisory_text(affected, opening=opening))
    assert (found.add_on, found.affected, found.add_on_affected) == (add_on, (), (affected,))


def test_a_bound_on_a_minor_narrows_one_on_the_next():
    found = read("Versions prior to 1.15.0 and 1.14.4 are affected.")
    assert told(found.affected) == "1.14.3 and earlier"


def test_sentences_give_a_range_but_clear_nothing_older():
    found = read(
        "A fault was found in kubectl versions v1.33.5 and v1.34.1.\n\nSee 1.33.6, 1.34.2 or 1.35.3."
    )
    assert (told(found.affected), told(found.fixed)) == ("1.33.5, 1.34.1", "1.33.6, 1.34.2")
    assert any(span.covers(v("1.33.4")) for span in found.unexamined)


@pytest.mark.parametrize(
    ("text", "components"),
    [
        ("### Affected components\n\n* Kubernetes API server", ("kube-apiserver",)),
        ("Anyone who may run `kubectl patch --type json` can make a cluster use up all its memory.", ()),
    ],
)
def test_a_component_is_not_taken_from_an_example(text, components):
    assert read(text).components == components


def test_versions_in_code_and_comments_are_no_claim():
    assert read("#### Affected Versions\n```\nv1.33.0\n```\n<!-- v1.34.0 -->").affected == ()


def test_an_item_about_two_cves_gives_each_its_own_ranges():
    one, two = advisory_text("v1.33.0"), advisory_text("v1.34.0")
    text = f"### CVE-2030-1111: One\n{one}\n### CVE-2030-111222: Two\n{two}"
    found = read_advisories("CVE-2030-1111, CVE-2030-111222", "Both", text, "")
    assert [(one.title, told(one.affected)) for one in found] == [("One", "1.33.0"), ("Two", "1.34.0")]


def test_a_changelog_s_advisory_belongs_to_its_patch():
    text = (
        "# v1.33.2\n## Important Security Information\n### CVE-2030-1111: One\n"
        "**Affected Versions**:\n  - kubelet v1.33.0 - v1.33.1\n\n**Fixed Versions**:\n  - kubelet v1.33.2\n"
        "## Changes by Kind\n- Needs v1.20.0\n# v1.33.1\n## Changes by Kind\n"
    )
    ((patch, (found,)),) = changelog_advisories(text).items()
    assert (patch, told(found.affected), told(found.fixed)) == (v("1.33.2"), "1.33.0 to 1.33.1", "1.33.2")
