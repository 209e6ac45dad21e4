import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.model.sentences import first_sentence, sentences
from bot.sources.feed import parse_feed
from bot.sources.prose.document import read_markdown
from bot.sources.prose.summary import summarise_kep, summarise_post
from tests.shared import AFTER_1_35, BEFORE_1_37, needs_shared

TITLE = "Kubernetes v1.50: Sleeping Pods"
NEWS = "Kubernetes v1.50 introduces sleeping Pods, which give their memory back."
WHY = "This feature lets a cluster hold twice as many idle workloads."


def post(text, title=TITLE, description=""):
    return summarise_post(title, read_markdown(text), description)


@pytest.mark.parametrize(
    "opener",
    [
        "Have you ever wished that Kubernetes v1.50 introduced sleeping Pods?",
        "**Authors:** Ann Lee (Sleeping Pods in v1.50), Bo Chen and others",
        "Editor's note: this post on sleeping Pods is now part of the v1.50 series.",
        "This article was originally published when v1.50 introduced sleeping Pods.",
        "> Kubernetes v1.50 introduces sleeping Pods, as a reviewer said.",
        "```\nKubernetes v1.50 introduces sleeping Pods in this code.\n```",
        '{{< figure caption="Kubernetes v1.50 introduces sleeping Pods" >}}',
        "Kubernetes v1.42 introduced the first sleeping Pods long ago.",
        "The world of idle workloads continues to evolve at a great pace.",
        "It is the way in which v1.50 introduces sleeping Pods that counts.",
    ],
)
def test_passes_over_openers(opener):
    assert post(f"{opener}\n\n{NEWS} {WHY}") == f"{NEWS} {WHY}"


@pytest.mark.parametrize("lead_in", ["However, ", "On behalf of SIG Node, we are thrilled to announce that "])
def test_drops_a_lead_in(lead_in):
    assert post(lead_in + NEWS) == NEWS


def test_the_second_sentence_says_why_it_matters():
    assert post(f"{NEWS} See the docs for all of the many details.\n\n{WHY}") == f"{NEWS} {WHY}"


def test_an_announcement_gives_its_tally():
    tally = "This release consists of 9 enhancements. Of those, 4 are stable, 3 are beta and 2 are alpha."
    assert (
        post(f"Kubernetes v1.50 introduces many new features.\n\n{tally}", "Kubernetes v1.50: Owl") == tally
    )


def test_a_long_sentence_ends_at_a_clause():
    head = "Kubernetes v1.50 introduces sleeping Pods for every cluster that runs idle workloads at night"
    assert post(f"{head}, allowing {'very ' * 60}large savings.") == head + "."


def test_chinese():
    news = "Kubernetes v1.50 引入了休眠 Pod 特性。此特性允许集群容纳更多的空闲负载。"
    assert (
        post(f"作者：李安 (某公司)\n\n你是否想过让 Pod 休眠？\n\n{news}", "Kubernetes 1.50：休眠 Pod") == news
    )


def test_without_prose_only_the_description_is_left():
    assert post("- a\n- b") == ""
    assert post("- a\n- b", description=NEWS) == NEWS


PROPOSAL = "This KEP proposes a sleep field that frees an idle Pod's memory."


@pytest.mark.parametrize(
    "readme",
    [
        f"- [Summary](#summary)\n\n## Summary\n\n<!--\nThis KEP adds advice on sleep.\n\n-->\n\n{PROPOSAL}\n",
        f"## Summary\n\nThis KEP promotes sleep to beta.\n\nSleep is added in v1.50 too.\n\n{PROPOSAL}",
        f"## Summary\n\nThis KEP does not propose to add sleep to Jobs.\n\n{PROPOSAL}",
        f"## Summary\n\nTBD\n\n## Motivation\n\n{PROPOSAL}\n\n### Non-Goals\n\nIt allows sleep for a Job.",
        f"# Sleep\n\n{PROPOSAL}\n\n## Design",
    ],
)
def test_a_kep_says_what_it_proposes_and_claims_no_stage(readme):
    assert summarise_kep("Sleep", readme) == PROPOSAL


@given(st.lists(st.sampled_from([*NEWS.split(), "However,", "\n\n", "(", "。", "休眠", "?", "x" * 200])))
def test_any_text_gives_a_short_summary(words):
    assert len(post(" ".join(words))) <= 300


@needs_shared
@pytest.mark.parametrize("mirror", [AFTER_1_35, BEFORE_1_37])
def test_every_real_post_gets_one_or_two_statements(mirror):
    for article in parse_feed((mirror / "kubernetes.io/feed.xml").read_bytes()):
        summary = article.post.summary
        assert 30 < len(summary) <= 300 and len(list(sentences(summary))) <= 2
        assert "?" not in summary
        assert not first_sentence(summary).startswith(("It ", "These ", "However", "Author", "Editor"))


def test_an_unfilled_placeholder_is_passed_over():
    assert post(f"Kubernetes {{release-name}} now introduces sleep for all.\n\n{NEWS}") == post(NEWS)
