"""What a provider offers and supports on a given day. The provider "" is upstream itself."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bot.model.catalogue import Catalogue
from bot.model.provider import PROVIDERS, ProviderRelease, label
from bot.model.version import Version


class SupportPeriod(StrEnum):
    COMING = "coming"
    STANDARD = "standard"
    EXTENDED = "extended"
    ENDED = "ended"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Cover:
    """Where one of a provider's releases stands in its support."""

    release: ProviderRelease
    period: SupportPeriod
    ends: date | None  # of this period; or, once all has ended, of the last
    days_left: int | None

    @property
    def label(self) -> str:
        return label(self.release.provider, self.release.version)

    @property
    def has_extended(self) -> bool:
        return self.release.extended_ends not in (None, self.release.support_ends)

    @property
    def standard_name(self) -> str:
        return support_name(self.release.provider, extended=False)

    @property
    def extended_name(self) -> str:
        return support_name(self.release.provider, extended=True)


def support_name(provider: str, *, extended: bool) -> str:
    if provider not in PROVIDERS:
        return "upstream support"
    return PROVIDERS[provider].extended if extended else "standard support"


def calendar(catalogue: Catalogue, provider: str) -> list[ProviderRelease]:
    """Oldest first. Empty if it has not been read."""
    if provider:
        return [release for release in catalogue.records.of(ProviderRelease) if release.provider == provider]
    return [
        ProviderRelease(
            r.version, "", r.released, r.end_of_life, latest=r.patches[-1].version if r.patches else None
        )
        for r in catalogue.releases
    ]


def offered(catalogue: Catalogue, provider: str, today: date = date.max) -> list[Version]:
    """Oldest first, with those whose support has ended."""
    return [
        r.version for r in calendar(catalogue, provider) if not provider or (r.released or today) <= today
    ]


def still_supported(catalogue: Catalogue, provider: str, today: date) -> list[Version]:
    """Oldest first."""
    covers = (cover(release, today) for release in calendar(catalogue, provider))
    return [
        one.release.version
        for one in covers
        if one.period in (SupportPeriod.STANDARD, SupportPeriod.EXTENDED)
    ]


def newest_patch(catalogue: Catalogue, provider: str, version: Version) -> Version | None:
    """Of Kubernetes, in that minor. OpenShift's patches are numbered apart, and some providers name none."""
    patches = (release.latest for release in calendar(catalogue, provider) if release.latest)
    return next((patch for patch in patches if patch.release == version.release), None)


def next_offered(
    catalogue: Catalogue, provider: str, version: Version, today: date = date.max
) -> Version | None:
    return next((minor for minor in offered(catalogue, provider, today) if minor > version.release), None)


def cover_of(catalogue: Catalogue, provider: str, version: Version, today: date) -> Cover:
    listed = (release for release in calendar(catalogue, provider) if release.version == version.release)
    return cover(next(listed, ProviderRelease(version.release, provider)), today)


def cover(release: ProviderRelease, today: date) -> Cover:
    standard, extended = release.support_ends, release.extended_ends
    if release.provider and release.released and release.released > today:
        period, ends = SupportPeriod.COMING, standard
    elif standard and standard >= today:
        period, ends = SupportPeriod.STANDARD, standard
    elif not (standard or release.ended):
        period, ends = SupportPeriod.UNKNOWN, None
    elif extended and extended >= today:
        period, ends = SupportPeriod.EXTENDED, extended
    else:
        period, ends = SupportPeriod.ENDED, extended or standard
    return Cover(release, period, ends, (ends - today).days if ends else None)
