"""What an operator's template left out because it was written before that kind of news existed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar
from urllib.parse import unquote

from bot.message import Kind, Message
from bot.model.change import Change
from bot.news.clusters import ClusterNews
from bot.news.digest import Digest
from bot.news.sections import Section, Theme

# The first release's templates were given these, so leaving one out is the operator's choice.
_ALWAYS_KNOWN = (Theme.SHIPPED, Theme.SLIPPED, Theme.WITHDRAWN, Theme.PLANNED, Theme.PROPOSED, Theme.POSTS)


Linked = TypeVar("Linked", Change, ClusterNews)


@dataclass(frozen=True)
class Untold:
    digest: Digest
    credits: list[str]
    command: str  # for the lines that there was no room for

    def __bool__(self) -> bool:
        return bool(self.credits or self.command) or not self.digest.is_empty


def untold(digest: Digest, message: Message, *, with_sections: bool) -> Untold:
    """The newer parts of a digest that the message, with its thread, does not link to."""
    blocks = [block for part in (message, *message.thread) for block in part.blocks]
    links = {unquote(span.url) for block in blocks for span in block.spans if span.url}
    text = " ".join(block.text for block in blocks if block.kind is not Kind.TITLE)

    def is_missing(url: str, title: str) -> bool:
        return unquote(url) not in links if url.startswith("http") else title.replace("`", "") not in text

    def missing(items: Iterable[Linked]) -> list[Linked]:
        return [item for item in items if is_missing(item.url, item.title)]

    def rest(section: Section) -> Section:
        groups = (
            replace(group, lines=[one for one in group.lines if is_missing(one.change.url, one.change.title)])
            for group in section.groups
            if group.theme not in _ALWAYS_KNOWN
        )
        return Section(section.sig, [], [], [], [group for group in groups if group.lines])

    left_out = Digest(
        cluster_news=missing(digest.cluster_news),
        deadlines=missing(digest.deadlines),
        warnings=missing(digest.warnings),
        prereleases=missing(digest.prereleases),
        other_releases=missing(digest.other_releases),
        other_minors=missing(digest.other_minors),
        sections=[one for one in map(rest, digest.sections if with_sections else ()) if one.groups],
        edition=digest.edition,
    )
    has_way = not with_sections or any(block.command.endswith(" full") for block in blocks)
    credits = [url for url in digest.credits(digest.sections) if url not in links]
    return Untold(left_out, credits, "" if has_way else digest.command_for(digest.sections))
