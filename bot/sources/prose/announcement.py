"""The features that an announcement or a preview names, each with its KEP, stage and SIGs.

These become evidence in stage histories, so a doubtful stage is left out rather than guessed.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.model.post import RawMention
from bot.model.version import RETIREMENTS, VERSION_PATTERN, Stage, Version
from bot.sources.prose.document import Passage
from bot.sources.prose.outline import PostSection, names_no_feature
from bot.sources.prose.paragraphs import section_paragraphs
from bot.sources.prose.references import (
    KepReference,
    gate_names,
    group_names,
    kep_references,
    without_kep_numbers,
)
from bot.sources.prose.section_keps import all_keps, credit_sentences, uncredited_keps
from bot.sources.prose.stage_words import (
    is_about_another_time,
    maturities,
    retirements,
    stage_in_prose,
    stated_stage,
)
from bot.summary import Origin, caution, feature_summary, required_action
from bot.text.sentences import sentences

_FINAL = re.compile(r"\bpermanently\b|\b(?:fully|completely|entirely) removed\b|永久|彻底|恒久|完全に|영구")
_RETIRED = re.compile(r"\b(?:ha(?:s|ve) been|is|are|will be) (?:removed|deprecated)\.$")
_LATER_REMOVAL = re.compile(
    rf"\b(?:removal (?:is )?(?:planned|scheduled|targeted) for|be removed (?:\w+ly )?in) "
    rf"(?:Kubernetes )?{VERSION_PATTERN}"
    rf"|\b(?:By|In) {VERSION_PATTERN}, [^.]* be removed\b"
)
_NO_FEATURE = re.compile(
    r"(?:deprecation|removal) (?:process|policy)|^release notes|^looking ahead"
    r"|(?:弃用|移除|删除)(?:流程|策略)",
    re.I,
)
_LABEL = re.compile(r"([^:：]{2,20})[:：]\s*")
_SIG_LABEL = re.compile(r"\s*[(（](?:SIG|WG)[ -][^()]*[)）]?$")
_EMPTY_BRACKETS = re.compile(r"[(（\[]\s*[)）\]]")
_GOOD_NEWS = re.compile(r"improve", re.I)  # among "deprecations, removals and community updates"
_LONGEST_TITLE = 120
_LONGEST_LABEL = 20


def read_claims(sections: Sequence[PostSection], release: Version) -> tuple[RawMention, ...]:
    claims: list[RawMention] = []
    for section in sections:
        if section.is_group or _is_list_of_keps(section):
            claims += _listed(section, release)
        elif not _NO_FEATURE.search(section.heading.text):
            claims += _described(section, release)
    return tuple(dict.fromkeys(claims))


def _is_list_of_keps(section: PostSection) -> bool:
    items = [passage for passage in section.body if passage.tag == "li"]
    return len(items) > 1 and all(map(kep_references, items)) and not credit_sentences(section.body)


def _listed(section: PostSection, release: Version) -> Iterator[RawMention]:
    """The features right below a heading, such as the list of all the graduations to stable."""
    retiring = section.retirements
    for passage in section.body:
        if passage.aside:
            continue
        if passage.tag == "li":
            yield from _item(passage, section.maturity, retiring, release)
        elif retiring and len(passage.text) < _LONGEST_LABEL:
            # "Removals:" stands above one list, and "Deprecations:" above the next.
            retiring = retirements(passage.text) or retiring
        elif section.maturity and (lines := credit_sentences([passage])) and (keps := all_keps(lines)):
            yield from _claims("", section.maturity, keps, _credited(lines), [passage])


def _item(
    item: Passage, maturity: Stage | None, retiring: list[Stage], release: Version
) -> Iterator[RawMention]:
    title = _title(_item_title(item))
    if is_about_another_time(next(sentences(item.text)), release):
        stage = None
    elif maturity:
        stage = _maturity(title, maturity)
    elif retiring:
        stage = _retirement(title, retiring)
    else:
        stage = stated_stage(item.text) or stage_in_prose([item.text], release)
    references = kep_references(item)
    # Lists under "Removals" also hold clauses of the policy.
    lists_features = maturity or (retiring and not title[:1].islower())
    is_feature = len(item.text) <= _LONGEST_TITLE or _RETIRED.search(next(sentences(item.text)))
    if references or (stage and lists_features and is_feature):
        yield from _claims(title, stage, references[:1], _credited([item]), [item])


def _item_title(item: Passage) -> str:
    opening = next((link.text for link in item.links if item.text.startswith(link.text)), "")
    return opening if len(_title(opening)) > 10 else next(sentences(item.text))


def _described(section: PostSection, release: Version) -> Iterator[RawMention]:
    """A section about one feature, or about a few that it credits together."""
    heading = section.heading
    prose = [passage for passage in section.body if passage.tag != "pre"]
    credit_lines = credit_sentences(prose)
    stage = _section_stage(section, prose, release)
    references = kep_references(heading) or all_keps(credit_lines)
    if not references:
        if section.has_children:
            return
        references = uncredited_keps(prose)
        # What stands under "Deprecations and removals" needs action, whatever it is called.
        if not references and not section.warns and not (stage and _is_staged(section, prose)):
            return
        if _is_medley(heading, prose, references):
            stage = None
    title = _title(heading.text)
    paragraphs = section_paragraphs(prose)
    # The prose of a section on several features describes none of them alone.
    # That of a retirement opens with the history of what goes.
    breaking = stage in RETIREMENTS or (section.warns and not _GOOD_NEWS.match(title))
    describes = len(references) < 2 and (not breaking or maturities(title))
    summary = feature_summary(title, paragraphs if describes else [], sequel=False)
    texts = ((Origin.RELEASE_POST, passage.text) for passage in prose)
    warning = caution(texts) if breaking else required_action(passage.text for passage in prose)
    claims = _claims(title, stage, references, _credited([heading, *credit_lines]), prose)
    for place, claim in enumerate(claims):
        yield replace(
            claim,
            summary=summary.text,
            summary_score=summary.score,
            runners_up=summary.runners_up,
            caution=warning,
            breaking=breaking or bool(warning),
            removal_in=_later_removal(prose, release) if breaking and len(references) < 2 else None,
            highlight=section.in_spotlight and not place,
        )


def _later_removal(prose: Sequence[Passage], release: Version) -> Version | None:
    """The last, since a thing may go in steps."""
    phrases = (found[0] for passage in prose for found in _LATER_REMOVAL.finditer(passage.text))
    return max((one for one in Version.find_all(" ".join(phrases)) if one > release), default=None)


def _credited(passages: Sequence[Passage]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for passage in passages for name in group_names(passage.text)))


def _is_staged(section: PostSection, prose: Sequence[Passage]) -> bool:
    """Whether a section without a KEP is a feature's, and not just prose that happens to name a stage."""
    text = section.heading.text
    return bool(section.maturity or maturities(text) or retirements(text) or any(map(gate_names, prose)))


