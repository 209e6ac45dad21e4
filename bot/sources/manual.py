"""The pages of the Kubernetes documentation that mark a section with its feature gate."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from bot.model.addresses import DOCS_URL
from bot.model.manual import ManualSection
from bot.sources.prose.hugo import read_hugo
from bot.sources.prose.paragraphs import section_paragraphs
from bot.sources.source import File
from bot.sources.yamlfile import scalar, split_front_matter
from bot.summary import Origin, Paragraph, feature_summary
from bot.text.decoding import decode

_OPENING = 3000  # characters
_FIELD = "feature_gate_name"
_MARK = re.compile(rf'{_FIELD}="(\w+)"[^}}]*\}}\}}')
# Code is matched too, so that a comment in it is not taken for a heading.
_HEADING = re.compile(r"\n(?:```(?s:.*?)\n```|##+ +(.+))")
_ANCHOR = re.compile(r"\s*\{#([^{}\s]+)\}\s*$")


def read_manual(file: File[ManualSection]) -> Iterator[ManualSection]:
    for section, text in marked_sections(file):
        summary = feature_summary(section.title, manual_paragraphs(text), sequel=False)
        yield replace(
            section, summary=summary.text, summary_score=summary.score, runners_up=summary.runners_up
        )


def manual_paragraphs(markdown: str) -> list[Paragraph]:
    return section_paragraphs(read_hugo(markdown), Origin.MANUAL)


def marked_sections(file: File[ManualSection]) -> Iterator[tuple[ManualSection, str]]:
    """Each with the Markdown that follows its mark."""
    # The site has thousands of pages, and only about a hundred have a mark.
    if _FIELD.encode() not in file.data:
        return
    header, body = split_front_matter(decode(file.data))
    path = PurePosixPath(file.name)
    page = f"{DOCS_URL}/{path.parent if path.stem.lstrip('_') == 'index' else path.with_suffix('')}/".lower()
    headings = [heading for heading in _HEADING.finditer(body) if heading[1]]
    for mark in _MARK.finditer(body):
        above = next((heading[1] for heading in reversed(headings) if heading.end() < mark.start()), "")
        # A shortcode in a heading is one of the site's stock headings, such as "Before you begin".
        if above and "{{" not in above:
            title, anchor = _title_and_anchor(above)
            section = ManualSection(mark[1], f"{page}#{anchor}", title)
        else:
            section = ManualSection(mark[1], page, scalar(header.get("title")), whole_page=True)
        end = next((heading.start() for heading in headings if heading.start() > mark.end()), len(body))
        yield section, body[mark.end() : min(end, mark.end() + _OPENING)]


def _title_and_anchor(heading: str) -> tuple[str, str]:
    given = _ANCHOR.search(heading)
    title = _ANCHOR.sub("", heading).replace("`", "").strip()
    return title, given[1] if given else re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
