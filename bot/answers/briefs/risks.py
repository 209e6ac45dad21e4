"""Choose the notes that a brief shows, out of the 300 or so that a release has."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.answers.briefs.harm import FIRM, Harm, HarmEstimate, judge
from bot.model.upgrade import Note

MOST_NOTES = 60  # for one hop; what upstream itself marks as urgent or deprecated is never cut
_FILED = ("urgent", "api-removal", "deprecation")
_LEAST_WEIGHT = 0.7
_NAMES_A_FLIP = 0.5


@dataclass(frozen=True, slots=True)
class Risk:
    note: Note
    harm: Harm
    firm: bool  # or else its words only hint at harm

    @property
    def urgent(self) -> bool:
        return self.note.kind == "urgent"

    @property
    def is_breaking(self) -> bool:
        """For an operator, and in this release."""
        return self.firm and self.harm not in (Harm.DEPRECATION, Harm.AUTHORS)

    @property
    def sigs(self) -> tuple[str, ...]:
        """The end of an API concerns everyone."""
        return () if self.harm is Harm.API else self.note.sigs


@dataclass(frozen=True, slots=True)
class Clues:
    """What a release's lists show, which a note may word too mildly."""

    flipped: Collection[str] = ()  # gates whose default changes
    ways_back: Collection[str] = ()  # gates that are born deprecated, to bring an old behaviour back
    removals: Collection[str] = ()  # the URLs of notes whose flag, field or metric is gone


def risks(notes: Iterable[Note], clues: Clues, most: int = MOST_NOTES) -> tuple[Risk, ...]:
    """Worst first."""
    weighed = []
    for note in notes:
        if note.kind != "security" and (verdict := _verdict(note, clues)):
            sure = note.kind in _FILED or note.url in clues.removals
            if sure or (verdict.weight >= _LEAST_WEIGHT and verdict.harm is not Harm.AUTHORS):
                weighed.append(
                    (sure, verdict.weight, Risk(note, verdict.harm, sure or verdict.weight >= FIRM))
                )
    weighed.sort(key=lambda one: (not one[0], -one[1]))
    kept = weighed[: max(most, sum(sure for sure, _, _ in weighed))]
    kept.sort(key=lambda one: (one[2].harm.rank, not one[2].urgent, -one[1]))
    return tuple(risk for _, _, risk in kept)


def names_in(note: Note) -> set[str]:
    return set(re.findall(r"\w[\w-]*", note.text))


def _verdict(note: Note, clues: Clues) -> HarmEstimate | None:
    verdict, names = judge(note), names_in(note)
    harm, weight = (verdict.harm, verdict.weight) if verdict else (Harm.BEHAVIOUR, 0.0)
    if note.kind == "deprecation" and weight < FIRM and harm is not Harm.AUTHORS:
        return HarmEstimate(Harm.DEPRECATION, weight)
    if not names.isdisjoint(clues.ways_back):
        return HarmEstimate(harm, max(weight, FIRM))
    if not names.isdisjoint(clues.flipped):
        # Even a bare "enabled by default" is worth its link on the gate's line, if there is room.
        return HarmEstimate(harm, max(weight + _NAMES_A_FLIP, _LEAST_WEIGHT * ("default" in names)))
    return verdict or (HarmEstimate(harm, weight) if note.url in clues.removals else None)