def _is_medley(heading: Passage, prose: Sequence[Passage], references: Sequence[KepReference]) -> bool:
    """Whether a section runs through features that may each be at another stage."""
    if len(references) != 2:
        return len(references) > 2
    stated = maturities(heading.text)
    return bool(stated) and any(set(maturities(passage.text)) - set(stated) for passage in prose)


def _section_stage(section: PostSection, prose: Sequence[Passage], release: Version) -> Stage | None:
    heading = section.heading.text
    if is_about_another_time(heading, release):
        return None
    if section.maturity:
        return _maturity(heading, section.maturity)
    if section.retirements and (retirements(heading) or not maturities(heading)):
        return _retirement(heading, section.retirements)
    return stated_stage(heading) or stage_in_prose((passage.text for passage in prose), release)


def _maturity(title: str, inherited: Stage) -> Stage:
    """Under "Stable", "Removal of X" is a stable feature, but "Y (beta)" is not."""
    return (None if retirements(title) else stated_stage(title)) or inherited


def _retirement(title: str, allowed: Sequence[Stage]) -> Stage | None:
    """Under "Deprecations and removals" only the title tells which: the prose speaks of both."""
    return next(iter(retirements(title)), allowed[0] if len(allowed) == 1 else None)


def _claims(
    title: str,
    stage: Stage | None,
    references: Sequence[KepReference],
    groups: tuple[str, ...],
    prose: Sequence[Passage],
) -> Iterator[RawMention]:
    final = stage is Stage.REMOVED and any(_FINAL.search(passage.text) for passage in prose)
    claim = RawMention(title, stage, groups=groups, final=final, breaking=stage in RETIREMENTS)
    if title and not references:
        gates = dict.fromkeys(name for passage in prose for name in gate_names(passage))
        yield replace(claim, gates=tuple(gates))
    for found in references:
        yield replace(claim, keps=(found.number, found.label) if found.label else (found.number,))


def _title(text: str) -> str:
    text = _EMPTY_BRACKETS.sub("", without_kep_numbers(_SIG_LABEL.sub("", text)))
    label = _LABEL.match(text)
    if label and maturities(label[1]) and names_no_feature(label[1]):
        text = text[label.end() :]
    title = " ".join(text.split()).strip(" :：-–—,").removesuffix(".")
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1].rsplit(" ", 1)[0] + "…"
