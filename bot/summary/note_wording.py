"""Words a sentence of a release note as news: what is so now, and not what its author did."""

import re

from bot.summary.lead_ins import capitalised
from bot.summary.tense import in_present, third_person

COMPONENT = re.compile(r"`?((?i:kube(?:adm|let|ctl|-[a-z-]+)))`?: ")

_REFERENCE = re.compile(r" \((?:Ref|See)\W+https?://[^)]*\)|, (?:in line with|see) (?:KEP )?https?://\S+")
_LEAD_IN = re.compile(
    r"^(?:(?:Ensured|Made sure) that(?=.{0,160} (?:is|are|must|will|can|no longer) )(?!.{0,60} to \w+ )"
    r"|Additionally,|Note that) "
)
_SO_THAT = re.compile(r"^Updated ((?:\S+ ){0,3}\S+) so that (?!it |they )")
# "Updated X to fix Y" gives a purpose. After one of these verbs comes what X does.
_DOES = (
    "(?:accept|drop|emit|enforce|exclude|exit|expose|fail|honor|ignore|include|log|preserve|reject"
    "|report|require|return|skip|treat|use|validate|wait|warn)"
)
_MADE_TO = re.compile(
    r"(?:Updated|Changed|Modified|Fixed) (?!an? |.*\b(?:fail\w*|\w*able|attempt\w*) to)"
    r"(?P<subject>(?:(?! (?:to|not|never|where|that|which|causing|bug|crash|issue|panic|race)\b).){1,120})"
    r"(?<!ing)(?<!ility) to "
    rf"(?P<how>\w+ly |no longer )?(?P<verb>{_DOES}) (?!.*\b(?:and|or) {_DOES} )"
)
_PLURAL = re.compile(r"(?<!etes)(?<![su])s`?$| and ")


def as_news(sentence: str) -> str:
    component = COMPONENT.match(sentence)
    prefix = f"{component[1].lower()}: " if component else ""
    text = _LEAD_IN.sub("", _REFERENCE.sub("", sentence[component.end() if component else 0 :]))
    text = _SO_THAT.sub(r"In \1, ", text)  # What follows may hold for that part alone.
    if made := _MADE_TO.match(text):
        head = re.split(" (?:in|of|for|with) ", made["subject"])[0]
        verb = made["verb"] if _PLURAL.search(head) else third_person(made["verb"])
        how = made["how"] if made["how"] == "no longer " else f"now {made['how'] or ''}"
        text = f"{made['subject'].rstrip(',')} {how}{verb} {text[made.end() :]}"
    return prefix + in_present(capitalised(text))
