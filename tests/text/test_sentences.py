import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.sentences import first_sentence, sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["It is stable in v1.35.", "See k8s.io for more."],
        ["It drains nodes.", "kubectl waits for it."],
        ["Devices, e.g. GPUs, are shared.", "CPUs etc. are not."],
        ["It is off (for now. Really) by default.", "Why?"],
        ['They call it "resize."', "It works!"],
        ["Names that start with '.' are hidden.", "Others are not."],
        ["该特性已进入 v1.35。", "它默认启用！", "为什么？"],
    ],
)
def test_splits_only_at_the_ends_of_sentences(parts):
    assert list(sentences(" ".join(parts))) == parts
    assert first_sentence(" ".join(parts)) == parts[0]


def test_no_text_has_no_first_sentence():
    assert first_sentence("") == ""


@given(st.text("aB1.!?() 。"))
def test_loses_nothing(text):
    assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")
