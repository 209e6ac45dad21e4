import pytest

from bot.model.change import Change, ChangeKind
from bot.news.gist import gist

CEREMONY = "We are happy to announce that blue widgets have graduated."
POINT = "This feature paints each node without a restart."
FULL = "Blue widgets paint every idle node overnight, in seconds."


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        ([FULL, POINT], FULL),
        ([CEREMONY, POINT], POINT),
        (
            ["After three years, blue widgets are GA.", "Linux only."],
            "After three years, blue widgets are GA.",
        ),
        ([CEREMONY, "It paints each node."], f"{CEREMONY} It paints each node."),
        ([CEREMONY], CEREMONY),
        ([], ""),
    ],
)
def test_the_sentence_that_adds_to_the_title(sentences, expected):
    assert gist(Change(ChangeKind.POST, "key", "Blue widgets go GA", summary=" ".join(sentences))) == expected
