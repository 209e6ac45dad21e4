"""How much a merge matters to people who run or use clusters, from 0 to 100."""

import re

from bot.catalogue.merges.kinds import GATE, METRIC, SETTING
from bot.model.merge import Importance, Merge, MergeKind
from bot.model.version import Stage
from bot.text.sentences import first_sentence

_BY_KIND = {
    MergeKind.REMOVAL: 75,
    MergeKind.DEPRECATION: 70,
    MergeKind.PROMOTION: 60,
    MergeKind.FEATURE: 40,
    MergeKind.OTHER: 30,
    MergeKind.FIX: 30,
}
_ACTION_REQUIRED = 90
_SUBJECT = 120  # characters, within which a note has named what it changes

# Only the authors of Go programs and of Kubernetes itself see these.
_INTERNAL = re.compile(
    r"\b(?:e2e|tests?|testing|refactor\w*|client-go|(?<!\.)k8s\.io/[a-z-]+|apimachinery|informers?|framework|"
    r"extension points?|interfaces?|structs?|packages?|helpers?|functions?|library|\w+-gen|go\.mod|Go|"
    r"declarative validation|openapi schema|typos?|godoc|comments?)\b|\w\(\)",
    re.I,
)
_UPDATED_DEPENDENCY = re.compile(
    r"\b(?:updat|bump|upgrad|built)\w* .*\b(?:to|with|using) .{0,12}\d+\.\d+", re.I
)
_WORDING = re.compile(
    r"\b(?:logs?|logging|verbosity|(?:error|validation) (?:messages?|reporting)|help text|an event)\b", re.I
)
_NEW_DEFAULT = re.compile(
    r"\b(?:(?:en|dis)abled?\b.*|on|off) by default|\bnow defaults?\b"
    r"|\b(?:chang|switch|increas|decreas|reduc|lower|updat)\w* (?:\S+ ){0,2}default\b.* from ",
    re.I,
)
_NEW_AND_OFF = re.compile(r"\b(?:add|introduc).*\b(?:disabled|off) by default", re.I)
_NEW_API_VERSION = re.compile(r"\b(?:promot|graduat).* to \S*v\d(?:beta\d)?\b(?!\.\d)", re.I)
_UNUSED = re.compile(r"\b(?:unused|dead)\b")
_STRICTER = re.compile(r"\bno longer\b|\bnow (?:reject|require|enforce|fail)|\b(?:disallow|renamed?)", re.I)
_HARM = re.compile(
    r"regression|panic|crash|data loss|corrupt|\bleak|deadlock|stuck|CVE-|security|to start", re.I
)


def importance(merge: Merge, *, featured: bool) -> int:
    """`featured` says that LWKD's editors picked it for the week."""
    opening = first_sentence(merge.text)
    score = _BY_KIND[merge.kind] + _detail(merge, opening) + 5 * bool(merge.features) + 8 * featured
    is_feature_promotion = merge.kind is MergeKind.PROMOTION and (merge.gates or GATE.search(opening))
    if not is_feature_promotion and (
        _INTERNAL.search(opening[:_SUBJECT]) or _UPDATED_DEPENDENCY.search(opening)
    ):
        return Importance.NOTABLE if merge.action_required else score // 4
    return _ACTION_REQUIRED + score // 10 if merge.action_required else min(score, _ACTION_REQUIRED - 1)


def _detail(merge: Merge, opening: str) -> int:
    """What sets a merge apart from others of its kind."""
    about_metrics = METRIC.search(opening)
    match merge.kind:
        case MergeKind.PROMOTION:
            return -30 if about_metrics and not merge.gates else 5 * (merge.stage is Stage.STABLE)
        case MergeKind.REMOVAL:
            # A gate is locked for releases before it goes, so hardly anyone still sets it.
            gate = GATE.search(opening)
            only_gate = gate and not SETTING.search(opening[: gate.start()])
            return -35 * bool(only_gate or _UNUSED.search(opening))
        case MergeKind.DEPRECATION:
            return -20 * bool(about_metrics)
        case MergeKind.FIX if _HARM.search(opening):
            return 12
    if _NEW_AND_OFF.search(opening):
        return 5
    if _NEW_DEFAULT.search(opening) or _NEW_API_VERSION.search(opening):
        return 25
    if merge.kind is not MergeKind.FIX and _STRICTER.search(opening) and not _WORDING.search(opening):
        return 25
    return -15 if _WORDING.search(opening) else -8 if about_metrics else 0
