"""Markdown as HTML. Raw HTML in it is kept, since the result is only parsed for its text and never shown."""

import pyromark

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH


def markdown_to_html(text: str) -> str:
    return pyromark.html(text, options=_OPTIONS)
