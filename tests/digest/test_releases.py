from dataclasses import replace

import pytest

from bot.digest.compose import Composer
from bot.model.post import Mention, PostKind
from bot.model.subscription import Cadence, Interests
from bot.model.upgrade import Note, ReleaseNotes
from bot.model.version import Stage
from bot.model.vulnerability import Advisory, AdvisorySource
from tests.cycle import note, with_cycle
from tests.delivering import news
from tests.digest.reading import CLEAR, FULL, KNOWN, TEMPLATES, digest, first_message, text, title, written
from tests.finding import diff
from tests.world import announcement, catalogue, gate_list, kep, page, post, v

KEPS = [
    kep(1, "Widgets", "beta 1.33, stable 1.35", ["Widgets"]),
    kep(2, "Disks", "alpha 1.35", ["Disks"], sig="storage"),
]
PAGES = [
    page("Widgets", "beta 1.33 off, stable 1.35 on locked"),
    page("Disks", "alpha 1.35 off"),
    page("Going", "stable 1.30-1.34 on", removed=True),
]
POSTS = [
    announcement("1.35", stable=[1], alpha=[2]),
    post("Going GA", sigs=("node",), keps=(1,), release=v("1.35"), summary="Nodes boot faster."),
]
URGENT = (
    Note("The kubelet needs cgroup v2. Migrate your nodes before upgrading.", "urgent", ("node", "storage")),
    Note("Tape volumes are gone. Copy your data first.", "urgent", ("storage",)),
)


def release_day(keps, pages, **more):
    return catalogue(keps, pages, latest="1.34"), catalogue(keps, pages, **more)


def test_release_day_leads_with_the_sigs_urgent_notes_and_names_each_feature_once():
    message = digest(
        release_day(KEPS, PAGES, posts=POSTS, changelogs=(ReleaseNotes(v("1.35.0"), URGENT),)), "node"
    )
    said = text(message)
    assert said.startswith(
        "SIG Node: Kubernetes v1.35 is out: Oak\n\nNeeds attention\n"
        "• ⚠️ Action required for v1.35: The kubelet needs cgroup v2.\n"
        "  Migrate your nodes before upgrading.\n"
    )
    assert "• ✅ Widgets is now stable, locked on\n  Blog: Going GA.\n" in said
    assert (said.count("Widgets"), "Tape" in said, "Disks" in said) == (1, False, False)


