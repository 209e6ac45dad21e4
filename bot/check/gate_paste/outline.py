"""Which keys enclose a place in a paste, going by indentation and brackets."""

import re
from bisect import bisect_right
from dataclasses import dataclass

_TOKEN = re.compile(
    r"^(?P<margin>(?: |- )*+)(?=\S)(?:(?P<heading>[\w./-]++): *+(?:[|>&]\S*+ *+)?$)?"
    r"|(?:(?<![\w.-])(?P<key>[\w.-]++) *+[:=]? *+)?(?P<opening>[\[{])"
    r"|[\]}]",
    re.M,
)
_DEEPEST = 30


@dataclass(frozen=True, slots=True, eq=False)
class OpenKey:
    key: str
    start: int
    column: int | None  # None: a bracket ends it, whatever the indentation
    parent: "OpenKey | None"


class Outline:
    def __init__(self, text: str) -> None:
        self._starts = [0]
        self._blocks: list[OpenKey | None] = [None]
        block: OpenKey | None = None
        brackets: list[OpenKey] = []
        for token in _TOKEN.finditer(text):
            if token["opening"]:
                brackets.append(block := OpenKey(token["key"] or "", token.start(), None, block))
            elif token["margin"] is None:
                block = brackets.pop().parent if brackets else block
            else:
                column = len(token["margin"])
                while block and block.column is not None and block.column >= column:
                    block = block.parent
                self._mark(token.start(), block)
                if token["heading"]:
                    block = OpenKey(token["heading"], token.start(), column, block)
            self._mark(token.end(), block)

    def _mark(self, position: int, block: OpenKey | None) -> None:
        self._starts.append(position)
        self._blocks.append(block)

    def block_at(self, position: int) -> OpenKey | None:
        return self._blocks[bisect_right(self._starts, position) - 1]

    def keys_at(self, position: int) -> list[tuple[str, int]]:
        """Each enclosing key and where it stands, innermost first."""
        keys, block = [], self.block_at(position)
        for _ in range(_DEEPEST):
            if block is None:
                break
            if block.key:
                keys.append((block.key, block.start))
            block = block.parent
        return keys
