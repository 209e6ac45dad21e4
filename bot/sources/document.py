"""HTML and Markdown as one flat list of passages, which is all that the readers of prose need."""

from collections.abc import Iterator
from dataclasses import dataclass

import cmarkgfm
from cmarkgfm.cmark import Options
from selectolax.lexbor import LexborHTMLParser, LexborNode

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PASSAGES = ",".join([*_HEADINGS, "p", "li", "pre", "td", "dd"])


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Passage:
    tag: str  # h1 to h6, p, li, pre, td or dd
    text: str
    links: tuple[Link, ...] = ()
    code: tuple[str, ...] = ()
    aside: bool = False  # inside a quotation, a call-out or a figure

    @property
    def level(self) -> int:
        """A heading's level, or 0."""
        return _HEADINGS.get(self.tag, 0)


@dataclass(frozen=True, slots=True)
class Page:
    """A whole web page: what it says about itself, and the passages of its main text."""

    title: str
    url: str
    published: str
    passages: list[Passage]


def markdown_to_html(text: str) -> str:
    # "Unsafe" keeps raw HTML, which is only ever parsed for its text and never shown.
    html: str = cmarkgfm.markdown_to_html_with_extensions(
        text, options=Options.CMARK_OPT_UNSAFE, extensions=["table", "autolink", "strikethrough"]
    )
    return html


def read_markdown(text: str) -> list[Passage]:
    return read_html(markdown_to_html(text))


def read_html(html: str) -> list[Passage]:
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "nav", "footer", "svg"])
    return list(_passages(tree))


def read_page(html: str) -> Page:
    tree = LexborHTMLParser(html)
    main = next(filter(None, map(tree.css_first, (".td-content", "article", "main", "body"))), None)
    heading = (main.css_first("h1") if main else None) or tree.css_first("h1")
    named = tree.css_first("title")
    title = heading.text() if heading else named.text().rsplit(" | ", 1)[0] if named else ""
    return Page(
        title=" ".join(title.split()),
        url=_value(tree, 'link[rel="canonical"]', "href") or _value(tree, '[property="og:url"]', "content"),
        published=_value(tree, '[property="article:published_time"]', "content")
        or _value(tree, "time[datetime]", "datetime"),
        passages=read_html(main.html or "") if main else [],
    )


def _value(tree: LexborHTMLParser, selector: str, attribute: str) -> str:
    node = tree.css_first(selector)
    return (node.attributes.get(attribute) or "") if node else ""


def _passages(tree: LexborHTMLParser) -> Iterator[Passage]:
    asides = {node.mem_id for node in tree.css(":is(blockquote, aside, figure, .alert) :is(p, li)")}
    for node in tree.css(_PASSAGES):
        # The paragraphs of a list item are part of that item.
        if node.tag == "p" and node.parent is not None and node.parent.tag in ("li", "td", "dd"):
            continue
        if passage := _passage(node, node.mem_id in asides):
            yield passage


def _passage(node: LexborNode, aside: bool) -> Passage | None:
    # A nested list gives passages of its own.
    parts = [node]
    if node.tag == "li":
        parts = [child for child in node.iter(include_text=True) if child.tag not in ("ul", "ol", "pre")]
    text = " ".join("".join(part.text() for part in parts if not part.is_comment_node).split())
    if not text:
        return None
    marked = [found for part in parts if part.is_element_node for found in part.css("a[href], code")]
    links = (Link(found.text(), found.attributes["href"] or "") for found in marked if found.tag == "a")
    code = (found.text() for found in marked if found.tag == "code" and node.tag != "pre")
    return Passage(node.tag or "p", text, tuple(links), tuple(code), aside)
