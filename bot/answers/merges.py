"""What has been merged for a version. Each list has the most important merge first."""

from collections.abc import Collection

from bot.model.catalogue import Catalogue
from bot.model.merge import Merge
from bot.model.subscription import ALL, GENERAL
from bot.model.version import Version


def unreleased_merges(catalogue: Catalogue) -> list[Merge]:
    latest = catalogue.latest.version if catalogue.latest else Version(0, 0)
    return [merge for merge in catalogue.records.of(Merge) if merge.version > latest]


def merges_for(catalogue: Catalogue, version: Version, sigs: Collection[str] = ()) -> list[Merge]:
    """Empty for a version that is out, since its changelog then says what shipped."""
    return [
        merge
        for merge in unreleased_merges(catalogue)
        if merge.version == version.release
        and (not sigs or ALL in sigs or any(sig in sigs for sig in merge.sigs or (GENERAL,)))
    ]


def merges_of_feature(catalogue: Catalogue, feature_id: str) -> list[Merge]:
    return [merge for merge in unreleased_merges(catalogue) if feature_id in merge.features]
