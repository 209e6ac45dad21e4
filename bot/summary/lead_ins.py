"""The openings that a sentence can lose and still say the same."""

import re

from bot.model.version import VERSION_PATTERN
from bot.summary.tense import third_person

_ASIDE = re.compile(
    r"""
    (?:(?:however|but|so|and|now|today|thus|therefore|hence|finally|fortunately|instead|additionally|in\ fact
         |consequently|crucially|furthermore|moreover|specifically|in\ short|in\ addition
         |as\ a\ result|as\ such|that\ said|in\ essence|behind\ the\ scenes
         |to\ that\ end|at\ its\ core|this\ time|with\ th(?:is|at)\ in\ mind|for\ th(?:is|at)(?:\ reason)?
         |given\ that|(?:in|with|under)\ this\ (?:kep|proposal|enhancement|feature|update)
         |as\ (?:explained|described|mentioned|announced|you\ may|kubernetes\ continues)\ [^,]{3,90}
         |on\ behalf\ of\ [^,]{3,70}|as\ (?:we\ get|the\ release\ of)\ [^,]{3,70}
         |(?:in\ order\ )?to\ (?:\w+\ ){1,2}(?:this|that|these|those)(?:\ \w+){0,2}),[ ]
      |(?:but|and|however|therefore|that(?:[’']s|\ is)\ why|tl;?dr(?::|\ -)?
         |this\ release\ marks\ [^:]{3,30}:)[ ]
      |(?:today|in\ this\ (?:kep|proposal)|to\ (?:address|solve|fix)\ th(?:is|at)(?:\ issue|\ problem)?)
         \ (?=we\ |this\ )
      |(?:(?:following|after)\ [^,]{3,160},\ |.{3,160},\ and\ )?(?:we|i|the\ [\w\ ]{3,40}|sig[\w\ -]{3,25})
         (?:[’']re|\ are|[’']m|\ am|\ is)\ (?:\w+\ )?(?:excited|pleased|happy|thrilled|proud|delighted)
         \ to\ (?:announce|share)\ that,?[ ]
      |(?:但是|然而|因此|所以|今天|现在)，\ ?)+
    """,
    re.I | re.X,
)

# The verbs with which a KEP says what it does.
CHANGE = (
    "(?:add|address|allow|augment|bring|build|change|create|decouple|define|deprecate|enable|enhance|ensure"
    "|eliminate|empower|evolve|expand|expose|extend|fix|give|help|implement"
    "|improve|integrate|introduce|let|make|migrate|move|offer|prevent|promote|provide|reduce|remove|rename"
    "|replace|speed|standardize|support|update)"
)
_KEP = (
    r"(?:this|the)\ (?:kubernetes\ |proposed\ )?(?:kep|enhancement(?:\ proposal)?|proposal|document|doc)"
    r"(?:\ \(kep\))?"
)
# What is left is an order, a gerund or a noun phrase: "Add a field", "Adding a field", "A field that…".
_PROCESS = re.compile(
    rf"""
    (?:(?:{_KEP}|we|i|this)
        (?:(?:\ is|\ are|[’']re)?\ (?:propos|aim|seek|intend|mean|want)(?:e?s|e|ing|ed|t)?\ to
          |(?:\ is|\ are|[’']re)?\ (?:propos|suggest)(?:e?s|e|ing)?(?:\ that\ we)?
          |\ (?:aims|is\ aimed)\ at
          |\ (?:tries|attempts)\ to
          |\ is\ (?:to|an?\ (?:kep|proposal)\ (?:to|for)))
      |{_KEP}\ (?:is\ about|is\ focused\ on|makes\ the\ case\ for|describes|outlines|presents|covers|details)
      |(?:{_KEP}|we)(?:\ will)?(?=\ {CHANGE}\ )
      |{_KEP}(?=\ {CHANGE}e?s\ )
      |(?:the|an?)\ (?:main\ |primary\ |central\ |key\ )?
        (?:goal|aim|purpose|idea)(?:\ of\ (?:{_KEP}|this\ feature))?\ is\ to
      |a\ (?:proposal|design)\ to
      |to(?=\ (?:{CHANGE}|get)\ [^,]+$)
      |(?:{_KEP}\ )?(?:address|solv|fix|clos)es\ [^,]{{3,70}}\ by(?=\ \w+ing\ ))
    (?:\ (?:an?|the)\ (?:\w+\ )?(?:(?:plan|proposal|steps)\ to|design(?:\ and\ [\w\ ]+?)?\ for)
      |\ the\ (?:addition|introduction)\ of(?=\ an?\ )
      |\ (?:fix|close|address|solve)(?:e?s)?\ th(?:is|at|ese)(?:\ \w+)?,?\ by(?=\ \w+ing\ ))?
    :?\ (?!(?:to|that|how|what|whether|the\ following)\b)
    """,
    re.I | re.X,
)
_SECOND_VERB = re.compile(
    r"^[^,]*, and (?!is )\w+s (?!to )"
    rf"|\band (?:also )?(?:{CHANGE}e?s|proposes|describes|outlines|aims) (?:an?|the|to|it) "
)
# "Adding a field" is no sentence, but "Adds a field" reads as one.
_PRESENT = {
    stem + "ing": third_person(verb)
    for verb in re.findall(r"\w+", CHANGE)
    for stem in (verb, verb.removesuffix("e"), verb + verb[-1])
}
_SECOND_GERUND = re.compile(r"\b(?:and|or|as well as) (?:then |also )?\w+ing\b")
_ORDER = re.compile(rf"{CHANGE}(?:e?s)? (?!for |of |is |are |to )", re.I)

