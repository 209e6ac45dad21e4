"""What kind of change a merge is. Notes say so in their first sentence, mostly in their first word."""

import re
from collections.abc import Sequence

from bot.model.merge import MergeKind
from bot.model.merge_reports import LwkdMerge, LwkdSection
from bot.model.version import Stage
from bot.text.sentences import first_sentence

# Such as "kubeadm: " or "DRA API: ".
PREFIX = re.compile(r"^(?:[\w`./()-]+(?: [\w`./()-]+){0,2}: )+")
METRIC = re.compile(r"\bmetrics?\b(?!\.k8s| API)|\bhistograms?\b|_(?:total|seconds)\b", re.I)
SETTING = re.compile(
    r"(?<!\w)--\w|\b(?:flags?|fields?|support|APIs?|options?|plugin|annotation|command|v\d(?:alpha|beta)\d)\b"
)
GATE = re.compile(r"\bfeature.?gates?\b", re.I)

_STAGE = r"`?(beta|GA|stable|general availability|generally available)\b(?!-)"
_PROMOTED = re.compile(
    rf"(?:\b(?:promot|graduat|mov|advanc)(?:e|ed|es|ing|ion)\b.*?\b(?:to|as)|\b(?:is|are) now|\breaches)"
    rf" (?:the |v1 )?{_STAGE}",
    re.I,
)
_TO_STAGE = re.compile(rf"\bto {_STAGE}", re.I)
_UNDONE = re.compile(r"\b(?:revert|demot|defer|postpon)|\b(?:will|would|to) (?:be )?(?:promot|graduat)", re.I)
_OPENINGS = {
    MergeKind.FIX: r"fix|bugfix|resolve|prevent|correct|avoid|handle|revert",
    MergeKind.REMOVAL: r"remov|drop",
    MergeKind.DEPRECATION: r"deprecat(?!ed\b.* (?:is|are|was|were|has|have) (?:been |now )?removed)",
    MergeKind.FEATURE: r"add|introduc|implement|support|allow|enabl|extend|new\b",
}
_CLAUSES = {
    MergeKind.REMOVAL: r"\b(?:is|are|was|were|been|now) (?:removed|dropped)\b|no longer served"
    r"|^(?:\S+ ){1,6}removed\.?$",
    MergeKind.FIX: r"\bno longer (?:hang|crash|panic|leak|fail|g[eo]t stuck)",
    MergeKind.DEPRECATION: r"\b(?:is|are|was|were|been|as|now) deprecated\b|\bdeprecation (?:warning|for|of)",
}


def classify(
    text: str, labels: Sequence[str], reports: Sequence[LwkdMerge]
) -> tuple[MergeKind, Stage | None, str]:
    """The kind, the stage that a promotion reaches, and the words that say so.

    `labels` are the draft notes' kinds.
    """
    opening = PREFIX.sub("", first_sentence(text))
    said = next((kind for kind, verbs in _OPENINGS.items() if re.match(verbs, opening, re.I)), None)
    if not _UNDONE.search(opening):
        listed = [report.text for report in reports if report.section is LwkdSection.PROMOTIONS]
        promoted = None if said in (MergeKind.FIX, MergeKind.REMOVAL) else _PROMOTED.search(opening)
        if found := promoted or next(filter(None, map(_TO_STAGE.search, listed)), None):
            stage = Stage.BETA if found[1].lower() == "beta" else Stage.STABLE
            return MergeKind.PROMOTION, stage, " ".join([first_sentence(text) if promoted else "", *listed])
    return _other_kind(opening, said, labels), None, opening


def _other_kind(opening: str, said: MergeKind | None, labels: Sequence[str]) -> MergeKind:
    if said is MergeKind.REMOVAL and not _takes_something_away(opening):
        said = None
    if said in (MergeKind.FIX, MergeKind.REMOVAL, MergeKind.DEPRECATION):
        return said
    for kind, clause in _CLAUSES.items():
        if re.search(clause, opening, re.I) and not _UNDONE.search(opening):
            return kind
    if "feature" in labels:
        return MergeKind.FEATURE
    if "bug" in labels or "regression" in labels:
        return MergeKind.FIX
    return said or MergeKind.OTHER


def _takes_something_away(opening: str) -> bool:
    """ "Removed a race" and "removed the use of a flag" take nothing from a user."""
    if re.match(r"\w+ (?:the |a )?\w+ of ", opening):
        return False
    return any(pattern.search(opening) for pattern in (SETTING, GATE, METRIC))
