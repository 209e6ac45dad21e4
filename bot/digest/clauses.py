"""Where a release note's sentence can stop: for a title that is whole and true, and for a short link."""

import re

TITLE_ROOM = 79  # characters, which leave room for "v1.37 will"
_SHORTEST, _LONGEST = 30, 600
_SHORTEST_LINK = 20
_ROOMY = 90  # Past this, a predicate does without its component.

# What follows these only gives a reason, a result, an example or a second fact.
_ASIDE = re.compile(
    r", (?:(?!including)\w+ing|which|where|so|such as|with|consistent|to|by|please|see)\b"
    r"|; |:? • | [—–] | \((?=[^()]*\)$)"
    r"| (?:because|so that|instead of|rather than|due to|in order to|as part of|as [Pp]hase|via|behind the)\b"
    r"| to (?:avoid|align|mitigate|prevent|improve|reduce|ensure|allow|help|match|configure"
    r"|distinguish|support) "
    r"| (?:when|if) the \S+ gate is (?:enabled|on)\b| (?:in favor of|under KEP)\b"
    r"|,? and (?=(?:the |it |users )(?:\S+ ){0,5}(?:will|should|must|is|are) |will be |should |(?:can )?no )"
)
# A condition limits a claim, and so stays. Only a fix is as true without the circumstances of its bug.
_CIRCUMSTANCE = re.compile(r" (?:when|if|while|after|during|by \w+ing|caused by|introduced) ")
_WHENCE = re.compile(r" from the (?!\S*v\d)")  # A removal is as true without it, unless that is a version.
_IS_REMOVAL = re.compile(r"(?:\S+: )?remove", re.I)
_IS_FIX = re.compile(r"(?:\S+: )?fix", re.I)
# A link may end before any clause, since the rest of its sentence follows it.
_CLAUSE = re.compile(
    rf"{_ASIDE.pattern}|{_CIRCUMSTANCE.pattern}|,? (?:where|(?<!ed )(?<!sure )that|which|but|for \w+ing) "
    r"|, as | (?:across|in addition to) | (?=`[^`]+`, `)"
)
# The clause that one of these opens has yet to come to its verb.
_UNFINISHED = re.compile(
    r"(?:\b(?:where|that|which|if|when)(?: \S+){0,4}|^(?:If|When|Once|In|For) [^,]*|,|\bthe|•.*)$", re.I
)
_VERB_TO_COME = re.compile(r", [^,]*, (?:ha(?:s|ve)|is|are|was|were|will) ")
_SAYS_NOTHING = re.compile(r"\b(?:bug|issue|regression)(?: (?:in|with)(?: \S+){1,3})?$")
# A new warning matters for the change that it warns of.
_COMING = re.compile(r"\bwarn.*,? (?:because|since|as) (the [^,;]* will [^,;]*?)(?: in a future \w+)?$")
_FOLLOWING = re.compile(r"\bthe following ([\w -]+?(s)?(?: (?:for|of|in|from|to) [\w `-]+)?):.*")
_BRACKETS = re.compile(r" \([^()]*\)")
_NAMES = re.compile(r"(`[^`]+`)(?:(?:,| and|, and) `[^`]+`){2,}( (?:metric|flag|gate|label|field)s\b)?")
_BACKGROUND = re.compile(
    r"^After \w+ing [^,]*, |(?<=regression) (?:introduced )?in `?v?1\.\d+`?(?: -)?(?= )"
    r"|(?<=s) (?:specified|defined|generated) (?:in|by) [^,.]*?(?= (?:are|were) )"
)

