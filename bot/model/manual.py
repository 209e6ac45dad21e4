"""Where the Kubernetes documentation describes what a feature gate turns on."""

from bot.model.frozen import Frozen


class ManualSection(Frozen):
    gate: str
    url: str
    title: str  # its heading, or the page's title
    whole_page: bool = False
    summary: str = ""  # the sentence that best says what the feature does
    summary_score: float = 0.0
    runners_up: tuple[tuple[str, float], ...] = ()  # the next best sentences after `summary`, with scores
