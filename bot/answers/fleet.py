"""Where each saved cluster stands: its support, its patches, its CVEs and its next version."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.answers.calendars import Cover, SupportPeriod, cover_of, newest_patch, next_offered
from bot.answers.cve_report import CveReport, cve_report
from bot.answers.exposure import gravity
from bot.model.catalogue import Catalogue
from bot.model.preferences import Cluster
from bot.model.provider import label
from bot.model.version import Version

_SOON = 30  # days
_GRAVE = 7.0  # where CVSS's "high" begins


@dataclass(frozen=True, slots=True)
class ClusterStatus:
    cluster: Cluster
    cover: Cover
    newest_patch: Version | None
    patch_is_upstreams: bool  # the provider names none, and may not offer this one
    cves: CveReport
    next_version: Version | None

    @property
    def patches_behind(self) -> int | None:
        """None if either patch is not known."""
        runs = self.cluster.version.patch
        if runs is None or not self.newest_patch:
            return None
        return max(0, (self.newest_patch.patch or 0) - runs)

    @property
    def next_release(self) -> str:
        return label(self.cluster.provider, self.next_version) if self.next_version else ""


def fleet(catalogue: Catalogue, clusters: Sequence[Cluster], today: date) -> list[ClusterStatus]:
    """Most urgent first."""
    return sorted((status_of(catalogue, cluster, today) for cluster in clusters), key=_urgency)


def status_of(catalogue: Catalogue, cluster: Cluster, today: date) -> ClusterStatus:
    own = newest_patch(catalogue, cluster.provider, cluster.version)
    return ClusterStatus(
        cluster,
        cover_of(catalogue, cluster.provider, cluster.version, today),
        newest_patch=own or newest_patch(catalogue, "", cluster.version),
        patch_is_upstreams=not own,
        cves=cve_report(catalogue, cluster.version),
        next_version=next_offered(catalogue, cluster.provider, cluster.version, today),
    )


def _urgency(status: ClusterStatus) -> tuple[object, ...]:
    """No support at all, a grave CVE with a fix, support that ends within a month, then by its end."""
    cover = status.cover
    worst = max((gravity(one.cve) for one in status.cves.fixable), default=0)
    return (
        cover.period is not SupportPeriod.ENDED,
        worst < _GRAVE,
        cover.days_left is None or cover.days_left > _SOON,
        cover.release.support_ends or (date.min if cover.release.ended else date.max),
        -worst,
        -(status.patches_behind or 0),
        status.cluster.name.casefold(),
    )
