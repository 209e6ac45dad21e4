"""Put a sentence at the head of a reply."""

from dataclasses import replace

from bot.commands.request import Request
from bot.message import Kind, Message, Span
from bot.model.exchange import Reply


def led(request: Request, reply: Reply, name: str, *, joined: bool = False, **values: object) -> Reply:
    """`name` is a macro of `leads.xml.j2`, and `values` are its arguments."""
    return opened(reply, request.reply("lead", name=name, values=values).message, joined=joined)


def opened(reply: Reply, opening: Message, *, joined: bool = False) -> Reply:
    """Put the opening under the title: as a paragraph of its own, or joined to the reply's first."""
    blocks = list(reply.message.blocks)
    place = next((place for place, block in enumerate(blocks) if block.kind is not Kind.TITLE), len(blocks))
    if joined and place < len(blocks):
        spans = (*opening.blocks[0].spans, Span(" "), *blocks[place].spans)
        blocks[place] = replace(blocks[place], spans=spans)
    else:
        blocks[place:place] = opening.blocks
    return replace(reply, message=replace(reply.message, blocks=tuple(blocks)))
