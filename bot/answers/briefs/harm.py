"""What a release note can do to a working cluster, going by its words. `evaluation.upgrades` measures it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from bot.model.upgrade import Note
from bot.text.sentences import first_sentence


class Harm(StrEnum):
    """Worst first."""

    STARTUP = "startup"  # a component may refuse to start
    API = "api"  # an API version is gone
    REMOVAL = "removal"  # a plugin, a field or a feature is gone
    REQUIREMENT = "requirement"
    STRICTER = "stricter"  # validation or authorisation
    BEHAVIOUR = "behaviour"
    METRIC = "metric"
    TOOLS = "tools"  # scripts that run kubectl or kubeadm
    DEPRECATION = "deprecation"
    AUTHORS = "authors"  # only the code of plugins and libraries

    @property
    def rank(self) -> int:
        return list(Harm).index(self)


@dataclass(frozen=True, slots=True)
class HarmEstimate:
    harm: Harm
    weight: float  # how plainly the note says so. From FIRM up it can be named as a risk


FIRM = 2.0

_NEAR = r"(?:(?!\. ).){0,160}?"  # within one sentence
_GONE = (
    r"(?<!be )(?<!not )\b(?:remov(?:e|es|ed)|drop(?:s|ped)?"
    r"|no longer (?:available|supported|served|accepted|allowed|exposed|exported))\b"
)
_CHANGED = rf"(?:{_GONE}|\b(?:renamed?|replac(?:ed?|ing)|moved(?! to)|hidden)\b)"
_COMPONENT = r"\b(?:kubelet|apiserver|api server|scheduler|controller.manager|kube-proxy|nodes|components)\b"
_FLAG = r"(?:(?<![\w-])--[a-z]|\bflags?\b|\bcommand.line\b)"
_METRIC = r"(?<!/)\bmetrics?\b"
_API_VERSION = r"\bv\d(?:alpha|beta)\d\b"
_PLUGIN = r"\b(?:volume|admission|in-tree|provider) (?:plugin|driver|integration|\w+ cloud)"
_PART = (
    r"\b(?:fields?|plugins?|annotations?|labels?|phase|default|variable|permissions?|resources?|option"
    r"|conditions?)\b"
)
_HOST = r"\b(?:kernel|containerd|cri-o|runtime|etcd|cgroups?|binary|binaries|driver|nft|os)\b"
_REFUSES = r"(?<!previously )(?:reject|den(?:y|ie)|refuse|forbid|disallow|prohibit|block)(?:s|e?d|den)?\b"
_PEOPLE = r"\b(?:you|users?|admins?|administrators|clients|operators)"


def _both(one: str, other: str) -> str:
    return f"{one}{_NEAR}{other}|{other}{_NEAR}{one}"


def _any(*cues: str) -> str:
    return "|".join(cues)


_FAILS_TO_START = _any(
    _both(r"(?:not|n't|fails? to|refuses? to) start\b", _COMPONENT),
    r"startup failure|(?:validated|fails?) at startup",
)
_WONT_START = rf"^(?!fix).*(?:{_FAILS_TO_START})"  # a fix tells of a failure that is over
_STRICT_CONFIG = _both(r"\b(?:strict(?:ly)?|validation|required)\b(?!-)", r"\bconfig(?:uration)?\b")
_SUPPORT_GONE = rf"{_GONE} (?:\S+ ){{0,3}}(?:support|ability)\b|support {_NEAR}(?:was|is|been) removed"
_NEEDS = _any(
    _both(r"\b(?:now requires?|older than|or later|or newer|must be installed|is installed)\b", _HOST),
    rf"\b(?:add(?:ed|s)?|runs?)\b{_NEAR}preflight checks? for",
)
_REFUSAL = _any(
    rf"\b(?:now|will|to|hard|are|is|were|was) (?:\w+ly )?{_REFUSES}(?! by)|^{_REFUSES}",
    r"\b(?:no longer|not|now only) (?:be )?(?:allow|accept|permit)(?:s|ed|ted)?\b",
    r"(?:can|may) only|only users with",
    r"\bnow (?:\w+ly )?(?:validat|enforc|verifi|requir|fail)|\bstrict(?:er|ly)\b|\btighten",
    r"\b(?:did not|didn't|(?:was|were) not(?: being)?) (?:enforce|validate)",
    _both(r"\b(?:requires?|must|need)\b", r"\b(?:permissions?|rbac|granted)\b"),
)
_NEW_CHECK = _any(
    r"^(?:add|implement|enhanc)\w* (?:an? )?(?:\w+ )?(?:validation|enforcement)\b(?! (?:warning|tag))",
    r"^(?:validat|enforc|restrict)(?:e|ed|es|s)?\b",
    r"^(?:chang|updat)ed [^.]{0,80} to (?:validate|enforce|require|exit|fail)\b",
)
_UPGRADE_STEP = _any(
    r"(?:before|prior to|when|after) (?:you )?(?:upgrad|updating (?:a|the|your) cluster)",
    r"breaking change|(?:in|not )compatible",
)
_WAY_BACK = _any(
    r"(?:restore|revert to|regain|opt.{0,12}) the (?:previous|old|legacy) behavio",
    r"(?:previous|old) behavio\w+ can be|to opt.out",
)
_NEW_DEFAULT = _any(
    r"\b(?:changed? the default|now defaults? to|no longer the default|is now (?:switched|turned) off)",
    r"\bdefault (?:value|behavio\w+) .{0,60}(?:changed|increased|decreased|reduced)",
)
_DUTY = _any(
    r"\bno longer (?!needed|necessary|log|print|emit|return an error|race|cause|depend|requir|crash|panic)",
    rf"{_PEOPLE} (?:\w+ ){{0,2}}(?:must|needs? to|have to)\b(?! enable| opt)",
    r"must (?:now |also )*be (?:migrated|updated|patched|deleted|removed|specified|set|available)",
    r"downgrad\w+ .{0,120}not supported",
)
_ERROR = _any(
    rf"\b{_REFUSES}(?! by)|\brestrict(?:s|ed)? (?:access|to)|\bis (?:now )?required\b",
    r"(?:returns?|returned|throws?|cause|result in) an error",
)
_DIFFERENCE = _any(
    r"^changed\b(?! (?:the |some )?(?:error|log|underlying))|\b(?:has been|was) (?:updated|changed) to",
    r"\bbehavio\w+ (?:change|was|is)|chang\w+ (?:\S+ ){0,3}behavio|\bchanges that\b",
    r"(?:might|may|can) (?:see|change|break|notice)",
    rf"\bif you (?:were|are|use)\b|{_PEOPLE} (?:who|using)\b|\bstarting (?:with |in )?(?:kubernetes )?v?1\.",
)
_HINT = r"\b(?:rather than|instead of|stopped|prevent(?:s|ed)|capped|masked|will not|must)\b"

# A note takes the harm of its weightiest cue, or of the first among equals.
_CUES = [
    (Harm.STARTUP, 4, _WONT_START),
    (Harm.METRIC, 3, _both(_CHANGED, _METRIC)),
    (Harm.STARTUP, 3, _both(_GONE, _FLAG)),
    (Harm.STARTUP, 3, _STRICT_CONFIG),
    (Harm.API, 3, _both(rf"(?:{_GONE}|not compatible|is disabled by default)", _API_VERSION)),
    (Harm.REMOVAL, 3, _both(rf"(?:{_GONE}|\bdisabled\b)", _PLUGIN)),
    (Harm.REMOVAL, 3, _SUPPORT_GONE),
    (Harm.REQUIREMENT, 3, _NEEDS),
    (Harm.STRICTER, 3, _REFUSAL),
    (Harm.BEHAVIOUR, 3, _UPGRADE_STEP),
    (Harm.BEHAVIOUR, 3, _WAY_BACK),
    (Harm.BEHAVIOUR, 2.5, _NEW_DEFAULT),
    (Harm.STRICTER, 2, _NEW_CHECK),
    (Harm.BEHAVIOUR, 2, _DUTY),
    (Harm.REMOVAL, 1.6, _both(_CHANGED, _PART)),
    (Harm.STRICTER, 1.6, _ERROR),
    (Harm.BEHAVIOUR, 1.5, _DIFFERENCE),
    (Harm.METRIC, 1.5, _both(r"\b(?:redone|excluded?|rather than|instead of)\b", _METRIC)),
    (Harm.DEPRECATION, 1.2, r"^deprecated\b|\b(?:is|are|now|as) deprecated\b"),
    (Harm.BEHAVIOUR, 1, _any(_GONE, _HINT)),
    (Harm.BEHAVIOUR, 0.8, r"\bnow\b(?! (?:ga|beta|stable|locked|enabled|supports?|correctly|available))"),
]

GATE_REMOVAL = _any(
    r"(?<!be )\b(?:remove[ds]?|removal|dropped) (?:(?!\. |•|--).){0,90}?feature[ -](?:gate|flag)s?\b:?",
    r"feature[ -](?:gate|flag)s?(?: \S+|, [^,]+,)? (?:has been|was|is|were)(?: \w+ly)? removed",
)
# The gate lists tell these exactly, so a note's words on them count for nothing.
_GATE_TALK = _any(
    GATE_REMOVAL,
    r"can no longer be (?:set|disabled)\b",
    r"--feature-gates?=\S+(?: flag)?",
    r"\b(?:new|a) (?:\w+ )?(?:--\S+ )?flag\b",
)
_FOR_AUTHORS = (
    r"(?<![\w./])k8s\.io/[a-z]|client-go|apimachinery|\w-gen\b|\be2e\b|\bfake\b|\w\(\)"
    r"|\btests?\b|\bstaging\b"
    r"|\b(?:framework|structs?|(?<!http )methods?|functions?|helpers?|getters|signature|package)\b"
    r"|\b(?:rest|typed|dynamic|metadata) client\b|\bdrivers that call"
    r"|\bgo (?:types|api)\b|\btypes:|\bmake \w+ target"
)
_NAMES_AUTHORS = (
    r"\b(?:plugin (?:developers|authors|implementations)|developers of|custom (?:scheduler )?plugins?"
    r"|code that)\b"
)
_CLUSTER_CHORE = rf"\b(?:objects|resources)\b{_NEAR}\bbefore\b{_NEAR}\b(?:upgrad|updat)"
_TOOL = r"\bkubectl\b|\bkubeadm\b|\bkuberc\b"
_OF_COMPONENTS = _any(_COMPONENT, "config", "startup")
_OF_TOOLS = (Harm.STARTUP, Harm.API, Harm.REMOVAL, Harm.STRICTER, Harm.BEHAVIOUR)
_COMPONENT_PREFIX = r"^[\W\d]*(?:[\w +-]{1,30}: )?"
# A note that opens or hedges like this mostly mends or offers something.
_DISCOUNTS = [
    (1.5, r"^(?:fix|resolve|improve|correct|clarif|document|optimi[sz]|reduce|revert|migrated|allow|relax)"),
    (1.2, r"^(?:add|introduc|implement|support|extend|expand|a new)(?!.{0,30}\b(?:validat|enforc|prefl))"),
    (
        1.5,
        r"^removed (?:\S+ ){0,4}(?:restrictions?|limitations?|warnings?|preflight checks?)\b(?!.*\badded\b)",
    ),
    (1.5, r"\b(?:regression in|\d\+? regression|inactive|fixture)\b"),
    (1.5, r"\b(?:built (?:with|using)|go (?:language )?version|to build)\b"),
    (0.8, r"\b(?:when|if|provided) (?:\S+ ){1,5}(?:is|was|are) (?:enabled|set)\b|\balpha feature\b"),
    (0.8, r"\b(?:improv|increas)\w+ (?:\w+ )?(?:performance|speed|throughput)\b"),
    (0.8, r"^.{0,80}\b(?:warn(?:s|ings?)?|logs?|logging|messages?|documentation|output|declarative)\b"),
]
_ALSO = 0.2  # what each further cue adds


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, since every command imports this module."""
    return re.compile(source)


