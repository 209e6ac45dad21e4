"""A release note's Markdown as one line of plain text, with `backticks` around code."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.sources.prose.markdown import markdown_to_html

# Notes write placeholders such as <name> bare. This stands in for "<" while the Markdown is parsed.
_LESS_THAN = "\ue000"
_QUOTED = re.compile(r"""^(["'])(?: |(?=(?:(?!\1).)+\1$))(.+?)\1?$""")
_OPEN_END = re.compile(r"(?<=[\w`])(?=\s*$)")  # of a list that more text follows
# With no empty line after a list, Markdown adds the next sentence to its last item.
_RUNS_ON = re.compile(r"^([\w-]+)\n(?=[A-Z])")


def note_blocks(markdown: str) -> list[LexborNode]:
    """The headings, paragraphs and lists of a text."""
    body = LexborHTMLParser(markdown_to_html(markdown.replace("<", _LESS_THAN))).body
    return list(body.iter()) if body else []


def note_text(*nodes: LexborNode) -> str:
    """A bullet stands before each nested item."""
    return " ".join(" ".join(map(_marked, nodes)).replace(_LESS_THAN, "<").split())


def unquoted(note: str) -> str:
    """Some authors paste their note in quotes, or leave one behind."""
    return _QUOTED.sub(r"\2", note)


def _marked(node: LexborNode) -> str:
    if node.is_text_node:
        is_an_item = not node.prev and node.parent and node.parent.tag == "li"
        return _RUNS_ON.sub(r"\1. ", node.text()) if is_an_item else node.text()
    if node.tag == "code":
        return f"`{node.text().replace('`', '').strip()}`"
    bullet = "• " if node.tag in ("ul", "ol") else ""
    text = "".join(
        (bullet if child.tag == "li" else "") + _marked(child) for child in node.iter(include_text=True)
    )
    return _OPEN_END.sub(".", text) if bullet and node.next and node.next.next else text
