import pytest

from bot.text.words import split_words, stems


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("InPlacePodVerticalScaling", "in place pod vertical scaling"),
        ("HPAScaleToZero", "hpa scale to zero"),
        ("IPv6DualStack", "ipv6 dual stack"),
        ("Service.spec.externalIPs", "service spec external ips"),
        ("KUBECTL_KUBERC", "kubectl kuberc"),
        ("--dry-run=server", "dry run server"),
        ("cgroups v2, HTTP3", "cgroups v2 http3"),
    ],
)
def test_identifiers_come_apart(text, words):
    assert split_words(text) == words.split()


@pytest.mark.parametrize(
    "forms", ["policy policies", "resize resizing", "pvc pvcs", "cpu cpus", "class classes"]
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(stems(forms.split()))) == 1
