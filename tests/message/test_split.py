from hypothesis import given
from hypothesis import strategies as st

from bot.message import Block, Kind, Message, Span
from bot.message.split import split


def fits(message):
    return len(message.blocks) <= 4 and sum(len(block.text) for block in message.blocks) <= 30


def block(text, kind=Kind.ITEM):
    return Block(kind, (Span(text),))


@given(st.lists(st.text(min_size=1, max_size=80), min_size=1))
def test_every_part_fits_and_nothing_is_dropped(texts):
    parts = split(Message(tuple(map(block, texts))), fits)
    assert all(map(fits, parts))
    assert "".join(piece.text for part in parts for piece in part.blocks) == "".join(texts)


def test_it_splits_between_items_and_keeps_a_heading_with_its_list():
    blocks = (block("a" * 20), block("SIG", Kind.HEADING), block("b" * 20))
    assert split(Message(blocks), fits) == [Message(blocks[:1]), Message(blocks[1:])]
