"""Recover what a person typed from the text that Slack delivers."""

import re

_REFERENCE = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_ENTITY = re.compile(r"&(amp|lt|gt);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">"}
# Bounded, so that a long paste full of stray markers costs linear time.
_EMPHASIS = re.compile(r"(?<!\S)([*_~])(?=\S)([^\n]{1,200}?)(?<=\S)\1(?![\w*~])")
_QUOTE = re.compile(r"^&gt; ?", re.MULTILINE)


def command_text(text: str, *, command: str, bot_user: str, channel: str | None) -> str:
    """The command in a message or a slash command, without markup, the bot's mention or a prefix."""
    text = re.sub(rf"<@{re.escape(bot_user)}(\|[^<>]*)?>[:,]?", "", _QUOTE.sub("", text))
    for _ in "*_~":  # they can be nested
        text = _EMPHASIS.sub(r"\2", text)
    text = _REFERENCE.sub(lambda reference: _unlink(reference[1], reference[2] or "", channel), text)
    text = _ENTITY.sub(lambda entity: _CHARACTERS[entity[1]], text).strip()
    # People paste hints whole, backticks and all, and bring Matrix's prefix with them.
    prefix = rf"^(`*)\s*(?:{re.escape(command)}|[/!]k8s)(?:\s+|(?=`*$))"
    return re.sub(prefix, r"\1", text, flags=re.IGNORECASE)


def first_mention(text: str) -> str | None:
    """The ID of the user whom the text begins by addressing."""
    found = re.match(r"[\s*_~]*<@(\w+)", text)
    return found[1] if found else None


def _unlink(target: str, label: str, channel: str | None) -> str:
    if target.startswith("#") and not label.startswith(("sig-", "wg-")):
        # Without its "#", a channel such as #security would pass for a SIG.
        return "here" if target == f"#{channel}" else f"#{label or target[1:]}"
    if target.startswith(("#", "@", "!")):
        # "#sig-node" names a SIG well enough, and "@here" is how Slack completes "here".
        return (label or target[1:]).lstrip("@#")
    # Slack links anything like a host name, "resource.k8s.io" too, and keeps what was typed as the label.
    if label and target.partition(":")[2].lstrip("/") == label:
        return label
    # An address that ends in a KEP's number says more than its label, and a shortened one says nothing.
    return (
        target if not label or "/" in label or re.search(r"/\d+(-[^/]*)?(/|/README\.md)?$", target) else label
    )
