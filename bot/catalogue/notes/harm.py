"""What a release note can do to a working cluster, going by its words. `evaluation.upgrades` measures it."""

from collections.abc import Collection

from bot.catalogue.notes.audience import is_for_authors, tool
from bot.catalogue.notes.patterns import API_VERSION, FLAG, HOST, compiled, found, plain
from bot.model.impact import FIRM, Audience, Harm

_NEAR = r"(?:(?!\. ).){0,160}?"  # within one sentence
_GONE = (
    r"(?<!be )(?<!not )(?<!pods )(?<!nodes )(?<!objects )\b(?:remov(?:e|es|ed)"
    r"|drop(?:s|ped)?(?! below| to | from \d)"
    r"|no longer (?:available|supported|served|accepted|allowed|exposed|exported))\b"
)
_CHANGED = rf"(?:{_GONE}|\b(?:renamed?|replac(?:ed?|ing)|moved(?! to)|hidden)\b)"
_COMPONENT = r"\b(?:kubelet|apiserver|api server|scheduler|controller.manager|kube-proxy|nodes|components)\b"
_METRIC = r"(?<!/)\bmetrics?\b"
_PLUGIN = r"\b(?:volume|admission|in-tree|provider) (?:plugin|driver|integration|(?:\w+ )?cloud)"
_PART = (
    r"\b(?:fields?|plugins?|annotations?|labels?|phase|default|variable|permissions?|resources?|option"
    r"|conditions?)\b"
)
_REFUSES = r"(?<!previously )(?:reject|den(?:y|ie)|refuse|forbid|disallow|prohibit|block)(?:s|e?d|den)?\b"
# A note that does not name the flag is about one that a component passes to another program.
_FLAG_NAME = r"(?<!kube)(?<!command)(?<!controller)-[a-z]"
_NOT_SPARED = r"(?<!than requiring )(?<!without requiring )(?<!instead of requiring )"
_PEOPLE = r"\b(?:you|users?|admins?|administrators|clients|operators)"


def _both(one: str, other: str) -> str:
    return f"{one}{_NEAR}{other}|{other}{_NEAR}{one}"


def _any(*cues: str) -> str:
    return "|".join(cues)