def test_a_large_release_fits_two_screens_and_has_the_rest_in_its_thread():
    sentence = "Lets a pod turn without a restart."
    keps = [
        kep(n, f"Part {n}x", "alpha 1.35", [f"Gate{n}"], summary=sentence, readme=CLEAR) for n in range(1, 31)
    ]
    message = digest(release_day(keps, [page(f"Gate{n}", "alpha 1.35 off") for n in range(1, 31)]), "node")
    assert sum(len(line) // 40 + 1 for line in first_message(message).splitlines()) <= 64
    assert [text(message).count(f"Part {n}x") for n in range(1, 31)] == [1] * 30


def test_what_stops_a_component_is_in_the_first_message_of_a_large_release():
    does = "Lets a pod turn without a restart."
    keps = [
        kep(n, f"Part {n}x", "stable 1.35", [f"Gate{n}"], summary=does, readme=CLEAR) for n in range(1, 81)
    ]
    pages = [*(page(f"Gate{n}", "stable 1.35 on") for n in range(1, 81)), PAGES[2]]
    notes = ReleaseNotes(v("1.35.0"), (Note("Removed the kubelet's `--spin` flag.", "cleanup", ("node",)),))
    message = digest(release_day(keps, pages, changelogs=(notes,)), "all")
    assert message.thread and "--spin" in first_message(message) and "Going" in first_message(message)


def test_a_feature_whose_gate_is_merged_into_another_is_not_said_to_be_removed():
    keps = [
        kep(1, "Gangs", "alpha 1.34", ["Gangs", "GenericWork"]),
        kep(2, "Generic work", "alpha 1.34", ["GenericWork"]),
    ]
    pages = [page("Gangs", "alpha 1.34-1.34 off", removed=True), page("GenericWork", "alpha 1.34 off")]
    before, after = release_day(keps, pages)
    changes = [one for one in diff(before, after) if "1" in one.features]
    watcher = Interests(watches=frozenset("1"))
    message = Composer(TEMPLATES, lambda: after).digest(changes, watcher, Cadence.INSTANT, True)
    assert title(message) == "Kubernetes: “Gangs” moves to the GenericWork gate in v1.35"
    assert "A component that still sets `Gangs` won't start." in text(message)


def test_a_removed_gate_says_what_it_breaks():
    said = text(digest(release_day(KEPS, PAGES), "all"))
    assert "⚠️ Gate removed: `Going`\n  A component that still sets it won't start." in said


def test_a_presumed_lock_is_not_passed_off_as_known():
    said = text(digest(release_day(KEPS[:1], [page("Widgets", "beta 1.33 on, stable 1.35 on")]), "node"))
    assert "Widgets is now stable\n" in said and "locked" not in said


def test_a_new_default_is_told_by_its_feature():
    states = release_day(
        [kep(1, "Bright lamps", "beta 1.33", ["Lamps"])], [page("Lamps", "beta 1.33 off, beta 1.35 on")]
    )
    assert "• Bright lamps is now on by default\n" in text(digest(states, "node"))


def test_a_stage_that_rests_on_kep_yaml_alone_is_counted_and_in_full_says_so():
    keps = [kep(1, "Widgets", "beta 1.35", summary="Lets a pod turn without a restart.")]
    before, after = release_day(keps, [])
    assert "Widgets" not in text(digest((before, after), "node"))
    assert "Only its KEP says so." in text(written(diff(before, after), after, "node", edition=FULL))


def test_an_announcement_does_not_overrule_a_gates_stage():
    keps, pages = [kep(1, "Widgets", "beta 1.30", ["Widgets"])], [page("Widgets", "beta 1.30 on")]
    wrong = release_post(PostKind.ANNOUNCEMENT, Mention("Widgets", 1, Stage.STABLE, ("node",), "They spin."))
    states = release_day(keps, pages, lists=[gate_list("1.35", Widgets="beta 1.30 on")], posts=[wrong])
    assert "stable" not in text(digest(states, "node"))


def test_a_patch_brings_the_sigs_own_fixes_once_and_an_urgent_one_first():
    notes = (
        Note("Fixed a `kubelet` regression where pods were stuck.", "bug", ("node",)),
        Note("Fixed a volume.", "bug", ("node", "storage")),
        Note("Rotate your keys.", "urgent", ("node",)),
    )
    after = catalogue(changelogs=(ReleaseNotes(v("1.35.1"), notes), ReleaseNotes(v("1.34.4"), notes)))
    said = text(digest((catalogue(), after), "node"))
    assert "Needs attention\n• ⚠️ Action required: Rotate your keys. (v1.35.1, v1.34.4)" in said
    assert "and v1.34.4\n• Fixed a `kubelet` regression where pods were stuck. (v1.35.1, v1.34.4)" in said
    assert "volume" not in said


@pytest.mark.parametrize(
    ("severity", "heads"), [("high", "v1.35.1 fixes CVE-2026-1001: Nodes can nap"), ("low", "Widgets go GA")]
)
def test_a_patch_is_said_to_fix_its_cve_and_a_mild_one_is_not_the_title(severity, heads):
    advisory = Advisory("CVE-2026-1001", AdvisorySource.CHANGELOG, severity=severity)
    notes = ReleaseNotes(v("1.35.1"), (Note("CVE-2026-1001: Nodes can nap", "security"),), (advisory,))
    after = catalogue(changelogs=(notes,))
    own = replace(news("Widgets go GA"), version=v("1.35"))
    message = written([*diff(catalogue(), after), own], after, "node")
    assert title(message) == f"SIG Node: {heads}"
    assert f"Nodes can nap.\n  Fixed in v1.35.1. It is rated {severity}." in text(message)


def test_a_note_on_very_many_metrics_counts_them_and_is_whole_in_the_thread():
    names = ", ".join(f"`spin_part_{word}_total`" for word in "abcdefghijkl")
    message = released(Note(f"For metrics {names} replace the `kind` label.", "urgent", ("node",)))
    assert "12 metrics change, such as `spin_part_a_total`" in first_message(message)
    assert names in text(message) and names not in first_message(message)


def release_post(kind, *mentions):
    sigs = tuple(dict.fromkeys(sig for mention in mentions for sig in mention.sigs))
    release = v("1.36" if kind is PostKind.PREVIEW else "1.35")
    return post(
        "A long post", kind=kind, release=release, mentions=mentions, sigs=sigs, summary="Of all SIGs."
    )


def test_a_preview_is_split_by_sig_and_led_by_what_breaks_in_that_very_release():
    preview = release_post(
        PostKind.PREVIEW,
        Mention(
            "Future removal of floppies",
            None,
            None,
            ("storage",),
            caution="They stay for now.",
            breaking=True,
        ),
        Mention("Warm nodes", None, Stage.BETA, ("node",), "Nodes start warm."),
        Mention(
            "Tape support", None, Stage.DEPRECATED, ("storage",), caution="Tapes will fail.", breaking=True
        ),
    )
    message = digest((catalogue(), catalogue(posts=[preview])), "storage")
    assert title(message) == "SIG Storage: Expected in v1.36: Tape support (deprecated)"
    assert "floppies" not in text(message) and "A long post." in text(message)
    assert "⚠️ Tape support (deprecated)\n  Tapes will fail." in text(message) and "Warm" not in text(message)


def test_a_preview_does_not_repeat_what_its_sig_had_as_merged():
    item = Mention("kubelet: idle Pods can no longer read Secrets", None, None, ("node",), breaking=True)
    after = catalogue(posts=[release_post(PostKind.PREVIEW, item)])
    told = with_cycle(after, notes=[note(7, "Idle Pods are no longer allowed to read Secrets.", "node")])
    news = diff(catalogue(), after)
    assert item.title in text(written(news, after, "node")) and written(news, told, "node") is None


def test_warnings_on_a_feature_stand_under_its_one_line():
    notes = (
        Note(
            "Graduated `WidgetSpin` to GA. You must oil them before upgrading.",
            "urgent",
            ("node",),
        ),
        Note("With `WidgetSpin`, the kubelet now rejects square widgets.", "api-change", ("node",)),
    )
    keps = [kep(1, "Widgets", "beta 1.33, stable 1.35", ["WidgetSpin"])]
    pages = [page("WidgetSpin", "beta 1.33 on, stable 1.35 on locked")]
    said = text(digest(release_day(keps, pages, changelogs=(ReleaseNotes(v("1.35.0"), notes),)), "node"))
    assert "Action required for v1.35: Widgets is now stable, locked on\n  You must oil them before" in said
    assert "rejects square widgets" in said and said.count("now stable") == 1


def test_a_watcher_is_led_by_the_stage_and_gets_the_urgent_note_on_it():
    note = Note("With `WidgetSpin` on, old widgets break. You must oil them first.", "urgent", ("node",))
    keps = [kep(1, "Widgets", "alpha 1.33, beta 1.35", ["WidgetSpin", "WidgetOld"])]
    pages = [
        page("WidgetSpin", "alpha 1.33 off, beta 1.35 on"),
        page("WidgetOld", "alpha 1.33-1.34 off", removed=True),
    ]

    def told(*notes):
        before, after = release_day(keps, pages, changelogs=(ReleaseNotes(v("1.35.0"), notes),))
        changes = [one for one in diff(before, after) if "1" in one.features]
        return Composer(TEMPLATES, lambda: after).digest(
            changes, Interests(watches=frozenset("1")), Cadence.INSTANT, True
        )

    assert title(told()) == "Kubernetes: “Widgets” is beta in v1.35"
    assert text(told(note)).count("You must oil them first.") == 1


def released(*notes, posts=(), pages=PAGES):
    changelogs = (ReleaseNotes(v("1.35.0"), notes),)
    return digest(release_day(KEPS, pages, posts=list(posts), changelogs=changelogs), "node")


def test_what_stops_a_component_leads_with_that_and_keeps_every_name_and_loss():
    flags = ", ".join(f"`--spin-setting-{n}`" for n in range(15))
    said = (
        "Updated the kubelet's spinner, which loses two things: • Old flags are no longer accepted and the "
        f"kubelet will fail to start if any are set: {flags}. Remove these from your configuration. "
        f"• The series {flags.replace('-', '_')} are no longer exported."
    )
    message = released(URGENT[0], Note(said, "cleanup", ("node",)))
    told = first_message(message)
    assert "Needs attention\n• ⚠️ Old flags are no longer accepted and the kubelet will fail to start" in told
    assert "set.\n  Remove these from your configuration. The full note is in the thread." in told
    assert flags in text(message) and "are no longer exported" in text(message)


def test_a_break_that_the_announcement_and_a_note_both_tell_has_one_line():
    item = Mention("kubelet: idle Pods can no longer read Secrets", None, None, ("node",), breaking=True)
    words = "Removed the `Going` feature gate. Idle Pods can no longer read API resources."
    posts = [release_post(PostKind.ANNOUNCEMENT, item)]
    said = text(released(URGENT[0], Note(words, "cleanup", ("node",)), posts=posts))
    assert f"before upgrading.\n• ⚠️ {item.title}\n" in said
    assert (said.count("`Going`"), said.count("no longer read")) == (1, 1)


def test_on_a_full_release_day_lesser_warnings_are_pointed_to_and_told_whole_in_the_thread():
    lesser = [f"The kubelet now rejects pods with field `odd{n}`. You must set `even{n}`." for n in range(20)]
    flaw = "Updated the kubelet's parser to fix CVE-2026-1001."
    message = released(URGENT[0], *(Note(one, "bug", ("node",)) for one in (*lesser, flaw)))
    first = first_message(message)
    waiting = sum(f"`odd{n}`" not in first for n in range(20))
    assert "cgroup v2" in first and "CVE-2026-1001" in first
    assert f"⚠️ {waiting} more warnings are in the thread\n  They are about stricter checks.\n" in first
    assert all(one.replace(". ", ".\n  ") in text(message) for one in lesser)


def test_a_break_of_go_code_alone_is_said_to_be_for_authors():
    words = (
        "Changed the kubelet. The `Spin` method is no longer available in the helper package. "
        "Drivers must add the `Turn` method before upgrading."
    )
    assert "Action for plugin authors" in text(released(Note(words, "api-change", ("node",))))


def test_a_second_gate_of_a_feature_that_has_its_line_is_counted():
    keps = [kep(1, "Widgets", "beta 1.33, stable 1.35", ["Widgets", "WidgetOil"])]
    pages = [PAGES[0], page("WidgetOil", "beta 1.33 off, beta 1.35 on")]
    said = text(digest(release_day(keps, pages), "node"))
    assert said.count("Widget") == 1 and "1 more change is not shown" in said


def test_a_merged_fix_that_reaches_a_patch_is_told_in_a_few_words():
    words = "Fixed a `kubelet` crash in the probes of spinning pods when their node had been drained twice."
    after = catalogue(changelogs=(ReleaseNotes(v("1.35.1"), (Note(words, "bug", ("node",)),)),))
    said = text(written(diff(catalogue(), after), with_cycle(after, notes=[note(7, words, "node")]), "node"))
    assert "• Now in a patch: Fixed a `kubelet` crash in the probes of spinning pods (v1.35.1)" in said


def test_a_post_is_told_without_a_list_of_its_headings():
    guide = replace(news("A guide"), summary="Naps save power. Covers: Setting up; Waking.")
    assert "Naps save power.\n" in text(written([guide], KNOWN, "node"))


@pytest.mark.parametrize(
    ("stage", "shown"), [("alpha", ". Warm pods is now alpha."), ("beta", "• Warm pods")]
)
def test_a_feature_that_no_sentence_explains_is_small_print_only_while_nobody_knows_it(stage, shown):
    keps = [*KEPS, kep(3, "Warm pods", f"{stage} 1.35", ["Warm"])]
    assert shown in text(digest(release_day(keps, [*PAGES, page("Warm", f"{stage} 1.35 off")]), "node"))


def test_the_lock_of_a_gate_that_nothing_explains_is_still_a_warning():
    pages = [*PAGES, page("Hum", "beta 1.33 on, stable 1.35 on locked")]
    said = first_message(digest(release_day(KEPS, pages), "all"))
    assert "⚠️ Gate now locked on: `Hum`\n  It is now stable. A component that sets it" in said


def test_notes_that_differ_only_in_a_name_are_one_line():
    notes = (Note(f"Removed support for `{one}` in the kubelet.", "cleanup", ("node",)) for one in "aabc")
    assert "for `a` in the kubelet.\n  The same goes for `b` and `c`.\n" in text(released(*notes))


def test_a_retired_feature_and_the_note_that_ends_it_are_one_line_with_the_action():
    item = Mention("Removal of tape drives", None, Stage.REMOVED, ("node",), breaking=True)
    words = "Removed the kubelet's support for tape drives. You must copy your tapes before upgrading."
    said = text(
        released(Note(words, "cleanup", ("node",)), posts=[release_post(PostKind.ANNOUNCEMENT, item)])
    )
    assert said.count("tape drives") == said.count("You must copy your tapes") == 1


def test_two_breaks_of_one_component_are_not_taken_for_one():
    item = Mention("Deprecation of the kubelet's tape mode", None, Stage.DEPRECATED, ("node",), breaking=True)
    words = "The kubelet's drum mode now rejects long names."
    said = text(released(Note(words, "bug", ("node",)), posts=[release_post(PostKind.ANNOUNCEMENT, item)]))
    assert item.title in said and words in said


def test_a_preview_does_not_speak_of_the_next_version_without_naming_one():
    caution = "Tapes are slow. You must drop them before upgrading to the next version."
    item = Mention("Tape support", None, Stage.DEPRECATED, ("storage",), caution=caution, breaking=True)
    said = text(digest((catalogue(), catalogue(posts=[release_post(PostKind.PREVIEW, item)])), "storage"))
    assert "Tapes are slow." in said and "next version" not in said


def test_a_patch_that_flips_a_default_gives_its_note_a_line():
    words = "The `BrightLamps` feature gate has been disabled to mitigate a bug."
    pages = [page("BrightLamps", "beta 1.35 on")]
    notes = (ReleaseNotes(v("1.35.1"), (Note(words, "bug", ("node",)),)),)
    after = catalogue([], pages, lists=[gate_list("1.35", BrightLamps="beta 1.35 off")], changelogs=notes)
    patches = [one for one in diff(catalogue([], pages), after) if one.kind == "patch"]
    assert words in text(written(patches, after, "node"))


def test_two_notes_that_ask_for_the_same_step_are_one_line():
    action = "Remove all `v1alpha2` objects before upgrading."
    notes = (
        Note(f"Changed the widgets' API. {action}", "urgent", ("node",)),
        Note(f"Promoted widgets to `spin.k8s.io/v1beta1`. {action}", "api-change", ("node",)),
    )
    said = text(released(*notes))
    assert said.count(action) == said.count("Promoted widgets") == 1


def test_an_advisory_names_every_patch_that_fixes_it():
    advisory = Advisory("CVE-2026-1001", AdvisorySource.CHANGELOG, fixed=(v("1.34.4"), v("1.35.1")))
    notes = ReleaseNotes(v("1.35.1"), (Note("CVE-2026-1001: Nodes can nap", "security"),), (advisory,))
    assert "Fixed in v1.35.1 and v1.34.4." in text(
        digest((catalogue(), catalogue(changelogs=(notes,))), "node")
    )
