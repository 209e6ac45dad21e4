from datetime import date

import pytest

from bot.catalogue.notes import classify
from bot.message.plain import plain
from bot.model.date_news import Deadline
from bot.news.cycle import merges
from tests.cycle import issue, link, note, with_cycle
from tests.digest.reading import CLEAR, FULL, KEPS, KNOWN, merged, text, title, written
from tests.finding import diff
from tests.world import catalogue, gate_list, kep, page, v

PROMOTION = note(7, "Promoted the `WidgetSpin` feature gate to beta and enabled it by default.", "node")
RETREAT = note(8, "Disabled the `WidgetSpin` feature gate by default because of critical issues.", "node")
FIX = "Fixed a `kubelet` regression where pods were stuck."


def test_a_promotion_tells_what_the_feature_does_and_is_never_told_as_shipped():
    assert text(merged(PROMOTION)).startswith(
        "SIG Node: “Widgets” goes beta in v1.36, on by default\n\n"
        "Merged for v1.36, not yet released\n"
        "• Widgets goes beta, on by default\n  Lets a pod turn without a restart.\n"
    )


@pytest.mark.parametrize("only", [(7,), (7, 8)])
def test_a_promotion_has_the_default_that_the_last_merge_left(only):
    said = text(merged(PROMOTION, RETREAT, only=only))
    assert said.count("• ") == 1 and "goes beta, off by default" in said and "on by default" not in said


def test_a_default_that_is_taken_back_later_is_news_with_its_reason():
    said = text(merged(PROMOTION, RETREAT, only=(8,)))
    assert "• Widgets will be off by default\n" in said and "because of critical issues" in said


def test_a_gate_that_is_at_a_stage_already_is_not_said_to_reach_it():
    assert merged(note(7, "Promoted `DiskHum` to beta.", "storage"), sig="storage") is None


def test_required_action_comes_first_with_what_is_gone_and_what_to_do():
    said = (
        "Converted a field to a struct. Promoted the `spin.k8s.io` API group from `v1alpha2` to `v1alpha3` "
        "and dropped `v1alpha2` entirely. Remove all `v1alpha2` objects before upgrading."
    )
    message = merged(PROMOTION, note(9, said, "node", action_required=True))
    assert title(message) == "SIG Node: Action required: v1.36 will drop spin.k8s.io/v1alpha2"
    assert (
        "`spin.k8s.io/v1alpha2` is removed\n"
        "  Remove all `v1alpha2` objects before upgrading. Its successor is `v1alpha3`.\n\nMerged for"
    ) in text(message)


def test_a_title_stops_at_a_clause_and_its_line_goes_on():
    bug = "Fixed a kubelet bug where pods on Windows would get stuck in Terminating"
    message = merged(note(7, f"{bug} because file handles from their preparation were leaked.", "node"))
    assert title(message) == "SIG Node: v1.36 will fix" + bug.removeprefix("Fixed")
    assert "were leaked." in text(message)


def test_a_note_too_long_for_a_title_waits_for_company_and_is_never_cut_short():
    long = note(
        9,
        "Fixed a kubelet regression where pods were stuck without any probe of their health or of their "
        "readiness for traffic when the node is shutting down.",
        "node",
    )
    assert merged(long) is None
    message = merged(long, note(8, FIX, "node"))
    assert title(message) == "SIG Node: v1.36 will fix a kubelet regression where pods were stuck"
    assert "for traffic when the node is shutting down." in text(message)


def test_a_long_warning_heads_a_digest_with_what_it_says():
    said = "The `kubelet` now rejects an empty `spin.speed` in the templates of every kind of workload."
    assert title(merged(note(7, said, "node"))).endswith(said.replace("`", "").rstrip("."))


def test_a_bump_that_breaks_something_is_headed_by_what_breaks():
    said = "Updated `checks` to `v1.2.3`. The kubelet now rejects old beds. You must buy new ones."
    message = merged(note(7, said, "node", action_required=True))
    assert title(message) == "SIG Node: Action required for v1.36: The kubelet now rejects old beds"


def test_a_list_in_a_note_is_told_as_a_series():
    said = text(merged(note(7, "Removed these flags of the kubelet: • `--fast` • `--slow`", "node")))
    assert "kubelet: `--fast`, `--slow`" in said


def test_the_first_merge_of_a_new_kep_tells_what_it_is_for():
    keps = [
        *KEPS,
        kep(
            3,
            "Warm pods",
            "alpha 1.36",
            ["PodWarmth"],
            summary="Lets users start in a ready sandbox.",
            readme=CLEAR,
        ),
    ]
    notes = [note(n, f"Added field `warm{n}` behind `PodWarmth`.", "node") for n in (7, 8)]
    known = with_cycle(catalogue(keps), keps, notes=notes)
    said = text(written(list(merges(known).values()), known, "node"))
    assert said.startswith("SIG Node: “Warm pods” is coming in v1.36") and said.count("• ") == 1
    assert "Warm pods is new, behind the `PodWarmth` gate" in said and "a ready sandbox" in said


