import pytest

from bot.model.merge_reports import LwkdSection
from bot.sources.lwkd import read_lwkd
from bot.sources.source import File
from tests.cycle import PULL, issue, link

TAG = "https://github.com/kubernetes-sigs/widgets/releases/tag"


def read(name, text):
    [found] = read_lwkd(File(name, text.encode()))
    return found


def test_each_section_gives_its_pull_requests():
    found = read(
        *issue(
            featured_pr=[link(1, "1: feat(kubelet): Spin disks faster")],
            other_merges=[f"Add {link(2, '`--spin`')} for KEP-77, like {link(9, 'before')}."],
            promotions=[f"{link(3, 'DiskSpin')} to beta"],
            deprecated=[f"Remove {link(4, 'OldSpin')}"],
            version_updates=[f"{link(5, 'etcd')} to v9"],
        )
    )
    assert [(merge.pull, merge.section, merge.text, merge.keps) for merge in found.merges] == [
        (2, LwkdSection.MERGES, "Add `--spin` for KEP-77, like before.", (77,)),
        (3, LwkdSection.PROMOTIONS, "DiskSpin to beta", ()),
        (4, LwkdSection.DEPRECATED, "Remove OldSpin", ()),
        (1, LwkdSection.FEATURED, "Spin disks faster", ()),
    ]


@pytest.mark.parametrize(
    ("item", "text"),
    [
        (f"Add [a flag({PULL}/7)", "Add a flag"),
        (f"Add `[Spin`]({PULL}/7/changes)", "Add `Spin`"),
        (f"Add [a flag]({PULL}/7)for disks", "Add a flag for disks"),
        (f"Add a flag ({PULL}/7)", "Add a flag"),
        (f"Add [a flag](({PULL}/7))", "Add a flag"),
        (f"Name {link(7, 'it')} <node>", "Name it <node>"),
    ],
)
def test_links_as_people_mistype_them(item, text):
    assert [(merge.pull, merge.text) for merge in read(*issue(other_merges=[item])).merges] == [(7, text)]


def test_a_file_from_windows_reads_the_same():
    name, text = issue(other_merges=[link(7, "Add a flag")])
    assert read(name, "\ufeff" + text.replace("\n", "\r\n")) == read(name, text)


def test_an_item_without_a_pull_request_is_lost_alone_and_named():
    name, text = issue(other_merges=["Something merged", link(7, "Add a flag")])
    file = File(name, f"{text}<!--\n* {link(8, 'A template')}\n-->".encode())
    assert [merge.pull for merge in read_lwkd(file)[0].merges] == [7]
    assert file.passed_over == ["an item links to no pull request: 'Something merged'"]


@pytest.mark.parametrize(
    ("stamp", "day"),
    [("2026-01-08", "08"), ("2026-01-08 22:00:00 UTC", "08"), ("2026-01-08 22:00:00 -0700", "09")],
)
def test_the_date_makes_the_address(stamp, day):
    assert read(*issue(stamp=stamp, other_merges=[])).url == f"https://lwkd.info/2026/202601{day}"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (issue(stamp="2026-14-08", other_merges=[]), "date '2026-14-08'"),
        (issue(shoutouts=["Thanks"]), "none of the usual sections"),
        (("notes.md", ""), "does not begin with a date"),
    ],
)
def test_an_odd_issue_is_refused_with_its_cause(file, cause):
    with pytest.raises(ValueError, match=cause):
        read(*file)


def test_issues_of_earlier_years_are_not_read():
    assert read_lwkd(File("2019-05-05-update.md", b"\xff")) == []


def test_subproject_releases():
    found = read(
        *issue(
            developer_news=[f"[Widgets v3.0.0]({TAG}/v3.0.0) is out.", "[Talk v1.0](https://example.org)"],
            subprojects_and_dependency_updates=[
                f"[widgets v1.2.0]({TAG}/v1.2.0): adds knobs; also [v1.1.9]({TAG}/v1.1.9)",
                f"[the API]({TAG}/api%2Fv0.3.0-rc.1): new minor release, see CHANGELOG",
                "gizmo released [updates 3.6.1 and 3.5.9](https://gizmo.example/blog/), including a fix",
            ],
        )
    )
    assert [(each.name, each.version, each.text) for each in found.releases] == [
        ("widgets", "v1.2.0", "adds knobs"),
        ("widgets api", "v0.3.0-rc.1", ""),
        ("gizmo", "v3.6.1", "includes a fix"),
        ("widgets", "v3.0.0", ""),
    ]


