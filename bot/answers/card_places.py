"""A card's feature on what the reader runs: a provider's versions, and their saved clusters."""

from collections.abc import Iterable, Sequence
from datetime import date

from bot.answers.availability import availability
from bot.answers.calendars import offered, still_supported
from bot.answers.card import Card
from bot.answers.usability import Answer, Usability, usability
from bot.model.catalogue import Catalogue
from bot.model.preferences import Cluster
from bot.model.version import Version

Grouped = list[tuple[Answer, list[Usability]]]


def usable_on(
    card: Card, catalogue: Catalogue, provider: str, version: Version, today: date, name: str = ""
) -> Usability:
    versions = offered(catalogue, provider, today)
    return usability(
        availability(card.feature, card.gates, version, catalogue),
        provider,
        name,
        # A saved cluster proves that its version exists, whatever the calendar says.
        offered=bool(name) or not versions or version.release <= versions[-1],
    )


def on_clusters(card: Card, catalogue: Catalogue, clusters: Sequence[Cluster], today: date) -> Grouped:
    return _grouped(usable_on(card, catalogue, c.provider, c.version, today, c.name) for c in clusters)


def on_supported(card: Card, catalogue: Catalogue, provider: str, today: date) -> Grouped:
    versions = still_supported(catalogue, provider, today)
    return _grouped(usable_on(card, catalogue, provider, version, today) for version in versions)


def _grouped(found: Iterable[Usability]) -> Grouped:
    groups: dict[Answer, list[Usability]] = {answer: [] for answer in Answer}
    for one in found:
        groups[one.answer].append(one)
    return [(answer, group) for answer, group in groups.items() if group]