_VERBS = (
    "accept|add|allow|avoid|change|compress|create|deprecate|disable|disallow|drop|emit|enable|enforce|"
    "exclude|exit|expose|extend|fail|fix|graduate|ignore|implement|improve|include|increase|introduce|lock|"
    "log|optimize|preserve|prevent|promote|reduce|reject|remove|rename|replace|report|require|restrict|"
    "return|set|show|skip|stop|support|switch|treat|update|use|validate|wait|warn"
)
_AS_WRITTEN = {
    form: verb
    for verb in _VERBS.split("|")
    for form in (verb, verb + "s", verb + "es", verb + "d", verb + "ed", verb + verb[-1] + "ed")
}
# In "Deprecated flags are gone", the first word is no verb.
_OWN_VERB = re.compile(r"(?:(?!where |that )\S+ ){0,6}(?:is|are|was|were|has|have|will|now|removed)\b")
_REMOVED = re.compile(
    r"((?:(?! (?:where|when|that|and|is|are)\b)[^:,])*\b(?:gate|flag|argument|option|metric|plugin|API)s?) "
    r"(?:(?:is|are|was|were|ha\w+ been) (?:\w+ly |now )?)?removed(?: from .*)?"
)
# A bump for the sake of a fix.
_CHORE = re.compile(r"(?:Rebuil|Bump|Updat|Upgrad)\w+ `?(kube[\w-]+)`? .* to (fix .+)")
_COMMON_WORD = re.compile(r"^(?:The|Deprecated|Support|Feature) ")  # as against a name
_OPENING = re.compile(r"((?:[\w`()/-]+ ?){1,3}: )?(\w+) (?=\S)")
# On the sentence before.
LEANS = re.compile(r"^(?:It|This|These) |\b(?:[Tt]he (?:feature|gate)|(?:of|with) this)\b")
# A flag, a field or a variable, as against a component, a version or a word.
_SETTING = re.compile(r"`(?!kube|v?\d)(?=[^`\s]*[-/._A-Z])[^`\s]{6,}`|\b[A-Z]+(?:_[A-Z]+)+\b")


def setting_in(sentence: str) -> str:
    return found[0] if (found := _SETTING.search(sentence)) else ""


def fits(words: str, room: int) -> bool:
    return len(words.replace("`", "")) <= room


def main_clause(sentence: str, room: int) -> str:
    """As much as fits the room. One with no place to stop stays whole, however long."""
    text = sentence.removesuffix(".")
    text = _FOLLOWING.sub(_unlisted, text)
    if not fits(text, room) and (coming := _COMING.search(text)):
        return f"Warn that {coming[1]}"
    if not fits(text, room):
        text = _BRACKETS.sub("", _BACKGROUND.sub("", text)).replace(" feature gate", " gate")
        text = _NAMES.sub(lambda names: f"{names[1]} and other{names[2] or 's'}", text)
    heads = [*_heads(_ASIDE, text), *(_heads(_CIRCUMSTANCE, text) if _IS_FIX.match(text) else ())]
    heads += _heads(_WHENCE, text) if _IS_REMOVAL.match(text) else ()
    told = (head for head in heads if not _SAYS_NOTHING.search(head))
    whole = [text, *(head for head in told if not _VERB_TO_COME.match(text, len(head)))]
    return max((one for one in whole if fits(one, room)), key=len, default=min(whole, key=len))


def _unlisted(following: re.Match[str]) -> str:
    """Makes "some flags" of "the following flags:"."""
    things = following[1]
    return f"{'some' if following[2] else 'an' if things[0] in 'aeiouAEIOU' else 'a'} {things}"


def as_predicate(clause: str) -> str:
    """Makes "fix a leak" of "Fixed a leak", to follow "v1.37 will". Empty if it opens otherwise."""
    if gone := _REMOVED.fullmatch(clause):
        return "remove " + _COMMON_WORD.sub(lambda word: word[0].lower(), gone[1])
    if chore := _CHORE.match(clause):
        return f"{chore[2]} ({chore[1]})"
    opening = _OPENING.match(clause.replace("Fix for ", "Fix "))
    if not opening or not (verb := _AS_WRITTEN.get(opening[2].lower())):
        return ""
    rest = re.sub(
        r"(?<= and )\w+ed\b(?= )",
        lambda word: _AS_WRITTEN.get(word[0], word[0]),
        opening.string[opening.end() :],
    )
    if _OWN_VERB.match(rest) or rest.startswith(("for ", "of ")):
        return ""
    part = (opening[1] or "").removesuffix(": ")
    is_named = not part or part.strip("`").lower() in rest.lower()
    return f"{verb} {rest}" + ("" if is_named or not fits(rest + part, _ROOMY) else f" ({part})")


def opening_words(sentence: str) -> str:
    """Those to link: its first clause, which the rest of the sentence follows."""
    text = sentence.removesuffix(".")
    return min((text, *_heads(_CLAUSE, text, _SHORTEST_LINK)), key=len)


def _heads(stop: re.Pattern[str], text: str, shortest: int = _SHORTEST) -> list[str]:
    heads = (text[: found.start()] for found in stop.finditer(text, shortest, _LONGEST))
    closed = (head for head in heads if head.count("`") % 2 == 0 and head.count("(") == head.count(")"))
    return [head for head in closed if not _UNFINISHED.search(head)]
