"""A warning is as grave as its source says, and no graver."""

import pytest

from bot.catalogue.notes import classify
from bot.digest import weight
from bot.digest.cves import rated_weight
from bot.model.change import NewPost, SigUpdate
from bot.sources.lwkd import read_lwkd
from bot.sources.source import File
from bot.text.sentences import first_sentence
from tests.cycle import issue, link, note
from tests.digest.reading import KNOWN, merged, text, title, written

LOW = "A low risk vulnerability in [Dials](https://example.org/a) is known as CVE-2026-1001."
CRITICAL = (
    "A **critical** vulnerability in [Gears](https://example.org/b) is known as CVE-2026-1002. "
    "It leaks every Secret. It was found in May. Upgrade Gears to v2.1 at once. Ask us for more."
)
LONG = (
    "Shortened the pause that the kubelet makes between two attempts at starting any container that is "
    "in `--spin-back-off` on every node of the cluster from the former five minutes down to one minute."
)


def test_a_critical_cve_comes_first_with_its_remedy_and_is_the_title():
    name, page = issue(developer_news=[LOW, CRITICAL])
    [read] = read_lwkd(File(name, page.encode()))
    news = [SigUpdate(title=one.text, url=one.url, sigs=("node",), security=True) for one in read.news]
    message = written(news, KNOWN, "node")
    assert "critical vulnerability in Gears" in title(message)
    assert text(message).index("Upgrade Gears to v2.1 at once.") < text(message).index("low risk")


def test_a_post_on_a_cve_needs_attention_and_shares_the_line_of_its_report():
    said = "Gears v2.1 fixes a critical flaw."
    post = NewPost(
        title="On CVE-2026-1002", url="https://example.org/c", sigs=("node",), post="c", summary=said
    )
    lines = text(written([post], KNOWN, "node"))
    assert "Needs attention" in lines and said in lines
    report = SigUpdate(title="Gears has CVE-2026-1002. Upgrade it.", sigs=("node",), security=True)
    both = text(written([post, report], KNOWN, "node"))
    assert both.count("• ") == 1 and "Upgrade it. Blog: On CVE-2026-1002." in both


@pytest.mark.parametrize(
    "said", ["A non-critical flaw.", "Two flaws, none critical.", "It stops critical pods."]
)
def test_not_every_critical_is_a_rating(said):
    assert rated_weight(said) == weight.SUBPROJECT_CVE


@pytest.mark.parametrize(
    ("more", "changes", "offers"),
    [
        ("", True, False),
        ("The `QuickSpin` feature gate is enabled by default.", True, False),
        ("To get this, turn on the feature gate `QuickSpin`.", False, True),
        ("Plugins can opt in. All of them need to return a result.", False, False),
        ("This is behind the `QuickSpin` feature gate.", False, False),
    ],
)
def test_what_may_be_behind_a_gate_that_is_off_is_not_said_to_change(more, changes, offers):
    said = title(merged(note(7, f"{LONG} {more}", "node", action_required=True)))
    assert ("will change how" in said, "will offer an opt-in change" in said) == (changes, offers)


@pytest.mark.parametrize(
    "said",
    [
        "Add validation generator.",
        "Copy zones to pods that need them, rather than requiring permission to read nodes.",
        "Remove Spin feature-gate check before filling in the options.",
    ],
)
def test_what_takes_nothing_from_a_user_is_no_warning(said):
    assert not classify(said).is_vital


def test_every_duty_of_a_note_is_told_also_under_a_gate():
    words = "Drivers now require new permissions when the `SpinCheck` feature gate is enabled."
    duties = ["Controllers must be granted `spin`.", f"Drivers must be granted {'`turn`, ' * 20}and `hum`."]
    assert classify(words).is_vital
    assert " ".join(duties) in text(merged(note(7, " ".join([words, *duties]), "node")))


def test_the_security_fixes_of_patches_are_not_given_to_the_beta_beside_them():
    beta, patch = (
        f"[v{one}](https://github.com/a/gears/releases/tag/v{one})" for one in ("2.0.0-beta.0", "1.9.1")
    )
    name, page = issue(subprojects=[f"{beta} is here. Also, {patch} brings CVE patches."])
    [read] = read_lwkd(File(name, page.encode()))
    assert [one.version for one in read.releases if one.fixes_security] == ["v1.9.1"]


