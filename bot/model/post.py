"""Blog posts: as read from their text, and once tied to KEPs and SIGs."""

import re
from datetime import datetime
from enum import StrEnum

from msgspec import field

from bot.model.frozen import Frozen
from bot.model.version import RETIREMENTS, Stage, Version

_FATE = re.compile(
    r"deprecat|remov|withdraw|retire|no longer|弃用|废弃|移除|删除|非推奨|削除|중단|제거", re.I
)


class PostKind(StrEnum):
    ANNOUNCEMENT = "announcement"
    PREVIEW = "preview"
    POST = "post"


def with_fate(title: str, stage: Stage | None) -> str:
    """Adds that the thing is deprecated or removed, unless the title says so."""
    going = stage in RETIREMENTS and not _FATE.search(title)
    return f"{title} ({stage})" if going else title


class Mention(Frozen):
    """A post's statement that a feature reaches a stage in the post's release."""

    title: str
    kep: int | None
    stage: Stage | None
    sigs: tuple[str, ...] = ()
    summary: str = ""  # one sentence on what it does; empty where the post only lists it
    caution: str = ""  # one sentence on what it may break
    breaking: bool = False  # it has a caution, or something is deprecated or removed
    highlight: bool = False  # the post puts it in its spotlight
    summary_score: float = 0.0  # how well `summary` says what it does
    removal_in: Version | None = None  # the later release in which, by the post, the thing is to go
    runners_up: tuple[tuple[str, float], ...] = ()  # the next best sentences after `summary`, with scores

    @property
    def label(self) -> str:
        """Its title, which under "Deprecations" may be a bare "cgroup v1 support" that reads as good news."""
        return with_fate(self.title, self.stage)

    @property
    def line(self) -> str:
        """The sentence to show after its title."""
        return self.caution or self.summary


class Post(Frozen):
    key: str  # the same for one post in the feed and the archive, also after it is re-dated
    url: str
    title: str
    published: datetime | None = None
    kind: PostKind = PostKind.POST
    release: Version | None = None
    name: str = ""  # the release's name, in an announcement
    summary: str = ""
    mentions: tuple[Mention, ...] = ()
    sigs: tuple[str, ...] = ()  # best first; none means "General"
    keps: tuple[int, ...] = ()  # the KEPs that the post is about, best first
    terms: tuple[str, ...] = ()  # single search terms
    line: str = ""  # like `summary`, but never a list of headings, and empty unless it is likely to be good

    @property
    def ranked_mentions(self) -> list[Mention]:
        """What breaks, then the highlights, and last the merely listed."""
        return sorted(
            self.mentions, key=lambda m: (not m.caution, not m.breaking, not m.highlight, not m.line)
        )


class RawMention(Frozen):
    """A Mention as the post writes it, before it is checked against the KEPs."""

    title: str
    stage: Stage | None
    keps: tuple[int, ...] = ()  # two when a link's target and its label disagree
    groups: tuple[str, ...] = ()  # as written, such as "sig api machinery"
    gates: tuple[str, ...] = ()
    final: bool = False  # a removal that the post says cannot be undone
    summary: str = ""
    caution: str = ""
    breaking: bool = False
    highlight: bool = False
    summary_score: float = 0.0
    removal_in: Version | None = None
    runners_up: tuple[tuple[str, float], ...] = ()


class Article(Frozen):
    """A post as its own text tells it, with the clues that `catalogue.attribution` weighs."""

    post: Post  # as yet without mentions, SIGs, KEPs and terms
    checksum: int = 0  # of the feed item, so that an unchanged one is not read again
    guid: str = ""  # of the feed item, if no other item has it
    claims: tuple[RawMention, ...] = ()  # of an announcement or a preview; the rest is for ordinary posts
    stage: Stage | None = None  # the one in its title
    gates: tuple[str, ...] = ()  # names that may be feature gates
    keps: dict[int, int] = field(default_factory=dict)  # how many passages point at each KEP
    groups: dict[str, int] = field(default_factory=dict)  # how strongly each SIG or WG is credited
    repos: dict[str, int] = field(default_factory=dict)  # links into each repository or project site
    words: dict[str, int] = field(default_factory=dict)  # uses of the commonest words, per 1,000 words
    summary_score: float = 0.0  # how likely the post's line is to be a good one
    line_score: float = 0.0  # the same for `post.line`, which is not yet held to a standard
    readable: bool = True  # false in a language whose release posts the bot cannot take apart
