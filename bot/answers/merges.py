"""What has been merged for a version. Each list has the most important merge first."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.model.catalogue import Catalogue
from bot.model.merge import Importance, Merge
from bot.model.subscription import ALL, GENERAL
from bot.model.version import Version

_ON_A_CARD = 2


@dataclass(frozen=True)
class MergedWork:
    """A feature's merges for one version that is not out."""

    version: Version
    shown: list[Merge]  # oldest first, since a later one may qualify an earlier one
    more: int
    command: str  # lists them all


def unreleased_merges(catalogue: Catalogue) -> list[Merge]:
    latest = catalogue.latest.version if catalogue.latest else Version(0, 0)
    return [merge for merge in catalogue.records.of(Merge) if merge.version > latest]


def merges_for(catalogue: Catalogue, version: Version, sigs: Collection[str] = ()) -> list[Merge]:
    """Empty for a version that is out, since its changelog then says what shipped."""
    return [
        merge
        for merge in unreleased_merges(catalogue)
        if merge.version == version.release and concerns(sigs, merge.sigs)
    ]


def concerns(wanted: Collection[str], sigs: Collection[str]) -> bool:
    """Wanting no SIG in particular is wanting all, and what has no SIG is General's."""
    return not wanted or ALL in wanted or any(sig in wanted for sig in sigs or (GENERAL,))


def features_touched(catalogue: Catalogue, merge: Merge) -> set[str]:
    """With those whose side gate it promotes, which `Merge.features` leaves out."""
    gates = filter(None, map(catalogue.gate_by_name.get, merge.gates))
    return {*merge.features, *(name for gate in gates for name in gate.features[:1])}


def merges_of_feature(catalogue: Catalogue, feature_id: str) -> list[Merge]:
    return [
        merge for merge in unreleased_merges(catalogue) if feature_id in features_touched(catalogue, merge)
    ]


def merged_work(catalogue: Catalogue, feature_id: str) -> MergedWork | None:
    """For a card. None if nothing that a user would notice is merged."""
    merges = merges_of_feature(catalogue, feature_id)
    notable = [merge for merge in merges if merge.importance >= Importance.NOTABLE]
    if not notable:
        return None
    version = min(merge.version for merge in notable)
    first, *others = sorted((m for m in notable if m.version == version), key=lambda m: not m.stage)
    shown = [first, *(merge for merge in others if merge.importance >= Importance.MAJOR)][:_ON_A_CARD]
    count = sum(merge.version == version for merge in merges)
    name = f"KEP-{feature_id}" if feature_id.isdigit() else feature_id
    return MergedWork(
        version, sorted(shown, key=lambda m: m.pull), count - len(shown), f"notes {version} {name}"
    )
