"""News of a CVE that the feed's list of items does not show."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby

from bot.answers.exposure import CveVerdict, exposure, vulnerabilities
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.version import Version
from bot.model.vulnerability import Vulnerability

RANGES = "ranges"

_STILL_NEWS = timedelta(days=365)  # the records of old CVEs are read over the first days, a few at a time
_PATCHES = 100  # more than any minor has had
_SIGS = ("security",)


def differences(before: Catalogue, after: Catalogue, today: date) -> Iterator[Change]:
    """A changelog can announce a CVE before the feed does, and ranges can come weeks after an item."""
    known = {cve.id: cve for cve in vulnerabilities(before)}
    in_feed = {advisory.id for item in after.cves for advisory in item.advisories}
    for cve in vulnerabilities(after):
        old, title = known.get(cve.id), f"{cve.id}: {cve.title}"
        if not old and cve.id not in in_feed:
            # It has the key that the feed's item will have, so that it is told once.
            yield Change(ChangeKind.CVE, f"cve:{cve.id}", title, cve.url, _SIGS, day=cve.published)
        elif old and cve.affected and today - (cve.published or today) <= _STILL_NEWS:
            if not old.affected:
                yield Change(ChangeKind.CVE, f"cve:{cve.id}:{RANGES}", title, cve.url, _SIGS)
            elif gained := ",".join(f"{first}-{last}" for first, last in _gained(old, cve, after)):
                yield Change(ChangeKind.CVE, f"cve:{cve.id}:{gained}:{RANGES}", title, cve.url, _SIGS)


def is_news_for(change: Change, version: Version) -> bool:
    """A widened range is news only for the versions that it took in, which its key lists."""
    parts = change.key.split(":")
    if len(parts) != 4 or parts[-1] != RANGES:
        return True
    for run in parts[2].split(","):
        first, last = (Version.parse(end) for end in run.split("-"))
        assert first and last
        if first.release <= version <= last.release if version.patch is None else first <= version <= last:
            return True
    return False


def _gained(
    old: Vulnerability, new: Vulnerability, catalogue: Catalogue
) -> Iterator[tuple[Version, Version]]:
    """The first and last of each run of patches that are affected now, and were not before."""
    if (old.affected, old.fixed) == (new.affected, new.fixed):
        return

    def is_gained(patch: Version) -> bool:
        return exposure(new, patch).verdict is CveVerdict.AFFECTED is not exposure(old, patch).verdict

    patches = (replace(one.version, patch=patch) for one in catalogue.releases for patch in range(_PATCHES))
    for gained, group in groupby(patches, is_gained):
        if gained:
            run = list(group)
            yield run[0], run[-1]
