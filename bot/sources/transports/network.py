"""The live sources: folders by git, and all else by HTTP."""

import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from bot.model.version import Version
from bot.sources.source import Folder, Place
from bot.sources.transports.git import Git
from bot.sources.transports.http import Http
from bot.sources.transports.transport import Fetched, Seen

# A first git fetch brings thousands of files.
_GIT_FACTOR = 5


class Network:
    def __init__(
        self,
        cache: Path,
        clock: Callable[[], datetime],
        closing: threading.Event,
        deadline: float,
        github_token: str | None = None,
    ) -> None:
        self._http = Http(clock, closing, deadline, github_token)
        self._git = Git(cache, closing, deadline * _GIT_FACTOR, github_token)

    def fetch(self, place: Place, seen: Mapping[str, Seen], newest: Version) -> Fetched:
        if isinstance(place, Folder):
            return self._git.fetch(place, seen)
        return self._http.fetch(place, seen, newest)

    def probe(self, place: Place) -> None:
        if isinstance(place, Folder):
            self._git.probe(place)
        else:
            self._http.probe(place)

    def close(self) -> None:
        self._git.kill()
