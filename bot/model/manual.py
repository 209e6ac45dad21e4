"""Where the Kubernetes documentation describes what a feature gate turns on."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class ManualSection:
    gate: str
    url: str
    title: str  # its heading, or the page's title
    whole_page: bool = False
    summary: str = ""

    def bare(self) -> "ManualSection":
        return replace(self, summary="")
