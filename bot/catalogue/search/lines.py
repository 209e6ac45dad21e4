"""Many short strings kept as one long one, which takes no time to set up and little to scan."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from os.path import commonprefix


class Lines:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self._text = "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def holding(self, part: str) -> Iterator[tuple[int, int]]:
        """The line and the column of each occurrence."""
        at = self._text.find(part)
        while at >= 0:
            line = bisect_right(self._starts, at) - 1
            yield line, at - self._starts[line]
            at = self._text.find(part, at + 1)


class WordLists:
    def __init__(self, lists: Iterable[Sequence[str]]) -> None:
        self._lines = Lines([f" {' '.join(words)} " for words in lists])

    def ranks(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Each list that holds one of the words, and its place there. Quick if they begin alike."""
        wanted = tuple(f" {word} " for word in words)
        for place, column in self._lines.holding(commonprefix(wanted)):  # noqa: RUF071 (not paths)
            line = self._lines.lines[place]
            if line.startswith(wanted, column):
                yield place, line.count(" ", 0, column)
