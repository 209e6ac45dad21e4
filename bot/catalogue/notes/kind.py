"""What kind of change a note tells of. It says so in its first sentence, mostly in its first word."""

from collections.abc import Collection, Sequence

from bot.catalogue.notes.patterns import GATE, METRIC, PREFIX, SETTING, compiled, found, opening, plain
from bot.model.impact import NoteKind
from bot.model.version import Stage

_STAGE = r"(beta|ga|stable|general availability|generally available)\b(?!-)"
# A pull request's title may do without a verb, as in "Sidecars to GA".
_TERSE = (
    r"^(?!(?:updat|upgrad|downgrad|switch|chang|add|set|pin|port)(?:e?[ds]?|ing) )"
    r"(?:(?!back |not )\S+ ){1,6}(?:to|goes)(?= \w+(?: in v?1\.\d+)?\.?$)"
)
_PROMOTED = (
    r"(?:\b(?:promot|graduat|mov|advanc)(?:e|ed|es|ing|ion)\b.{0,400}?\b(?:to|as)|\b(?:is|are) now(?: in)?"
    rf"|\breaches|\bready for|{_TERSE}) (?:the |v1 )?{_STAGE}"
)
_UNDONE = r"\b(?:revert|demot|defer|postpon|prepar)|\b(?:will|would|to) (?:be )?(?:promot|graduat)"
# In "Deprecated flag removed from the kubelet", the first word is no verb.
_REMOVED_LAST = r"removed(?: from (?:\S+ ?){1,3})?\.?$"
_IS_REMOVED = rf"(?:is|are|was|were|has|have) (?:been |now )?removed|{_REMOVED_LAST}"
_REMOVED_SINCE = r"\bremoved,? (?:after|since|as|following)\b"
_VERBS = {
    NoteKind.FIX: r"^(?:fix|bugfix|resolve|prevent|correct|avoid|handle|revert)",
    NoteKind.REMOVAL: r"^(?:remov|drop)",
    NoteKind.DEPRECATION: rf"^deprecat(?!ed\b.* (?:{_IS_REMOVED}))",
    NoteKind.FEATURE: r"^(?:add|introduc|implement|support|allow|enabl|extend|new\b)",
}
_CLAUSES = {
    NoteKind.REMOVAL: r"\b(?:is|are|was|were|been|now) (?:removed|dropped)\b(?! by \w+ing)|no longer served"
    rf"|^(?:\S+ ){{1,8}}{_REMOVED_LAST}|{_REMOVED_SINCE}",
    NoteKind.FIX: r"\bno longer (?:hang|crash|panic|leak|fail|g[eo]t stuck)|\bnow (?:correctly|recovers)",
    NoteKind.DEPRECATION: r"\b(?:is|are|was|were|been|as|now) deprecated\b"
    r"|^(?!remov).*\bdeprecation (?:warning|for|of)|^kube\S+ deprecated |--[a-z][\w-]+ flag deprecated",
}
_LABELS = {
    "deprecation": NoteKind.DEPRECATION,
    "feature": NoteKind.FEATURE,
    "bug": NoteKind.FIX,
    "regression": NoteKind.FIX,
}
_ENDING = r"^(?!remov\w* (?:\S+ ){1,3}warning).*(?:deprecat|remov|disabl|replac|renam|no longer)"
_NO_LOSS = (
    r"^(?:\S+ ){1,3}(?:restrictions?|limitations?|statement|notes?|warnings?|unused|misleading)\b"
    r"|^(?:\S+ ){1,2}(?:prefix|markers?|tags?|comments?)\b|\bfields when\b.* (?:not en|dis)abled"
    rf"|{GATE} checks?\b"
    r"|^clean|\bfixtures?\b|\.go\b| binary\.?$"
    r"|^(?!.*(?:\w-[a-z]|--|feature|kubelet)).*\bflags?\b"  # One that it does not name is another program's.
)
_ALSO_LOST = r"feature flag|\bdeprecated\b|\bin-tree\b"
_GATE_ENDS = (
    rf"^(?:remov|drop|deprecat|lock)\w* (?:(?!support|flag|field|api )\S+ ){{0,6}}{GATE}(?! check)"
    rf"|^(?:\S+ ){{1,3}}{GATE}.* (?:removed|now locked|(?:is|was) deprecated)"
)
_HOLE = (
    r"^(?!add\w* an? ).*\b(?:fix|avoid|prevent|mitigat|address|clos)\w* (?:(?!typo|documentation)[^.]){0,60}"
    r"\b(?:privilege escalation|vulnerabilit(?!y (?:report|scan))|security (?:flaw|hole|risk))"
)
_SEVERE = (
    r"panic|crash|data loss|corrupt|\bleak|deadlock|stuck|\bhang|cve-|security|to start|startup fail"
    r"|\bfix\w* missing|spurious rollout"
)