def test_lwkds_own_mark_of_a_required_action_counts():
    issues = [
        issue(other_merges=[f"Action required: the kubelet {link(7, 'drops tapes')}; copy them first."])
    ]
    assert "Action required for v1.36: The kubelet drops" in title(merged(issues=issues))


@pytest.mark.parametrize(
    ("said", "is_a_warning"),
    [
        ("Fix for a tape volume privilege escalation flaw.", True),
        ("kube-scheduler deprecated all tape plugins.", True),
        ("The in-tree cloud provider for Tapes has now been removed.", True),
        ("The API server now fails on startup if two issuers conflict.", True),
        ("The field takes a new value `Off`. The previously accepted `All` value has been dropped.", True),
        ("Add `/sys/nap` to the masked paths. It avoids a potential security risk.", True),
        ("Fixed a vulnerability in tapes. See the documentation at this link.", True),
        ("Fixed a typo in the link to the vulnerability reporting page.", False),
        ("Removed note that tapes are not supported from the PodSpec API.", False),
        ("Promoted naps to GA. The `PodNaps` feature gate no longer has any effect.", False),
        ("Tokens are now strictly parsed. Other encodings were not previously accepted.", False),
        ("Remove incorrect deprecation warning for tapes.", False),
        ("The kubelet no longer reads very old files. For upgraded nodes there should be no issue.", False),
        ("The proxy now tracks packets that are dropped by introducing `spin_lost_total` metric.", False),
    ],
)
def test_a_hole_or_a_terse_deprecation_is_a_warning_and_what_harms_nobody_is_not(said, is_a_warning):
    assert classify(said).is_vital == is_a_warning


def test_an_action_in_two_sentences_is_told_whole_and_its_title_says_whose_it_is():
    action = (
        "If you are using the `WidgetSpin` alpha feature gate then after upgrading you need to update some "
        "objects. For any existing widget whose `status.speed` is too high or too low, clear the field."
    )
    message = merged(
        note(7, f"Reduced noise when a widget fails to turn. {action}", "node", action_required=True)
    )
    assert action in text(message) and title(message).endswith("need a step from users of WidgetSpin")


def test_a_warning_does_without_its_reason_its_example_and_its_further_reading():
    words = (
        '"Updated the kubelet to reject idle pods, aligning it with the manual. '
        'For more, see https://example.org/a. Example: suppose a pod naps. You must wake them."'
    )
    assert "The kubelet now rejects idle pods.\n  You must wake them.\n" in text(
        merged(note(7, words, "node"))
    )


def test_advice_on_network_interfaces_is_not_for_plugin_authors():
    words = "The proxy no longer listens on all interfaces. You need to name the interfaces that you use."
    assert "plugin authors" not in text(merged(note(7, words, "node"), sig="all"))


@pytest.mark.parametrize(
    "kept",
    [
        "See https://example.org/x and migrate your configuration before upgrading.",
        "For a smooth upgrade, you must move the file first, as https://example.org/x describes.",
        "httpGet probes must now set `host` explicitly.",
        "Updated etcd to v3.7.0, which cannot be downgraded.",
        "The `OldSpin` feature gate is enabled by default; turn it off to restore that and then restart.",
    ],
)
def test_an_action_is_not_taken_for_an_aside(kept):
    assert kept in text(merged(note(7, f"Removed `--spin`. {kept}", "node", action_required=True)))


def test_an_exception_is_not_cut_with_the_reason_before_it():
    said = "The kubelet now rejects naps to improve speed, unless they are short."
    assert said in text(merged(note(7, said, "node", action_required=True)))


@pytest.mark.parametrize(
    "pair",
    [
        [
            f"The `--{flag}` flag is deprecated, and goes in v1.{minor}."
            for flag, minor in [("a", 38), ("b", 40)]
        ],
        [f"Renamed the metric `{name}_up_total` to `{name}_up_count`." for name in ("spin", "hum")],
        [f"{program}: Removed the `--spin` flag." for program in ("kubelet", "kube-apiserver")],
        ["Removed `--spin`, which is ignored.", "Removed `--hum`, which is not ignored."],
        [f"{fate} the `--spin` flag." for fate in ("Deprecated", "Removed")],
        [f"Removed the `--{flag}` flag. Use `--config` instead." for flag in ("spin", "hum")],
    ],
)
def test_two_warnings_that_look_alike_lose_nothing(pair):
    said = text(merged(note(7, pair[0], "node"), note(8, pair[1], "node"), sig="all"))
    assert all(first_sentence(one) in said for one in pair)