_RELEASE = rf"(?:the\ )?(?:(?:Kubernetes\ )?{VERSION_PATTERN}(?:\ release)?|this\ release)"
_STAGE = r"(?:alpha|beta|stable|GA|general\ availability)"
# What dates a sentence on a feature: "In v1.35,", "Kubernetes v1.35 adds", "X is now beta, allowing".
_OCCASION = re.compile(
    rf"""
    (?:(?:now\ )?(?:in|with|for|as\ of|(?:starting|beginning)(?:\ (?:in|with|from))?)\ {_RELEASE},?[ ]
      |(?:now|graduating|moving|promoted|introduced|new)\ [^,]{{0,40}}{_STAGE}[^,]{{0,30}},[ ])?
    (?:(?:{_RELEASE}|kubernetes|(?:this|the)\ (?:new\ )?(?:{_STAGE}\ )?
          (?:feature(?:\ gate)?|enhancement|change|improvement|update|capability|functionality))
        (?:\ now)?\ (?={CHANGE}e?s\ )
      |(?:[^,]|,\ (?!\w+ing\ ))*?\b{_STAGE}\b[^,]{{0,50}},\ (?=(?P<gerund>\w+ing)\ ))?
    """,
    re.I | re.X,
)
_GOAL_LABEL = re.compile(
    r"^(?:[A-Z][\w-]* (?:and |an? |the )?){1,4}[A-Z][\w-]*: (?=[A-Z])"
)  # as in "Enable Early Binding: "
_GAP = re.compile(
    r" (?P<link>to |that )?(?:clos|bridg|fill|address|solv|fix)(?:e|es|s)? th(?:is|at|ese)(?: very| exact)?"
    r"(?: (?:gap|problem|issue|challenge|limitation|need)s?)?(?P<by> by(?= \w+ing ))?(?(by)|(?=[,:] ))"
)
_CEREMONY = re.compile(r".*? to (?:announce|introduce|present) (?P<name>[^,:]+)[,:] (?=an? )")
_LOWER_CASE = ("kube", "etcd", "containerd", "cgroup", "nftables", "iptables")
# "This allows them to…" still leans on the sentence before, so it keeps its pronoun.
_PRONOUN = re.compile(rf"(?:It|This) (?={CHANGE}e?s (?!(?:them|their|those|these)\b))")
_ITSELF = re.compile(
    r"^This (?:new )?(?:enhancement|feature|change) (?=(?!is |was |has )\w+s )"
    r"|^When this feature(?: gate)? is enabled, "
)
_STAGE_ASIDE = re.compile(
    rf",\ (?:which\ |now\ |graduat|introduced\ )[^,]{{0,50}}\b{_STAGE}\b[^,]{{0,30}},|\ \((?:in\ )?{_STAGE}\)"
    rf"|(?<=\ a\ new)\ {_STAGE}(?=\ )",
    re.I | re.X,
)


