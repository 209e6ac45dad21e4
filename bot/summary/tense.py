"""Release notes that tell the new behaviour in the past tense, which reads as the old behaviour.

Only wordings that cannot be the story of a bug are changed: "were not copied" may be either, and stays.
"""

import re

_REFUSED = r"denied|rejected|blocked|disallowed|forbidden|prohibited|\w+ed (?:strictly|with strict)"
_PASSIVE = re.compile(
    rf"\b(was|were) (?:(?:not|no longer) (?=allowed|permitted|accepted)|(no longer) |now |(?={_REFUSED}))"
)
_VERBS = "accept allow block clear create emit expose honor reject report require return support use"
_BARE = {verb.removesuffix("e") + ending: verb for verb in _VERBS.split() for ending in ("ed", "ted")}
_ACTIVE = re.compile(
    rf"([\w`]+) (?:(no longer|now) |(?=blocked|rejected))({'|'.join(_BARE)})"
    r"(?= (?:the|an?|setting|creating|using) | `)"
)
_OF_THE_PAST = re.compile(
    r"\b(?:[Ff]ix\w*|bug|issue|[Pp]reviously|accidental|incorrect|wrong|when|where|if|If|When)"
)
_AUXILIARIES = ("is", "are", "was", "were", "be", "been", "and", "being")


def in_present(sentence: str) -> str:
    """Makes "Pods are now denied" of "Pods were denied", and "no longer clears" of "no longer cleared"."""
    sentence = sentence.replace(" could now ", " can now ")
    for pattern, reworded in ((_PASSIVE, _passive), (_ACTIVE, _active)):
        found = pattern.search(sentence)
        if found and not _OF_THE_PAST.search(sentence, 0, found.start()):
            return sentence[: found.start()] + reworded(found) + sentence[found.end() :]
    return sentence


def third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeo":
        return f"{verb[:-1]}ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s")


def _passive(found: re.Match[str]) -> str:
    is_refusal = "not " not in found[0] and "no longer" not in found[0]
    return f"{'is' if found[1] == 'was' else 'are'} {'now' if is_refusal else 'no longer'} "


def _active(found: re.Match[str]) -> str:
    subject = found[1].strip("`")
    if subject in _AUXILIARIES:
        return found[0]
    is_plural = subject.endswith("s") and not subject.endswith(("ss", "us", "etes"))
    return f"{found[1]} {found[2] or 'now'} {_BARE[found[3]]}{'' if is_plural else 's'}"
