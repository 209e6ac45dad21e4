"""The floor, the cap, and what neither may lose."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.digest.arrange import arrange
from bot.digest.compose import Composer, public_digest
from bot.digest.edition import Edition, Overflow
from bot.digest.reader import Reader
from bot.message import Kind, Style
from bot.message.overrides import check_overrides
from bot.message.plain import plain
from bot.model.change import SigUpdate, SubprojectNews
from bot.model.date_news import Deadline
from bot.model.preferences import Preferences
from bot.model.subscription import Cadence, Interests
from bot.news.cycle import deadlines_between, merges
from bot.news.select import Selection
from bot.store.database import open_store
from tests.cycle import issue, note, with_cycle
from tests.delivering import Office, news
from tests.digest.reading import KEPS, KNOWN, TEMPLATES, digest, first_message, text, title, written
from tests.world import catalogue, kep, v

TAG = "https://github.com/containerd/containerd/releases/tag"
PATCH = SubprojectNews(
    title="nerdctl v2.3.5", url=TAG, sigs=("node",), name="nerdctl", number="v2.3.5", patch=True
)
PADDING = "Some background on how things came to be this way, which goes on for quite a while. "


def test_a_week_of_trivia_waits_and_comes_with_the_next_news(tmp_path):
    with closing(open_store(f"sqlite:///{tmp_path}/bot.db")) as store:
        office = Office(store, Composer(TEMPLATES, lambda: KNOWN))
        office.follow("U1", "node")
        office.log(PATCH)
        office.run(days=5)
        office.run(days=7)
        assert office.chat.texts("U1") == []
        for name in ("Real news", "More news"):
            office.log(news(name))
            office.run(days=7)
        first, second = office.chat.texts("U1")
    assert (
        first.startswith("SIG Node, 7–26 Jan: Real news") and "nerdctl" in first and "nerdctl" not in second
    )


def test_a_subprojects_release_is_led_by_its_cves():
    item = f"[containerd v2.3.2]({TAG}/v2.3.2): fix CVE-2026-1001/1002; also [v2.2.5]({TAG}/v2.2.5)"
    message = digest([with_cycle(KNOWN, KEPS, [issue(subprojects=items)]) for items in ([], [item])], "node")
    assert title(message) == "SIG Node: containerd v2.3.2 fixes two CVEs"
    assert "CVE-2026-1001 and CVE-2026-1002. Also out: v2.2.5." in text(message)


# Each is a note, whether upstream marks it, and the words that no digest may lose.
NOTES = [
    ("Added kubelet flag `--dial-{n}`, which sets how fast a widget turns.", False, ""),
    ("Fixed a kubelet crash in probe {n}.", False, ""),
    (
        "Changed kubelet default {n}. {padding}You must set `knob{n}` before upgrading.",
        True,
        "You must set `knob{n}` before upgrading.",
    ),
    (
        "Changed kubelet thing {n}. {padding}The old form {n} is for the birds.",
        True,
        "The old form {n} is for the birds.",
    ),
    ("Removed the `--old-{n}` kubelet flag.", False, "`--old-{n}`"),
    ("The kubelet now rejects pods with field `odd{n}`.", False, "`odd{n}`"),
    ("Updated the kubelet's parser to v1.{n} to fix CVE-2026-10{n}.", False, "CVE-2026-10{n}"),
]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(NOTES), st.integers(0, 8)), min_size=1, max_size=25),
    st.booleans(),
    st.sampled_from(Overflow),
)
def test_nothing_that_breaks_needs_action_or_fixes_a_cve_is_ever_cut(drawn, essentials, overflow):
    notes, vital = [], []
    for n, ((words, is_urgent, kept), padding) in enumerate(drawn, 10):
        notes.append(note(n, words.format(n=n, padding=PADDING * padding), "node", action_required=is_urgent))
        vital += [kept.format(n=n)] * bool(kept)
    known = with_cycle(KNOWN, KEPS, notes=notes)
    selection = Selection(Preferences(essentials=essentials))
    wanted = [one for one in merges(known).values() if selection.wants(one, Interests(frozenset({"node"})))]
    message = written(wanted, known, "node", edition=Edition(overflow=overflow))
    said = first_message(message) if message else ""
    assert [words for words in vital if words not in said] == []
    assert not message or "…" not in title(message)


def test_every_line_is_shown_in_the_thread_or_counted():
    changes = [news(f"Post {n} " + "word " * 20, ("node", "storage")[n % 2]) for n in range(30)]
    for overflow in Overflow:
        lines = arrange(
            changes, Reader(Interests(frozenset({"all"})), KNOWN), Edition(overflow=overflow)
        ).lines
        counted = sum(line.count for line in lines if line.form == "counted")
        assert counted + sum(line.name.startswith("Post") for line in lines) == 30


def test_a_public_digest_names_no_command_and_hides_nothing():
    known = with_cycle(KNOWN, KEPS, notes=[note(n, f"Fixed a kubelet crash {n}.", "node") for n in range(9)])
    message = public_digest(
        TEMPLATES, known, list(merges(known).values()), "node", date(2026, 1, 5), date(2026, 1, 12)
    )
    blocks = [block for part in (message, *message.thread) for block in part.blocks]
    assert plain(message).count("/pull/") == 9
    assert not any(
        one.kind is Kind.BUTTON or Style.COMMAND in {span.style for span in one.spans} for one in blocks
    )


def test_an_override_for_the_old_variables_is_refused(tmp_path):
    (tmp_path / "digest.xml.j2").write_text(
        "{% for one in digest.sections %}<p>{{ one.sig }}</p>{% endfor %}"
    )
    (tmp_path / "digest_lines.xml.j2").write_text("{% macro link(change) %}{% endmacro %}")
    first, second = check_overrides(tmp_path)
    assert "there is no variable digest" in first and "no template has this name" in second


@pytest.mark.parametrize(("name", "needs"), [("Enhancements", "a KEP needs"), ("Code", "new code needs")])
def test_a_major_freeze_is_a_digest_by_itself_and_says_what_it_means_for_the_sig(name, needs):
    known = catalogue([kep(1, "Warm pods", "alpha 1.36"), kep(2, "Tapes", "alpha 1.36", sig="storage")])
    known = with_cycle(known, rows=[(f"Begin {name} Freeze", "12:00 UTC Thursday 22nd January 2026")])
    freezes = deadlines_between(known, datetime(2026, 1, 19, tzinfo=UTC), datetime(2026, 1, 26, tzinfo=UTC))
    said = text(written(freezes, known, "node"))
    assert said.startswith(f"SIG Node: {name} freeze for v1.36 is planned for Thu 22 Jan")
    assert f"{needs} an exception to get into v1.36\n  Planned for v1.36" in said and ": Warm pods.\n" in said


def test_a_minor_deadline_is_no_digest_by_itself_but_is_an_instant_reminder():
    freeze = Deadline(title="", url=TAG, name="Docs freeze", version=v("1.36"), day=date(2026, 3, 18))
    assert written([freeze], KNOWN, "node") is None
    assert "Docs freeze" in text(written([freeze, news("Naps")], KNOWN, "node"))
    later = Edition(date(2026, 3, 9), date(2026, 3, 23))
    assert "Docs freeze" not in text(written([freeze, news("Naps")], KNOWN, "node", edition=later))
    reader = Interests(frozenset({"node"}))
    assert Composer(TEMPLATES, lambda: KNOWN).digest([freeze], reader, Cadence.INSTANT, True)


def test_dates_across_new_year_name_the_first_year():
    assert Edition(date(2025, 12, 29), date(2026, 1, 5)).dates == "29 Dec 2025 – 5 Jan"


def test_a_warning_on_a_subprojects_upgrade_keeps_its_action():
    words = "Update to this patch before upgrading to v3."
    assert words in first_message(written([replace(PATCH, summary=words)], KNOWN, "node"))


def test_a_sigs_news_names_no_day_that_has_passed_by_the_digest():
    said = "The Naps WG has started and you can join its kickoff next Thursday. Come this week."
    message = written([SigUpdate(title=said, url=TAG, sigs=("node",))], KNOWN, "node")
    assert "• The Naps WG has started.\n\n" in text(message)


@pytest.mark.parametrize(
    ("summary", "shown"),
    [
        (
            "Adds a quiet mode for gears, updates Go to 1.30, and removes the loud one.",
            "gears, and removes the",
        ),
        (
            "Bumps Go to 1.30, adds a quiet mode for gears, and refreshes docs.",
            "  Adds a quiet mode for gears.\n",
        ),
    ],
)
def test_a_subprojects_highlights_leave_out_its_upkeep(summary, shown):
    release = replace(PATCH, patch=False, summary=summary)
    said = text(written([release, news("Naps")], KNOWN, "node"))
    assert shown in said and "Go" not in said


def test_the_code_freeze_lists_no_plan_that_has_merged():
    keps = [kep(1, "Warm pods", "alpha 1.36", ["PodWarmth"]), kep(2, "Cold pods", "alpha 1.36")]
    rows = [("Begin Code Freeze", "12:00 UTC Thursday 22nd January 2026")]
    notes = [note(7, "Added the `PodWarmth` feature gate.", "node")]
    known = with_cycle(catalogue(keps), keps, notes=notes, rows=rows)
    freezes = deadlines_between(known, datetime(2026, 1, 19, tzinfo=UTC), datetime(2026, 1, 26, tzinfo=UTC))
    assert "with no merge reported yet: Cold pods.\n" in text(written(freezes, known, "node"))
