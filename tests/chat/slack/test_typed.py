import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat.slack.typed import command_text


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("feature <https://kep.k8s.io/1287>", "feature https://kep.k8s.io/1287"),
        ("feature <https://kep.k8s.io/1287|this one>", "feature https://kep.k8s.io/1287"),
        (
            "feature <https://github.com/k/e/issues/1287|github.com/k/…>",
            "feature https://github.com/k/e/issues/1287",
        ),
        ("feature <http://resource.k8s.io|resource.k8s.io>", "feature resource.k8s.io"),
        ("feature <https://k8s.io/blog/resize|in-place resize>", "feature in-place resize"),
        ("feature <https://k8s.io/?a=1&amp;b=_2_>", "feature https://k8s.io/?a=1&b=_2_"),
        ("subscribe <#C1|sig-node>", "subscribe sig-node"),
        ("subscribe <#C9|sig-node> <#C8|wg-batch>", "subscribe sig-node wg-batch"),
        ("subscribe all <#C9|security>", "subscribe all #security"),
        ("subscribe node <#C9|general>", "subscribe node #general"),
        ("subscribe node <#C9|> <#G8>", "subscribe node #C9 #G8"),
        ("subscribe node <#C1>", "subscribe node here"),
        ("subscribe node <#C1|team-platform>", "subscribe node here"),
        ("subscribe node <!here>", "subscribe node here"),
        ("subscribe node <!here|@here>", "subscribe node here"),
        ("a &amp;lt; b &lt;c&gt; &quot;", "a &lt; b <c> &quot;"),
        ("*feature* _sidecars_", "feature sidecars"),
        ("*_feature sidecars_*", "feature sidecars"),
        ("subscribe node mon 9am America/Port_of_Spain", "subscribe node mon 9am America/Port_of_Spain"),
        ("&gt; feature sidecars", "feature sidecars"),
        ("<@UBOT> help", "help"),
        ("<@UBOT|k8sbot>: help", "help"),
        ("help <@UBOT>", "help"),
        ("<@UBOT> /kube help", "help"),
        ("/K8s\u00a0help", "help"),
        ("`/kube feature x`", "`feature x`"),
        ("!k8s", ""),
        ("/k8sx", "/k8sx"),
        ("gates 1.35 ```featureGates:\n  A: true\n```", "gates 1.35 ```featureGates:\n  A: true\n```"),
    ],
)
def test_slacks_markup_is_undone(sent, typed):
    assert command_text(sent, command="/kube", bot_user="UBOT", channel="C1") == typed


@given(st.text("<>|&;#@!*_~`/ \nUBOTk8s"))
def test_no_text_raises_or_grows(text):
    assert len(command_text(text, command="/k8s", bot_user="UBOT", channel=None)) <= len(text)
