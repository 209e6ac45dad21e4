"""Queries that point at one feature outright: a KEP's number, a link, an id or a gate's name."""

import re
from collections import defaultdict
from urllib.parse import unquote

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature

_NUMBER = re.compile(
    r"(?:enhancements(?:/issues/|#)|(?:kep|features)\.k8s\.io/|/resources/keps/|\bkeps?[\s#:_–—-]*"
    r"|(?<!\S)#|^(?=\d+\W*$|\d{3,}-[a-z]))(\d{1,9})(?![\d.]*\d)",
    re.IGNORECASE,
)
_FOLDER = re.compile(r"\bkeps/(?:[a-z-]+/)+((\d{1,5})-[^/\s#?]+)", re.IGNORECASE)
_FLAG = re.compile(r"^(?:--feature-gates[= ])?(\w+)(?:=(?:true|false))?\W*$", re.IGNORECASE)


def folder_of(feature: Feature) -> str:
    """The name of a KEP's folder, such as "1287-in-place-update-pod-resources"."""
    found = _FOLDER.search(feature.url)
    return found[1] if found else ""


class References:
    def __init__(self, catalogue: Catalogue) -> None:
        features = catalogue.feature_by_id
        self._by_id = {key.lower(): feature for key, feature in features.items()}
        self._by_folder = {folder_of(feature).lower(): feature for feature in catalogue.features}
        self._by_folder.pop("", None)
        self._by_number: dict[int, list[Feature]] = defaultdict(list)
        for feature in catalogue.features:
            if feature.kep is not None:
                self._by_number[feature.kep].append(feature)
        self._announced = {
            each.kep: each.title for post in catalogue.posts for each in post.mentions if each.stage
        }
        self._by_gate = {
            name.lower(): features[gate.features[0]]
            for gate in catalogue.gates
            if gate.features and gate.features[0] in features
            for name in (*gate.aliases, gate.name)
        }

    def resolve(self, query: str) -> list[Feature] | None:
        """None if the query is no reference, and an empty list if it refers to nothing known."""
        text = unquote(query).strip().lower()
        if feature := self._by_id.get(text) or self._by_folder.get(text):
            return [feature]
        if path := _FOLDER.search(text):
            feature = self._by_folder.get(path[1])
            return [feature] if feature else self._numbered(int(path[2]))
        if number := _NUMBER.search(text):
            return self._numbered(int(number[1]))
        if (flag := _FLAG.match(text)) and (feature := self._by_gate.get(flag[1])):
            return [feature]
        return None

    def _numbered(self, number: int) -> list[Feature]:
        if feature := self._by_id.get(str(number)):
            return [feature]
        return self._by_number.get(number, [])

    def title_of(self, query: str) -> str:
        """What an announcement calls a number that no KEP has, such as that of a second tracking issue."""
        number = _NUMBER.search(unquote(query))
        return self._announced.get(int(number[1]), "") if number else ""
