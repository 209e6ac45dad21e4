"""What a question is asked about: a version, a provider, or a saved cluster, which has both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.commands.arguments import nearest, read_version
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import SavedCluster, find_cluster, is_private
from bot.model.exchange import Reply
from bot.model.provider import OPENSHIFT, PROVIDERS, from_openshift, provider_named, provider_of_build
from bot.model.version import Version


@dataclass(frozen=True, slots=True)
class Target:
    provider: str = ""
    version: Version | None = None  # of Kubernetes
    saved: SavedCluster | None = None

    @staticmethod
    def of(saved: SavedCluster) -> "Target":
        return Target(saved.cluster.provider, saved.cluster.version, saved)

    @property
    def name(self) -> str:
        """The cluster's, unless the question is about another version than it runs."""
        return self.saved.cluster.name if self.saved and self.saved.cluster.version == self.version else ""

    @property
    def words(self) -> str:
        """As `feature` takes it, such as "in 1.34 on gke" or "on prod"."""
        place = self.saved.cluster.name if self.saved else self.provider
        version = f"in {self.version}" if self.version and not self.name else ""
        return f"{version} on {place}".strip() if place else version

    def guard(self, reply: Reply) -> Reply:
        return self.saved.guard(reply) if self.saved else reply

    def at(self, word: str) -> "Target":
        """With a typed version, which may show the provider too, as `v1.34.1-gke.100` and `4.18` do."""
        number = Version.parse(word)
        inside = number and from_openshift(number)
        shown = OPENSHIFT if inside else provider_of_build(word)
        if shown and self.provider not in ("", shown):
            raise Refusal(
                f"`{word}` is a version of {PROVIDERS[shown].title}, not of {PROVIDERS[self.provider].title}."
            )
        return replace(self, provider=shown or self.provider, version=inside or read_version(word))


ANYWHERE = Target()


def place_named(request: Request, word: str) -> Target | None:
    """The provider or the saved cluster that a word names."""
    if provider := provider_named(word):
        return Target(provider)
    saved = find_cluster(request, word)
    return Target.of(saved) if saved else None


def read_target(request: Request, words: Sequence[str]) -> Target:
    """From at most one provider or cluster and one version, in either order."""
    versions = list(dict.fromkeys(word for word in words if is_version_like(word)))
    places = list(dict.fromkeys(word for word in words if word not in versions))
    targets = [place_named(request, word) or _refuse_place(request, word) for word in places]
    if len(set(targets)) > 1 or len(versions) > 1:
        first, second = (places if len(set(targets)) > 1 else versions)[:2]
        raise Refusal(f"Ask about `{first}` or `{second}`, one at a time.")
    target = targets[0] if targets else Target()
    return target.at(versions[0]) if versions else target


def is_version_like(word: str) -> bool:
    """Also a slip such as `1.33.4.2` or `133`, which is then refused as a version and not as a name."""
    return bool(Version.parse(word)) or word.lower().removeprefix("v").replace(".", "").isdecimal()


def unknown_place(request: Request, word: str) -> Refusal:
    """It reads the same whether or not the caller has such a cluster hidden from this place."""
    if near := nearest(word, PROVIDERS, 80):
        return Refusal(f"`{word}` is no provider or saved cluster. Did you mean `{near}`?")
    reason = f"`{word}` is no saved cluster, and the providers that I know are {provider_list()}."
    if is_private(request):
        return Refusal(reason, suggestion="clusters")
    return Refusal(f"{reason} To ask about a cluster of your own, send me a direct message.")


def provider_list() -> str:
    *most, last = (f"`{name}`" for name in PROVIDERS)
    return f"{', '.join(most)} and {last}"


def _refuse_place(request: Request, word: str) -> Target:
    raise unknown_place(request, word)
