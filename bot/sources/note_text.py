"""A release note's Markdown as one line of plain text, with `backticks` around code."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.sources.prose.markdown import markdown_to_html

# Notes write placeholders such as <name> bare. This stands in for "<" while the Markdown is parsed.
_LESS_THAN = "\ue000"


def note_blocks(markdown: str) -> list[LexborNode]:
    """The headings, paragraphs and lists of a text."""
    body = LexborHTMLParser(markdown_to_html(markdown.replace("<", _LESS_THAN))).body
    return list(body.iter()) if body else []


def note_text(*nodes: LexborNode) -> str:
    """A bullet stands before each nested item."""
    return " ".join(" ".join(map(_marked, nodes)).replace(_LESS_THAN, "<").split())


def _marked(node: LexborNode) -> str:
    if node.is_text_node:
        return node.text()
    if node.tag == "code":
        return f"`{node.text().replace('`', '').strip()}`"
    bullet = "• " if node.tag in ("ul", "ol") else ""
    return "".join(
        (bullet if child.tag == "li" else "") + _marked(child) for child in node.iter(include_text=True)
    )
