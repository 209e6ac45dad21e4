"""Fill in a typed request of a given kind from what a sentence names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise

from bot.answers.calendars import newest_patch
from bot.answers.stage_answer import Relation
from bot.commands.understanding import times
from bot.commands.understanding.asks import ask_in, asking_words, takes_yes_or_no
from bot.commands.understanding.question import Ask, Question, QuestionKind
from bot.commands.understanding.roles import TaggedSentence
from bot.commands.understanding.tokens import Token, TokenForm
from bot.commands.understanding.version_roles import hop, relative_version, skewed
from bot.model.catalogue import Catalogue
from bot.model.inventory import COMPONENTS
from bot.model.provider import OPENSHIFT, PROVIDERS, provider_named, provider_of_build
from bot.model.version import Stage, Version
from bot.text.words import FILLER_WORDS, STOP_WORDS

STAGE_KEYS = {
    **dict.fromkeys(("ga", "stabl"), Stage.STABLE),
    "alpha": Stage.ALPHA,
    "beta": Stage.BETA,
    "deprec": Stage.DEPRECATED,
    "remov": Stage.REMOVED,
}
THINGS = (TokenForm.API, TokenForm.FLAG, TokenForm.METRIC)

_WITH_RELATIVE_VERSION = (
    QuestionKind.FEATURE,
    QuestionKind.FEATURES,
    QuestionKind.SLIPPED,
    QuestionKind.CALENDAR,
    QuestionKind.NOTES,
    QuestionKind.PRESENT,
)
_NEED_SIGS = (QuestionKind.FEATURES, QuestionKind.SIG, QuestionKind.REPORT, QuestionKind.DIGEST)
_RELATIONS = {
    Relation.LEFT: r"\b(?:out of|leave|left|exit\w*|past|beyond|from) (?:alpha|beta)\b",
    Relation.REACHED: r"\b(?:has|have|did|reached|went|least)\b",
}
_NOT_AT_A_STAGE = re.compile(r"\b(?:not|never|(?:is|are|has|have)nt) (?:\w+ )?(?:stable|ga|beta|graduated)\b")
_GOING = re.compile(
    r"\b(?:way out|phas\w+ out|go\w* away|sunset\w*|retir\w+|axed|killed|dying|discontinued|obsolete)\b"
)
_OF_A_PATCH = re.compile(r"PATCH (?:fix|touch|change|alter)|\b(?:fix(?:e[sd])?|changed|changes)\b.* in PATCH")
_UNRELEASED = re.compile(r"\b(?:since|after) the (?:last|latest|newest) (?!patch)|\bmerged\b.*\bsince\b")
# A gate that is on does not answer these, so they get no "Yes".
_BEYOND_A_GATE = {
    Ask.CHOSEN: r"^(?!what).*\b(?:is|are|be|become|became) .+ the default\b(?! (?:value|of|for)\b)",
    Ask.WINDOWS: r"(?<!maintenance )(?<!change )(?<!time )\bwindows\b",
}
# Words beside a subject that make it a list's filter, as in "DRA features" and "anything about swap".
_AFTER_A_FILTER = re.compile(r"featur|kep|enhanc|stuff|relat|chang|work|thing|updat|improv")
_BEFORE_A_FILTER = frozenset(
    {"about", "around", "on", "for", "regarding", "in", "to", "with", "only", "just"}
)
_OF_A_PLACE = FILLER_WORDS | {"im", "run", "running", "cluster", "clusters", "version", "btw"}
_EXCEPT = re.compile(
    r"(?:except|excluding|besides|other than|apart from|(?:everything|all|sigs) but|but not) "
)
_HERE = frozenset({"here", "channel", "room"})
_EVENT_WORDS = {"kep": "enhancements", "keps": "enhancements", "prr": "production readiness", "pr": "code"}


def named_in(sentence: TaggedSentence, kind: QuestionKind, today: date) -> Question:
    """All that the sentence names, whatever it asks."""
    outside = sentence.outside
    sigs = [(place, sentence.tokens[place].sig) for place in sorted(sentence.sigs)]
    if not sigs and kind in _NEED_SIGS and all(sentence.tokens[place].sig for place in sentence.subject):
        sigs = [
            (place, token.sig)
            for place, token in enumerate(sentence.tokens)
            if token.sig and (place in sentence.subject or kind is QuestionKind.SIG)
        ]
    if not sigs and kind in _NEED_SIGS:  # An unknown SIG is refused, and not passed over.
        pairs = enumerate(pairwise(sentence.tokens), 1)
        sigs = [
            (place, token.text)
            for place, (before, token) in pairs
            if before.word == "sig" and token.is_strange
        ]
    # "Windows nodes" are SIG Windows' alone.
    sigs = [(place, sig) for place, sig in sigs if sig != "node" or (place - 1, "windows") not in sigs]
    spelt_out = [sig for place, sig in sigs if place and sentence.tokens[place - 1].key == "sig"]
    # Beside "SIG Storage", "our nodes" names no SIG, but "and node" does.
    if spelt_out and kind not in (QuestionKind.FOLLOW, QuestionKind.STOP, QuestionKind.DIGEST):
        sigs = [
            (place, sig) for place, sig in sigs if sig in spelt_out or sentence.tokens[place - 1].key == "and"
        ]
    words = [token.word for token in sentence.tokens]
    cut = next((place for place in range(len(words)) if _EXCEPT.match(" ".join(words[place:]))), len(words))
    return Question(
        kind,
        subject=sentence.subject_text,
        versions=tuple(dict.fromkeys(token.version for token in outside if token.version)),
        provider=next(filter(None, map(_provider, _places(sentence, kind))), ""),
        cluster=next((token.text for token in outside if token.form is TokenForm.CLUSTER), ""),
        sigs=tuple(dict.fromkeys(sig for place, sig in sigs if place < cut)),
        spared=tuple(dict.fromkeys(token.sig for token in sentence.tokens[cut:] if token.sig)),
        stage=_stage(outside),
        year=times.year(outside, today),
        cves=tuple(_cve(token) for token in outside if token.form is TokenForm.CVE),
    )


def question_of(
    sentence: TaggedSentence, kind: QuestionKind, ask: Ask, catalogue: Catalogue, today: date
) -> Question:
    is_a_list = kind in (QuestionKind.FEATURES, QuestionKind.SLIPPED)
    if is_a_list and sentence.subject[1:] and _AFTER_A_FILTER.match(sentence.subject_text.split()[-1]):
        sentence = replace(sentence, subject=sentence.subject[:-1])
    named, tokens = named_in(sentence, kind, today), sentence.tokens
    latest = catalogue.latest.version if catalogue.latest else Version(1, 0)
    if not named.versions and kind in _WITH_RELATIVE_VERSION and (meant := relative_version(tokens, latest)):
        named = replace(named, versions=(meant,))
    # A list has only the features that were removed, and would pass over the APIs and flags in silence.
    if kind is QuestionKind.FEATURES and named.stage is Stage.REMOVED and named.versions:
        kind, named = QuestionKind.UPGRADE, replace(named, kind=QuestionKind.UPGRADE)
    # A cycle's calendar has neither a provider's dates nor those of patches.
    is_of_patches = any(token.key == "patch" or (token.version and token.version.patch) for token in tokens)
    if (
        kind is QuestionKind.CALENDAR
        and (named.provider or is_of_patches)
        and ask_in(sentence, kind) is not Ask.CHERRY_PICK
    ):
        kind, named = QuestionKind.VERSIONS, replace(named, kind=QuestionKind.VERSIONS)
    # A card knows only minor releases, so its "Yes" would not be about what a patch changed.
    if kind is QuestionKind.FEATURE and _OF_A_PATCH.search(asking_words(sentence, with_subject=False)):
        return question_of(sentence, QuestionKind.NOTES, Ask.ABOUT, catalogue, today)
    ask = ask_in(sentence, kind) or ask
    form = QuestionKind.PRESENT if kind is QuestionKind.FEATURE and _thing(tokens) else kind
    named = replace(named, ask=ask, yes_or_no=takes_yes_or_no(sentence, form, ask))
    words = " ".join(token.word for token in tokens)
    if kind is QuestionKind.FEATURES and _NOT_AT_A_STAGE.search(words):
        named = replace(named, stage=None)  # The whole list shows each stage apart.
    match kind:
        case QuestionKind.FEATURE:
            return _about_a_feature(named, sentence)
        case QuestionKind.NAME | QuestionKind.DESCRIBED:
            return replace(named, subject=_without_places(sentence))
        case QuestionKind.PRESENT:
            return replace(named, subject=_thing(tokens) or named.subject)
        case QuestionKind.UPGRADE:
            return _about_an_upgrade(replace(named, versions=hop(tokens, latest)), sentence)
        case QuestionKind.SKEW:
            component, versions = skewed(tokens)
            return replace(named, subject=component, versions=versions)
        case QuestionKind.FEATURES | QuestionKind.SLIPPED:
            # SIG Security owns almost no features: what people call security is SIG Auth's.
            auth = ("auth",) if named.sigs == ("security",) and "sig" not in words.split() else ()
            return replace(named, subject=named.subject * _is_a_filter(sentence), sigs=named.sigs + auth)
        case QuestionKind.CVES:
            return replace(named, subject=_component(sentence))
        case QuestionKind.CALENDAR:
            return replace(named, subject=_event(tokens))
        case QuestionKind.NOTES:
            return _about_notes(named, tokens, catalogue)
        case QuestionKind.POSTS:
            return replace(named, subject=_topic(sentence, catalogue))
        case QuestionKind.DIGEST:
            return replace(named, since=times.since(tokens, today))
        case QuestionKind.FOLLOW | QuestionKind.STOP:
            return _about_following(named, sentence)
    return named


def _places(sentence: TaggedSentence, kind: QuestionKind) -> list[Token]:
    """In a feature's name or description, "Google's servers" and "the aws code" are no place to run it."""
    if kind not in (QuestionKind.NAME, QuestionKind.DESCRIBED, QuestionKind.FEATURE):
        return sentence.outside
    tokens = sentence.tokens

    def is_a_place(token: Token) -> bool:
        if token.form is not TokenForm.PROVIDER or token.word in PROVIDERS:
            return True
        after = [each for each in tokens if each.start > token.start and each.clause == token.clause][:1]
        if any(each.version or each.key in ("cluster", "support", "offer") for each in after):
            return True
        before = [each.word for each in tokens if each.start < token.start][-1:]
        return before in (["on"], ["in"], ["does"]) and all(each.word in STOP_WORDS for each in after)

    return list(filter(is_a_place, sentence.outside))