def kind_of(text: str, labels: Collection[str], promotions: Sequence[str]) -> tuple[NoteKind, Stage | None]:
    """With the stage that a promotion reaches."""
    words = compiled(PREFIX).sub("", opening(text))
    said = next((kind for kind, verbs in _VERBS.items() if found(verbs, words)), None)
    undone = found(_UNDONE, words)
    told = plain(text) if words.startswith("graduated ") else words  # Its next sentence may name the stage.
    own = said not in (NoteKind.FIX, NoteKind.REMOVAL, NoteKind.DEPRECATION) and found(_PROMOTED, told)
    if (
        not undone
        and not found(_REMOVED_SINCE, words)
        and (promoted := own or found(rf"\bto {_STAGE}", plain(" ".join(promotions))))
    ):
        return NoteKind.PROMOTION, Stage.BETA if promoted[1] == "beta" else Stage.STABLE
    if said is NoteKind.REMOVAL and not _takes_something_away(words):
        said = None
    if said and said is not NoteKind.FEATURE:
        return said, None
    clauses = (kind for kind, clause in _CLAUSES.items() if not undone and found(clause, words))
    clauses = (kind for kind in clauses if kind is not NoteKind.REMOVAL or _takes_something_away(words))
    # A pull request keeps the label also when its note tells of another part of it.
    labels = [label for label in labels if label != "deprecation" or found(_ENDING, plain(text))]
    labelled = (kind for label, kind in _LABELS.items() if label in labels)
    return next(clauses, None) or next(labelled, None) or said or NoteKind.OTHER, None


def says_fixed(text: str) -> bool:
    """Upstream also files plain changes as fixes."""
    return bool(found(r"\b(?:fix|bug|resolve|deadlock|panic)", plain(text)))


def says_promoted(text: str) -> bool:
    return bool(found(_PROMOTED, opening(text)))


def demotes(text: str) -> bool:
    return bool(found(r"\bdemot|\brevert.*\b(?:promot|graduat|to (?:alpha|beta))", plain(text)))


def is_on_at_once(text: str) -> bool:
    """Its gate starts as beta and on, so every cluster gets the change."""
    return bool(found(r"gate \(beta,? (?:(?:enabled|on) by default|default:? (?:true|on))", plain(text)))


def ends_a_gate(text: str) -> bool:
    """It opens by removing, deprecating or locking a feature gate, and nothing else."""
    return bool(found(_GATE_ENDS, compiled(PREFIX).sub("", opening(text))))


def closes_a_hole(text: str) -> bool:
    """It mends a vulnerability that has no CVE."""
    return bool(found(_HOLE, plain(text)))


def is_regression(text: str) -> bool:
    return bool(found(r"\bregression|\baccidentally\b", plain(text)))


def is_severe(text: str) -> bool:
    return bool(found(_SEVERE, plain(text)))


def _takes_something_away(words: str) -> bool:
    """ "Removed a race" and "removed the use of a flag" take nothing from a user."""
    if found(r"^\w+ (?:the |a )?\w+ of ", words) or found(_NO_LOSS, words):
        return False
    return any(found(pattern, words) for pattern in (SETTING, GATE, METRIC, _ALSO_LOST))
