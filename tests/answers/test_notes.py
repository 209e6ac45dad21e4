import pytest

from bot.answers.notes import gist, worst_first
from bot.model.upgrade import Note


def test_what_stops_a_cluster_comes_before_chores_and_plugin_work():
    texts = [
        "Nodes will not start on old disks.",
        "Removed the `--nap` flag.",
        "Renamed the metric `naps`.",
        "For plugin developers: `Nap` was removed from the interface.",
    ]
    assert [note.text for note in worst_first(Note(text, "urgent") for text in reversed(texts))] == texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Bumped a library to its newest version. Old disks now give an error.",
            "Old disks now give an error.",
        ),
        (
            "Bumped it. Old disks give an error. Sorry. It is a very long story.",
            "Bumped it. Old disks give an error. Sorry.",
        ),
        ("The `naps` setting is now true by default. This means nodes won't start.", None),
        ("A long first sentence that tells of no consequence at all.", None),
    ],
)
def test_the_gist_keeps_the_consequence_and_what_it_leans_on(text, expected):
    assert gist(Note(text, "urgent"), 50) == (expected or text)