def _is_a_filter(sentence: TaggedSentence) -> bool:
    tokens, places = sentence.tokens, sentence.subject
    if not places or all(tokens[place].sig or tokens[place].word in FILLER_WORDS for place in places):
        return False
    before, after = tokens[: places[0]][-1:], tokens[places[-1] + 1 :][:1]
    return any(token.word in _BEFORE_A_FILTER for token in before) or any(
        _AFTER_A_FILTER.match(token.word) for token in after
    )


def _component(sentence: TaggedSentence) -> str:
    """What the CVEs are in, as in "kubelet CVEs" and "a vulnerability in Windows volumes"."""
    words = " ".join(token.word for token in sentence.tokens)
    subject = re.escape(sentence.subject_text.lower())
    is_beside = re.search(
        rf"(?:cve|vuln|advisor)\w* \w+ (?:the )?{subject}|{subject} (?:cve|vuln|secur)", words
    )
    return _components(sentence.tokens) or (sentence.subject_text if is_beside else "")


def _components(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens if token.word in COMPONENTS)


def _provider(token: Token) -> str | None:
    if token.version:
        return OPENSHIFT if token.text.lstrip("vV").startswith("4") else provider_of_build(token.text)
    return provider_named(token.word) if token.form is TokenForm.PROVIDER else None


