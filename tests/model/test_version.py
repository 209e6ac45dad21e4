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


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("from v1.33.2-eks-a1b2c3 to 1.35.", "1.33.2 1.35"),
        ("1.33-1.35, V1.30.x and 1.34.1-gke.100", "1.33 1.35 1.30 1.34.1"),
        ("Kubernetes v1.36发布, a 1.9-only fix", "1.36 1.9"),
        ("go1.22, 11.35, 10.1.35, 1.2.3.4 and 1.2026", ""),
    ],
)
def test_versions_in_running_text(text, found):
    assert " ".join(map(str, Version.find_all(text))) == found
