import multiprocessing
import os

import pytest

from bot.sources.sharing import shared_map

NAMES = [str(number) for number in range(400)]


def test_results_come_in_order():
    assert list(shared_map(int, NAMES)) == list(range(400))


def test_nothing_is_lost_when_the_other_process_dies():
    first = os.getpid()

    def read(name):
        if name == "101" and os.getpid() != first:
            os._exit(1)
        return int(name)

    assert list(shared_map(read, NAMES)) == list(range(400))


def test_an_error_is_raised_here_and_leaves_no_process():
    with pytest.raises(ValueError, match="bad"):
        list(shared_map(int, ["0", "bad", *NAMES]))
    assert not multiprocessing.active_children()
