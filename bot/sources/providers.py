"""A provider's calendar, from the front matter of its page at endoflife.date."""

from datetime import date
from typing import Any

from bot.model.provider import OPENSHIFT, PROVIDERS, ProviderRelease, from_openshift
from bot.model.version import Version
from bot.sources.source import File
from bot.sources.yamlfile import boolean, mapping, scalar, sequence, split_front_matter
from bot.text.decoding import decode

_PRODUCTS = "https://raw.githubusercontent.com/endoflife-date/endoflife.date/master/products"
_BY_FILE = {f"{provider.product}.md": name for name, provider in PROVIDERS.items()}

PROVIDER_URLS = tuple(f"{_PRODUCTS}/{name}" for name in _BY_FILE)


def read_provider(file: File[ProviderRelease]) -> list[ProviderRelease]:
    """Oldest first."""
    provider = _BY_FILE[file.name]
    header, _ = split_front_matter(decode(file.data))
    releases: dict[Version, ProviderRelease] = {}
    for row in map(mapping, sequence(header.get("releases"))):
        try:
            if release := _release(provider, row):
                releases.setdefault(release.version, release)
        except ValueError as error:
            file.passed_over.append(f"release {scalar(row.get('releaseCycle')) or '?'}: {error}")
            number = _kubernetes(provider, Version.parse(scalar(row.get("releaseCycle"))))
            releases |= {old.version: old for old in file.earlier if old.version == number}
    if not releases:
        raise ValueError("the page lists no releases")
    if not any(release.support_ends for release in releases.values()):
        raise ValueError("no release has an `eol` date")
    return [release for _, release in sorted(releases.items())]


def _release(provider: str, row: dict[str, Any]) -> ProviderRelease | None:
    if (number := Version.parse(scalar(row.get("releaseCycle")))) is None:
        raise ValueError("its `releaseCycle` is no version")
    if (version := _kubernetes(provider, number)) is None:
        return None
    latest = Version.parse(scalar(row.get("latest")))
    return ProviderRelease(
        version,
        provider,
        released=_day(row, "releaseDate"),
        support_ends=_day(row, "eol"),
        extended_ends=_day(row, "eoes"),
        ended=boolean(row.get("eol")) is True,
        latest=latest if latest and latest.patch is not None else None,
    )


def _kubernetes(provider: str, number: Version | None) -> Version | None:
    return number and (from_openshift(number) if provider == OPENSHIFT else number.release)


def _day(row: dict[str, Any], key: str) -> date | None:
    """A boolean stands where the day is not known."""
    text = scalar(row.get(key))
    if not text or boolean(text) is not None:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"its `{key}` is no date") from None