def test_a_prerelease_counts_only_once_it_is_out():
    schedule = [
        "[Kubernetes v1.36.0-beta.0](https://example.org) has been released.",
        "Kubernetes [v1.36.0-rc.0](https://example.org) is due next week.",
    ]
    assert read(*issue(release_schedule=schedule)).prereleases == ("v1.36.0-beta.0",)


def test_a_release_has_its_cves_and_its_older_lines():
    [widgets, gizmo] = read(
        *issue(
            subprojects=[
                f"[widgets v1.2.1]({TAG}/v1.2.1): fix CVE-2026-1001, fix CVE-2026-2002/3003; "
                f"also [v1.1.9]({TAG}/v1.1.9), [other v4.0.0]({TAG}/other-v4.0.0)",
                f"[gizmo v3.0.1]({TAG}/v3.0.1): fixes a security group leak",
            ]
        )
    ).releases
    assert widgets.cves == ("CVE-2026-1001", "CVE-2026-2002", "CVE-2026-3003")
    assert (widgets.also, widgets.fixes_security, gizmo.fixes_security) == (("v1.1.9",), True, False)


def test_a_featured_pull_request_has_the_sentence_on_what_it_is_good_for():
    write_up = (
        "In this pull request [someone](https://github.com/someone) taught disks to spin faster, "
        "halving the time that a volume takes to start. It was reviewed by many."
    )
    name, text = issue(featured_prs=[link(1, "1: Spin"), write_up, link(2, "2: Stop"), "Thanks to all."])
    assert [merge.why for merge in read(name, text).merges] == [
        "Taught disks to spin faster, halving the time that a volume takes to start.",
        "",
    ]


def test_news_of_the_project_without_its_events():
    found = read(
        *issue(
            developer_news=[
                "SIG Storage has [a new chair](https://example.org/a). Thank you to the old one.",
                "SIG Storage hosts the [New Contributor Orientation](https://example.org/b).",
            ],
            kep_of_the_week=["[KEP-2: Spinning disks](https://example.org/c)", "It is alpha."],
        )
    )
    assert [(one.text, one.kep) for one in found.news] == [
        ("SIG Storage has a new chair.", None),
        ("KEP-2: Spinning disks", 2),
    ]


def test_a_cve_in_brackets_after_an_older_line_is_that_lines_alone():
    item = f"[widgets v1.2.1]({TAG}/v1.2.1): fix a cache; also [v1.1.9]({TAG}/v1.1.9) (fixes CVE-2026-1001)"
    newer, older = read(*issue(subprojects=[item])).releases
    assert (newer.version, newer.cves, newer.fixes_security) == ("v1.2.1", (), False)
    assert (older.version, older.cves) == ("v1.1.9", ("CVE-2026-1001",))


def test_a_kubeconfig_is_no_kubecon():
    [news] = read(
        *issue(developer_news=["A [vulnerability](https://example.org/a) leaks kubeconfig files."])
    ).news
    assert news.security


def test_a_warning_is_news_though_it_ends_with_a_release():
    text = f"SIG Storage [found a failure](https://example.org/a). First update to [1.2.3]({TAG}/v1.2.3)."
    found = read(*issue(developer_news=[text]))
    assert [one.text for one in found.news] == ["SIG Storage found a failure. First update to 1.2.3."]


def test_a_typo_in_the_hour_of_its_date_loses_no_issue():
    name, page = issue(stamp="2026-01-15 14:4g5:00 -0000", other_merges=[link(7, "Add a dial")])
    [read] = read_lwkd(File(name, page.encode()))
    assert (str(read.published), len(read.merges)) == ("2026-01-15", 1)
