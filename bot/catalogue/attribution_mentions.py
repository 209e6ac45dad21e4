"""Checks a release post's claims against the KEPs, and finds the KEP where the post gives only a title."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.attribution_index import GroupIndex, KepIndex, title_stems
from bot.model.facts import Kep, Milestone
from bot.model.post import Claim, Mention
from bot.model.version import Stage, Version

_RETIRED = (Stage.DEPRECATED, Stage.REMOVED)
_RETIRING_TITLE = re.compile(r"deprecat|remov", re.I)
# A title match needs this score, and this lead over the next KEP. The score is the likeness plus support.
_ENOUGH = 0.8
_LEAD = 0.15
_LEAST_LIKENESS = 0.2
_ALIKE = 0.6


def resolve_claims(
    claims: Sequence[Claim], release: Version, keps: KepIndex, groups: GroupIndex
) -> tuple[Mention, ...]:
    """One mention for each KEP, in the post's order, and those that no KEP fits."""
    numbered = {(claim.keps[0], claim.stage) for claim in claims if claim.keps}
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
        mention = Mention(claim.title or (kep.title if kep else ""), number, _stage(claim, kep), sigs)
        key = number or claim.title
        mentions[key] = _merged(mentions[key], mention) if key in mentions else mention
    return tuple(mentions.values())


def _credited(claim: Claim, groups: GroupIndex) -> list[str]:
    return [sig for name in claim.groups if name.startswith("sig") for sig in groups.named(name)]


def _checked(claim: Claim, numbered: set[tuple[int, Stage | None]], release: Version, keps: KepIndex) -> int:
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
    claim: Claim,
    credited: Sequence[str],
    numbered: set[tuple[int, Stage | None]],
    release: Version,
    keps: KepIndex,
) -> int | None:
    words = title_stems(claim.title)
    gated = keps.with_gates([*claim.gates, *claim.title.split()])
    scores: list[tuple[float, int]] = []
    for number in keps.sharing(words) | gated:
        kep, likeness = keps.by_number[number], keps.likeness(words, number)
        if claim.stage in _RETIRED and not (_is_retirement(kep) and likeness >= _ALIKE):
            continue
        if likeness < _LEAST_LIKENESS and number not in gated:
            continue
        score = likeness + _support(kep, claim.stage, release) + 0.35 * (number in gated)
        score += 0.25 * ((number, claim.stage) in numbered)
        if credited:
            score += 0.1 if kep.sig in credited else -0.3
        scores.append((score, number))
    (best, number), (second, _) = [*sorted(scores, reverse=True), (0.0, 0), (0.0, 0)][:2]
    return number if best >= _ENOUGH and best - second >= _LEAD else None


def _support(kep: Kep, stage: Stage | None, release: Version) -> float:
    """How well a KEP's own milestones bear out that it is in this release."""
    if stage and Milestone(stage, release) in kep.milestones:
        return 0.35
    versions = [milestone.version for milestone in kep.milestones]
    if release in versions or kep.latest_milestone == release:
        return 0.15
    if stage in _RETIRED or not versions:
        return 0.0
    # Milestones slip by a release or two, but not by years.
    return 0.0 if min(versions).plus(-2) <= release <= max(versions).plus(2) else -0.4


def _stage(claim: Claim, kep: Kep | None) -> Stage | None:
    """A KEP that deprecates some old option along its way is not itself deprecated."""
    if kep and claim.stage in _RETIRED and not _is_retirement(kep):
        return None
    return claim.stage


def _is_retirement(kep: Kep) -> bool:
    if kep.status in ("removed", "withdrawn", "replaced") or _RETIRING_TITLE.search(kep.title):
        return True
    return any(milestone.stage in _RETIRED for milestone in kep.milestones)


def _merged(first: Mention, second: Mention) -> Mention:
    """Posts name a feature among the highlights and again in the list of graduations."""
    sigs = tuple(dict.fromkeys(first.sigs + second.sigs))
    return replace(first if first.stage or not second.stage else second, sigs=sigs)
