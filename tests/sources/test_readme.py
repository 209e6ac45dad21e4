import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.model.readme import Readme
from bot.sources.readme import index_readme
from bot.sources.readme_sections import read_sections
from bot.text.words import stems


def read_readme(text, number):
    return index_readme(read_sections(text), number)


README = """\
<!-- Copy this boilerplate boilerplate, and see KEP-9999. -->
# [KEP-4100](https://github.com/kubernetes/enhancements/issues/4100): Pod Hibernation

<!-- toc -->
- [Summary](#summary)
- [Snoozing](#snoozing)
<!-- /toc -->

## Release Signoff Checklist

- [ ] Paperwork is done. More paperwork is in the `ChecklistItem` and `ChecklistItem`.

## Summary

The kubelet freezes an idle pod and thaws it on demand. It builds on
[checkpoints](../2008-forensic-checkpoints/README.md).

### Non-Goals

Teleportation, or anything like teleportation.

## Design Details

Set `hibernatePolicy`, and `hibernatePolicy` applies at once. Pass `--max-frozen-pods`, since
`--max-frozen-pods` has no default. It was tried with TensorFlow. See KEP-2008 and
https://kep.k8s.io/753, but not https://github.com/kubernetes/kubernetes/issues/555.

```go
WakeAfterSeconds *int32 `json:"omitempty,omitempty"`
```

## Production Readiness Review Questionnaire

### Feature Enablement and Rollback

- Feature gate name: PodHibernation

### Scalability

Questionnaire prose, and more questionnaire prose.

## Alternatives

### Summary

Cryogenics would need `FreezerUnit`, one `FreezerUnit` for all cryogenics.
"""


def test_heading_loses_its_label():
    assert read_readme(README, 4100).heading == "Pod Hibernation"


@pytest.mark.parametrize("heading", ["KEP-NNNN: Your short, descriptive title", "Title", "Summary"])
def test_template_heading_is_no_title(heading):
    assert read_readme(f"# {heading}\n\nText.", 1).heading == ""


def test_a_title_is_not_taken_for_a_section_of_the_template():
    readme = read_readme("# Alternative Services\n\n## Summary\n\nThawing.", 1)
    assert (readme.heading, readme.terms) == ("Alternative Services", ("thawing",))


def test_summary_outweighs_design():
    terms = read_readme(README, 4100).terms
    assert terms.index("thaws") < terms.index("frozen")


@pytest.mark.parametrize(
    "word",
    ["boilerplate", "snoozing", "paperwork", "teleportation", "questionnaire", "cryogenics", "omitempty"],
)
def test_comments_template_sections_and_roads_not_taken_do_not_count(word):
    readme = read_readme(README, 4100)
    assert word not in (*readme.terms, *readme.gist)
    assert stems([word])[0] not in readme.purpose.split()


def test_gist_is_sorted_so_that_no_sentence_survives():
    gist = read_readme(README, 4100).gist
    assert " ".join(gist) == "builds checkpoints demand freezes idle kubelet pod thaws"


def test_purpose_has_early_words_first_and_equals_in_alphabetical_order():
    readme = read_readme("## Summary\n\nZebras graze.\n\n## Design Details\n\nBadgers and ants dig.", 1)
    assert readme.purpose == "graze zebra ant badger dig"


def test_names_are_fields_flags_and_gates_but_not_passing_remarks():
    names = read_readme(README, 4100).names
    assert names == ("hibernatePolicy", "--max-frozen-pods", "WakeAfterSeconds", "PodHibernation")


def test_a_gate_is_kept_however_many_names_outrank_it():
    fields = " ".join(f"fieldNumber{number}" for number in range(100))
    text = f"## Proposal\n\n{fields}\n\n{fields}\n\nThe feature gate is RareGate."
    assert "RareGate" in read_readme(text, 1).names


def test_references_leave_out_itself_and_other_issues():
    assert read_readme(README, 4100).keps == (2008, 753)


@pytest.mark.parametrize(
    ("notice", "successors"),
    [
        (
            "This KEP has been replaced by [hints](https://github.com/kubernetes/enhancements/issues/24).",
            (24,),
        ),
        ("> Note: this KEP was\n> superseded by KEP-24, as was KEP-25.", (24,)),
        ("In 1.32, this KEP has been withdrawn and its code is removed. #24 continues.", (24,)),
        ("This KEP was withdrawn in favor of a controller.", ()),
        ("KEP-24 has been replaced by this KEP.", ()),
        ("<!-- This KEP is replaced by KEP-24. -->", ()),
    ],
)
def test_successors(notice, successors):
    assert read_readme(f"# Old\n\n{notice}\n", 10).successors == successors


def test_a_stray_tag_does_not_hide_the_sections_after_it():
    readme = read_readme("<details>\n\n## Summary\n\nThawing.\n\n## Drawbacks\n\nFrost, frost.", 1)
    assert readme.terms == ("thawing",)


def test_bom_and_crlf_change_nothing():
    assert read_readme("\ufeff" + README.replace("\n", "\r\n"), 4100) == read_readme(README, 4100)


def test_empty():
    assert read_readme("", None) == Readme()


@given(st.lists(st.text() | st.sampled_from(README.splitlines())).map("\n".join))
def test_any_text_gives_single_terms(text):
    readme = read_readme(text, None)
    assert all(term.split() == [term] for term in (*readme.terms, *readme.names, *readme.gist))
