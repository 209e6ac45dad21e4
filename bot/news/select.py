"""Which changes a subscriber wants, and which of them cannot wait for the digest."""

from bot.model.change import Change, ChangeKind
from bot.model.subscription import ALL, GENERAL


def followed(change: Change, sigs: frozenset[str]) -> bool:
    return ALL in sigs or (change.headline and bool(sigs)) or not sigs.isdisjoint(change.sigs or (GENERAL,))


def urgent(change: Change, sigs: frozenset[str], watches: frozenset[str]) -> bool:
    return watched(change, watches) or (change.kind is ChangeKind.CVE and followed(change, sigs))


def watched(change: Change, watches: frozenset[str]) -> bool:
    # A watch on a gate goes on after a KEP adopts that gate.
    return change.gate in watches or not watches.isdisjoint(change.features)
