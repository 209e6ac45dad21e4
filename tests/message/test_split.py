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


def outline(*blocks):
    return [[piece.text for piece in part.blocks] for part in split(Message(blocks), fits)]


def test_a_list_that_goes_on_repeats_its_heading():
    assert outline(block("SIG", Kind.HEADING), *map(block, "abcdefg")) == [
        ["SIG", "a", "b", "c"],
        ["SIG, continued", "d", "e", "f"],
        ["SIG, continued", "g"],
    ]


def test_a_closing_button_is_not_left_alone():
    assert outline(*map(block, "abcd"), block("Share", Kind.BUTTON)) == [["a", "b", "c"], ["d", "Share"]]


@given(st.lists(st.builds(block, st.text("ab", min_size=1, max_size=25), st.sampled_from(Kind)), min_size=1))
def test_any_blocks_arrive_whole_and_in_order(blocks):
    parts = split(Message(tuple(blocks)), fits)
    assert all(map(fits, parts))
    assert [piece for part in parts for piece in part.blocks if "continued" not in piece.text] == blocks
