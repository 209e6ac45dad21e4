"""How headings and sentences, in English or through the glossary, say that a feature reaches a stage."""

import re
from collections.abc import Iterable

from bot.model.version import VERSION_PATTERN, Stage, Version
from bot.sources.prose.glossary import glossed
from bot.text.sentences import sentences

# With re.ASCII a word boundary also falls between Latin and Chinese letters.
_FLAGS = re.I | re.ASCII
_MATURITY = {
    Stage.ALPHA: re.compile(r"(?<!kubectl )\balpha\b", _FLAGS),
    Stage.BETA: re.compile(r"\bbeta\b(?! APIs?\b)", _FLAGS),
    Stage.STABLE: re.compile(r"\b(?:stable|(?-i:GA)|general(?:ly)? availab(?:le|ility))\b", _FLAGS),
}
_RETIREMENT = {
    Stage.REMOVED: re.compile(r"\b(?:remov(?:als?|ed|es|ing)|withdraw\w*)\b", _FLAGS),
    Stage.DEPRECATED: re.compile(r"(?<!\ba )(?<!\bthe )\bdeprecated\b|\bdeprecat(?:es?|ing|ions?)\b", _FLAGS),
}
_FORMER_STAGE = re.compile(r"\b(?:from|out of|leaves) (?:alpha|beta)\b", _FLAGS)
_DUE = re.compile(rf"\b(?:in|for) (?:Kubernetes )?({VERSION_PATTERN})")
_CLAUSE = re.compile(r"[,;，；、]| (?:and|but|while|after|before|which|that) ")
_ARRIVAL = re.compile(
    r"\b(?:graduat(?:es?|ing|ion)|mov(?:es|ing)|migrating|reach(?:es)?|enter(?:s|ing)?|target(?:s|ing)|goes"
    r"|lands?|now|will be|(?:is|are|been) promoted|ha(?:s|ve) graduated|(?:new|this)(?= alpha))\b",
    _FLAGS,
)
_NOT_NOW = re.compile(
    r"\b(?:not|never|until|once|when|if|since|already|previous(?:ly)?|future|later|next|eventually|towards?)\b"
    r"|n['’]t\b|尚未|已经|之前",
    _FLAGS,
)
_LOOKING_AHEAD = re.compile(r"\b(?:future|upcoming|planned)\b", _FLAGS)


def maturities(text: str) -> list[Stage]:
    """Which of alpha, beta and stable the text names, other than as a stage that is left behind."""
    text = _FORMER_STAGE.sub("", glossed(text))
    return [stage for stage, pattern in _MATURITY.items() if pattern.search(text)]


def retirements(text: str) -> list[Stage]:
    """Which of deprecated and removed the text names, in its order."""
    text = glossed(text)
    found = {match.start(): stage for stage, words in _RETIREMENT.items() if (match := words.search(text))}
    return [found[place] for place in sorted(found)]


def stated_stage(text: str) -> Stage | None:
    """The stage in a heading or a title. In "Removal of the beta X API", beta is only what X was."""
    retired, matured = retirements(text), maturities(text)
    if retired:
        return retired[0] if not matured or retirements(text.split()[0]) else None
    return matured[0] if len(matured) == 1 else None


def without_stage_words(text: str) -> str:
    text = glossed(text)
    for pattern in (*_MATURITY.values(), *_RETIREMENT.values()):
        text = pattern.sub(" ", text)
    return text


def is_about_another_time(heading: str, release: Version) -> bool:
    """Whether a heading looks past the release, as "Future removal of X" or "Y to end in v1.36" do."""
    if _LOOKING_AHEAD.search(glossed(heading)):
        return True
    named = _releases(" ".join(_DUE.findall(heading)))
    return bool(named) and str(release) not in named


def stage_in_prose(texts: Iterable[str], release: Version) -> Stage | None:
    """The one stage that the prose gives for this release. Its history and its hopes do not count."""
    dated: set[Stage] = set()
    undated: set[Stage] = set()
    for sentence in (sentence for text in texts if maturities(text) for sentence in sentences(text)):
        # "In v1.36, it reaches beta": a version holds for the clauses after it.
        versions: list[str] = []
        named = set(_releases(sentence))
        for clause in map(glossed, _CLAUSE.split(sentence)):
            versions = _releases(clause) or ([str(release)] if "this release" in clause else versions)
            if _NOT_NOW.search(clause):
                continue
            if versions == [str(release)]:
                dated.update(maturities(clause))
            elif named <= {str(release)} and _ARRIVAL.search(clause):
                undated.update(maturities(clause))
    stages = dated or undated
    return stages.pop() if len(stages) == 1 else None


def _releases(text: str) -> list[str]:
    return [str(version.release) for version in Version.find_all(text)]
