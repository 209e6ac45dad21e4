import pytest

from tests.commands.next_release import in_cycle, known  # noqa: F401
from tests.cycle import note


def pulls(reply):
    return [int(found["url"].rpartition("/")[2]) for found in reply.data["notes"]]


def test_merged_is_never_told_as_shipped(bot):
    said = bot.say("notes next")
    assert said.startswith("Merged for v1.36, not yet released")
    assert "Action required\n• Graduated `WidgetStatus` to GA." in said
    assert bot.ask("notes").data["out"] is False


def test_lwkd_is_credited_and_linked_only_where_its_words_are_used(bot):
    links = {span.text: span.url for block in bot.ask("notes next").message.blocks for span in block.spans}
    assert links["LWKD"] == "https://lwkd.info/2026/20260108"
    assert links["Last Week in Kubernetes Development"] == "https://lwkd.info"
    assert "LWKD" not in bot.say("notes next node")
    assert "draft notes" not in bot.say("notes next knob")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("notes next storage", [11, 15, 13, 16, 14]),
        ("Notes for SIG-Storage in v1.36, fixes", [15, 14]),
        ("notes next KEP-2", [11, 15]),
        ("notes next breaking", [12]),
        ("notes 1.35", [1]),
        ("notes 1.35.1", [3, 2]),
        ("notes 1.35.1 cluster lifecycle", [3]),
        ("notes 1.35.1 statefulset", [3]),
    ],
)
def test_filters(bot, text, expected):
    assert pulls(bot.ask(text)) == expected


def test_a_changelog_is_grouped_by_what_its_notes_say(bot):
    assert "Promoted\n• Promoted `WidgetResize`" in bot.say("notes 1.35")
    assert "notes in v1.35.1 too: `notes 1.35.1`" in bot.say("notes 1.35")
    assert "Other changes\n• Kubernetes is now built" in bot.say("notes 1.35.1")


def test_a_long_list_shows_what_matters_and_a_way_to_the_rest(bot):
    fixes = [note(pull, f"Fixed count {pull}.", "apps") for pull in range(100, 140)]
    bot.learn(known([*fixes, note(1, "Removed the `--spin` flag.", "apps")]))
    said = bot.say("notes next apps")
    assert "`--spin`" in said
    assert "And 16 more: `notes 1.36 apps full`" in said
    assert bot.say("notes 1.36 apps full").count("•") == len(bot.ask("notes next apps").data["notes"]) == 41


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("notes 1.35.9", "Its newest for v1.35 is v1.35.1"),
        ("notes 1.21.1", "I have not read the changelog of v1.21"),
        ("notes 1.36.1", "v1.36 is not out"),
        ("notes 1.37", "I know of no merges"),
        ("notes next strage", "Did you mean `notes 1.36 storage`?"),
    ],
)
def test_no_notes_says_why(bot, text, cause):
    assert (bot.ask(text).ok, bot.ask(text).data["notes"]) == (False, [])
    assert cause in bot.say(text)
