import pytest

from bot.summary import as_news


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Pods that nap were denied admission.", "Pods that nap are now denied admission."),
        ("A Pod was not allowed to nap.", "A Pod is no longer allowed to nap."),
        ("The scheduler no longer cleared the bed.", "The scheduler no longer clears the bed."),
        ("Both levels blocked setting a bed.", "Both levels now block setting a bed."),
        ("Updated the kubelet to log its naps.", "The kubelet now logs its naps."),
        ("Changed probes of the kubelet to skip naps.", "Probes of the kubelet now skip naps."),
        ("Updated `kubectl` to no longer accept beds.", "`kubectl` no longer accepts beds."),
        ("Kubeadm: naps are short (Ref - https://example.org/1)", "kubeadm: Naps are short"),
        ("Fixed a bug where Pods were rejected.", None),
        ("Fixed the kubelet failing to report its naps.", None),
        ("Updated the parser to fix a crash.", None),
        ("Updated the proxy to reject or drop naps.", None),
        ("Updated bed handling so that naps are short.", "In bed handling, naps are short."),
        ("Changed the kubelet not to accept naps.", None),
        ("Fixed kubelet crash to report naps.", None),
        ("Updated runc to allow containers to nap.", None),
        ("Updated the controller so that it naps.", None),
        ("Labels were not copied to Pods.", None),
        ("Counts the pods rejected during admission.", None),
    ],
)
def test_new_behaviour_is_put_in_the_present_and_a_bug_stays_in_the_past(written, shown):
    assert as_news(written) == (shown or written)