_FAILS_TO_START = _any(
    _both(r"(?:not|n't|(?<!might )(?:fails?|refuses?) to) start\b", _COMPONENT),
    r"(?<!preventing )startup failure|(?:validated|fails?) (?:at|on) (?:\S+ ){0,2}startup",
)
_WONT_START = rf"^(?!fix).*(?:{_FAILS_TO_START})"  # a fix tells of a failure that is over
_STRICT_CONFIG = _both(r"\b(?:strict(?:ly)?|required)\b(?!-)", r"\bconfig(?:uration)?\b")
_SUPPORT_GONE = rf"{_GONE} (?:\S+ ){{0,3}}(?:support|ability)\b|support {_NEAR}(?:was|is|been) removed"
_NEEDS = _any(
    _both(r"\b(?:now requires?|older than|or later|or newer|must be installed|is installed)\b", HOST),
    rf"\b(?:add(?:ed|s)?|runs?)\b{_NEAR}preflight checks? for",
)
_REFUSAL = _any(
    rf"\b(?:now|will|to|hard|are|is|were|was) (?:\w+ly )?{_REFUSES}(?! by| due to|(?: \w+){{0,2}} traffic)",
    rf"^{_REFUSES}(?!(?: \w+){{1,2}} will )",
    r"\b(?:no longer|not|now only) (?:be )?(?:allow|accept|permit)(?:s|ed|ted)?\b",
    r"\b(?:blocked|rejected|denied) (?:setting|creating|using)\b",
    r"(?:can|may) only|only users with",
    r"\bnow (?!only)(?:\w+ly )?(?:validat|enforc|verifi|requir)|\bstrict(?:er|ly)\b|\btighten",
    r"\b(?:did not|didn't|(?:was|were) not(?: being)?) (?:enforce|validate)",
    _both(r"\b(?:requires?|must|need)\b", rf"\b{_NOT_SPARED}(?:permissions?|rbac|granted)\b"),
)
_NEW_CHECK = _any(
    r"^(?:add|implement|enhanc)\w* (?:an? )?(?:\w+ )?(?:validation|enforcement)\b(?! (?:warning|tag|gen))",
    # As an order it is a pull request's title, and mostly of a check that moved. A note will say if not.
    r"^(?:validat|enforc|restrict)(?:ed|es|s)\b",
    r"^(?:chang|updat)ed [^.]{0,80} to (?:validate|enforce|require|exit|fail)\b",
)
_UPGRADE_STEP = _any(
    r"(?:before|prior to|when|after) (?:you )?(?:upgrad|updating (?:a|the|your) cluster)",
    r"breaking change|\bmay break\b|(?:in|not )compatible",
)
_WAY_BACK = _any(
    r"(?:restore|revert to|regain|opt.{0,12}) the (?:previous|old|legacy) behavio",
    r"(?:previous|old) behavio\w+ can be|to opt.out",
)
_NEW_DEFAULT = _any(
    r"\b(?:changed? the default|(?:now|behavio\w+ to) defaults? to|no longer the default)",
    r"\bis now (?:switched|turned) off",
    r"\bdefault (?:value|behavio\w+) .{0,60}(?:changed|increased|decreased|reduced)",
)
_DUTY = _any(
    r"\bno longer (?!needed|necessary|log|print|emit|return an error|race|cause|depend|requir|crash|panic"
    r"|hang|leak|g[eo]ts? stuck|deadlock|(?:generate|record|create)s? (?:an? )?(?:\w+ )?event)",
    rf"{_PEOPLE} (?:\w+ ){{0,2}}(?:must|needs? to|have to)\b(?! enable| opt)",
    r"\bdriver authors (?:\w+ ){0,4}must\b",
    r"must (?:now |also )*be (?:migrated|updated|patched|deleted|removed|specified|set|available)",
    r"downgrad\w+ .{0,120}not supported",
    rf"{_PEOPLE} (?:might|may|will) (?:see|notice) (?:increased|more) (?:throttling|errors|failures)",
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
    (Harm.STARTUP, 3, rf"^(?=.*{_FLAG_NAME}).*?(?:{_both(_GONE, FLAG)})"),
    (Harm.STARTUP, 3, _STRICT_CONFIG),
    (Harm.API, 3, _both(rf"(?:{_GONE}|not compatible|is disabled by default)", API_VERSION)),
    (Harm.REMOVAL, 3, _both(rf"(?:{_GONE}|\bdisabled\b|^disable\b)", _PLUGIN)),
    (Harm.REMOVAL, 3, _SUPPORT_GONE),
    (Harm.REMOVAL, 3, rf"previously (?:accepted|allowed|supported){_NEAR}{_GONE}"),
    (Harm.REQUIREMENT, 3, _NEEDS),
    (Harm.STRICTER, 3, _REFUSAL),
    (Harm.BEHAVIOUR, 3, _UPGRADE_STEP),
    (Harm.BEHAVIOUR, 3, _WAY_BACK),
    (Harm.BEHAVIOUR, 3, r"\bnow (?:\w+ly )?fail"),
    (Harm.BEHAVIOUR, 2.5, _NEW_DEFAULT),
    (Harm.STRICTER, 2, _NEW_CHECK),
    (Harm.BEHAVIOUR, 2, _DUTY),
    (Harm.REMOVAL, 1.6, _both(_CHANGED, _PART)),
    (Harm.STRICTER, 1.6, _ERROR),
    (Harm.BEHAVIOUR, 1.5, _DIFFERENCE),
    (Harm.METRIC, 1.5, _both(r"\b(?:redone|excluded?|rather than|instead of)\b", _METRIC)),
    (
        Harm.DEPRECATION,
        1.2,
        r"(?:^|\. )deprecated\b|\b(?:is|are|was|were|now|as) deprecated\b(?! behavio)|ed deprecating",
    ),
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
    r"can no longer be (?:set|disabled)\b|gate no longer has any effect",
    r"--feature-gates?=\S+(?: flag)?",
    r"\b(?:new|a) (?:\w+ )?(?:--\S+ )?flag\b",
)
# The end of an alpha or beta API is filed under any kind, and the deprecation guide omits most.
_API_ENDS = r"(?<!be )\b(?:removed|dropped|no longer served)\b"
_API_DEPRECATED = r"\b(?:is|are|was|now) deprecated\b|^deprecated\b"
_NO_SERVED_API = r"kubectl|kubeadm|fixture|inactive"
FAILED_CHECK = _any(
    r"(?:throws?|returns?|is|now) an error instead of a warning", r"preflight[^.]{0,80}\b(?:now|will) fail"
)
# kubeadm refuses to upgrade a node that fails a preflight check, or whose configuration it cannot read.
_STOPS_KUBEADM = _any(
    FAILED_CHECK,
    rf"{_GONE} (?:support for )?the (?:deprecated )?(?:kubeadm\S* )?{API_VERSION} (?:config\w* )?api",
    GATE_REMOVAL,
)
# A component refuses to start if its configuration names a plugin that it no longer has.
_NAMED_PLUGIN_GONE = _any(
    rf"scheduler:? {_GONE}(?! those from){_NEAR}\bplugins?\b",
    rf"{_GONE} (?:\S+ ){{0,5}}(?:admission|scheduler|scheduling) plugins?\b",
    r"(?:admission|scheduler) plugin (?:\S+ )?(?:is|was|has been) removed",
)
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
    (1.8, r"^removed (?:the )?cleanup of"),
    (1.0, r"^ensured that .* no longer"),
    (2.0, r"\b(?:via|using|with|to) declarative validation|\bvalidation-gen|\+k8s:"),
    (0.5, r"^add\w* (?:support|the ability|an option) "),
    (1.5, r"\b(?:regression in|\d\+? regression|inactive|fixture|failing with)\b"),
    (1.5, r"\b(?:built (?:with|using)|go (?:language )?version|to build)\b"),
    (1.8, r"\brelaxing\b|no longer (?:fails? |unnecessarily|suggested)|\bno action is required"),
    (1.8, r"\b(?:should be|has|have) no (?:issues?|impact|effect on users)\b"),
    (2.5, r"\b(?:was|were) not previously (?:accepted|allowed)|\. until .{0,40}\balpha\b"),
    (1.8, r"\bintroducing (?:\S+ ){1,3}metric"),
    (1.8, r"\bprevent\w* [^.]{0,40}\bincompatible"),
    (0.8, r"\b(?:when|if|provided) (?:\S+ ){1,5}(?:is|was|are) (?:enabled|set)\b|\balpha feature\b"),
    (0.8, r"\bprovided (?:that )?you enable\b"),
    (1.5, r"^(?:updat|bump)ed \S+\.(?:org|com)/"),
    (1.3, r"\b(?:improv|increas)\w+ (?:\w+ )?(?:performance|speed|throughput)\b"),
    (0.8, r"^.{0,80}\b(?:warn(?:s|ings?)?|logs?|logging|messages?|documentation|output|declarative)\b"),
]
_ALSO = 0.2  # what each further cue adds


