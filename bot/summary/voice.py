"""Puts a sentence on a feature in one voice, that of "Lets you resize a Pod", whoever wrote it for whom."""

import re

from bot.summary.lead_ins import CHANGE, capitalised
from bot.summary.tense import third_person

_VERB = (
    rf"(?:{CHANGE}|apply|avoid|clean|compress|configure|control|disable|enforce|establish|force|increase|keep"
    "|limit|offload|optimize|reject|report|restrict|return|serve|set|simplify|skip|stop|switch|track|use"
    "|utilize|validate)"
)
_NO_NOUN = r"(?! (?:for|of|is|are|to) )"
_ORDER = re.compile(rf"(?:To (?!.*,))?({_VERB}){_NO_NOUN} (.*)", re.I)
# After a "to", a second verb may be that infinitive's. "Support" may be a noun, but not before "the".
_SECOND_ORDER = re.compile(
    rf"^((?:(?! to | can | that ).)*?,? and )({_VERB}(?= (?:an?|the|it|them|its) )"
    r"|(?:add|allow|enable|ensure|expose|improve|make|prevent|provide|reduce|remove)(?= ))"
)
_ITSELF = r"(?:This|The|It)(?: (?:new )?(?:enhancement|feature(?: gate)?|change|field|option|capability))?"
# Each opening, and what stands in its place.
_OPENINGS = tuple(
    (re.compile(f"^(?:{pattern})"), words)
    for pattern, words in (
        (r"(?:When|If|With) (?:(?:this|the) (?:\S+ )?(?:feature|gate|feature gate) )?(?:is )?enabled, ", ""),
        (rf"{_ITSELF} (?:will |would )(?={_VERB} (?!th(?:em|eir|[eo]se)\b))", ""),
        (rf"{_ITSELF} (?={_VERB}e?s (?!th(?:em|eir|[eo]se)\b))", ""),
        (r"With this (?:new )?feature, (?:Kubernetes )?|Doing so, it ", ""),
        (r"Kubernetes is adding |We have added |Added ", "Adds "),
        (r"Introduced ", "Introduces "),
        (r"Enables to ", "Lets you "),
        (r"(?:Enable|Add|Introduce|Provide)s? the (?:ability|capability) to ", "Lets you "),
        (r"Enables? support for ", "Supports "),
    )
)
# A release note on a new gate says last what it is for.
_PURPOSE_OF_A_GATE = re.compile(
    rf"^(?:Add|Introduc)\w* .{{0,90}}?\bgate\b[^.]{{0,70}}?(?:,? (?:which|that) (?=\w+s )| to (?={_VERB} ))"
)


def in_one_voice(sentence: str) -> str:
    for opening, words in _OPENINGS:
        sentence = capitalised(opening.sub(words, sentence))
    return as_statement(sentence)


def as_statement(sentence: str) -> str:
    """A KEP's "Ensure that…" would read as an order to the reader."""
    if not (order := _ORDER.fullmatch(sentence)):
        return sentence
    rest = _SECOND_ORDER.sub(lambda found: found[1] + third_person(found[2]), order[2])
    return f"{third_person(order[1]).capitalize()} {rest}"


def without_gate(note: str) -> str:
    """Makes "Compress lists" of "Added the Gzip feature gate to compress lists"."""
    return capitalised(_PURPOSE_OF_A_GATE.sub("", note))
