"""The Slack workspaces that added the bot, and what the store keeps for them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Installation:
    workspace: str  # a team's ID, or the organisation's when it is installed for all of that
    organisation: str  # empty outside Enterprise Grid
    name: str
    bot_user: str
    bot_name: str
    installed: datetime
    sealed: str = field(repr=False)  # its tokens, encrypted before the store sees them


class Installations(Protocol):
    """Replicas share it. Any method raises SetupError while the database fails."""

    def all(self) -> list[Installation]: ...

    def find(self, *ids: str) -> list[Installation]:
        """Those of these workspaces, and those within these organisations, the oldest first."""

    def save(self, installation: Installation) -> None: ...

    def remove(self, workspace: str) -> None: ...

    def reseal(self, installation: Installation, sealed: str) -> None:
        """Store the same tokens under another key, unless they have changed since they were read."""

    def begin_renewal(self, installation: Installation, now: datetime, until: datetime) -> bool:
        """True for one caller at a time, and only while the tokens are those that it read."""

    def end_renewal(self, installation: Installation, sealed: str) -> None:
        """Store the new tokens, unless the workspace has installed the app again since."""

    def add_state(self, state: str, now: datetime, expires: datetime) -> None:
        """Keep the OAuth state of an installation that has begun."""

    def take_state(self, state: str, now: datetime) -> bool:
        """True once for each state, until it expires."""
