"""An SQLite file that does not exist yet. Asking about Kubernetes must not need one, as in a CI job."""

from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import unquote

from bot.model.preferences import Preferences

if TYPE_CHECKING:
    from bot.store.database import Store

# The reads that most commands make, and what an empty database answers.
_EMPTY: dict[str, dict[str, Callable[..., object]]] = {
    "sources": {"catalogue_stamp": lambda: 0, "catalogue": lambda: None, "statuses": list},
    "preferences": {"get": lambda _: Preferences()},
}


def is_uncreated(url: str) -> bool:
    name = url.removeprefix("sqlite:///")
    return name != url and set(name).isdisjoint("?:") and not Path(unquote(name)).exists()


def created_on_demand(url: str, create: Callable[[], "Store"]) -> "Store":
    """The store. While it is uncreated, anything but the commonest reads creates it."""
    if not is_uncreated(url):
        return create()
    parts = {
        name: _Fallback(reads, lambda name=name: getattr(create(), name))  # type: ignore[misc]
        for name, reads in _EMPTY.items()
    }
    return cast("Store", _Fallback(parts, create))


class _Fallback(SimpleNamespace):
    def __init__(self, known: dict[str, Any], real: Callable[[], object]) -> None:
        super().__init__(**known, _real=real)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)
