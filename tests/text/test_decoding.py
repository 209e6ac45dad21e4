import pytest

from bot.text.decoding import decode

TEXT = "title: Zoë’s café\nnext line\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_the_same(encoding, ending):
    assert decode(TEXT.replace("\n", ending).encode(encoding)) == TEXT


def test_one_damaged_byte_does_not_garble_the_rest():
    assert decode("调度 ".encode() + b"\xff") == "调度 \ufffd"
