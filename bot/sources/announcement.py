"""The features that an announcement or a preview names, each with its KEP, stage and SIGs.

These become evidence in stage histories, so a doubtful stage is left out rather than guessed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.model.post import Claim
from bot.model.sentences import sentences
from bot.model.version import Stage, Version
from bot.sources.document import Passage
from bot.sources.outline import Section
from bot.sources.references import KepReference, gate_names, group_names, kep_references, without_kep_numbers
from bot.sources.stage_words import (
    is_about_another_time,
    maturities,
    retirements,
    stage_in_prose,
    stated_stage,
)

_CREDIT = re.compile(
    r"\bwork (?:was|is|has been)(?: being)? done\b|\b(?:led|driven) by\b|工作.{0,40}(?:完成|一部分)|牵头"
)
_POINTER = re.compile(
    r"\b(?:more|details?|detailed|refer to|tracked as|see)\b|更多|详情|详细|参阅|参见", re.I
)
_FINAL = re.compile(r"\bpermanently\b|\b(?:fully|completely|entirely) removed\b|永久|彻底")
_POLICY = re.compile(r"(?:deprecation|removal) (?:process|policy)|(?:弃用|移除|删除)(?:流程|策略)", re.I)
_STAGE_LABEL = re.compile(r"^(?:alpha|beta|stable|GA)\s*[:：]\s*", re.I)
_SIG_LABEL = re.compile(r"\s*[(（](?:SIG|WG)[ -][^()]*[)）]?$")
_EMPTY_BRACKETS = re.compile(r"[(（\[]\s*[)）\]]")
_LONGEST_TITLE = 120


def read_claims(sections: Sequence[Section], release: Version) -> tuple[Claim, ...]:
    claims: list[Claim] = []
    for section in sections:
        if section.is_group or _is_list_of_keps(section):
            claims += _listed(section, release)
        elif not _POLICY.search(section.heading.text):
            claims += _described(section, release)
    return tuple(dict.fromkeys(claims))


def _is_list_of_keps(section: Section) -> bool:
    items = [passage for passage in section.body if passage.tag == "li"]
    credited = any(_CREDIT.search(passage.text) for passage in section.body)
    return len(items) > 1 and not credited and all(map(kep_references, items))


def _listed(section: Section, release: Version) -> Iterator[Claim]:
    """A group's own list, such as that of all the graduations to stable."""
    retiring = section.retirements
    for item in section.body:
        if (
            item.tag == "p" and len(item.text) < 20
        ):  # "Removals:" above one list, "Deprecations:" above the next
            retiring = (retiring and retirements(item.text)) or retiring
        if item.tag != "li" or item.aside:
            continue
        references = kep_references(item)
        title = _title(_item_title(item))
        if is_about_another_time(next(sentences(item.text)), release):
            stage = None
        elif section.maturity:
            stage = section.maturity
        elif retiring:
            stage = _retirement(title, retiring)
        else:
            stage = stated_stage(item.text) or stage_in_prose([item.text], release)
        is_name = len(item.text) <= _LONGEST_TITLE and (
            section.maturity or (retiring and not title[:1].islower())
        )
        if references or (stage and is_name):
            yield from _claims(title, stage, references[:1], group_names(item.text), [item])


def _item_title(item: Passage) -> str:
    opening = next((link.text for link in item.links if item.text.startswith(link.text.strip())), "")
    return opening if len(_title(opening)) > 10 else next(sentences(item.text))


def _described(section: Section, release: Version) -> Iterator[Claim]:
    """A section about one feature, or about a few that it credits together."""
    heading = section.heading
    prose = [passage for passage in section.body if passage.tag != "pre"]
    credits = [passage for passage in prose if _CREDIT.search(passage.text)]
    stage = _section_stage(section, prose, release)
    references = kep_references(heading) or _all_references(credits)
    if not references:
        if section.has_children:
            return
        references = _pointed_at(prose)
        if not references and not (stage and _is_staged(section, prose)):
            return
        if _is_medley(heading, prose, references):
            stage = None
    credit_lines = [line for credit in credits for line in sentences(credit.text) if _CREDIT.search(line)]
    groups = [name for text in (heading.text, *credit_lines) for name in group_names(text)]
    yield from _claims(_title(heading.text), stage, references, groups, prose)


def _is_staged(section: Section, prose: Sequence[Passage]) -> bool:
    """Whether a section without a KEP is a feature's, and not just prose that happens to name a stage."""
    text = section.heading.text
    return bool(section.maturity or maturities(text) or retirements(text) or any(map(gate_names, prose)))


def _is_medley(heading: Passage, prose: Sequence[Passage], references: Sequence[KepReference]) -> bool:
    """Whether a section runs through features that may each be at another stage."""
    if len(references) != 2:
        return len(references) > 2
    stated = maturities(heading.text)
    return bool(stated) and any(set(maturities(passage.text)) - set(stated) for passage in prose)


def _all_references(passages: Iterable[Passage]) -> list[KepReference]:
    return list(dict.fromkeys(found for passage in passages for found in kep_references(passage)))


def _pointed_at(prose: Sequence[Passage]) -> list[KepReference]:
    """Without a credit: the KEPs that a closing "find more in" names, or else those named most."""
    naming = [passage for passage in prose if passage.tag == "p" and kep_references(passage)]
    if naming and _POINTER.search(naming[-1].text) and len(naming[-1].text) < 200:
        return kep_references(naming[-1])
    counts = Counter(found for passage in naming for found in kep_references(passage))
    return [found for found, count in counts.items() if count == max(counts.values())]


def _section_stage(section: Section, prose: Sequence[Passage], release: Version) -> Stage | None:
    heading = section.heading.text
    if is_about_another_time(heading, release):
        return None
    if section.maturity:
        return (None if retirements(heading) else stated_stage(heading)) or section.maturity
    if section.retirements and (retirements(heading) or not maturities(heading)):
        return _retirement(heading, section.retirements)
    return stated_stage(heading) or stage_in_prose((passage.text for passage in prose), release)


def _retirement(title: str, allowed: Sequence[Stage]) -> Stage | None:
    """Under "Deprecations and removals" only the title tells which: the prose speaks of both."""
    return next(iter(retirements(title)), allowed[0] if len(allowed) == 1 else None)


def _claims(
    title: str,
    stage: Stage | None,
    references: Sequence[KepReference],
    groups: Sequence[str],
    prose: Sequence[Passage],
) -> Iterator[Claim]:
    final = stage is Stage.REMOVED and any(_FINAL.search(passage.text) for passage in prose)
    claim = Claim(title, stage, groups=tuple(dict.fromkeys(groups)), final=final)
    if not references:
        gates = dict.fromkeys(name for passage in prose for name in gate_names(passage))
        yield replace(claim, gates=tuple(gates))
    for found in references:
        yield replace(claim, keps=(found.number, found.label) if found.label else (found.number,))


def _title(text: str) -> str:
    text = _EMPTY_BRACKETS.sub("", without_kep_numbers(_SIG_LABEL.sub("", text)))
    title = _STAGE_LABEL.sub("", " ".join(text.split())).strip(" :：-–—,")
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1].rsplit(" ", 1)[0] + "…"
