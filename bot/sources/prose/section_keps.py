"""Which KEPs a section of a release post is about, as opposed to those that it names in passing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bot.sources.prose.document import Passage
from bot.sources.prose.references import KepReference, kep_references
from bot.text.sentences import sentences

_CREDIT = re.compile(
    r"\bwork (?:was|is|has been)(?: being)? done\b|\b(?:led|driven) by\b|工作.{0,40}(?:完成|一部分)|牵头"
    r"|一環として|主導|일환으로|주도한"
)
_POINTER = re.compile(
    r"\b(?:more|details?|detailed|refer to|tracked as|see)\b|更多|详情|详细|参阅|参见", re.I
)
# Whatever a sentence names after these words is another feature.
_ASIDE = re.compile(
    r"\b(?:buil(?:ds?|t|ding) (?:up)?on|unlike|follow-?up|related|replac(?:es|ing|ed by)|supersede[sd]"
    r"|see also|similar to|depends on|complements|alongside|leaving|future|separately)\b"
    r"|不同于|取代|只留下|未来",
    re.I,
)
_LONGEST_POINTER = 200


def credit_sentences(prose: Iterable[Passage]) -> list[Passage]:
    """The sentences that say "This work was done as part of KEP #1287 led by SIG Node"."""
    crediting = (passage for passage in prose if _CREDIT.search(passage.text))
    return [_excerpt(passage, filter(_CREDIT.search, sentences(passage.text))) for passage in crediting]


def all_keps(passages: Iterable[Passage]) -> list[KepReference]:
    return list(dict.fromkeys(found for passage in passages for found in kep_references(passage)))


def uncredited_keps(prose: Sequence[Passage]) -> list[KepReference]:
    """The KEPs that a closing "find more in" names, or else those named most."""
    paragraphs = (passage for passage in prose if passage.tag == "p" and kep_references(passage))
    naming = [part for p in paragraphs if kep_references(part := _excerpt(p, sentences(p.text)))]
    if not naming:
        return []
    if _POINTER.search(naming[-1].text) and len(naming[-1].text) < _LONGEST_POINTER:
        return kep_references(naming[-1])
    counts = Counter(found for passage in naming for found in kep_references(passage))
    most = max(counts.values())
    return [found for found, count in counts.items() if count == most]


def _excerpt(passage: Passage, chosen: Iterable[str]) -> Passage:
    """Some of a passage's sentences, without their asides, and the links that begin in them."""
    text = " ".join(_ASIDE.split(sentence, maxsplit=1)[0] for sentence in chosen)
    return Passage(passage.tag, text, tuple(link for link in passage.links if link.text[:12] in text))