def without_aside(sentence: str) -> str:
    """Drops "However," or "We are pleased to announce that"."""
    aside = _ASIDE.match(sentence)
    return capitalised(sentence[aside.end() :] if aside else sentence)


def without_gap(sentence: str) -> str:
    """Drops "to close that gap", which points at a problem that the reader is not shown."""
    gap = _GAP.search(sentence)
    if not gap or bool(gap["link"]) == bool(gap["by"]):
        return sentence
    return sentence[: gap.start()] + (" works by" if gap["by"] else "") + sentence[gap.end() :]


def without_ceremony(sentence: str, title: str) -> str:
    """Makes "A tool that…" of "We are glad to announce Dozer, a tool that…", under a title that names it."""
    ceremony = _CEREMONY.match(sentence)
    named = ceremony and ceremony["name"].lower().split()[-1] in title.lower()
    return capitalised(sentence[ceremony.end() :]) if ceremony and named else sentence


def without_process(sentence: str) -> str:
    """Drops "This KEP proposes to", which reads oddly of a feature that shipped years ago."""
    process = _PROCESS.match(sentence)
    if not process:
        return sentence
    rest = sentence[process.end() :]
    # In "proposes a field and adds a flag", the second verb needs the subject.
    if _SECOND_VERB.search(rest) and not _ORDER.match(rest):
        return sentence
    return capitalised(_in_present(rest))


def without_occasion(sentence: str) -> str:
    """Drops the release and the stage, which a card or a digest states by itself."""
    sentence = _GOAL_LABEL.sub("", sentence)
    if "eta" in sentence or "lpha" in sentence or "table" in sentence or "GA" in sentence:
        sentence = _STAGE_ASIDE.sub("", sentence)
    occasion = _OCCASION.match(sentence)
    if not occasion or not occasion.end():
        return sentence
    rest = sentence[occasion.end() :]
    if occasion["gerund"] and _in_present(rest) == rest:
        return sentence
    return capitalised(_in_present(rest) if occasion["gerund"] else rest)


def without_itself(sentence: str) -> str:
    """Makes "Extends" of "This enhancement extends", under a title that names it."""
    return capitalised(_ITSELF.sub("", sentence))


def without_pronoun(sentence: str) -> str:
    """Makes "Allows" of "It allows" and "This allows"."""
    pronoun = _PRONOUN.match(sentence)
    return capitalised(sentence[pronoun.end() :]) if pronoun else sentence


def _in_present(phrase: str) -> str:
    gerund, _, tail = phrase.partition(" ")
    return (
        f"{_PRESENT[gerund]} {tail}" if gerund in _PRESENT and not _SECOND_GERUND.search(phrase) else phrase
    )


def states_a_change(sentence: str) -> bool:
    """Whether it opens as "This KEP proposes" or "Add a field" do."""
    return bool(_PROCESS.match(sentence) or _ORDER.match(sentence))


def capitalised(text: str) -> str:
    """Names such as kubectl, etcd and v1.35 keep their case."""
    first = text.partition(" ")[0]
    plain = first.islower() and first.replace("'", "").replace("’", "").rstrip(",").isalpha()
    return text[0].upper() + text[1:] if plain and not first.startswith(_LOWER_CASE) else text
