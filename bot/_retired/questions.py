"""The rules that once turned a question into a command. `bot.commands.understanding` reads questions now."""

import re
from dataclasses import dataclass

from bot.model.version import Version
from bot.text.words import STOP_WORDS

_VERSION = re.compile(r"(?<![\w.=:-])v?1\.\d+(?:\.\d+)?(?:[-+][a-z][\w.-]*)?", re.I)
_GATE_LIST = re.compile(r"feature-?gates\s*[=:]", re.I)
_GATE_SETTING = re.compile(r"\b[A-Z]\w+=(?i:true|false)\b")
_FOR_SIGS = re.compile(r"\bfor ([a-z][a-z ,/-]*)[?.!]*$", re.I)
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
        "change changes api apis gates feature features going go move moving safe know need notes happens"
        " run running",
    ),
    _Topic("upgrade", range(2, 3), "changed changes difference diff new"),
    _Topic(
        "release",
        range(1, 2),
        "new changed changes features graduated graduates planned coming stable ga beta alpha",
        "release went goes became",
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
    found = list(_VERSION.finditer(text))
    if _GATE_LIST.search(text) or (found and _GATE_SETTING.search(text)):
        in_a_question = found and "\n" not in text and found[0].start()
        return "gates", f"{found[-1][0]} {_VERSION.sub(' ', text)}" if in_a_question else text
    sigs = _FOR_SIGS.search(text) if found else None
    words = (
        set(re.findall(r"\w+", _VERSION.sub(" ", text[: sigs.start() if sigs else None].lower()))) - _FILLER
    )
    topic = next((topic for topic in _TOPICS if topic.fits(words, len(found))), None)
    command = topic.command if topic else "release" if len(found) == 1 and not words else None
    if command is None:
        return None
    versions = [match[0] for match in found]
    # The word before each version tells whether it is the one being left.
    marks = [(text[: match.start()].lower().split() or [""])[-1] for match in found]
    if marks in (["since"], ["after"]) and command in ("release", "upgrade"):
        command, versions = "upgrade", [*versions, "latest"]
    elif command == "upgrade":
        versions = _hop(versions, marks, upgrading=not words.isdisjoint(("upgrade", "upgrading")))
    return command, " ".join([*versions, *([sigs[1]] if sigs else [])])


def _hop(versions: list[str], marks: list[str], upgrading: bool) -> list[str]:
    if len(versions) == 2:
        return versions[::-1] if marks[1] == "from" else versions
    known = Version.parse(versions[0])
    if known is None or known.minor == 0:
        return versions
    leaving = marks[0] == "from" or (upgrading and marks[0] in ("on", "at", "run", "running"))
    return [*versions, str(known.plus(1))] if leaving else [str(known.plus(-1)), *versions]