def test_a_bare_title_is_told_by_lwkds_sentence_and_credit_or_else_only_counted():
    reason = "It fixes a regression where pods were stuck in large clusters, allowing users to roll out."
    featured = [link(7, "7: Add kubelet warm-up"), reason.replace("It ", "This change ")]
    issues = [issue(featured_prs=featured, other_merges=[link(8, "Add a kubelet dial")])]
    said = text(merged(note(6, "Promoted `WidgetSpin` to beta.", "node"), issues=issues))
    assert "• Fixes a regression where pods were stuck" in said
    assert "dial" not in said and "1 more change is not shown" in said and "Last Week in Kubernetes" in said


def test_a_title_keeps_the_change_that_a_new_warning_is_about():
    said = (
        "Added a warning when the kubelet is started without a spin mode (such as slow or fast), "
        "because the default mode will switch from slow to fast in a future release."
    )
    assert "will warn that the default mode will switch from slow to fast" in title(
        merged(note(7, said, "node"))
    )


def test_a_title_says_what_a_changed_thing_now_does():
    said = (
        "Updated the kubelet's probes to skip idle pods, aligning them with the manual. You must wake them."
    )
    message = merged(note(7, said, "node", action_required=True))
    assert title(message) == "SIG Node: Action required for v1.36: The kubelet's probes now skip idle pods"


def test_a_promoted_gate_that_nothing_explains_is_small_print_beside_other_news():
    known = catalogue(KEPS, [page("WidgetSpin", "alpha 1.35 off"), page("KubeletHum", "beta 1.35 on")])
    known = with_cycle(known, KEPS, notes=[PROMOTION, note(9, "Promoted `KubeletHum` to GA.", "node")])
    said = text(written(list(merges(known).values()), known, "node"))
    assert "\n`KubeletHum` goes stable (v1.36)." in said
    assert title(written([merges(known)[9]], known, "node")) == "SIG Node: “KubeletHum” goes stable in v1.36"


def test_work_on_an_alpha_feature_between_its_stages_is_only_counted():
    fix = note(9, "Fixed a kubelet crash of slow pods when `WidgetSpin` is on.", "node")
    assert merged(fix) is None


def test_a_link_with_code_in_it_has_its_address_once_in_plain_text():
    assert plain(merged(note(7, FIX, "node"))).count("/pull/7") == 1


def test_the_sigs_own_news_heads_a_digest_before_a_deadline_that_all_share():
    said = "Fixed a kubelet crash of every pod with a spinning volume on a slow network filesystem or tape."
    known = with_cycle(KNOWN, KEPS, notes=[note(7, said, "node")])
    freeze = Deadline(title="", name="Code freeze", version=v("1.36"), day=date(2026, 3, 18), is_major=True)
    assert "will fix a kubelet crash" in title(written([freeze, *merges(known).values()], known, "node"))


def test_a_sentence_that_leans_on_the_one_before_is_no_headline():
    said = "Updated `checks` to `v1.2.3`. It also now rejects old beds."
    assert "`v1.2.3`.\n  It also now rejects old beds." in text(merged(note(7, said, "node")))


def test_a_long_note_keeps_the_sentence_on_what_it_is_for():
    said = (
        "Added support for setting the permissions of the volumes of a pod, allowing users to keep out other"
    )
    said += " pods by default. This enables nodes to prove where a pod runs."
    assert "prove where a pod runs" in text(merged(PROMOTION, note(9, said, "node")))


@pytest.mark.parametrize("what", ["`Spin` to the `widgets` library", "a `Spun` message to the pod's status"])
def test_internals_and_wording_are_only_counted(what):
    said = text(merged(PROMOTION, note(9, f"Added {what} for the kubelet.", "node", kinds=["feature"])))
    assert said.count("• ") == 1 and "1 more change is not shown" in said


WARM = [*KEPS, kep(3, "Warm pods", "alpha 1.36", ["PodWarmth"], summary="Keeps sandboxes ready by default.")]


def warm(*notes, issues=(), only=None):
    known = with_cycle(catalogue(WARM), WARM, issues, [PROMOTION, *notes])
    return text(written([one for pull, one in merges(known).items() if pull != only], known, "node"))


def test_a_keps_hope_to_be_the_default_is_not_told_of_a_feature_that_is_off():
    said = warm(note(8, "Added field `warm` behind `PodWarmth`.", "node"))
    assert "Warm pods is new" in said and "ready by default" not in said