def _cve(token: Token) -> str:
    return "CVE-{}-{}".format(*re.findall(r"\d+", token.text)[-2:])


def _stage(tokens: Sequence[Token]) -> Stage | None:
    """None where two are named, as in "alpha or beta?"."""
    stages = {STAGE_KEYS[token.key] for token in tokens if token.key in STAGE_KEYS}
    if not stages and any(token.key == "graduat" or token.word == "generally" for token in tokens):
        return Stage.STABLE
    return stages.pop() if len(stages) == 1 else None


def _about_a_feature(named: Question, sentence: TaggedSentence) -> Question:
    tokens, subject = sentence.tokens, named.subject
    if not sentence.match.features:
        numbers = (
            t.text for t in tokens if t.form in (TokenForm.NUMBER, TokenForm.YEAR) and t.text.isdecimal()
        )
        subject = next((number for number in numbers if len(number) > 2), subject or _strange_words(sentence))
    if not sentence.match.sure or len(sentence.subject) <= 2:  # A longer name may only hold a flag.
        subject = _thing(tokens) or subject
    # Of two versions, the one in the subject's clause is asked about, and the other is background.
    clause = tokens[sentence.subject[0]].clause if sentence.subject else None
    near = tuple(token.version for token in tokens if token.version and token.clause == clause)
    words = " ".join(token.word for token in sentence.outside)
    relation = next((each for each, form in _RELATIONS.items() if re.search(form, words)), Relation.AT)
    if not named.stage and _GOING.search(words):
        named = replace(named, stage=Stage.DEPRECATED, yes_or_no=False)
    if named.ask is Ask.USE:
        whole = " ".join(token.word for token in tokens)
        beyond = (ask for ask, form in _BEYOND_A_GATE.items() if re.search(form, whole))
        named = replace(named, ask=next(beyond, Ask.USE))
    return replace(named, subject=subject, versions=(near or named.versions)[-1:], relation=relation)


