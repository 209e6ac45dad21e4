"""Find the flags, kubelet fields, APIs and metrics that release notes add, deprecate or remove.

The reference pages lag, and leave out hidden flags. A note is what confirms a change and dates it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.model.inventory import APIS, COMPONENTS, KUBELET_FIELDS, METRICS, Notice
from bot.model.record_sets import RecordSets
from bot.model.upgrade import ReleaseNotes
from bot.model.version import Version
from bot.text.sentences import sentences

_TOPIC = re.compile(r"--[a-z]|flag|metric|kubelet ?config|\bAPI\b.*deprecated", re.I)
_OTHER_TOOL = re.compile(r"\b(?:kubeadm|kubectl|etcd|e2e|cloud-controller-manager)\b", re.I)
# A verb counts only as the sentence's own: it opens the sentence, or it is passive.
_OPENING = r"^\W*(?:[\w` -]{1,30}: )?"
_PASSIVE = r"\b(?:is|are|was|were|been)(?: now| finally| officially)* "
_CHANGES = {
    "removed": re.compile(
        rf"{_OPENING}(?:remove[sd]?|drop(?:s|ped)?|deleted?|renamed?) "
        rf"|{_PASSIVE}(?:removed|dropped|renamed)\b",
        re.I,
    ),
    "deprecated": re.compile(rf"{_OPENING}deprecate[sd]? |{_PASSIVE}deprecated\b", re.I),
    "added": re.compile(rf"{_OPENING}(?:add(?:s|ed)?|introduce[sd]?|a new) ", re.I),
}
# What follows these words is not the thing that changed, but the one to use, or a circumstance.
_INSTEAD = re.compile(r"\b(?:in favou?r of|replaced|superseded|use|migrate to)\b|(?<=\S) to (?=`)", re.I)
_ASIDE = re.compile(r"\b(?:when|if|unless|because|(?:will|may) be removed)\b.*", re.I)
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z\d-]+)(?![\w=-])")
_UNDASHED_FLAG = re.compile(r"`([a-z]+(?:-[a-z\d]+){2,})`(?=[^.]* flags?\b)")
_METRIC = re.compile(r"(?<![\w-])[a-z]+(?:_[a-z\d]+)+\b")
_FIELD = re.compile(r"`([A-Za-z]+)`(?= (?:field|option)| in a)")
_API = re.compile(r"\b((?:[a-z][a-z\d.]+/)?v\d\w*)`? (?:`?([A-Z]\w+)`? )?API\b")


def with_notices(records: RecordSets, changelogs: Sequence[ReleaseNotes]) -> RecordSets:
    """Without changelogs, the bundled snapshot's notices stand."""
    if not changelogs:
        return records
    found = (
        replace(notice, url=note.url)
        for published in changelogs
        if not published.version.patch
        for note in published.notes
        if _TOPIC.search(note.text)
        for notice in read_notices(note.text, published.version.release)
    )
    return records.replacing(Notice, dict.fromkeys(found))


def read_notices(text: str, release: Version) -> Iterator[Notice]:
    if _OTHER_TOOL.match(text.lstrip("'`• ")):
        return
    for sentence in (part for whole in sentences(text) for part in whole.split(" • ")):
        change = next((change for change, words in _CHANGES.items() if words.search(sentence)), None)
        if change is None:
            continue
        told = sentence if change == "added" else _ASIDE.sub("", _INSTEAD.split(sentence)[0])
        # The advice can stand in the next sentence.
        advice = "".join(_INSTEAD.split(text[text.find(sentence) :], maxsplit=1)[1:])
        for subject, name, replacement in _named(told, advice, text):
            if change != "added" or subject in ("", *COMPONENTS):
                yield Notice(subject, name, change, release, replacement=replacement * (change != "added"))


def _named(told: str, advice: str, note: str) -> Iterator[tuple[str, str, str]]:
    """The subject, the name and the replacement of each thing that the words name."""
    if not _OTHER_TOOL.search(told):
        other = _FLAG.search(advice)
        for name in _FLAG.findall(told) + _UNDASHED_FLAG.findall(told):
            for component in _components(told) or _components(note) or [""]:
                if name not in COMPONENTS:
                    yield component, name, other[0] if other and other[1] != name else ""
    if "metric" in note.lower():
        for name in _METRIC.findall(told):
            yield METRICS, name, next((other for other in _METRIC.findall(advice) if other != name), "")
    if re.search("kubelet ?config", told, re.I):
        yield from ((KUBELET_FIELDS, name, "") for name in _FIELD.findall(told))
    for version, kind in _API.findall(told):
        if kind or "/" in version:
            successor = re.search(r"\b([A-Z]\w+)`? API\b", advice)
            yield APIS, f"{version} {kind}".strip(), successor[1] if successor else ""


def _components(text: str) -> list[str]:
    return [name for name in COMPONENTS if re.search(rf"(?<![\w-]){name}(?![\w-])", text, re.I)]
