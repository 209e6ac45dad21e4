"""Strip a paste of all that differs between the ways of writing one setting."""

import re

_FENCE = re.compile(r"(?:```|~~~)(?:(?:ya?ml|json|(?:ba|z)?sh|shell|console|text|ini)\b)?")
_QUOTES = re.compile(r"\\?[\"'`“”‘’]|[\u200b\ufeff]")
_COMMENT = re.compile(r"[#/](?<!\S.)(?:(?<=#)|/(?!\w+[./])).*")
# After a continued line, a semicolon is the shell's and not systemd's.
_UNIT_COMMENT = re.compile(r"\n(?<!\\\n) *+;.*")
_COMMENT_IN_ONE_LINE = re.compile(r"(?<!\S)# ?\S+.*?(?= [A-Z]\w+ ?[:=]| --|$)")
_TEMPLATE_LOGIC = re.compile(r"\{\{-? ?(?:if|else|end|with|range)\b[^{}]{0,200}\}\}")

_NAME = r"\bname *+[:=] *+(?P<name>[\w.-]++)"
_VALUE_KEY = r"(?:enabled?|value) *+[:=] *+"
_NAME_FIRST = re.compile(rf"{_NAME}[\s,]++{_VALUE_KEY}")
_VALUE_FIRST = re.compile(rf"(?P<item>(?:- |\{{)\s*+){_VALUE_KEY}(?P<value>[^\s{{}}]+?)(?:,|\s)\s*+{_NAME}")
_NAME_ABOVE = re.compile(rf"\b(?P<name>[A-Z][a-zA-Z\d]++): *+\n *+{_VALUE_KEY}")


def plain(text: str) -> str:
    """Without fences, comments, quotes, template logic and line continuations."""
    text = "\n".join(_FENCE.sub("", text).splitlines()).expandtabs(4).replace("\xa0", " ").strip("\n")
    text = re.sub(r"(?<!\w)[–—]++(?=\w)", "--", without_comments(text))
    text = text.replace("\\r\\n", "\n").replace("\\n", "\n").replace("\\t", "    ")
    text = _QUOTES.sub("", text.replace("\\\n", "")).replace("\\", " ")
    return _as_pairs(_TEMPLATE_LOGIC.sub("", text))


def without_comments(text: str) -> str:
    """On the same lines. Where chat has dropped the line breaks, a comment ends at the next setting."""
    if "\n" not in text:
        return _COMMENT_IN_ONE_LINE.sub("", text)
    return _COMMENT.sub("", _UNIT_COMMENT.sub("\n", f"\n{text}")[1:])


def _as_pairs(text: str) -> str:
    """A record of a name and a value, in either order, becomes `name: value`."""
    text = _VALUE_FIRST.sub(r"\g<item>\g<name>: \g<value>", text)
    return _NAME_ABOVE.sub(r"\g<name>: ", _NAME_FIRST.sub(r"\g<name>: ", text))


def column(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1


def line_before(text: str, position: int) -> str:
    return text[position - column(text, position) : position]