def cues_in(text: str) -> list[tuple[Harm, float]]:
    """Each kind of harm that the words point to, with its weight."""
    words = compiled(_GATE_TALK).sub(" ", plain(text))
    return [(harm, weight) for harm, weight, cue in _CUES if found(cue, words)]


def stops_a_component(sentence: str) -> bool:
    """It says so in as many words, where the end of a flag only implies it."""
    return bool(found(_WONT_START, plain(sentence)))


def weigh(text: str, labels: Collection[str]) -> tuple[Harm | None, float]:
    """The harm, and how plainly the note tells it. One that upstream calls urgent is always firm."""
    whole, program, urgent = plain(text), tool(text), "urgent" in labels
    words = compiled(_COMPONENT_PREFIX).sub("", whole, 1)
    cues = cues_in(words)
    of_api = not urgent and found(API_VERSION, whole) and not found(_NO_SERVED_API, whole)
    ends_api = of_api and "deprecation" not in labels and found(_API_ENDS, whole)
    deprecates = "deprecation" in labels or (of_api and not ends_api and found(_API_DEPRECATED, whole))
    stops_kubeadm = program is Audience.KUBEADM and found(_STOPS_KUBEADM, whole)
    if not (cues or urgent or ends_api or deprecates or stops_kubeadm):
        return None, 0
    words = compiled(_GATE_TALK).sub(" ", words)
    harm, weight = max(cues, key=lambda cue: cue[1], default=(Harm.BEHAVIOUR, 0))
    weight += _ALSO * (len(cues) - 1) - sum(less for less, cue in _DISCOUNTS if found(cue, words))
    if stops_kubeadm:
        harm, weight = Harm.STARTUP, max(weight, FIRM)
    elif is_for_authors(text):
        harm = Harm.AUTHORS
    elif ends_api:
        harm = Harm.API
    elif harm in _OF_TOOLS and program:
        harm = Harm.TOOLS
    elif harm is Harm.STARTUP and not urgent and not found(_OF_COMPONENTS, whole):
        harm, weight = Harm.REMOVAL, weight - FIRM  # the flag is some other program's
    elif found(_NAMED_PLUGIN_GONE, whole):
        harm, weight = Harm.STARTUP, max(weight, 2 * FIRM)
    if urgent or ends_api:
        return harm, max(weight, FIRM) + 1
    return (Harm.DEPRECATION if deprecates and weight < FIRM and harm is not Harm.AUTHORS else harm), weight
