import multiprocessing
import os
import signal
import sys
from collections import Counter

import pytest

from bot.sources.parallel_map import parallel_map

NAMES = [str(number) for number in range(400)]


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


def test_another_process_reads_half_and_results_come_in_order():
    names, readers = zip(*parallel_map(lambda name: (name, os.getpid()), NAMES), strict=True)
    assert list(names) == NAMES
    assert sorted(Counter(readers).values()) == [200, 200]


def test_nothing_is_lost_when_the_other_process_dies():
    first = os.getpid()

    def read(name):
        if name == "101" and os.getpid() != first:
            os._exit(1)
        return name, os.getpid() != first

    names, by_other = zip(*parallel_map(read, NAMES), strict=True)
    assert (list(names), sum(by_other)) == (NAMES, 50)


def test_an_error_is_raised_here_and_leaves_no_process():
    first = os.getpid()
    results = parallel_map(
        lambda name: int(name) if os.getpid() == first else signal.pause(), ["0", "bad", *NAMES]
    )
    assert (next(results), len(multiprocessing.active_children())) == (0, 1)
    results.close()
    assert not multiprocessing.active_children()
    with pytest.raises(ValueError, match="bad"):
        list(parallel_map(int, ["0", "bad", *NAMES]))
    assert not multiprocessing.active_children()
