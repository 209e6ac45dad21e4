import pytest

from bot.model.version import Version


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1.30", "1.30"),
        ("V1.35.2", "1.35.2"),
        ("v1.31.4-eks-1", "1.31.4"),
        ("1.35.x", "1.35"),
        ("TBD", "None"),
        ("1", "None"),
    ],
)
def test_parse(text, read):
    assert str(Version.parse(text)) == read


def test_order_is_numeric_and_a_minor_comes_before_its_patches():
    ordered = ["1.9", "1.30", "1.30.0", "1.30.2", "1.30.10", "1.31"]
    assert sorted(set(ordered), key=Version.parse) == ordered
