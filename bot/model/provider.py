"""The services and distributions that run Kubernetes for a team, and their calendars."""

import re
from dataclasses import dataclass
from datetime import date

from bot.model.version import Version

OPENSHIFT = "openshift"

# OpenShift 4.3 had Kubernetes 1.16, and they have kept in step since.
_OPENSHIFT_LAG = 13
_FIRST_IN_STEP = 3


@dataclass(frozen=True, slots=True)
class Provider:
    name: str  # as it is typed and stored
    title: str
    product: str  # its name at endoflife.date
    aliases: tuple[str, ...] = ()
    extended: str = "extended support"  # what it calls the time after standard support

    @property
    def url(self) -> str:
        return f"https://endoflife.date/{self.product}"


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("eks", "EKS", "amazon-eks", ("aws", "amazon")),
        Provider("gke", "GKE", "google-kubernetes-engine", ("gcp", "google")),
        Provider("aks", "AKS", "azure-kubernetes-service", ("azure",), "long-term support"),
        Provider(OPENSHIFT, "OpenShift", "red-hat-openshift", ("ocp",), "extended update support"),
    )
}
_SPELLINGS = {word: name for name, provider in PROVIDERS.items() for word in (name, *provider.aliases)}


@dataclass(frozen=True, slots=True)
class ProviderRelease:
    """One minor release as a provider offers it."""

    version: Version  # of Kubernetes
    provider: str
    released: date | None = None
    support_ends: date | None = None  # standard support
    extended_ends: date | None = None
    ended: bool = False  # standard support is over, though no day is given
    latest: Version | None = None  # its newest patch, in its own numbers, where it names one

    def bare(self) -> "ProviderRelease":
        return self


def provider_named(word: str) -> str | None:
    """The provider that a word such as `EKS` or `azure` names."""
    return _SPELLINGS.get(word.lower())


def provider_of_build(version: str) -> str | None:
    """The provider of a version as `kubectl version` prints it, such as `v1.34.1-gke.100`."""
    match = re.search(r"\d[-+](eks|gke|aks)\b", version.lower())
    return match[1] if match else None


def from_openshift(number: Version) -> Version | None:
    """The Kubernetes minor in an OpenShift release. None if the number is not one of OpenShift's."""
    in_step = number.major == 4 and number.minor >= _FIRST_IN_STEP
    return Version(1, number.minor + _OPENSHIFT_LAG) if in_step else None


def own_number(provider: str, version: Version) -> Version:
    """A Kubernetes version as the provider numbers it."""
    in_step = provider == OPENSHIFT and version.minor >= _OPENSHIFT_LAG + _FIRST_IN_STEP
    return Version(4, version.minor - _OPENSHIFT_LAG) if in_step else version


def label(provider: str, version: Version) -> str:
    """Such as "EKS 1.33.4", "OpenShift 4.18" or "Kubernetes 1.33"."""
    title = PROVIDERS[provider].title if provider in PROVIDERS else "Kubernetes"
    return f"{title} {own_number(provider, version)}"
