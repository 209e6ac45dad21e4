"""The sentences of a note that say what breaks, and what to do about it."""

from bot.catalogue.notes.harm import FAILED_CHECK, cues_in
from bot.catalogue.notes.kind import says_promoted
from bot.catalogue.notes.patterns import found, is_manifest, plain
from bot.model.impact import Harm
from bot.text.sentences import sentences

_ORDER = (
    r"(?:^|[,;:] |\bplease )(?:use|remove|delete|clear|edit|up(?:dat|grad)e|migrate|switch|replace|set)"
    r" (?!of|is)"
)
# The plainest first.
_INSTRUCTIONS = (
    r"\b(?:before|prior to) (?:you )?(?:upgrad|updating|performing)",
    r"(?<!that )(?<!no longer )\b(?:must|needs? to|have to)\b|\b(?:ensure|make sure)\b(?! that the)",
    _ORDER,
    r"\bshould\b|\b(?:advised|encouraged|recommended) to\b|\bto (?:migrate|opt.out|restore)\b",
    r"\b(?:may|might) want to\b",
)


def effect(text: str, harm: Harm) -> str:
    parts = _parts(text) or [""]
    if harm is Harm.DEPRECATION:
        return next((part for part in parts if "deprecat" in part.lower()), parts[0])
    if says_promoted(text) and not any(map(cues_in, parts)):
        return action(text) or parts[:2][-1]  # The first only says that it moves.
    failed = (part for part in parts if harm is Harm.STARTUP and found(FAILED_CHECK, plain(part)))
    return next(failed, "") or max(parts, key=lambda part: max((cue[1] for cue in cues_in(part)), default=0))


def action(text: str) -> str:
    """A note opens with what its author did, in words that can look like an order."""
    parts = _parts(text)
    for cue in _INSTRUCTIONS:
        for number, part in enumerate(parts):
            if found(cue, plain(part.partition(" will: • ")[0])) and (number or cue != _ORDER):
                return part
    return ""


def instructs(sentence: str) -> bool:
    """Of one that is not its note's first."""
    return any(found(cue, plain(sentence)) for cue in _INSTRUCTIONS)


def _parts(text: str) -> list[str]:
    """Each item of a list counts as a sentence, unless it only completes "kubeadm will:"."""
    text, will, items = text.partition(" will: • ")
    if will:
        return [*_parts(text)[:-1], f"{_parts(text)[-1]}{will}{items}"]
    prose = (whole for whole in sentences(text) if not is_manifest(whole))
    return [part.strip() for whole in prose for part in whole.split("• ") if part.strip()]
