"""The order and the gist of release notes, as the released templates and library know them."""

from collections.abc import Iterable

from bot.answers.briefs.harm import Harm, judge
from bot.model.upgrade import Note
from bot.summary import consequence


def worst_first(notes: Iterable[Note]) -> tuple[Note, ...]:
    """What can stop a cluster comes first, and what only concerns the authors of plugins last."""

    def rank(note: Note) -> tuple[int, float]:
        verdict = judge(note)
        return (verdict.harm.rank, -verdict.weight) if verdict else (Harm.BEHAVIOUR.rank, 0)

    return tuple(sorted(notes, key=rank))


def gist(note: Note, length: int) -> str:
    return consequence(note.text, length)
