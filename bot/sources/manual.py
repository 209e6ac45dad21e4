"""The pages of the Kubernetes documentation that mark a section with its feature gate."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from bot.model.manual import ManualSection
from bot.sources.source import File
from bot.sources.yamlfile import scalar, split_front_matter
from bot.text.decoding import decode

_DOCS = "https://kubernetes.io/docs"
_FIELD = "feature_gate_name"
_MARK = re.compile(rf'{_FIELD}="(\w+)"[^}}]*\}}\}}')
# Code is matched too, so that a comment in it is not taken for a heading.
_HEADING = re.compile(r"\n(?:```(?s:.*?)\n```|##+ +(.+))")
_ANCHOR = re.compile(r"\s*\{#([^{}\s]+)\}\s*$")


def read_manual(file: File[ManualSection]) -> Iterator[ManualSection]:
    # The site has thousands of pages, and only about a hundred have a mark.
    if _FIELD.encode() not in file.data:
        return
    header, body = split_front_matter(decode(file.data))
    path = PurePosixPath(file.name)
    page = f"{_DOCS}/{path.parent if path.stem.lstrip('_') == 'index' else path.with_suffix('')}/".lower()
    headings = [heading for heading in _HEADING.finditer(body) if heading[1]]
    for mark in _MARK.finditer(body):
        above = next((heading[1] for heading in reversed(headings) if heading.end() < mark.start()), "")
        # A shortcode in a heading is one of the site's stock headings, such as "Before you begin".
        if above and "{{" not in above:
            title, anchor = _title_and_anchor(above)
            yield ManualSection(mark[1], f"{page}#{anchor}", title)
        else:
            yield ManualSection(mark[1], page, scalar(header.get("title")), whole_page=True)


def _title_and_anchor(heading: str) -> tuple[str, str]:
    given = _ANCHOR.search(heading)
    title = _ANCHOR.sub("", heading).replace("`", "").strip()
    return title, given[1] if given else re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
