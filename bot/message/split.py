"""Split a long message between its items, so that each part fits a platform."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.message import Block, Kind, Message

Fits = Callable[[Message], bool]


def split(message: Message, fits: Fits) -> list[Message]:
    """The message's own blocks, in order, as parts that fit. Its thread is left to the caller."""
    if fits(whole := Message(message.blocks)):
        return [whole]
    blocks = tuple(piece for block in message.blocks for piece in _pieces(block, fits))
    parts = []
    while blocks:
        count = _how_many_fit(blocks, fits)
        # A heading belongs with what follows it.
        if 1 < count < len(blocks) and blocks[count - 1].kind is Kind.HEADING:
            count -= 1
        parts.append(Message(blocks[:count]))
        blocks = blocks[count:]
    return parts


def _how_many_fit(blocks: tuple[Block, ...], fits: Fits) -> int:
    counts = range(1, len(blocks) + 1)
    return max(1, bisect_left(counts, True, key=lambda count: not fits(Message(blocks[:count]))))


def _pieces(block: Block, fits: Fits) -> Iterator[Block]:
    """Halve a block that is too long even alone."""
    if fits(Message((block,))):
        yield block
    elif len(block.spans) > 1:
        middle = len(block.spans) // 2
        yield from _pieces(replace(block, spans=block.spans[:middle]), fits)
        yield from _pieces(replace(block, spans=block.spans[middle:]), fits)
    elif len(text := block.text) > 1:
        middle = len(text) // 2
        cut = text.rfind(" ", middle // 2, middle) + 1 or middle
        for half in (text[:cut], text[cut:]):
            yield from _pieces(replace(block, spans=(replace(block.spans[0], text=half),)), fits)
    else:
        yield block
