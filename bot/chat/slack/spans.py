"""Spans as mrkdwn, or as rich text where mrkdwn would misread them.

mrkdwn is far more compact, but has no escape for `*`, `_`, `~` or a backtick. Rich text is always literal.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from bot.message import Span, Style

Json = dict[str, Any]

# An underscore inside a word is harmless. ":name:" would become an emoji.
_MARKUP = re.compile(r"[*~`]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|:[\w+'-]+:")
_MARKUP_IN_CODE = re.compile(r"[*~`\n]")
_QUOTE = re.compile(r"^[ *`]*&gt;", re.MULTILINE)
_USER_ID = re.compile(r"[UW][A-Z0-9]+")
# Slack honours a marker only at the edge of a word.
_BEFORE_MARKER = frozenset(" \n([")
_AFTER_MARKER = frozenset(" \n)].,:;!?")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def shown(span: Span, prefix: str) -> str:
    return prefix + span.text if span.style is Style.COMMAND else span.text


def mrkdwn(spans: Sequence[Span], prefix: str) -> str | None:
    """None when the spans cannot be written so that Slack reads them back unchanged."""
    # Markup may straddle two spans, so look at the prose as a whole.
    prose = "".join(" " if _is_code(span) else span.text for span in spans)
    if _MARKUP.search(prose):
        return None
    runs = []
    for bold, run in groupby(spans, lambda span: span.bold):
        text = _join([_piece(span, prefix) for span in run])
        runs.append(_wrap(text, "*") if bold else text)
    text = _join(runs)
    return None if text is None or _QUOTE.search(text) else text


def rich_text(spans: Sequence[Span], prefix: str) -> list[Json]:
    elements = []
    for span in spans:
        element: Json = {"type": "text", "text": shown(span, prefix)}
        if is_person(span):
            element = {"type": "user", "user_id": span.text}
        elif span.url:
            element |= {"type": "link", "url": span.url}
        if style := {name: True for name, on in (("bold", span.bold), ("code", _is_code(span))) if on}:
            element["style"] = style
        elements.append(element)
    return elements


def _is_code(span: Span) -> bool:
    return span.style in (Style.CODE, Style.COMMAND)


def is_person(span: Span) -> bool:
    return span.style is Style.PERSON and _USER_ID.fullmatch(span.text) is not None


def _piece(span: Span, prefix: str) -> str | None:
    if is_person(span):
        return f"<@{span.text}>"
    text: str | None = escape(shown(span, prefix))
    if _is_code(span):
        text = None if _MARKUP_IN_CODE.search(span.text) else _wrap(text, "`")
    if text is None or not span.url:
        return text
    if "|" in text or "\n" in text or _MARKUP_IN_CODE.search(span.url):
        return None
    return f"<{escape(span.url)}|{text}>"


def _wrap(text: str | None, marker: str) -> str | None:
    """Markers must hug their text, and cannot span lines."""
    if text is None or not (core := text.strip()):
        return text
    return None if "\n" in core else text.replace(core, marker + core + marker, 1)


def _join(pieces: Sequence[str | None]) -> str | None:
    text = ""
    for piece in pieces:
        if piece is None:
            return None
        if text and piece[0] in "*`" and text[-1] not in _BEFORE_MARKER:
            return None
        if text and text[-1] in "*`" and piece[0] not in _AFTER_MARKER:
            return None
        text += piece
    return text
