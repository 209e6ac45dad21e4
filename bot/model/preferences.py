"""A destination's own settings, which outlast its subscription."""

from dataclasses import dataclass

from bot.model.provider import label
from bot.model.version import Version

MOST_CLUSTERS = 20


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    provider: str  # eks, gke, aks or openshift; empty when it runs upstream's own build
    version: Version  # of Kubernetes

    @property
    def runs(self) -> str:
        """Such as "EKS 1.33.4"."""
        return label(self.provider, self.version)


@dataclass(frozen=True, slots=True)
class Preferences:
    essentials: bool = False  # its digests leave out plans, merges and subprojects
    clusters: tuple[Cluster, ...] = ()

    def joined_by(self, other: "Preferences") -> "Preferences":
        """The settings of both. Where they name the same cluster, the other's counts."""
        clusters = {cluster.name.casefold(): cluster for cluster in (*self.clusters, *other.clusters)}
        return Preferences(self.essentials or other.essentials, tuple(clusters.values()))
