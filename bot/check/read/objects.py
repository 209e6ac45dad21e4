"""What a Kubernetes object's own fields say: its API, and a kubelet's configuration."""

import re
from collections.abc import Collection, Iterator, Mapping

from bot.check.read.owners import is_configuration
from bot.check.read.placeholders import has_placeholder, mask_variables, unmask
from bot.check.read.vocabulary import KnownNames
from bot.check.read.yaml_tree import Node
from bot.check.uses import Foreign, Found, Gap, UseInFile


def api_name(api_version: str, kind: str) -> str:
    return f"{api_version} {kind.removesuffix('List') or kind}"


def read_type(
    pairs: list[tuple[Node, Node]], kind: str, vocabulary: KnownNames, *, guarded: bool
) -> Iterator[Found]:
    """A template that asks what the cluster serves, or that offers several versions, is `guarded`."""
    versions = [value for key, value in pairs if key.text == "apiVersion"]
    for version in versions:
        name = api_name(version.text, kind)
        if has_placeholder(mask_variables(name)):
            yield Gap("placeholder", unmask(name), version.line, "api")
        elif vocabulary.is_built_in(version.text) and not is_configuration(version.text, kind):
            if name != "v1 List":
                yield UseInFile("api", name, version.line, sure=len(versions) == 1 and not guarded)
        else:
            sort = "configuration" if is_configuration(version.text, kind) else "api"
            yield Foreign(sort, kind, version.line)


def read_target(fields: Mapping[str, Node], vocabulary: KnownNames) -> Iterator[UseInFile]:
    """An autoscaler's or a patch's. The server accepts any, but one of a removed API may match nothing."""
    if version := fields.get("apiVersion") or fields.get("version"):
        group = fields["group"].text if "group" in fields else ""
        name = api_name(f"{group}/{version.text}".lstrip("/"), fields["kind"].text)
        if (api := vocabulary.lifetimes.apis.get(name)) and api.removed:
            yield UseInFile("api", name, version.line, sure=False)


def looks_like_kubelet_fields(keys: Collection[str], vocabulary: KnownNames) -> bool:
    """For a fragment that has lost its kind. Many programs have a `port` and `featureGates`."""
    known = [key for key in keys if key in vocabulary.lifetimes.fields]
    is_distinctive = any(not key.islower() and key not in ("featureGates", "apiVersion") for key in known)
    return is_distinctive and "kind" not in keys and 2 * len(known) > len(keys)


def read_kubelet_fields(node: Node, vocabulary: KnownNames, path: str = "") -> Iterator[UseInFile]:
    """Below a field that has none of its own, such as evictionHard, the keys are the user's."""
    for key, value in (pair for item in node.items or [node] for pair in item.pairs):
        if not has_placeholder(name := path + key.text) and name not in ("apiVersion", "kind"):
            yield UseInFile("config", name, key.line)
            if name in vocabulary.field_groups:
                yield from read_kubelet_fields(value, vocabulary, f"{name}.")


def read_kops_flags(node: Node, component: str, vocabulary: KnownNames) -> Iterator[UseInFile]:
    """kOps names a field after its flag. It moves deprecated ones into a file, so those are no concern."""
    changed = {
        name.replace("-", ""): name
        for name, flag in vocabulary.lifetimes.flags[component].items()
        if flag.added or flag.removed
    }
    for key, _ in node.pairs:
        if name := changed.get(re.sub(r"\W", "", key.text.lower())):
            yield UseInFile("flag", name, key.line, (component,))
