"""News of a CVE that the feed's list of items does not show."""

from collections.abc import Iterator
from datetime import date, timedelta

from bot.answers.exposure import vulnerabilities
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind

RANGES = "ranges"

_STILL_NEWS = timedelta(days=365)  # the records of old CVEs are read over the first days, a few at a time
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
        elif old and cve.affected and not old.affected and today - (cve.published or today) <= _STILL_NEWS:
            yield Change(ChangeKind.CVE, f"cve:{cve.id}:{RANGES}", title, cve.url, _SIGS)
