"""Where the Kubernetes documentation describes what a feature gate turns on."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ManualSection:
    gate: str
    url: str
    title: str  # its heading, or the page's title
    whole_page: bool = False

    def bare(self) -> "ManualSection":
        """It holds no upstream sentence, so the bundled snapshot takes it as it is."""
        return self
