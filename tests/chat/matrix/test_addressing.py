import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.matrix.addressing import command_in, thread_of

ME = "@k8sbot:example.org"
MENTION = {"m.mentions": {"user_ids": [ME]}}
PILL = {"formatted_body": '<a href="https://matrix.to/#/%40k8sbot%3Aexample.org">Release Bot</a>: help'}
REPLY = {"m.relates_to": {"m.in_reply_to": {"event_id": "$1"}}}


def read(body, more=None, *, direct=False, **options):
    content = {"msgtype": "m.text", "body": body, **(more or {})}
    return command_in(content, ME, "Release Bot", direct=direct, **options)


@pytest.mark.parametrize("direct", [False, True])
@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("!k8s help", {}),
        ("/k8s help", {}),
        ("\ufeff  !K8S\u00a0help\r\n", {}),
        ("\u200e!k8s help", {}),
        ("!k8s: help", {}),
        ("`!k8s help`", {}),
        ("```\n!k8s help\n```", {}),
        (f"{ME} help", {}),
        ("@k8sbot help", {}),
        ("k8sbot: help", {}),
        ("release bot, help", {}),
        ("Release Bot help", MENTION),
        ("Release Bot: help", PILL),
        (f"[Release Bot](https://matrix.to/#/{ME}) help", MENTION),
        ("hey Release Bot help", MENTION),
        ("Hi, @k8sbot: help", {}),
        ("help Release Bot", MENTION),
        (f"help, {ME}?", MENTION),
        ("Release Bot: !k8s help", MENTION),
        ("> <@ben:example.org> try it\n> now\n\n!k8s help", REPLY),
    ],
)
def test_ways_to_ask(body, more, direct):
    assert read(body, more, direct=direct) == "help"


def test_a_mention_that_shows_another_name_still_counts():
    pill = f'<a href="https://matrix.to/#/{ME}">Kube &amp; Co</a>: help'
    assert read("Kube & Co: help", MENTION | {"formatted_body": pill}) == "help"


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("help", {}),
        ("!k8sbot help", {}),
        ("try !k8s help", {}),
        ("k8sbot is down", {}),
        ("@k8sbot2 help", {}),
        ("@k8sbot:elsewhere.org help", {}),
        (f"{ME}.uk help", {}),
        ("thanks, k8sbot", MENTION | REPLY),
        (f"Please never type {ME} unsubscribe all here", MENTION),
        ("Never type Release Bot: !k8s unsubscribe all here", PILL),
        (f"ask [Release Bot](https://matrix.to/#/{ME}) about it", MENTION),
        (f"thanks {ME} that helped", MENTION),
        ("Thank you, Release Bot!", MENTION),
        ("Release Bot: thanks", PILL),
        ("> <@ben:example.org> !k8s help\n\nThat works", REPLY),
        ("!k8s help", {"msgtype": "m.notice"}),
        ("!k8s help", {"m.relates_to": {"rel_type": "m.replace", "event_id": "$1"}}),
    ],
)
def test_talk_in_a_room_is_no_command(body, more):
    assert read(body, more) is None


@pytest.mark.parametrize(
    ("body", "more", "command"),
    [
        ("and in 1.34?", MENTION, "and in 1.34?"),
        (f"> <{ME}> A card\n\n2", {}, "2"),
        (
            "help",
            {"formatted_body": '<mx-reply><a href="https://matrix.to/#/@b:c">b</a></mx-reply>help'},
            "help",
        ),
        ("Thank you!", MENTION, None),
        (
            "Ben: look",
            {"formatted_body": '<a href="https://matrix.to/#/@ben:example.org">Ben</a>: look'},
            None,
        ),
        ("@room look", {"m.mentions": {"room": True}}, None),
    ],
)
def test_a_reply_to_the_bot(body, more, command):
    assert read(body, more | REPLY, replies_to_bot=True) == command


def test_a_dm_needs_no_prefix_but_still_ignores_notices():
    assert read("feature k8sbot", direct=True) == "feature k8sbot"
    assert read("help", {"msgtype": "m.notice"}, direct=True) is None


@pytest.mark.parametrize("body", ["!k8s", "`!k8s`", f"{ME}:"])
def test_the_prefix_alone_is_an_empty_command(body):
    assert read(body) == ""


def test_a_paste_keeps_its_lines_and_its_fence():
    paste = "gates 1.35\n```yaml\nfeatureGates:\n  A: true\n```"
    assert read(f"!k8s {paste}") == read(paste, direct=True) == paste


def test_only_a_thread_counts_as_one():
    assert thread_of({"m.relates_to": {"rel_type": "m.thread", "event_id": "$1"}}) == "$1"
    assert thread_of(REPLY) is None


keys = st.sampled_from(["body", "formatted_body", "m.mentions", "m.relates_to", "user_ids", "m.in_reply_to"])
values = st.recursive(
    st.none() | st.integers() | st.text() | st.just(ME),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=40)
@given(st.dictionaries(keys, values))
def test_any_content_is_a_command_or_is_not(content):
    assert isinstance(read("hello", content, replies_to_bot=True), str | None)
