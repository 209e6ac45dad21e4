"""Checks a release post's claims against the KEPs, and finds the KEP where the post gives only a title."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.attribution.groups import GroupIndex
from bot.catalogue.attribution.index import KepIndex, title_stems
from bot.model.facts import Kep, Milestone
from bot.model.post import Mention, RawMention
from bot.model.version import RETIREMENTS, Stage, Version

_Numbered = set[tuple[int, Stage | None]]  # the KEPs that a post gives by number, with their stages

_RETIRING_TITLE = re.compile(r"\b(?:deprecat(?:e|ing|ion)|remov(?:e|ing|al))\b", re.I)
# A title match needs this score, and this lead over the next KEP. Support multiplies the likeness.
_ENOUGH = 0.72
_LEAD = 0.15
_ALIKE = 0.6  # the likeness that a retirement needs, as "Removal of the X gate" names X too


def resolve_claims(
    claims: Sequence[RawMention], release: Version, keps: KepIndex, groups: GroupIndex
) -> tuple[Mention, ...]:
    """One mention for each KEP, in the post's order, and those that no KEP fits."""
    numbered = {(claim.keps[0], claim.stage) for claim in claims if claim.keps}
    uses = Counter(title for title, _ in {(claim.title, claim.keps) for claim in claims if claim.keps})
    mentions: dict[int | str, Mention] = {}
    for claim in claims:
        credited = _credited(claim, groups)
        if claim.keps:
            number: int | None = _checked(claim, numbered, release, keps)
        else:
            number = _by_title(claim, credited, numbered, release, keps)
        kep = keps.by_number.get(number or 0)
        owner = (kep.sig,) if kep and kep.sig in groups.sigs else ()
        behind = () if owner or credited else [sig for name in claim.groups for sig in groups.named(name)]
        sigs = tuple(dict.fromkeys((*owner, *credited, *behind)))
        # A heading such as "DRA features in beta" is the title of none of them.
        title = kep.title if kep and (not claim.title or uses[claim.title] > 1) else claim.title
        mention = Mention(
            title or f"KEP-{number}",
            number,
            _stage(claim, kep, release),
            sigs,
            summary=claim.summary,
            summary_score=claim.summary_score,
            runners_up=claim.runners_up,
            caution=claim.caution,
            breaking=claim.breaking,
            highlight=claim.highlight,
            removal_in=claim.removal_in,
        )
        # What a feature ends along its way is news of its own, under its own heading.
        is_aside = kep and claim.caution and claim.stage in (None, *RETIREMENTS) and not _is_retirement(kep)
        if is_aside and number in mentions:
            number, mention = None, replace(mention, title=claim.title, kep=None, stage=claim.stage)
        key = number or claim.title
        mentions[key] = _merged(mentions[key], mention) if key in mentions else mention
    return tuple(mentions.values())


def _credited(claim: RawMention, groups: GroupIndex) -> list[str]:
    return [sig for name in claim.groups if name.startswith("sig") for sig in groups.named(name)]


def _checked(claim: RawMention, numbered: _Numbered, release: Version, keps: KepIndex) -> int:
    """The claim's number, unless it is cut short or its link leads to the wrong KEP."""
    words = title_stems(claim.title)

    def fit(number: int) -> float:
        kep = keps.by_number.get(number)
        return keps.likeness(words, number) + _support(kep, claim.stage, release) if kep else 0.0

    number = claim.keps[0]
    if len(claim.keps) > 1 and fit(claim.keps[1]) > fit(number) + _LEAD:
        return claim.keps[1]
    if fit(number) <= 0:
        longer = [other for other, stage in numbered if stage is claim.stage and other // 10 == number]
        longer = longer or [other for other in range(10 * number, 10 * number + 10) if fit(other) >= _ENOUGH]
        if len(longer) == 1:
            return longer[0]
    return number


def _by_title(
    claim: RawMention, credited: Sequence[str], numbered: _Numbered, release: Version, keps: KepIndex
) -> int | None:
    words = title_stems(claim.title)
    gated = keps.with_gates([*claim.gates, *claim.title.split()])
    scores = [(0.0, 0), (0.0, 0)]
    for number in keps.sharing(words) | gated:
        kep, likeness = keps.by_number[number], keps.likeness(words, number)
        if claim.stage in RETIREMENTS and not (_is_retirement(kep) and likeness >= _ALIKE):
            continue
        support = _support(kep, claim.stage, release) + 0.4 * ((number, claim.stage) in numbered)
        if credited:
            support += 0.2 if kep.sig in credited else -0.3
        scores.append(((likeness + 0.45 * (number in gated)) * (1 + support), number))
    (best, number), (second, _) = heapq.nlargest(2, scores)
    return number if best >= _ENOUGH and best - second >= _LEAD else None


def _support(kep: Kep, stage: Stage | None, release: Version) -> float:
    """How well a KEP's own milestones bear out that it is in this release."""
    if stage and Milestone(stage, release) in kep.milestones:
        return 0.7
    versions = [milestone.version for milestone in kep.milestones]
    if release in versions or kep.latest_milestone == release:
        return 0.3
    if stage in RETIREMENTS or not versions:
        return 0.0
    # Milestones slip by a release or two, but not by years.
    return 0.0 if min(versions).plus(-2) <= release <= max(versions).plus(2) else -0.5


def _stage(claim: RawMention, kep: Kep | None, release: Version) -> Stage | None:
    if not kep:
        return claim.stage
    begun = any(Milestone(stage, release) in kep.milestones for stage in (Stage.ALPHA, Stage.BETA))
    if claim.stage not in RETIREMENTS:
        # Under "Deprecations and removals", a bare "X support" leaves it to the KEP to say which.
        unsaid = claim.breaking and not claim.stage and begun and _RETIRING_TITLE.search(kep.title)
        return Stage.DEPRECATED if unsaid else claim.stage
    # A KEP that deprecates some old option along its way is not itself deprecated.
    if not _is_retirement(kep):
        return None
    # Posts say "removal" from the first step on, which only turns the thing off by default.
    if begun and not claim.final and _RETIRING_TITLE.search(kep.title):
        return Stage.DEPRECATED
    return claim.stage


def _is_retirement(kep: Kep) -> bool:
    if kep.status in ("removed", "withdrawn", "replaced") or _RETIRING_TITLE.search(kep.title):
        return True
    return any(milestone.stage in RETIREMENTS for milestone in kep.milestones)


def _merged(first: Mention, second: Mention) -> Mention:
    """Posts name a feature among the highlights and again in the list of graduations."""
    sigs = tuple(dict.fromkeys(first.sigs + second.sigs))
    # A KEP that removes something is also listed as stable when it is done, which would read backwards.
    better = (first.stage, second.stage) == (Stage.STABLE, Stage.REMOVED) or (
        second.stage and not first.stage
    )
    kept, other = (second, first) if better else (first, second)
    return replace(
        kept,
        sigs=sigs,
        caution=kept.caution or other.caution,
        removal_in=kept.removal_in or other.removal_in,
        highlight=kept.highlight or other.highlight,
    )
