import pytest

from bot.model.facts import GateSpec
from bot.model.version import Stage, Version
from bot.sources.gate_pages import parse_gate_page


def page(stages="- {stage: alpha, fromVersion: 1.30}", body=""):
    return parse_gate_page("some-file.md", f"---\ntitle: Widgets\nstages:\n{stages}\n---\n{body}".encode())


def test_a_flip_in_a_patch_release_keeps_its_patch():
    found = page(
        "- {stage: beta, defaultValue: false, fromVersion: 1.35.4}\n"
        "- {stage: beta, defaultValue: true, fromVersion: 1.35.0, toVersion: 1.35.3}"
    )
    assert found.name == "Widgets"
    assert found.specs == (
        GateSpec(Version(1, 35), Stage.BETA, True, until=Version(1, 35, 3)),
        GateSpec(Version(1, 35, 4), Stage.BETA, False),
    )


@pytest.mark.parametrize("field", ["locked", "lockToDefault", "LockedToDefault", "lock_to_default"])
def test_each_spelling_of_the_lock(field):
    assert page(f"- {{stage: GA, fromVersion: 1.30, {field}: true}}").specs == (
        GateSpec(Version(1, 30), Stage.STABLE, None, locked=True),
    )


def test_the_description_is_plain_and_short():
    link = "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/12-widgets"
    found = page(
        body=f'Lets a {{{{< glossary_tooltip text="Pod" >}}}}\n**spin**. See [the KEP]({link}).\n\nMore.'
    )
    assert (found.description, found.keps) == ("Lets a Pod spin.", (12,))
    assert page(body="One thing. Another thing. A third.").description == "One thing. Another thing."


def test_the_index_is_no_gate_and_a_page_without_stages_is_bad():
    assert parse_gate_page("index.md", b"---\ntitle: Feature Gates\n---\n") is None
    with pytest.raises(ValueError, match="no stages"):
        page("- {stage: alpha, fromVersion: soon}")
