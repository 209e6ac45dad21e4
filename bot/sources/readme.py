"""A KEP's README, reduced to search terms, identifiers and references to other KEPs."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from bot.model.readme import Readme
from bot.sources.readme_sections import ReadmePart, Sections
from bot.text.words import FILLER_WORDS, split_words, stems

_MOST_TERMS = 150
_MOST_NAMES = 50
_MOST_GIST = 45
_MOST_PURPOSE = 250
_HALF_WORTH_AFTER = 250  # words

_WEIGHTS = {ReadmePart.SUMMARY: 6, ReadmePart.PURPOSE: 2, ReadmePart.DESIGN: 1}

_URL = re.compile(r"https?://\S+")
_SEPARATORS = str.maketrans(dict.fromkeys(string.punctuation.replace("-", ""), " "))
_IDENTIFIER = re.compile(
    r"[A-Za-z][A-Za-z\d]*(?:[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}|[A-Z]{2}v\d)[A-Za-z\d]*"  # hostUsers, HPAScale
    r"|(?:--)?[a-z]+(?:-[a-z\d]+){2,}|--[a-z]+(?:-[a-z\d]+)?"  # full-pcpus-only, --dry-run
)
_GATE_TALK = re.compile(r"[Ff]eature[- ]?(?:[Gg]ate|[Ff]lag)")


def index_readme(document: Sections, number: int | None) -> Readme:
    """`number` is the KEP's own, which does not count as a reference."""
    parts = (*_WEIGHTS, ReadmePart.CODE, ReadmePart.ROLLOUT)
    blocks = {part: list(map(_tokens, document.texts[part])) for part in parts}
    tokens = {part: Counter(chain.from_iterable(blocks[part])) for part in parts}
    return Readme(
        terms=_terms(tokens),
        names=_names(tokens, document),
        keps=_others(document.references, number),
        successors=_others(document.successors, number),
        heading=document.heading,
        removal_in=document.removal_in,
        gist=_gist("\n".join(document.texts[ReadmePart.SUMMARY])),
        purpose=_purpose(block for part in _WEIGHTS for block in blocks[part]),
    )


def _tokens(text: str) -> list[str]:
    plain = _URL.sub(" ", text).encode("ascii", "replace").decode()
    return plain.translate(_SEPARATORS).split()


def _terms(tokens: dict[ReadmePart, Counter[str]]) -> tuple[str, ...]:
    weights: dict[str, int] = {}
    for part, weight in _WEIGHTS.items():
        for token, count in tokens[part].items():
            for word in _words(token):
                weights[word] = weights.get(word, 0) + weight * count
    words = sorted(weights, key=weights.__getitem__, reverse=True)[: 3 * _MOST_TERMS]
    totals: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for word, stem in zip(words, stems(words), strict=True):
        totals[spelling.setdefault(stem, word)] += weights[word]
    return tuple(word for word, total in totals.most_common(_MOST_TERMS) if total > 1)


def _purpose(blocks: Iterable[list[str]]) -> str:
    """Authors say first what a feature is for, so the later a word comes, the less it counts."""
    weights: dict[str, float] = defaultdict(float)
    before = 0
    for block in blocks:
        weight = 1 / (1 + (before + len(block) / 2) / _HALF_WORTH_AFTER)
        before += len(block)
        for word in chain.from_iterable(map(_words, block)):
            weights[word] += weight
    totals: dict[str, float] = defaultdict(float)
    for stem, weight in zip(stems(list(weights)), weights.values(), strict=True):
        totals[stem] += weight
    # Equals go in alphabetical order, so that no sentence survives.
    return " ".join(sorted(sorted(totals), key=totals.__getitem__, reverse=True)[:_MOST_PURPOSE])


@lru_cache(maxsize=20_000)
def _words(token: str) -> tuple[str, ...]:
    """The words in a token that are worth a search. An identifier counts by its parts."""
    return tuple(filter(_is_term, split_words(token)))


def _is_term(word: str) -> bool:
    return word not in FILLER_WORDS and 1 < len(word) < 40 and word[0].isalpha()


def _gist(summary: str) -> tuple[str, ...]:
    words = dict.fromkeys(filter(_is_term, split_words(_URL.sub(" ", summary))))
    return tuple(sorted(list(words)[:_MOST_GIST]))


def _names(tokens: dict[ReadmePart, Counter[str]], document: Sections) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    gates: set[str] = set()
    for part, found in tokens.items():
        for token, count in found.items():
            if ("-" in token or not token[1:].islower()) and len(token) < 70 and _IDENTIFIER.fullmatch(token):
                counts[token] += count
        for block in document.texts[part]:
            if "eature" in block and _GATE_TALK.search(block):
                gates.update(token for token in _tokens(block) if token[0].isupper())
    del counts["--feature-gates"]
    # A name that prose uses only once is a passing remark.
    ranked = [
        name
        for name, count in counts.most_common()
        if count > 1 or name in gates or name in tokens[ReadmePart.CODE]
    ]
    return (*ranked[:_MOST_NAMES], *[name for name in ranked[_MOST_NAMES:] if name in gates][:10])


def _others(numbers: list[int], own: int | None) -> tuple[int, ...]:
    return tuple(number for number, _ in Counter(numbers).most_common() if number not in (own, 0))
