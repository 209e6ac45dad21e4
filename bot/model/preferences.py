"""A destination's own settings, which outlast its subscription."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.model.provider import label, provider_named
from bot.model.sig_names import NICKNAMES
from bot.model.version import Version
from bot.model.vulnerability import CVE_ID

MOST_CLUSTERS = 20
LONGEST_NAME = 63

_NAME = re.compile(r"[^\W_](?:[\w.-]*[^\W_])?")
# Words that the commands which take a cluster's name already give a meaning.
_KEYWORDS = frozenset(
    {"add", "remove", "list", "here", "channel", "room", "dm", "this", "me", "all", "every", "everything"}
    | {"essentials", "general", "full", "next", "latest", "alpha", "beta", "stable", "deprecated"}
    | {"in", "on", "at", "to", "from", "for", "and", "of", "the", "sig", "sigs", "upstream", "kubernetes"}
    | {"k8s", "version", "versions", "cluster", "clusters", "feature", "upgrade", "check", "gates", "cves"}
    | {"help", "subscribe", "unsubscribe", "watch", "digest", "release", "status"}
)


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


def name_problem(name: str, sigs: Collection[str] = ()) -> str:
    """Why a cluster cannot have this name, as the end of a sentence. Empty if it can. `sigs` are labels."""
    word = name.casefold()
    if len(name) > LONGEST_NAME:
        return f"it is longer than {LONGEST_NAME} characters"
    if not _NAME.fullmatch(name):
        return "a name has only letters and digits, with `-`, `_` or `.` between them"
    if Version.parse(name) or word.isdecimal() or CVE_ID.fullmatch(name):
        return "it would be read as a version, a KEP or a CVE"
    if provider_named(word):
        return "it is a provider"
    if word in _KEYWORDS:
        return "it is a keyword"
    label = re.sub(r"^sig|[-_.]", "", word)
    return "it is a SIG" if label in {sig.replace("-", "") for sig in (*sigs, *NICKNAMES)} else ""
