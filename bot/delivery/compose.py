"""Write a subscriber's digest."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from bot.message import Block, Kind, Message
from bot.message.templates import Templates
from bot.model.catalogue import Catalogue
from bot.model.change import Change
from bot.model.subscription import ALL, Cadence
from bot.news.arrange import arrange
from bot.news.digest import Digest
from bot.news.edition import Edition
from bot.news.untold import untold

# Someone who picked this few SIGs wants to read them all, in one message.
_FEW_SIGS = 3


class Composer:
    def __init__(self, templates: Templates, catalogue: Callable[[], Catalogue]) -> None:
        self._templates = templates
        self.catalogue = catalogue

    def digest(
        self,
        changes: Sequence[Change],
        sigs: frozenset[str],
        watches: frozenset[str],
        cadence: Cadence,
        direct: bool,
        edition: Edition | None = None,
    ) -> Message | None:
        """None when the changes come to nothing. A long digest has each SIG's detail in its thread."""
        catalogue = self.catalogue()
        digest = arrange(changes, sigs, watches, catalogue, edition)
        if digest.is_empty:
            return None
        if direct:
            threaded = digest.is_long and (ALL in sigs or len(sigs) > _FEW_SIGS)
        else:
            threaded = digest.is_long or any(release.is_new for release in digest.releases)
        message = self._templates.render(
            "digest",
            digest=digest,
            sigs=sigs,
            cadence=cadence,
            direct=direct,
            threaded=threaded,
            catalogue=catalogue,
        )
        return completed(message, digest, self._templates, catalogue)


def completed(
    message: Message,
    digest: Digest,
    templates: Templates,
    catalogue: Catalogue,
    *,
    with_sections: bool = True,
) -> Message:
    """With the news that an operator's template does not know, ahead of its closing notes."""
    rest = untold(digest, message, with_sections=with_sections)
    if not rest:
        return message
    added = templates.render("digest_untold", untold=rest, catalogue=catalogue).blocks
    blocks = message.blocks
    end = max((place + 1 for place, block in enumerate(blocks) if block.kind is not Kind.NOTE), default=0)
    thread = (Message(_without_bare_headings(reply.blocks)) for reply in message.thread)
    return Message(
        (*_without_bare_headings(blocks[:end]), *added, *blocks[end:]),
        tuple(one for one in thread if one.blocks),
    )


def _without_bare_headings(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Such a template heads a SIG's section also when it can show nothing of it."""
    return tuple(
        block
        for block, following in zip_longest(blocks, blocks[1:])
        if block.kind is not Kind.HEADING or (following and following.kind is not Kind.HEADING)
    )
