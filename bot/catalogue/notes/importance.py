"""How much a note matters to people who run or use clusters, from 0 to 100."""

from bot.catalogue.notes.kind import is_on_at_once
from bot.catalogue.notes.patterns import GATE, METRIC, SETTING, found, opening
from bot.model.impact import MAJOR, NOTABLE, Audience, Impact, NoteKind
from bot.model.version import Stage

URGENT = 90

_BY_KIND = {NoteKind.REMOVAL: 75, NoteKind.DEPRECATION: 70, NoteKind.PROMOTION: 60, NoteKind.FEATURE: 40}
_CHORE = (
    r"\b(?:updat|bump|upgrad|built)\w* .*\b(?:to|with|using) .{0,12}\d+\.\d+"
    r"|declarative validation|archived dependency|openapi spec|\.proto\b|openapi schema|\btranslations?\b"
    r"|cleaned up\.?$"
    r"|\b(?:description|documentation)\b.* (?:is|was) (?:updat|correct)"
)
_WORDING = (
    r"\b(?:logs?|logging|verbosity|(?:error|validation) (?:messages?|reporting|reason)|help text|an event)\b"
    r"|\berrors?\b.* prefixed"
)
_NEW_DEFAULT = r"\b(?:(?:en|dis)abled?\b.*|on|off) by default"
_AHEAD = (
    r"\bdefault\b.* will (?:be|change|switch)|\bwill (?:be|become) the default|\bfuture (?:release|version)"
)
_NEW_AND_OFF = r"\b(?:add|introduc).*\b(?:disabled|off) by default"
_NEW_API_VERSION = r"\b(?:promot|graduat).* to \S*v\d(?:beta\d)?\b(?!\.\d)"


def importance(text: str, impact: Impact) -> int:
    words = opening(text)
    score = _BY_KIND.get(impact.kind, NOTABLE) + _detail(impact, words, text)
    if impact.fixes_cve and not impact.urgent:
        return max(score, MAJOR)
    promotes_feature = impact.kind is NoteKind.PROMOTION and found(GATE, words)
    is_internal = Audience.AUTHORS in impact.who or (found(_CHORE, words) and not impact.breaks)
    if is_internal and not promotes_feature:
        return NOTABLE if impact.urgent else score // 4
    return URGENT + score // 10 if impact.urgent else min(score, URGENT - 1)


def _detail(impact: Impact, words: str, text: str) -> int:
    """What sets a note apart from others of its kind."""
    about_metrics, gate = found(METRIC, words), found(GATE, words)
    match impact.kind:
        case NoteKind.PROMOTION:
            return -30 if about_metrics and not gate else 5 * (impact.stage is Stage.STABLE)
        case NoteKind.REMOVAL:
            # A gate is locked for releases before it goes, so hardly anyone still sets it.
            only_gate = gate and not found(SETTING, words[: gate.start()])
            return -35 * bool(only_gate or found(r"\b(?:unused|dead|no-op)\b", words))
        case NoteKind.DEPRECATION:
            return -20 * bool(about_metrics)
    if impact.breaks:
        return 30
    if impact.severe or (impact.regression and not found(_WORDING, words)):
        return 12
    if found(_AHEAD, text):
        return 20
    if found(_NEW_AND_OFF, words):
        return 5
    if found(_NEW_DEFAULT, words) or found(_NEW_API_VERSION, words) or is_on_at_once(text):
        return 25
    return -15 if found(_WORDING, words) else -8 if about_metrics else 0
