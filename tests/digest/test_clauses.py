import pytest

from bot.digest.clauses import as_predicate, main_clause, opening_words


@pytest.mark.parametrize(
    ("clause", "predicate"),
    [
        ("Fixes a leak where pods are lost", "fix a leak where pods are lost"),
        ("kubeadm: Promoted `v2` and dropped `v1`", "promote `v2` and drop `v1` (kubeadm)"),
        ("Deprecated flags are now refused", ""),
        ("The kubelet starts sooner", ""),
        ("Deprecated `--spin` argument removed from the kubelet", "remove deprecated `--spin` argument"),
        ("Fixed a bug where finalizers were removed", "fix a bug where finalizers were removed"),
        ("Finalizers are no longer removed", ""),
        ("Pods are now removed from their endpoints", ""),
        ("Fix for a crash on startup", "fix a crash on startup"),
    ],
)
def test_a_note_as_what_a_version_will_do(clause, predicate):
    assert as_predicate(clause) == predicate


@pytest.mark.parametrize(
    ("link", "rest"),
    [
        ("Fixed a race in preemption", ", where a pod could get stuck."),
        ("Fixed a bug where pods with two claims stay pending", "."),
        ("Removed the locked feature gates", " `One`, `Two` and `Three`."),
    ],
)
def test_a_link_ends_where_a_clause_does(link, rest):
    assert opening_words(link + rest) == link


@pytest.mark.parametrize(
    "fix", ["Fixed the kubelet failing to report its load", "Fixed races that led pods to fail at once"]
)
def test_a_bug_is_not_told_as_what_will_now_happen(fix):
    assert main_clause(fix, 79) == fix


def test_a_title_does_not_point_to_a_list_that_it_lacks():
    assert (
        main_clause("Removed the following plugins: - Tape - Drum Because they are slow", 60)
        == "Removed some plugins"
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "The kubelet's command line flag `--spin`, which has long been deprecated and idle, has now gone",
        "Removed the `WidgetAttributesClass` resource from the `spin.k8s.io/v1alpha1` API of clusters",
        "In the client-side apply of a new widget, defining a null value now deletes the key that holds it",
    ],
)
def test_a_title_is_not_cut_before_its_verb(sentence):
    assert main_clause(sentence, 60) == sentence
    assert (
        main_clause("Added the following option for `kubelet`: `nap`", 60) == "Added an option for `kubelet`"
    )
