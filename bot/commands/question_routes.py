"""For each kind of question: the command that would give its answer, and the typed call that gives it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from bot.answers.lifetimes import Lifetime, lifetimes_of
from bot.answers.listing import FeatureFilter
from bot.commands import (
    calendar,
    clusters,
    cves,
    digest,
    feature,
    lifetime,
    listing,
    notes,
    offers,
    openings,
    posts,
    registry,
    release,
    report,
    sigs,
    standing,
    status,
    subscribe,
    upgrade,
    versions,
)
from bot.commands.release_words import latest_version
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import find_cluster
from bot.commands.target import Target
from bot.commands.understanding.question import Question, QuestionKind
from bot.model.exchange import Reply
from bot.search import Found
from bot.text.words import split_words

_NAME_LIKE = 0.5
_FATE = re.compile(r"\b(?:retir|deprecat|remov|archiv|migrat)\w+")


@dataclass(frozen=True, slots=True)
class Route:
    command: str  # only ever shown, or offered as a button; empty for small talk
    run: Callable[[], Reply]


def route(request: Request, question: Question) -> Route:
    """`request` still has the question's text. A command that takes no words gets it without."""
    bare, target, version = replace(request, text="", words=()), _target(request, question), question.version
    match question.kind:
        case QuestionKind.FEATURE | QuestionKind.PRESENT:
            return _of_a_subject(request, question, target)
        case QuestionKind.NAME | QuestionKind.DESCRIBED:
            command = _command("feature", question.subject, target.words)
            return Route(command, partial(feature.answer, request, question.subject, target))
        case QuestionKind.UPGRADE:
            return _upgrade(request, question, target)
        case QuestionKind.VERSIONS if target.saved and not version:
            return Route(f"versions {target.name}", partial(versions.of_cluster, request, target.saved))
        case QuestionKind.VERSIONS:
            command = _command(
                "versions", target.provider, *dict.fromkeys(each.release for each in question.versions)
            )
            return Route(
                command, lambda: target.guard(versions.answer(request, question.versions, target.provider))
            )
        case QuestionKind.CVES:
            target = target if target.version else Target()
            command = _command(
                "cves", *question.cves, *([target.name] if target.name else [target.provider, target.version])
            )
            return Route(command, partial(cves.answer, request, question.cves, target))
        case QuestionKind.FEATURES | QuestionKind.SLIPPED:
            return _features(request, question)
        case QuestionKind.REPORT:
            command = _command("report", *question.sigs[:1], question.year)
            return Route(command, partial(report.answer, request, "".join(question.sigs[:1]), question.year))
        case QuestionKind.CALENDAR:
            command = _command("calendar", version and version.release)
            return Route(command, partial(calendar.answer, request, version, question.subject))
        case QuestionKind.NOTES:
            command = _command("notes", version or "next", *question.sigs, question.subject)
            return Route(
                command, partial(notes.answer, request, version, question.sigs, question.subject.split())
            )
        case QuestionKind.POSTS:
            return _posts(request, question)
        case QuestionKind.DIGEST:
            command = _command("digest", *question.sigs, question.since and f"since {question.since}")
            return Route(command, partial(digest.answer, request, question.sigs, question.since))
        case QuestionKind.SIG if question.sigs:
            return Route(f"sig {question.sigs[0]}", partial(sigs.answer, request, question.sigs[0]))
        case QuestionKind.SIG:
            return Route("sigs", partial(sigs.show_all, bare))
        case QuestionKind.FOLLOW | QuestionKind.STOP | QuestionKind.SAVE:
            command = offers.command_for(request, question)
            return Route(command, partial(offers.offer, request, question, command))
        case QuestionKind.FOLLOWING:
            return Route("subscriptions", partial(subscribe.show, bare))
        case QuestionKind.CLUSTERS:
            return Route("clusters", partial(clusters.show, bare))
        case QuestionKind.FRESHNESS:
            return Route("status", partial(status.show, bare))
        case QuestionKind.SKEW:
            command = _command("help skew", question.subject, *question.versions)
            return Route(command, partial(standing.skew, request, question.subject, question.versions))
        case QuestionKind.STAGES:
            return Route("help stages", partial(standing.stages, request))
        case QuestionKind.HELP:
            return Route("help", partial(registry.show_help, bare))
        case QuestionKind.GREETING | QuestionKind.THANKS | QuestionKind.HOWTO | QuestionKind.OFFTOPIC:
            return Route("", partial(_small_talk, request, question.kind))


def _command(*words: object) -> str:
    return " ".join(str(word) for word in words if word)