def _plain(text: str) -> str:
    """Matching lower case is much quicker than ignoring case."""
    return text.replace("`", "").lower()


def cues_in(text: str) -> list[tuple[Harm, float]]:
    """Each kind of harm that the words point to, with its weight."""
    text = _pattern(_GATE_TALK).sub(" ", _plain(text))
    return [(harm, weight) for harm, weight, cue in _CUES if _pattern(cue).search(text)]


def is_about_tools(text: str) -> bool:
    opening = _plain(first_sentence(text))
    tool = _pattern(_TOOL).search(opening)
    return bool(tool and (tool.start() == 0 or "kubelet " not in opening))


@lru_cache(maxsize=4096)
def judge(note: Note) -> HarmEstimate | None:
    """None if nothing in the note hints at harm. One that upstream calls urgent is always firm."""
    whole = _plain(note.text)
    text = _pattern(_COMPONENT_PREFIX).sub("", whole, 1)
    found = cues_in(text)
    if not found and note.kind not in ("urgent", "api-removal", "deprecation"):
        return None
    text = _pattern(_GATE_TALK).sub(" ", text)
    harm, weight = max(found, key=lambda cue: cue[1], default=(Harm.BEHAVIOUR, 0))
    weight += _ALSO * (len(found) - 1) - sum(less for less, cue in _DISCOUNTS if _pattern(cue).search(text))
    if _is_for_authors(note.text):
        harm = Harm.AUTHORS
    elif note.kind == "api-removal":
        harm = Harm.API
    elif harm in _OF_TOOLS and is_about_tools(note.text):
        harm = Harm.TOOLS
    elif harm is Harm.STARTUP and note.kind != "urgent" and not _pattern(_OF_COMPONENTS).search(whole):
        harm, weight = Harm.REMOVAL, weight - FIRM  # the flag is some other program's
    if note.kind in ("urgent", "api-removal"):
        weight = max(weight, FIRM) + 1
    return HarmEstimate(harm, weight)


def _is_for_authors(text: str) -> bool:
    opening, whole = first_sentence(text), _plain(text)
    # In capitals the word is part of a name, such as Container Runtime Interface.
    is_about_code = " interface" in opening or _pattern(_FOR_AUTHORS).search(_plain(opening))
    if is_about_code and not _pattern(_CLUSTER_CHORE).search(whole):
        return True
    return bool(_pattern(_NAMES_AUTHORS).search(whole))
