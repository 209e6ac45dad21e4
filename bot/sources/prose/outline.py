"""A release post's sections, and which of them group features rather than describe one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.model.version import Stage
from bot.sources.prose.document import Passage
from bot.sources.prose.stage_words import maturities, retirements, without_stage_words

_GROUPING_WORDS = re.compile(
    r"\b(?:a|and|apis?|are|as|at|changes|community|enhancements|enter\w*|featured?|features|for|go(?:es|ing)"
    r"|graduat\w+|highlights|improvements|in|into|introduced|keps|key|kubernetes|list|major|mov\w+|new|notable"
    r"|now|of|other|promot\w+|reaching|release|selected|some|spotlight|on|stage|that|the|themes|this|to|updates"
    r"|v?1\.\d+|what.s)\b"
    r"|功能|特性|增强|改进|进入|阶段|升级|晋升|晋级|毕业|亮点|主要|其他|更新|变更|变化|版本?|状态|[的和与及新为到至中已]",
    re.I | re.ASCII,
)
_SEVERAL = re.compile(r"\b(?:features|enhancements)\b", re.I)


@dataclass
class Section:
    heading: Passage
    parent: "Section | None"
    body: list[Passage] = field(default_factory=list)
    has_children: bool = False

    @cached_property
    def is_group(self) -> bool:
        """Whether the heading names no feature, as in "Features graduating to Stable"."""
        rest = _GROUPING_WORDS.sub("", without_stage_words(self.heading.text))
        return not any(letter.isalpha() for letter in rest)

    @cached_property
    def maturity(self) -> Stage | None:
        """The stage that this section's heading, or the nearest one above, gives all that is under it."""
        text = self.heading.text
        stages = maturities(text)
        if stages and (self.is_group or _SEVERAL.search(text)):
            return stages[0] if len(stages) == 1 and not retirements(text) else None
        if self.is_group and retirements(text):
            return None
        return self.parent.maturity if self.parent else None

    @cached_property
    def retirements(self) -> list[Stage]:
        """The same for "Deprecations" and "Removals", which mostly share a heading."""
        if self.is_group and (retirements(self.heading.text) or maturities(self.heading.text)):
            return retirements(self.heading.text)
        return self.parent.retirements if self.parent else []


def outline(passages: Sequence[Passage]) -> list[Section]:
    """The sections in order. The first holds whatever comes before any heading."""
    sections = [Section(Passage("p", ""), None)]
    for passage in passages:
        if not passage.level:
            sections[-1].body.append(passage)
            continue
        parent = sections[-1]
        while parent.parent and parent.heading.level >= passage.level:
            parent = parent.parent
        parent.has_children = True
        sections.append(Section(passage, parent))
    return sections
