from dataclasses import replace
from itertools import pairwise

from bot.delivery.compose import Composer
from bot.message import Message
from bot.message.plain import plain
from bot.message.templates import Templates
from bot.model.subscription import Cadence
from bot.model.upgrade import Cve, Note, ReleaseNotes
from bot.news.diff import diff
from bot.news.select import followed, urgent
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
    post(
        "Widgets go GA",
        sigs=("node",),
        keps=(1,),
        release=v("1.35"),
        summary="They have graduated. Nodes boot faster.",
    ),
    post("Election results"),
]
BEFORE = catalogue(KEPS, PAGES, latest="1.34")
AFTER = catalogue(KEPS, PAGES, posts=POSTS)


def digest(*sigs, direct=True, states=(BEFORE, AFTER)):
    changes = [change for pair in pairwise(states) for change in diff(*pair)]
    wanted = [change for change in changes if followed(change, frozenset(sigs))]
    composer = Composer(Templates(), lambda: states[-1])
    return composer.digest(wanted, frozenset(sigs), frozenset(), Cadence.WEEKLY, direct)


def text(message):
    return plain(message, links=False)


def test_action_comes_first_then_the_release_then_each_sig():
    said = text(digest("all"))
    places = [
        said.index(part)
        for part in (
            "v1.35 is out: Oak",
            "`Going`",
            "Read the announcement",
            "SIG Node",
            "SIG Storage",
            "General",
        )
    ]
    assert places == sorted(places)


def test_one_event_appears_once():
    said = text(digest("node"))
    assert "• Stable: Widgets · KEP-1 · locked on\n  Widgets go GA\n  Nodes boot faster.\n" in said
    assert (said.count("KEP-1"), said.count("`Widgets`"), said.count("announcement")) == (1, 0, 1)


def test_a_sig_gets_the_headline_and_only_its_own_features():
    said = text(digest("storage"))
    assert "v1.35 is out" in said
    assert "Alpha: Disks" in said
    assert "Widgets" not in said
    assert "Election" not in said


def test_a_channel_gets_release_day_as_an_overview_with_a_thread():
    message = digest("all", direct=False)
    assert "SIG Storage: 1 alpha" in text(Message(message.blocks))
    assert [reply.blocks[0].text for reply in message.thread] == ["SIG Node", "SIG Storage", "General"]


def test_three_sigs_by_dm_are_one_message():
    assert digest("node", "storage", "auth").thread == ()


def test_a_target_that_moves_twice_is_told_once_and_one_that_moves_back_not_at_all():
    at = [catalogue([kep(1, "Widgets", f"alpha {version}")]) for version in ("1.36", "1.37", "1.38")]
    assert "the alpha target slips from v1.36 to v1.38" in text(digest("node", states=at))
    assert digest("node", states=[at[0], at[1], at[0]]) is None


def test_a_patch_brings_the_notes_of_the_subscribers_sigs_once():
    notes = (Note("Fixed the `kubelet`.", "bug", ("node",)), Note("Fixed a disk.", "bug", ("storage",)))
    after = catalogue(changelogs=(ReleaseNotes(v("1.35.1"), notes), ReleaseNotes(v("1.34.4"), notes)))
    said = text(digest("node", states=(catalogue(), after)))
    assert "Fixed the `kubelet`. (v1.35.1, v1.34.4)" in said
    assert "disk" not in said


def test_a_stage_that_rests_on_kep_yaml_alone_says_so():
    keps = [kep(1, "Widgets", "alpha 1.35")]
    assert "only its KEP says so" in text(
        digest("node", states=(catalogue(keps, latest="1.34"), catalogue(keps)))
    )


def test_cves_and_watched_features_cannot_wait():
    changes = diff(BEFORE, replace(AFTER, cves=(Cve("CVE-2026-1", "Leak", "https://cve.example/1"),)))

    def at_once(sigs=(), watches=()):
        return [change.kind for change in changes if urgent(change, frozenset(sigs), frozenset(watches))]

    assert at_once(["security"]) == at_once(["all"]) == ["cve"]
    assert at_once(["node"]) == []
    assert at_once(watches=["1"]) == ["shipped", "gate-locked", "gate-default", "post"]


def test_a_summary_that_opens_with_history_keeps_its_news():
    summary = "Widgets date from v1.10. They are now mutable in v1.35."
    after = catalogue(posts=[post("Mutable widgets", sigs=("node",), release=v("1.35"), summary=summary)])
    assert summary in text(digest("node", states=(catalogue(), after)))


def test_a_list_of_locked_gates_owns_up_to_those_that_are_told_with_their_graduations():
    pages = [*PAGES, page("Late", "stable 1.33 on, stable 1.35 on locked")]
    said = text(digest("all", states=(catalogue(KEPS, pages, latest="1.34"), catalogue(KEPS, pages))))
    assert "Gates locked on in v1.35: `Late`, and 1 more that graduated" in said


def test_a_lone_gate_names_its_feature():
    keps, pages = (
        [kep(1, "Bright lamps", "beta 1.33", ["Lamps"])],
        [page("Lamps", "beta 1.33 off, beta 1.35 on")],
    )
    said = text(digest("node", states=(catalogue(keps, pages, latest="1.34"), catalogue(keps, pages))))
    assert "Gate now on by default in v1.35: `Lamps`\n  Bright lamps · KEP-1" in said


def test_an_urgent_patch_note_needs_attention():
    notes = (Note("Fixed a leak.", "bug", ("node",)), Note("Rotate your keys.", "urgent", ("node",)))
    after = catalogue(changelogs=(ReleaseNotes(v("1.35.1"), notes),))
    said = text(digest("node", states=(catalogue(), after)))
    assert "Needs attention\n• Urgent: Rotate your keys. (v1.35.1)" in said
    assert said.count("Rotate") == 1


def test_an_alpha_whose_gate_is_not_in_the_release_is_told_as_missing_it():
    keps, pages = [kep(1, "Widgets", "alpha 1.35", ["Widgets"])], [page("Other", "alpha 1.20 off")]
    after = catalogue(keps, pages, lists=[gate_list("1.35", Other="alpha 1.20 off")])
    said = text(digest("node", states=(catalogue(keps, pages, latest="1.34"), after)))
    assert "Widgets · KEP-1 · no sign that alpha made v1.35" in said
