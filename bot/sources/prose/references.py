"""What a passage points at: KEPs, SIGs and working groups, feature gates, and repositories."""

import re
from dataclasses import dataclass

from bot.sources.prose.document import Passage

_KEP_URL = re.compile(
    r"""(?:https?:)?//(?:www\.)?(?:
        (?:kep|features)\.k8s\.io/(?:issues/)?
        | (?:kubernetes|k8s)\.dev/resources/keps/
        | github\.com/kubernetes/(?:enhancements|features)/issues/
        | (?:github\.com/kubernetes|git\.k8s\.io)/enhancements/(?:[^/]+/){0,2}keps/(?:[a-z][^/]*/){1,2}
    )([1-9]\d{0,4})(?!\d)""",
    re.I | re.X,
)
# "KEP-1287", "KEP #1287", "enhancement issue #3063", or a list: "KEPs (including #4671, #5547 and #5832)".
_KEP_TEXT = re.compile(
    r"(?:(?<![A-Za-z])KEPs?(?: \(?including)?[ \-‑–:]{0,2}#?|[Ee]nhancement (?:issue )?#)"
    r"(\d{1,5}(?:(?:,|,? and|、) ?#\d{1,5})*)(?![\d.]?\d)",
    re.I,
)
_NUMBER = re.compile(r"\d+")
_BARE_LABEL = re.compile(r"#(\d{1,5})")
_GROUP = re.compile(
    r"(?<![A-Za-z.-])(SIG|[Ss]ig|WG|wg)s?[ -]([A-Za-z][A-Za-z0-9]+)(?:(?:-| (?=[A-Z]))([A-Za-z]+))?"
)
_GROUP_SPELT_OUT = re.compile(
    r"\b((?:[A-Z][A-Za-z]+ )?[A-Z][A-Za-z]+) (?:(Special Interest Group)|Working Group)"
)
_GATE = re.compile(r"(?<![A-Za-z.])[A-Z][A-Za-z0-9]{6,}")
_REPO = re.compile(
    r"https?://(?:github\.com/((?:kubernetes[\w-]*|etcd-io)/[\w.-]+)"
    r"|sigs\.k8s\.io/([\w.-]+)|([\w-]+)\.sigs\.k8s\.io)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class KepReference:
    number: int
    label: int | None = None  # the number that a link shows, where it is not the one that it leads to


def kep_references(passage: Passage) -> list[KepReference]:
    """The KEPs that a passage links to or numbers, each once."""
    found: dict[int, KepReference] = {}
    # The number in a link's label counts only through the link: other projects have KEPs too.
    labels: set[int] = set()
    for link in passage.links:
        bare = _BARE_LABEL.fullmatch(link.text)
        shown = [int(bare[1])] if bare else kep_numbers(link.text)
        if target := _KEP_URL.match(link.url):
            number = int(target[1])
            label = shown[0] if shown and number not in shown else None
            found.setdefault(number, KepReference(number, label))
        if target or (shown and not _is_enhancements(link.url)):
            labels.update(shown)
    for number in kep_numbers(passage.text):
        if number not in labels:
            found.setdefault(number, KepReference(number))
    return list(found.values())


def _is_enhancements(url: str) -> bool:
    return "/enhancements/" in url or not url.startswith("http")


def kep_numbers(text: str) -> list[int]:
    if "KEP" not in text and "kep" not in text and "nhancement" not in text:
        return []
    numbers = (int(number) for run in _KEP_TEXT.findall(text) for number in _NUMBER.findall(run))
    return [number for number in numbers if number]


def without_kep_numbers(text: str) -> str:
    return _KEP_TEXT.sub("", text)


def group_names(text: str) -> list[str]:
    """Such as "sig api machinery". A name may run on by a word, as only sigs.yaml knows where it ends."""
    names = []
    if "SIG" in text or "sig-" in text or "Sig" in text or "WG" in text or "wg-" in text:
        names += [" ".join(filter(None, parts)).lower() for parts in _GROUP.findall(text)]
    if "ing Group" in text or "Interest Group" in text:
        for name, is_sig in _GROUP_SPELT_OUT.findall(text):
            name = name.removeprefix("The ").removeprefix("Kubernetes ")
            names.append(f"{'sig' if is_sig else 'wg'} {name.lower()}")
    return names


def gate_names(passage: Passage) -> list[str]:
    """The CamelCase names in a passage that speaks of a feature gate."""
    text = passage.text
    if not ("gate" in text or "Gate" in text or "feature flag" in text or "门控" in text):
        return []
    return [name for name in _GATE.findall(text) if not name[1:].islower() and not name.isupper()]


def repository(url: str) -> str | None:
    """The repository that a link leads into, if it is one of the Kubernetes project's."""
    match = _REPO.match(url)
    if not match:
        return None
    return (match[1] or f"kubernetes-sigs/{match[2] or match[3]}").lower().removesuffix(".git")