def test_a_feature_is_not_new_again_when_lwkd_reports_a_later_merge():
    issues = [issue(other_merges=[link(9, "Add the kubelet's `warm` field behind `PodWarmth`")])]
    assert "is new" not in warm(note(8, "Added the `PodWarmth` feature gate.", "node"), issues=issues, only=8)


def test_a_gate_that_is_enabled_has_a_new_default_whatever_its_name():
    known = catalogue([], [page("MutableHum", "beta 1.35 off")])
    known = with_cycle(
        known, notes=[note(9, "Enabled the `MutableHum` feature gate by default in beta.", "node")]
    )
    assert "will be on by default" in text(written(list(merges(known).values()), known, "node"))


def test_a_deprecation_in_a_later_sentence_is_told_as_one():
    said = text(
        merged(note(7, "Added the `spin` field to Pods. The `turn` field is now deprecated.", "node"))
    )
    assert "• ⚠️ The `turn` field is now deprecated.\n" in said


def test_a_warning_too_long_for_a_title_is_named_there_by_its_setting():
    words = (
        "The `kubelet` now rejects a `--spin-file` and a `--turn-file` of overlapping certificates without a "
        "list of the allowed names of every client of every proxy of the cluster."
    )
    assert title(merged(note(7, words, "node"))) == "SIG Node: v1.36 will change how --spin-file works"


@pytest.mark.parametrize(
    ("said", "is_promotion"),
    [
        ("WidgetSpin to beta", True),
        ("WidgetSpin goes beta in 1.36", True),
        ("WidgetSpin back to beta", False),
    ],
)
def test_a_title_with_no_verb_can_tell_a_promotion(said, is_promotion):
    known = with_cycle(KNOWN, KEPS, [issue(other_merges=[link(7, said)])])
    assert [one.stage for one in merges(known).values() if one.stage] == ["beta"] * is_promotion


def test_a_side_gates_default_is_not_that_of_a_feature_whose_own_gate_is_not_out():
    keps = [kep(1, "Widgets", "alpha 1.36", ["WidgetSpin", "AudienceCheck"])]
    flip = note(7, "The `AudienceCheck` feature gate is enabled by default.", "node")
    known = with_cycle(catalogue(keps, [page("AudienceCheck", "beta 1.35 off")]), keps, notes=[flip])
    said = text(written(merges(known).values(), known, "node"))
    assert "AudienceCheck" in said and "on by default" in said and "Widgets" not in said


def test_a_note_on_two_gates_gives_a_feature_only_its_own_stage_and_no_manifest():
    said = (
        "Graduated `WidgetSpin` to stable and `DiskHum` to beta (disabled by default). Admins may want to "
        "limit it. An example is: apiVersion: v1 kind: Policy metadata: name: spin spec: rule: Deny"
    )
    lines = text(merged(note(7, said, "node", action_required=True)))
    assert "Widgets goes stable" in lines and "may want to limit it" in lines
    assert "off by default" not in lines and "apiVersion" not in lines


def test_the_default_of_a_second_gate_is_not_given_to_the_first():
    keps = [kep(1, "Widgets", "alpha 1.35", ["WidgetSpin", "WidgetHum"])]
    known = catalogue(keps, [page("WidgetSpin", "alpha 1.35 off"), page("WidgetHum", "alpha 1.35 off")])
    flip = note(7, "Split a part of `WidgetSpin` into `WidgetHum`, which is on by default.", "node")
    known = with_cycle(known, keps, notes=[flip])
    said = text(written(merges(known).values(), known, "node", edition=FULL))
    assert "Split a part" in said and "Widgets will be on" not in said


def test_a_warning_that_the_draft_adds_to_a_promotion_is_not_told_as_that_promotion_again():
    issues = [issue(promotions=[link(7, "WidgetSpin to beta")])]
    words = "Promoted `WidgetSpin` to beta. The `turn` field is now deprecated."
    message = merged(note(7, words, "node"), issues=issues)
    assert title(message) == "SIG Node: Merged for v1.36: The turn field is now deprecated"
    assert "With a deprecation: Widgets goes beta\n  The `turn` field is now deprecated." in text(message)


def test_the_gate_that_undoes_a_change_is_told_in_a_few_words():
    words = (
        "Sped up the kubelet. The `Haste` feature gate (default on) can be used to restore the old behavior."
    )
    assert "kubelet.\n  To undo it, turn off the `Haste` gate.\n" in text(merged(note(7, words, "node")))


