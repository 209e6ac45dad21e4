"""Pick the one or two sentences of a post or a KEP that say what changed and why it matters."""

from collections.abc import Sequence

from bot.model.sentences import sentences
from bot.sources.document import Passage, read_markdown


def summarise_post(title: str, passages: Sequence[Passage], description: str = "") -> str:
    prose = (p.text for p in passages if p.tag == "p" and not p.aside and len(p.text) > 80)
    return next(sentences(description or next(prose, "")), "")


def summarise_kep(title: str, readme: str) -> str:
    start = max(readme.find("# Summary"), 0)
    return summarise_post(title, read_markdown(readme[start : start + 4000]))