def _without_places(sentence: TaggedSentence) -> str:
    text = sentence.text
    for _, group in groupby(reversed(sentence.tokens), lambda token: token.clause):
        clause = list(group)
        versions = [token for token in clause if token.version]
        # "We're on EKS 1.35" goes whole.
        if versions and all(t.form is not TokenForm.WORD or t.word in _OF_A_PLACE for t in clause):
            text = text[: clause[-1].start] + text[clause[0].end :]
            continue
        for token in versions:
            text = re.sub(r"\s(?:in|on|for)\s*$", "", text[: token.start]) + text[token.end :]
    return " ".join(text.split()).strip("?!., ")


def _strange_words(sentence: TaggedSentence) -> str:
    return " ".join(
        token.text for token in sentence.tokens if token.is_strange and token.word not in FILLER_WORDS
    )


def _topic(sentence: TaggedSentence, catalogue: Catalogue) -> str:
    """The subject, with the words beside it for as long as some post's title has them all."""
    if not sentence.subject:
        return "" if sentence.sigs else _strange_words(sentence)
    tokens, titles = sentence.tokens, [post.title.lower() for post in catalogue.posts]
    places = list(range(sentence.subject[0], sentence.subject[-1] + 1))
    places = [place for place in places if tokens[place].word not in STOP_WORDS] or places
    for step in (1, -1):
        place = (max(places) if step > 0 else min(places)) + step
        while (
            0 <= place < len(tokens)
            and tokens[place].form is TokenForm.WORD
            and tokens[place].word not in FILLER_WORDS
        ):
            words = [tokens[each].text.lower() for each in (*places, place)]
            if not any(all(word in title for word in words) for title in titles):
                break
            places.append(place)
            place += step
    return " ".join(tokens[place].text for place in sorted(places))


def _thing(tokens: Sequence[Token]) -> str:
    """An API, a flag or a metric."""
    return next((token.text for token in tokens if token.form in THINGS), "")


