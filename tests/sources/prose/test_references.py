import pytest

from bot.sources.prose.document import read_markdown
from bot.sources.prose.references import KepReference, group_names, kep_references, repository


def references(markdown):
    return kep_references(read_markdown(markdown)[0])


@pytest.mark.parametrize(
    ("markdown", "numbers"),
    [
        ("KEP-12, KEP #34 and KEP 56.", [12, 34, 56]),
        ("several KEPs (including #12, #34, and #56)", [12, 34, 56]),
        ("增强特性KEP-12在", [12]),
        ("[a](https://kep.k8s.io/12) [b](https://www.kubernetes.dev/resources/keps/34/)", [12, 34]),
        ("[a](https://github.com/kubernetes/enhancements/issues/12#issuecomment-9)", [12]),
        ("[a](https://git.k8s.io/enhancements/keps/sig-cluster-lifecycle/kubeadm/12-name)", [12]),
        ("[KEP-12](https://github.com/kubernetes/enhancements/pull/99)", [12]),
        ("[the fix](https://github.com/kubernetes/enhancements/pull/99)", []),
        ("[#12](https://github.com/kubernetes/kubernetes/issues/12) and pull request #34", []),
        ("[KEP-693](https://github.com/kubernetes-sigs/kueue/tree/main/keps/693-multikueue)", []),
        ("[old](https://github.com/kubernetes/enhancements/blob/master/keps/sig-cli/20190805-debug.md)", []),
        ("the KEP 1.35 deadline", []),
    ],
)
def test_only_keps_count(markdown, numbers):
    assert [found.number for found in references(markdown)] == numbers


def test_a_label_that_differs_from_its_link_is_one_doubtful_reference():
    assert references("[KEP-12 Warm starts](https://kep.k8s.io/34)") == [KepReference(34, label=12)]


def test_groups_in_their_usual_spellings():
    text = "SIG API Machinery, SIG-CLI and #sig-cloud-provider, WG Batch, the Storage Special Interest Group"
    assert group_names(text) == [
        "sig api machinery",
        "sig cli",
        "sig cloud provider",
        "wg batch",
        "sig storage",
    ]


@pytest.mark.parametrize(
    ("url", "repo"),
    [
        ("https://github.com/kubernetes-sigs/Kueue/issues/1", "kubernetes-sigs/kueue"),
        ("https://kueue.sigs.k8s.io/docs/", "kubernetes-sigs/kueue"),
        ("https://github.com/someone/kueue", None),
    ],
)
def test_repositories(url, repo):
    assert repository(url) == repo
