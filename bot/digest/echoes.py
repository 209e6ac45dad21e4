"""One thing is told once, though several notes, the announcement and the gate lists may each have it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from bot.catalogue.notes.key_sentences import instructs
from bot.catalogue.notes.kind import ends_a_gate
from bot.digest.gates import GATE_NAME
from bot.digest.line import Line, Mark
from bot.model.version import RETIREMENTS
from bot.model.vulnerability import CVE_ID
from bot.summary import COMPONENT
from bot.text.sentences import first_sentence, sentences
from bot.text.words import split_words, stem_set

_NOTES = ("merged", "noted", "patched")
_CODE = re.compile(r"`(?!kube[\w-]+`)[^` ][^`]*`(?<! `)(?: `[^`]+`| [A-Z]\w+)*")
_REMOVES = re.compile(r"(?<!be )\b(?:remov|drop)")
_OPENING = 6  # words, which two headlines on the same break share
_SAME_STORY = 0.8  # the share of the shorter headline's words
_SAME_ACTION = 70  # percent alike
_SAME_SENTENCE = 0.6
_ENDS = stem_set("removed removal deprecated deprecation disabled dropped served support driver plugin")


def together(lines: Sequence[Line]) -> list[Line]:
    """Of warnings that differ only in what they name, one is told, with a link for each other name."""
    kept: dict[object, Line] = {}
    for line in lines:
        first = kept.setdefault(key := _all_but_its_name(line), line)
        if first is not line:
            name = _CODE.findall(line.headline)[0]
            links = first.links if name in first.headline else (*first.links, (name, line.url))
            kept[key] = replace(first, links=links, credits=first.credits + line.credits)
    return list(kept.values())


def _all_but_its_name(line: Line) -> object:
    is_plain = line.form in _NOTES[:2] and line.is_warning and not (line.feature or line.more)
    if not is_plain or len(_CODE.findall(line.headline)) != 1:
        return id(line)
    words = split_words(f"{_CODE.sub('', line.headline)} {line.detail}")
    return line.form, line.section, line.sigs, line.label, line.component, line.mark, frozenset(words)


def one_for_each_cve(lines: Sequence[Line]) -> list[Line]:
    """A post on a vulnerability is a link under the report of it, which says what to do."""
    kept = [line for line in lines if line.form != "cve-post"]
    for post in (line for line in lines if line.form == "cve-post"):
        ids = set(CVE_ID.findall(post.name))
        for place, line in enumerate(kept):
            if line.mark is Mark.SECURITY and ids & set(CVE_ID.findall(f"{line.headline} {line.detail}")):
                line = replace(line, links=(*line.links, (post.name, post.url)))
                title = min(line.title or line.name, post.name, key=len) if line.credits else line.title
                kept[place] = replace(line, title=title, weight=max(line.weight, post.weight))
                break
        else:
            kept.append(post)
    return kept


def without_echoes(lines: Sequence[Line]) -> list[Line]:
    """Of two lines on one break the weightier stays, and takes on whatever else the other says to do."""
    gone = {gate for line in lines if line.form == "gates-removed" for gate in line.items}
    kept: list[Line] = []
    places: dict[str, list[int]] = defaultdict(list)  # by what two lines on one break have in common
    for line in sorted(lines, key=lambda line: -line.weight):
        line = _without_gates(line, gone) if gone and line.form in _NOTES else line
        names = _CODE.findall(f"{line.headline} {first_sentence(line.detail)}")
        is_note = line.form in _NOTES
        sought = [*names, "post"] if is_note else ["post", "note"]
        near = sorted({place for key in sought for place in places[key]})
        place = next((place for place in near if _tell_one_break(kept[place], line)), None)
        if place is None:
            for key in ([*names, "note"] if is_note else ["post"]) * (line.mark is Mark.BREAKS):
                places[key].append(len(kept))
            kept.append(line)
        else:
            kept[place] = _joined(kept[place], line)
    return kept


def _without_gates(line: Line, gone: set[str]) -> Line:
    """A note need not repeat the list of removed gates."""
    said = sentences(line.detail)
    new = (one for one in said if not (ends_a_gate(one) and gone.issuperset(GATE_NAME.findall(one) or "?")))
    return replace(line, detail=" ".join(new))


def _tell_one_break(one: Line, other: Line) -> bool:
    is_comparable = all(
        line.mark is Mark.BREAKS and (line.form in (*_NOTES, "announced") or line.stage in RETIREMENTS)
        for line in (one, other)
    )
    if not is_comparable or (one.version, one.previous) != (other.version, other.previous):
        return False
    if one.sigs == other.sigs and _ask_the_same(one.detail, other.detail):
        return True
    share = _share(one.headline, other.headline)
    if one.form == other.form:  # Two notes can be much alike, and still be about two flags.
        names = [set(_CODE.findall(line.headline)) for line in (one, other)]
        is_one_fate = _whose_fate(one) == _whose_fate(other)
        return bool(names[0]) and names[0] == names[1] and is_one_fate and share >= _SAME_STORY
    is_of_one_sig = not (one.sigs and other.sigs) or not set(one.sigs).isdisjoint(other.sigs)
    return is_of_one_sig and (share == 1 or _opening(one) == _opening(other))


def _whose_fate(line: Line) -> tuple[set[str], bool]:
    """The programs that it names, and whether it removes anything."""
    said = f"{line.component} {line.headline}".lower()
    return set(re.findall(r"\bkube(?!rnetes)[\w-]+", said)), bool(_REMOVES.search(said))


def _ask_the_same(one: str, other: str) -> bool:
    """Both open with one instruction on the same names."""
    first, second = map(first_sentence, (one, other))
    names, others = ({name for name in _CODE.findall(text) if "v1." not in name} for text in (first, second))
    return bool(names) and names == others and instructs(first) and fuzz.ratio(first, second) >= _SAME_ACTION


def _opening(line: Line) -> list[str]:
    return COMPONENT.sub("", line.headline).lower().split()[:_OPENING]


def _joined(first: Line, other: Line) -> Line:
    """Where only one of them is a note, it has the link that leads to the details."""
    said = list(sentences(first.detail))
    for sentence in sentences(other.detail):
        if instructs(sentence):  # Only the same instruction can stand for one.
            is_new = all(fuzz.ratio(sentence, one) < _SAME_ACTION for one in (first.headline, *said))
        else:
            is_new = not first.detail and _share(sentence, first.headline) < _SAME_SENTENCE
        said += [sentence] * is_new
    is_covered = all(name in first.headline for name in _CODE.findall(other.headline))
    is_covered &= _share(first.headline, other.headline) >= _SAME_STORY
    if first.form == other.form and not is_covered:
        said.append(other.headline)
    return replace(
        first,
        url=other.url if first.form not in _NOTES and other.form in _NOTES else first.url,
        detail=" ".join(said),
        label=other.label if other.label in ("action", "authors") else first.label,
        more=first.more or other.more,
        way_back=first.way_back or other.way_back,
        credits=first.credits + other.credits,
        watched=first.watched or other.watched,
    )


def _share(one: str, other: str) -> float:
    """Of the shorter one's telling words, those that the other has too."""
    words, others = ({one for one in stem_set(text) if not one.isdecimal()} - _ENDS for text in (one, other))
    return len(words & others) / max(min(len(words), len(others)), 2)