def test_a_gate_that_is_locked_is_a_warning_and_one_that_is_only_deprecated_is_not():
    assert "Gate now locked on: `DiskHum`" in text(
        merged(note(7, "Locked the `DiskHum` feature gate.", "node"), sig="all")
    )
    assert merged(note(7, "The `DiskHum` feature gate is deprecated.", "node"), sig="all") is None


def test_a_bare_title_or_a_check_that_is_only_added_is_no_warning():
    issues = [issue(other_merges=[link(8, "Kubelet spin names now required")])]
    assert merged(note(7, "Validated the kubelet's spin names.", "node"), issues=issues) is None


@pytest.mark.parametrize("by_the_list", [False, True])
def test_a_promotion_that_is_reverted_or_not_in_its_releases_gates_is_taken_back(by_the_list):
    revert = note(8, "Reverted the promotion of `WidgetSpin`.", "node")
    lists = [gate_list("1.36", WidgetSpin="alpha 1.35 off")] * by_the_list
    after = catalogue(KEPS, [page("WidgetSpin", "alpha 1.35 off")], lists=lists)
    after = with_cycle(after, KEPS, notes=[PROMOTION, *[revert] * (not by_the_list)], lists=lists)
    moves = [
        one for one in diff(with_cycle(KNOWN, KEPS, notes=[PROMOTION]), after) if one.kind == "target-moved"
    ]
    assert title(written(moves, after, "node")) == "SIG Node: “Widgets” will not be beta in v1.36 after all"
    assert PROMOTION["pr_number"] not in merges(after)


def test_a_gate_that_is_only_said_to_be_enabled_has_no_new_default():
    assert merged(note(7, "Enabled `WidgetSpin` feature gate.", "node")) is None


def test_a_promotion_under_a_misspelt_gate_reaches_its_sig():
    keps = [kep(1, "Fair shares", "alpha 1.35", ["CustomSpinQuotaPeriod"])]
    known = catalogue(keps, [page("CustomSpinQuotaPeriod", "alpha 1.35 off")])
    known = with_cycle(known, keps, [issue(promotions=[link(7, "CustomSpinquotaPeriod to beta")])])
    assert "Fair shares goes beta" in text(written(merges(known).values(), known, "node"))


def test_an_earlier_releases_default_is_not_told_as_the_new_one():
    known = catalogue([], [page("TapeHum", "beta 1.30 off")])
    words = "`TapeHum` was promoted to beta in 1.30, but left off by default. In 1.36 it is on by default."
    known = with_cycle(known, notes=[note(7, words, "node")])
    assert "will be on by default" in title(written(merges(known).values(), known, "node"))


def test_a_promotion_that_is_reverted_and_made_again_is_not_taken_back():
    revert = note(8, "Reverted the promotion of `WidgetSpin`.", "node")
    again = note(9, "Promoted `WidgetSpin` to beta.", "node")
    known = with_cycle(KNOWN, KEPS, notes=[PROMOTION, revert, again])
    assert [
        one for one in diff(with_cycle(KNOWN, KEPS, notes=[PROMOTION]), known) if one.kind != "merged"
    ] == []


def test_a_part_that_is_promoted_under_a_nickname_is_not_given_its_features_gate():
    keps = [kep(1, "Tunnels over WebSockets", "beta 1.36", ["StreamTunnels"])]
    known = catalogue(keps, [page("StreamTunnels", "beta 1.35 off")])
    known = with_cycle(known, keps, [issue(promotions=[link(7, "Port-forward over WebSockets to beta")])])
    assert [one.gate for one in merges(known).values()] == [""]


def test_groundwork_that_cannot_be_tried_yet_is_not_said_to_be_coming():
    keps = [*KEPS, kep(3, "Warm pods", "alpha 1.36", ["PodWarmth"])]
    words = "Added a codec for `PodWarmth`. Until it reaches alpha, API servers will refuse to start with it."
    known = with_cycle(catalogue(keps), keps, notes=[note(7, words, "node")])
    assert written(list(merges(known).values()), known, "node") is None


def test_a_step_back_to_alpha_is_told():
    words = "Reverted the `DiskHum` feature (beta, but disabled by default) back to alpha for a known issue."
    assert "back to alpha" in text(merged(note(7, words, "storage"), sig="storage"))
    assert merged(note(7, 'Reverted "Graduates the `WidgetSpin` feature gate to beta".', "node")) is None


def test_a_note_may_name_the_stage_of_its_graduation_in_its_second_sentence():
    assert classify("Graduated support for humming disks. The feature is now GA.").stage == "stable"


def test_a_change_whose_new_gate_is_on_from_the_start_has_a_line():
    words = "Naps are spread evenly. Opt out with the `EvenNaps` feature gate (Beta, default true)."
    assert "Naps are spread evenly" in text(merged(note(7, words, "node")))
