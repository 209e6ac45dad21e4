import pytest

from bot._retired.questions import as_command


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("what breaks if I upgrade from 1.34 to 1.35?", ("upgrade", "1.34 1.35")),
        ("What breaks in v1.35", ("upgrade", "1.34 v1.35")),
        ("is it safe to upgrade from 1.31.4-eks-1?", ("upgrade", "1.31.4-eks-1 1.32")),
        ("removed APIs in 1.32", ("upgrade", "1.31 1.32")),
        ("what changed between 1.33 and 1.35", ("upgrade", "1.33 1.35")),
        ("what's new in 1.35?", ("release", "1.35")),
        ("which features are planned for 1.37", ("release", "1.37")),
        ("v1.35.2", ("release", "v1.35.2")),
        ("when is 1.34 end of life", ("versions", "1.34")),
        ("is 1.33 still supported?", ("versions", "1.33")),
        ("latest version", ("versions", "")),
        ("what happened last week?", ("digest", "")),
        ("--feature-gates=PodSecurity=true", ("gates", "--feature-gates=PodSecurity=true")),
        ("1.35 ImageVolume=false", ("gates", "1.35 ImageVolume=false")),
        ("is ImageVolume=false ok in 1.35?", ("gates", "1.35 is ImageVolume=false ok in  ?")),
        ("we are on 1.34, is it safe to upgrade?", ("upgrade", "1.34 1.35")),
        ("what breaks on 1.34?", ("upgrade", "1.33 1.34")),
        ("what was removed since 1.33?", ("upgrade", "1.33 latest")),
        ("what's new since 1.34", ("upgrade", "1.34 latest")),
        ("upgrading to 1.36 from 1.34", ("upgrade", "1.34 1.36")),
        ("what breaks going from 1.33 to 1.35 for node?", ("upgrade", "1.33 1.35 node")),
        ("what breaks in 1.0", ("upgrade", "1.0")),
        ("what went stable in 1.35?", ("release", "1.35")),
    ],
)
def test_a_question_that_a_command_answers(text, meant):
    assert as_command(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "was dockershim removed in 1.24",
        "swap support in 1.34",
        "breaking apart the test tarball",
        "new event API",
        "hostUsers=false",
        "what does ImageVolume=true do?",
        "pod upgrade",
    ],
)
def test_any_other_word_makes_it_a_search(text):
    assert as_command(text) is None
