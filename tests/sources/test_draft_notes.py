import pytest

from bot.sources.draft_notes import read_draft_notes
from bot.sources.source import File
from tests.cycle import draft, note


def read(*notes):
    return read_draft_notes(File("1.36", draft(*notes).encode()))


def test_a_note_is_one_line_with_its_labels():
    kep = {"url": "https://github.com/kubernetes/enhancements/issues/77"}
    [found] = read(
        note(1, "Added [`--spin`](https://x.example):\n\n- fast\n- slow", "node", documentation=[kep])
    )
    assert (found.text, found.sigs, found.keps) == ("Added `--spin`: • fast • slow", ("node",), (77,))


def test_action_is_required_by_the_flag_or_by_the_words():
    found = read(note(1, "Act.", action_required=True), note(2, "ACTION REQUIRED: Act."), note(3, "Act."))
    assert [(each.text, each.action_required) for each in found] == [
        ("Act.", flag) for flag in (True, True, False)
    ]


def test_what_will_not_be_published_keeps_no_words():
    assert [each.text for each in read(note(1, "Secret.", do_not_publish=True), note(2, "NONE"))] == ["", ""]


def test_a_bad_note_is_lost_alone_and_named():
    file = File("1.36", draft(note(1, "Good."), note(2, None)).encode())
    assert [each.pull for each in read_draft_notes(file)] == [1]
    assert file.passed_over[0].startswith("note 2: ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (draft(note(1, "Cut."))[:-9], "not a JSON object"),
        ("[]", "not a JSON object"),
        ('{"1": {"number": 1, "words": "Renamed."}}', "most notes are unreadable"),
        ("{}", "has no notes, and had 1"),
    ],
)
def test_a_broken_file_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_draft_notes(File("1.36", text.encode(), earlier=read(note(1, "Good."))))
