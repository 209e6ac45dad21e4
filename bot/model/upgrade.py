"""What an upgrade has to reckon with: release notes, removed APIs and vulnerabilities."""

from dataclasses import dataclass
from datetime import datetime

from bot.model.version import Version


@dataclass(frozen=True, slots=True)
class Note:
    text: str  # plain text, with `backticks` around code
    kind: str  # urgent, security, api-removal, deprecation, api-change, feature, bug or other
    sigs: tuple[str, ...] = ()
    url: str = ""
    # Only a security note has these, in upstream's words.
    affected: tuple[str, ...] = ()  # such as "kubelet v1.31.0 - v1.31.5"
    fixed: tuple[str, ...] = ()  # such as "kubelet 1.31.6"
    rating: str = ""  # such as "Medium (6.2)"

    @property
    def pull(self) -> int | None:
        """The number of its pull request."""
        number = self.url.rpartition("/pull/")[2]
        return int(number) if number.isdecimal() else None


@dataclass(frozen=True, slots=True)
class ReleaseNotes:
    """The notes of one published version, such as 1.35.0 or 1.35.4. Pre-releases have none of their own."""

    version: Version
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True)
class ApiRemoval:
    release: Version
    api_versions: tuple[str, ...]
    kinds: tuple[str, ...]
    replacement: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class Cve:
    id: str
    title: str
    url: str
    published: datetime | None = None
    status: str = ""

    @property
    def headline(self) -> str:
        return f"{self.id}: {self.title}" if self.title and self.title != self.id else self.id
