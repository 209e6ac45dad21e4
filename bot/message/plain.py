"""A message as plain text."""

from collections.abc import Callable

from bot.message import Block, Kind, Message, Span, Style

_RUN_ON = (Kind.ITEM, Kind.BUTTON, Kind.NOTE)


def plain(message: Message, prefix: str = "", *, links: bool = True) -> str:
    """`prefix` goes before each command, as in "!k8s ". Without `links`, a link is just its label."""

    def show(span: Span) -> str:
        if span.style is Style.COMMAND:
            return f"`{prefix}{span.text}`"
        return f"{span.text} ({span.url})" if links and span.url and span.url != span.text else span.text

    return lay_out(message, show)


def lay_out(message: Message, show: Callable[[Span], str]) -> str:
    """The lines of a message and its thread, with each span written by `show`."""
    lines: list[str] = []
    previous = None
    for block in (*message.blocks, *(block for reply in message.thread for block in reply.blocks)):
        if previous and _needs_gap(previous, block):
            lines.append("")
        text = "".join(map(show, block.spans))
        if block.kind is Kind.ITEM:
            text = "• " + text.replace("\n", "\n  ")
        elif block.kind is Kind.BUTTON:
            text = f"{text}: {show(Span(block.command, Style.COMMAND))}"
        lines.append(text)
        previous = block
    return "\n".join(lines)


def _needs_gap(previous: Block, block: Block) -> bool:
    if block.kind in (Kind.TITLE, Kind.HEADING):
        return True
    if previous.kind in (Kind.TITLE, Kind.HEADING):
        return False
    if block.kind is Kind.ITEM and previous.kind is Kind.PARAGRAPH:
        return False
    return not (block.kind is previous.kind and block.kind in _RUN_ON)