def _target(request: Request, question: Question) -> Target:
    saved = find_cluster(request, question.cluster) if question.cluster else None
    if saved and question.provider in ("", saved.cluster.provider):
        return replace(Target.of(saved), version=question.version or saved.cluster.version)
    return Target(question.provider, question.version)


def _of_a_subject(request: Request, question: Question, target: Target) -> Route:
    """A subject may be a feature, or an API, flag or metric, or only something that the blog wrote about."""
    index, subject = request.library.index, question.subject
    if not subject:
        return Route("feature", partial(_refuse, Refusal("Say which feature you mean.", usage=True)))
    match = index.match(subject)
    found = openings.retirement_of(question, index.decide(match))
    is_named = bool(match.features) and match.likeness >= _NAME_LIKE
    is_a_thing = subject.startswith("--") or "/v" in subject or question.kind is QuestionKind.PRESENT
    if (is_a_thing or not found.winner) and (things := _things(request, subject)):
        command = _command("check", target.version or latest_version(request), subject)
        return Route(command, lambda: target.guard(lifetime.answer(request, things, target.version)))
    if (
        not found.winner
        and not is_named
        and _is_in_a_title(subject, (post.title for post in index.posts(subject)))
    ):
        return _posts(request, question)
    if not found.winner and not found.candidates:
        found = Found(None, index.described(request.text))
    words = found.winner.id if found.winner and match.features[:1] != (found.winner,) else subject
    command = _command("feature", words, target.words)
    return Route(command, partial(openings.feature_answer, request, question, target, found))


def _things(request: Request, name: str) -> list[Lifetime]:
    """Of a flag's components or an API's kinds, those that the question names, if it names any."""
    things = lifetimes_of(request.catalogue).named(name)
    text = re.sub(r"[\s-]", "", request.text.lower().replace(name.lower(), ""))

    def is_named(thing: Lifetime) -> bool:
        owner = thing.component.removeprefix("kube-").replace("-", "") or thing.name.partition(" ")[2].lower()
        return bool(owner) and owner.removesuffix("y") in text

    return [thing for thing in things if is_named(thing)] or things


def _is_in_a_title(subject: str, titles: Iterable[str]) -> bool:
    return any(set(split_words(subject)) <= set(split_words(title)) for title in titles)


def _posts(request: Request, question: Question) -> Route:
    """The most that some post has: the subject with its version and its fate, or alone, or cut short."""
    subject = question.subject
    fate = _FATE.search(request.text.lower().replace(subject.lower(), ""))
    tried = (_command(*question.versions, subject, fate and fate[0]), subject, _command(*subject.split()[:2]))
    words = next((words for words in tried if request.library.index.posts(words)), subject or tried[0])
    command = _command("posts", words or (question.sigs and _command("sig", *question.sigs)))
    return Route(command, partial(posts.answer, request, words, () if words else question.sigs))


def _upgrade(request: Request, question: Question, target: Target) -> Route:
    if target.saved and len(question.versions) < 2:
        wanted = question.version
        command = _command("upgrade", target.saved.cluster.name, wanted and f"to {wanted}", *question.sigs)
        return Route(
            command, partial(upgrade.answer_for_cluster, request, target.saved, wanted, question.sigs)
        )
    end = question.version or latest_version(request)
    start = question.versions[0] if len(question.versions) > 1 else end.plus(-1)
    command = _command("upgrade", target.provider, start, end, *question.sigs)
    return Route(command, partial(openings.upgrade_answer, request, question, start, end))


def _features(request: Request, question: Question) -> Route:
    version, slipped = question.version and question.version.release, question.kind is QuestionKind.SLIPPED
    if slipped or question.stage or (not version and (question.year or question.sigs)):
        wanted = FeatureFilter(
            question.sigs, question.stage, version, None if version else question.year, slipped
        )
        return Route(wanted.command, partial(listing.answer, request, wanted))
    command = _command("release", question.version, *question.sigs)
    return Route(command, partial(release.answer, request, question.version, question.sigs))


def _small_talk(request: Request, kind: QuestionKind) -> Reply:
    """Scripts that search by bare words can count on the fields of `feature`."""
    is_answered = kind in (QuestionKind.GREETING, QuestionKind.THANKS)
    data = (
        {"commands": [each.name for each in registry.COMMANDS]}
        if is_answered
        else registry.EMPTY_DATA["feature"]
    )
    latest = request.catalogue.latest.version if request.catalogue.latest else "the next release"
    return replace(request.reply("small_talk", data, ok=is_answered, kind=kind, latest=latest), personal=True)


def _refuse(refusal: Refusal) -> Reply:
    raise refusal
