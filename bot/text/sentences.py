"""Find where sentences end, in English and Chinese."""

import re
from collections.abc import Iterator

# A full stop counts only before a space, so that v1.35 and k8s.io stay whole.
_END = re.compile(r"""[.!?]+["'”’)]*(?= )|[。！？]+[”’）」]*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|a\.?k\.?a|cf|incl|approx|Inc|Dr|Mrs?|Ms|St|U\.S)|\.\.)\.$"
)
_LONGEST_ASIDE = 200


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        if not _runs_on(text[start : end.end()], text[end.end() : end.end() + 2]):
            yield text[start : end.end()].strip()
            start = end.end()
    if rest := text[start:].strip():
        yield rest


def first_sentence(summary: str) -> str:
    return next(sentences(summary), "")


def _runs_on(sentence: str, following: str) -> bool:
    if _ABBREVIATION.search(sentence[-9:]):
        return True
    # Names such as kubectl open sentences in lower case, so case decides only in the doubtful places.
    if sentence.endswith(("etc.", "!", '"', "'", "”", ")")) and following.strip()[:1].islower():
        return True
    tail = sentence[-_LONGEST_ASIDE:]
    return tail.rfind("(") > tail.rfind(")")