def _about_an_upgrade(named: Question, sentence: TaggedSentence) -> Question:
    keys = {token.key for token in sentence.tokens}
    named = replace(named, sigs=_sigs_to_filter_by(sentence))
    if named.cluster and len({token.version for token in sentence.tokens if token.version}) < 2:
        named = replace(named, versions=named.versions[-1:])  # It starts from what the cluster runs.
    if named.ask is Ask.REMOVALS:
        removed = keys & {"api", "flag", "metric"}
        return replace(named, subject=removed.pop() if len(removed) == 1 else "")
    return named


def _sigs_to_filter_by(sentence: TaggedSentence) -> tuple[str, ...]:
    """A brief for the wrong SIG hides what breaks, so it takes the word "SIG", or "for" at the very end."""
    tokens = sentence.tokens
    return tuple(
        dict.fromkeys(
            tokens[place].sig
            for place in sorted(sentence.sigs)
            if place
            and (
                tokens[place - 1].key == "sig"
                or (tokens[place - 1].key == "for" and place == len(tokens) - 1)
            )
        )
    )


def _event(tokens: Sequence[Token]) -> str:
    words = [
        _EVENT_WORDS.get(token.word, token.word)
        for token in tokens
        if token.form is TokenForm.WORD and (token.word in _EVENT_WORDS or token.word not in STOP_WORDS)
    ]
    is_deadline = re.search(
        r"freeze|thaw|dead|docs|enhancem|readiness|code|\brc|candid|alpha|beta|burn|blog|cycle|sched|timel|calend|dates",
        " ".join(words),
    )
    return " ".join(words) if is_deadline else "release"


def _about_notes(named: Question, tokens: Sequence[Token], catalogue: Catalogue) -> Question:
    version, words = named.version, {token.word for token in tokens}
    subject = " ".join(
        word for word in named.subject.split() if word.lower() not in (*FILLER_WORDS, "version")
    )
    subject = subject or _components(tokens)
    is_latest = catalogue.latest and version == catalogue.latest.version
    if version and is_latest and _UNRELEASED.search(" ".join(token.word for token in tokens)):
        version = version.plus(1)
    elif version and words & {"patch", "patches"}:
        if subject and not words & {"latest", "last", "newest"}:
            version = (
                version if "any" not in words else version.release
            )  # Its notes name the patches that match.
        elif version.patch is None:
            version = newest_patch(catalogue, "", version) or version
    sigs = named.sigs
    if not sigs and not subject:  # With nothing else to look for, "for node" can only be the SIG.
        sigs = tuple(token.sig for before, token in pairwise(tokens) if before.word == "for" and token.sig)
    return replace(named, subject=subject, sigs=sigs, versions=(version,) if version else ())


def _about_following(named: Question, sentence: TaggedSentence) -> Question:
    keys, sigs = {token.key for token in sentence.outside}, named.sigs
    is_a_topic = len(sentence.subject) == 1 and not sentence.match.sure
    keys |= {sentence.tokens[place].key for place in sentence.subject if is_a_topic}
    if not sigs and not named.spared and (is_a_topic or not sentence.match.features):
        if keys & {"cve", "cves", "vulner", "advisori", "secur"}:
            sigs = ("security",)
        elif keys & {"releas", "patch", "eol", TokenForm.UNRELEASED}:
            sigs = ("release",)
    schedule = (
        times.schedule(sentence.outside if sentence.match.sure else sentence.tokens)
        if named.kind is QuestionKind.FOLLOW
        else ()
    )
    if (
        sigs == ("security",)
        and named.kind is QuestionKind.FOLLOW
        and "cve" in keys
        and schedule == ("instant",)
    ):
        schedule = ()  # CVEs come at once on any schedule
    here = True if keys & _HERE else False if keys & {"me", "my"} else None
    subject = named.subject if not named.spared and (sentence.match.sure or not (sigs or schedule)) else ""
    essentials = ("essentials",) if named.kind is QuestionKind.FOLLOW and "essenti" in keys else ()
    return replace(named, subject=subject, sigs=sigs, schedule=(*schedule, *essentials), here=here)
