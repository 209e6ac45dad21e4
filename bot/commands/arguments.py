"""Read words as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from bot.commands.request import Refusal
from bot.model.catalogue import Catalogue
from bot.model.sig_names import NICKNAMES
from bot.model.subscription import ALL, GENERAL
from bot.model.version import Version

_LOOKALIKES = str.maketrans(
    {**dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‘’", "'"), **dict.fromkeys("‐‑–−", "-"), "—": "--"}
    | dict.fromkeys("\x00\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)
_WRAPPING = "`'\"*_~<>()[]{}.:;!?"
_FILLER = frozenset(
    {"sig", "sigs", "and", "for", "to", "from", "the", "me", "please", "of", "news", "&", "+"}
)
_EVERYTHING = frozenset({"all", "everything", "every"})


class UnknownSig(Refusal):
    def __init__(self, typed: str, reason: str, suggestion: str = "") -> None:
        super().__init__(reason, suggestion=suggestion)
        self.typed = typed


def tidy(text: str) -> str:
    """Undo what keyboards and chat clients do to text. Line breaks stay."""
    text = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).replace("\r\n", "\n").strip()


def split_words(text: str) -> tuple[str, ...]:
    words = (word.strip(_WRAPPING) for word in re.split(r"[\s,;`]+", text))
    return tuple(word for word in words if word)


def nearest(word: str, choices: Iterable[str], likeness: int = 70) -> str | None:
    found = process.extractOne(
        word, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=likeness
    )
    return found[0] if found else None


def read_version(word: str) -> Version:
    if (version := Version.parse(word)) is None:
        raise Refusal(f"`{word}` is not a Kubernetes version. Write one like `1.35` or `v1.35.2`.")
    if version.major != 1:
        raise Refusal(f"There is no Kubernetes v{version}: every release so far is 1.x.")
    return version


def read_sigs(words: Sequence[str], catalogue: Catalogue) -> tuple[str, ...]:
    """SIG labels in the order given, or ALL alone. Refuses with the nearest name."""
    spellings = _spellings(catalogue)
    pending = [
        (bare, word)
        for word in words
        for part in re.split(r"[/+&|]", word.lower())
        if (bare := re.sub(r"^[#@]?sig[-_:]?(?=..)", "", part)) and bare not in _FILLER
    ]
    labels = []
    while pending:
        # The longest run of words wins: "cluster lifecycle" is one SIG.
        for count in range(min(3, len(pending)), 0, -1):
            if label := _look_up(_squeeze("".join(part for part, _ in pending[:count])), spellings):
                break
        else:
            raise _unknown_sig(*pending[0], spellings, catalogue)
        labels.append(label)
        pending = pending[count:]
    return (ALL,) if ALL in labels else tuple(dict.fromkeys(labels))


def sig_named(words: str, catalogue: Catalogue) -> str | None:
    """The label of the one SIG that the words name."""
    label = _look_up(_squeeze(words), catalogue.derived(_spellings, lambda: _spellings(catalogue)))
    return label if label in catalogue.sigs else None


def _spellings(catalogue: Catalogue) -> dict[str, str]:
    spellings = dict.fromkeys(_EVERYTHING, ALL) | {GENERAL: GENERAL}
    spellings |= {nickname: label for nickname, label in NICKNAMES.items() if label in catalogue.sigs}
    for label, group in catalogue.sigs.items():
        spellings[_squeeze(label)] = spellings[_squeeze(group.name)] = label
    return spellings


def _squeeze(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _look_up(word: str, spellings: dict[str, str]) -> str | None:
    forms = (word, word.removesuffix("s"), word.removesuffix("ing"), word + "s", word + "ing")
    return next((spellings[form] for form in forms if form in spellings), None)


def _unknown_sig(part: str, typed: str, spellings: dict[str, str], catalogue: Catalogue) -> UnknownSig:
    reason = f"I don't know a SIG called `{typed}`."
    near = nearest(_squeeze(part), spellings, 65)
    if near and (label := spellings[near]) != ALL:
        return UnknownSig(typed, f"{reason} Did you mean `{label}` ({catalogue.sig_name(label)})?")
    return UnknownSig(typed, reason, suggestion="sigs")
