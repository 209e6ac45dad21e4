"""Hugo's additions to Markdown, turned into the plain Markdown and HTML that a reader would see."""

import re

from bot.sources.prose.document import Passage, read_markdown

_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w/-]++)([^{}]*?)[>%]\}\}")
_ARGUMENT = re.compile(r'(\w+)="([^"]*)"')
_ANCHOR = re.compile(r"\{#[^{}\s]+\}[ \t]*$", re.M)
_WRAPPERS = {
    **dict.fromkeys(("alert", "caution", "note", "pageinfo", "warning"), "aside"),
    **dict.fromkeys(("highlight", "mermaid"), "pre"),
}


def read_hugo(body: str) -> list[Passage]:
    # Text pasted from a browser has no-break spaces, after which "##" would begin no heading.
    body = body.replace("\xa0", " ")
    if "{#" in body:
        body = _ANCHOR.sub("", body)
    return read_markdown(_SHORTCODE.sub(_expand, body))


def _expand(shortcode: re.Match[str]) -> str:
    closing, name, arguments = shortcode.groups()
    if name in _WRAPPERS:
        return f"\n\n<{closing}{_WRAPPERS[name]}>\n\n"
    if name == "glossary_tooltip":
        named: dict[str, str] = dict(_ARGUMENT.findall(arguments))
        return named.get("text") or named.get("term_id", "")
    return ""
