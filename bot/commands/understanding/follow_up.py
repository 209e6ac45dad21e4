"""Questions that lean on the one before: "and in 1.34?", "on eks?", "is it stable yet?"."""

import re
from dataclasses import replace

from bot.commands.understanding.details import STAGE_KEYS
from bot.commands.understanding.question import Question, QuestionKind
from bot.commands.understanding.roles import TaggedSentence
from bot.commands.understanding.tokens import TokenForm
from bot.model.version import Version
from bot.text.words import STOP_WORDS

_GOES_ON = re.compile(r"(?:(?:ok|okay|thanks|so) )*(?:and|or|but|also|same|what about|how about)\b")
_PREPOSITIONS = ("on", "in", "for", "with", "to", "from", "at")
_SMALL_WORDS = STOP_WORDS | {"ok", "okay", "thanks", "please", "sig", "version", "cluster", "thing", "ones"}
_PRONOUNS = frozenset({"it", "its", "that", "this", "they", "them"})
_WITH_A_SUBJECT = (QuestionKind.FEATURE, QuestionKind.PRESENT, QuestionKind.POSTS, QuestionKind.NOTES)
_WITH_A_PROVIDER = (
    QuestionKind.FEATURE,
    QuestionKind.DESCRIBED,
    QuestionKind.PRESENT,
    QuestionKind.UPGRADE,
    QuestionKind.VERSIONS,
    QuestionKind.CVES,
)
_WITH_SIGS = (
    QuestionKind.FEATURES,
    QuestionKind.SLIPPED,
    QuestionKind.REPORT,
    QuestionKind.NOTES,
    QuestionKind.DIGEST,
    QuestionKind.SIG,
    QuestionKind.UPGRADE,
)
_WITH_A_VERSION = (
    *_WITH_A_PROVIDER,
    QuestionKind.FEATURES,
    QuestionKind.SLIPPED,
    QuestionKind.NOTES,
    QuestionKind.CALENDAR,
    QuestionKind.SKEW,
)


def is_fragment(sentence: TaggedSentence) -> bool:
    """Whether it only names things, in the way of someone who goes on."""
    tokens = sentence.tokens
    words = [token for token in sentence.outside if token.form is TokenForm.WORD]
    if not tokens or any(t.word not in _SMALL_WORDS and not t.sig and t.key not in STAGE_KEYS for t in words):
        return False
    if _GOES_ON.match(" ".join(token.word for token in tokens)):
        return True
    is_alone = len(tokens) <= 2 and not words and sentence.text.endswith("?")
    is_cve = any(token.form is TokenForm.CVE for token in tokens)
    return not sentence.subject and not is_cve and (tokens[0].word in _PREPOSITIONS or is_alone)


def continued(earlier: Question, named: Question, sentence: TaggedSentence) -> Question | None:
    """The earlier question with what the fragment names. None if that changes nothing that it could ask."""
    question, kind = earlier, earlier.kind
    if named.cves:
        return replace(
            earlier if kind is QuestionKind.CVES else named, kind=QuestionKind.CVES, cves=named.cves
        )
    sigs = named.sigs or tuple(dict.fromkeys(token.sig for token in sentence.tokens if token.sig))
    if sigs and kind in _WITH_SIGS and (not sentence.subject or len(sentence.subject) == 1):
        question = replace(question, sigs=sigs)
    elif named.subject:
        if kind not in _WITH_A_SUBJECT:
            question = replace(question, kind=QuestionKind.FEATURE, versions=question.versions[-1:])
        question = replace(question, subject=named.subject)
    if named.cluster and kind in _WITH_A_PROVIDER:
        question = replace(question, cluster=named.cluster, provider="", versions=())
    elif named.provider and kind in (*_WITH_A_PROVIDER, QuestionKind.CALENDAR):
        question = replace(question, provider=named.provider, cluster="")
        question = (
            replace(question, kind=QuestionKind.VERSIONS) if kind is QuestionKind.CALENDAR else question
        )
    if named.versions and kind in _WITH_A_VERSION:
        question = replace(question, versions=_versions(question, named.versions, sentence), year=None)
    if named.year and kind in (QuestionKind.FEATURES, QuestionKind.SLIPPED, QuestionKind.REPORT):
        question = replace(question, year=named.year, versions=())
    if named.stage and kind in (QuestionKind.FEATURE, QuestionKind.FEATURES):
        question = replace(question, stage=named.stage)
    return None if question is earlier else question


def _versions(earlier: Question, named: tuple[Version, ...], sentence: TaggedSentence) -> tuple[Version, ...]:
    if (
        len(named) > 1
        or len(earlier.versions) < 2
        or earlier.kind not in (QuestionKind.UPGRADE, QuestionKind.SKEW)
    ):
        return named
    (start, end), version = earlier.versions[:2], named[0]
    if earlier.kind is QuestionKind.SKEW:
        return version, end
    if any(token.word == "from" for token in sentence.tokens):
        return version, end if version < end else version.plus(1)
    return start if start.release < version.release else version.plus(-1), version


def has_pronoun(sentence: TaggedSentence) -> bool:
    return not sentence.match.features and any(token.word in _PRONOUNS for token in sentence.tokens)


def with_pronoun(question: Question, earlier: Question, sentence: TaggedSentence) -> Question:
    """Take "it" for the feature, the CVE or the version that the earlier question was about."""
    kind = question.kind
    is_watch = kind is QuestionKind.FOLLOW and not (question.schedule or question.sigs)
    is_unwatch = kind is QuestionKind.STOP and any(
        token.key in ("watch", "track") for token in sentence.tokens
    )
    if question.subject and kind is not QuestionKind.VERSIONS:
        return question
    if earlier.kind in (QuestionKind.FEATURE, QuestionKind.PRESENT) and earlier.subject:
        if kind in (QuestionKind.POSTS, QuestionKind.PRESENT) or is_watch or is_unwatch:
            return replace(question, subject=earlier.subject)
        # "Is it supported in 1.33?" is about the feature, and not about the version's support.
        if kind is QuestionKind.FEATURE or (
            kind in (QuestionKind.VERSIONS, QuestionKind.CALENDAR) and question.versions
        ):
            place = question if question.versions or question.provider or question.cluster else earlier
            where = {"versions": place.versions, "provider": place.provider, "cluster": place.cluster}
            return replace(question, kind=earlier.kind, subject=earlier.subject, **where)  # type: ignore[arg-type]
    if (
        earlier.cves
        and kind in (QuestionKind.CVES, QuestionKind.FEATURE, QuestionKind.NOTES)
        and not question.cves
    ):
        return replace(question, kind=QuestionKind.CVES, cves=earlier.cves)
    if (
        kind in _WITH_A_VERSION
        and kind not in (QuestionKind.UPGRADE, QuestionKind.SKEW)
        and not question.versions
    ):
        return replace(
            question, versions=earlier.versions[-1:], provider=question.provider or earlier.provider
        )
    return question
