"""Read what a cluster runs, as people type it or paste it from `kubectl version`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bot.answers.calendars import newest_patch, offered, still_supported
from bot.commands.arguments import nearest, split_words
from bot.commands.request import Refusal
from bot.commands.target import Target, is_version_like, provider_list
from bot.model.catalogue import Catalogue
from bot.model.preferences import Cluster
from bot.model.provider import PROVIDERS, label, own_number, provider_named
from bot.model.version import Version
from bot.text.words import COMMAND_FILLER

# Of what `kubectl version` and `oc version` print, only the server's lines count.
_NOT_THE_SERVER = re.compile(r"\b(?:client|kustomize) version:\s*\S+|\bwarning:.*", re.I)
_FILLER = COMMAND_FILLER | {"server", "version", "is", "runs", "with"}
# Upstream's calendar is the nearest there is for these.
_UNMANAGED = frozenset({"upstream", "self-managed", "kubeadm", "kind", "kops", "k3s", "k0s", "rke2", "talos"})
_PATCHES_A_YEAR = 12  # my data may be that far behind; a number beyond it is a slip, which would clear CVEs


def typed_words(text: str) -> tuple[str, ...]:
    return split_words(_NOT_THE_SERVER.sub(" ", text))


def read_cluster(name: str, words: Sequence[str], old: Cluster | None) -> Cluster:
    """A cluster that is only given a new version keeps its provider."""
    words = [word for word in words if word.lower() not in _FILLER]
    versions = [word for word in words if is_version_like(word)]
    providers = {_provider(word) for word in words if word not in versions}
    if len(providers) > 1:
        raise Refusal("A cluster has one provider, and that names two.", usage=True)
    if not versions:
        raise Refusal("Say which version it runs, as `kubectl version` prints it.", usage=True)
    target = Target(next(iter(providers), ""))
    found = []
    for word in versions:
        target = target.at(word)
        found += [target.version] if target.version else []
    # OpenShift prints its own number, and then the patch of Kubernetes inside it.
    version = max(found)
    if any(other not in (version, version.release) for other in found):
        raise Refusal(f"A cluster has one version, and that names `{versions[0]}` and `{versions[-1]}`.")
    cluster = Cluster(name, target.provider, version)
    return replace(cluster, provider=old.provider) if old and not (providers or target.provider) else cluster


def refuse_unoffered(catalogue: Catalogue, provider: str, version: Version, today: date) -> None:
    """A version whose support has ended passes, since clusters do outlive it."""
    versions = offered(catalogue, provider, today)
    if provider and versions and version.release not in versions:
        current = [
            str(own_number(provider, v)) for v in still_supported(catalogue, provider, today) or versions[-1:]
        ]
        raise Refusal(
            f"{PROVIDERS[provider].title} does not offer {own_number(provider, version.release)}, "
            f"as far as its calendar goes. It has {', '.join(current)}.",
            suggestion=f"versions {provider}",
        )
    if (
        not (provider and versions)
        and catalogue.latest
        and version.release not in catalogue.release_by_version
    ):
        raise Refusal(
            f"I know of no release v{version.release}. The newest is v{catalogue.latest.version}.",
            suggestion="versions",
        )


def refuse_unlikely_patch(catalogue: Catalogue, cluster: Cluster) -> None:
    newest = newest_patch(catalogue, "", cluster.version)
    if (cluster.version.patch or 0) > ((newest and newest.patch) or 0) + _PATCHES_A_YEAR:
        known = f"The newest that I know of is {newest}." if newest else "I know of no patch of it yet."
        raise Refusal(f"There is no {label('', cluster.version)}. {known}")


def _provider(word: str) -> str:
    if word.lower() in _UNMANAGED:
        return ""
    if provider := provider_named(word):
        return provider
    near = nearest(word, PROVIDERS, 80)
    raise Refusal(
        f"I don't know a provider called `{word}`. "
        + (
            f"Did you mean `{near}`?"
            if near
            else f"I know {provider_list()}. For any other, write `upstream`."
        )
    )
