"""The line under an announcement's or a preview's title. It is a list, as their prose is boilerplate."""

from collections.abc import Sequence

from bot.model.post import PostKind, RawMention
from bot.sources.prose.stage_words import retirements
from bot.summary import Paragraph, listing, tally
from bot.summary.length import is_chinese, joined

_LABELS = {PostKind.PREVIEW: ("Ahead: ", "预告："), PostKind.ANNOUNCEMENT: ("Highlights: ", "亮点：")}


def release_line(kind: PostKind, claims: Sequence[RawMention], opening: Sequence[Paragraph]) -> str:
    """What a preview names, with what breaks first; an announcement's highlights, and its own count."""
    count = tally(opening)
    if kind is PostKind.PREVIEW:
        named = sorted(claims, key=lambda claim: not claim.breaking)
    else:
        named = [claim for claim in claims if claim.highlight]
    chinese = any(is_chinese(claim.title) for claim in named)
    listed = listing(_LABELS[kind][chinese], (_name(claim) for claim in named))
    return joined(listed, count)


def _name(claim: RawMention) -> str:
    """Under "Deprecations", the heading "cgroup v1 support" must not read as good news."""
    if claim.stage and (claim.highlight or (claim.breaking and not retirements(claim.title))):
        return claim.title if claim.stage in claim.title.lower() else f"{claim.title} ({claim.stage})"
    return claim.title
