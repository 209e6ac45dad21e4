"""Recognise a plain question that a command answers, so that it is not taken for a feature's name."""

import re
from dataclasses import dataclass

from bot.model.version import Version
from bot.model.words import STOP_WORDS

_VERSION = re.compile(r"(?<![\w.])v?1\.\d+(?:\.\d+)?(?:[-+][a-z][\w.-]*)?", re.I)
_GATE_SETTING = re.compile(r"(?i:feature-?gates)\s*[=:]|\b[A-Z]\w+=(?i:true|false)\b")
_FILLER = STOP_WORDS | {"am", "whats", "tell", "show", "list", "please", "got", "get", "version", "cluster"}


@dataclass(frozen=True)
class _Topic:
    command: str
    versions: range  # how many it can name
    cues: str  # it needs one of these words
    others: str = ""  # and may have these, but no more

    def fits(self, words: set[str], versions: int) -> bool:
        cues = set(self.cues.split())
        return versions in self.versions and bool(words & cues) and words <= cues | set(self.others.split())


_TOPICS = (
    _Topic(
        "upgrade",
        range(1, 3),
        "break breaks breaking broke upgrade upgrading removed removals deprecated deprecations",
        "change changes api apis gates feature features going go move moving safe know need notes happens",
    ),
    _Topic("upgrade", range(2, 3), "changed changes difference diff new"),
    _Topic(
        "release",
        range(1, 2),
        "new changed changes features graduated graduates planned coming",
        "release stable ga beta alpha",
    ),
    _Topic(
        "versions",
        range(3),
        "eol life supported maintained latest newest current",
        "end ends reach reaches go goes long support versions release releases patch stable",
    ),
    _Topic("versions", range(1, 3), "support patch", "end ends long next date"),
    _Topic("digest", range(1), "new happened changed week", "last latest news today"),
)


def as_command(text: str) -> tuple[str, str] | None:
    """The command's name and its arguments. A single word that no topic knows makes it a search."""
    versions = _VERSION.findall(text)
    if _GATE_SETTING.search(text):
        return "gates", text
    words = set(re.findall(r"\w+", _VERSION.sub(" ", text.lower()))) - _FILLER
    if len(versions) == 1 and not words:
        return "release", versions[0]
    topic = next((topic for topic in _TOPICS if topic.fits(words, len(versions))), None)
    if topic and topic.command == "upgrade" and len(versions) == 1 and (end := Version.parse(versions[0])):
        leaving = re.search(rf"\bfrom\s+{re.escape(versions[0])}", text, re.I)
        versions.append(str(end.plus(1 if leaving else -1)))
        versions = versions if leaving else versions[::-1]
    return (topic.command, " ".join(versions)) if topic else None
