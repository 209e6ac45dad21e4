"""A wish to follow, to stop or to save a cluster is offered as its exact command. Nothing here writes."""

from dataclasses import replace

from bot.commands.choices import choose
from bot.commands.request import Refusal, Request
from bot.commands.schedule import read_schedule
from bot.commands.understanding.question import Question, QuestionKind
from bot.commands.understanding.times import UNOFFERED
from bot.model.exchange import Reply
from bot.model.provider import label, own_number
from bot.model.subscription import ALL, Subscription

_CLUSTER_NAME = "prod"


def command_for(request: Request, question: Question) -> str:
    here = ["here"] * _is_for_the_place(request, question)
    if question.kind is QuestionKind.SAVE and question.version:
        version = own_number(question.provider, question.version)
        words = ["cluster add", question.cluster or _CLUSTER_NAME, question.provider, str(version)]
    elif question.subject and (found := request.library.index.find(question.subject)).winner:
        words = ["watch" if question.kind is QuestionKind.FOLLOW else "unwatch", found.winner.id]
    elif question.subject and (found.candidates or question.kind is QuestionKind.FOLLOW):
        words = ["watch" if question.kind is QuestionKind.FOLLOW else "unwatch", question.subject]
    elif question.kind is QuestionKind.STOP:
        current = _current(request, question)
        only_watches = current.watches and not current.sigs and not question.sigs
        words = ["unwatch" if only_watches else "unsubscribe", *(question.sigs or [ALL])]
    else:
        schedule = ["weekly" if word == UNOFFERED else word for word in question.schedule]
        # A schedule alone changes that of the SIGs which are followed already.
        keeps_its_sigs = schedule and _current(request, question).sigs
        words = ["subscribe", *(question.sigs or ([] if keeps_its_sigs else [ALL])), *schedule]
    return " ".join(filter(None, [*words, *here]))


def offer(request: Request, question: Question, command: str) -> Reply:
    name, here = command.split()[0], _is_for_the_place(request, question)
    found = (
        request.library.index.find(question.subject) if question.subject and name.endswith("watch") else None
    )
    if found and found.candidates and not found.winner:
        return replace(choose(request, found, question.subject, name, " here" * here), personal=True)
    current = _current(request, question)
    if found and not found.winner and name == "watch":
        raise Refusal(
            f"I know no feature or SIG called `{question.subject}` to watch or subscribe to.",
            suggestion="sigs",
        )
    edit, _ = read_schedule([word for word in question.schedule if word not in (UNOFFERED, "essentials")])
    reply = request.reply(
        "offer",
        {"offer": command},
        name=name,
        command=command,
        here=here,
        sigs=question.sigs or (current.sigs if name == "subscribe" and ALL not in command.split() else [ALL]),
        edit=edit,
        unoffered=UNOFFERED in question.schedule,
        feature=found.winner if found else None,
        runs=question.version and label(question.provider, question.version),
        is_named=bool(question.cluster),
        watches_stay=bool(current.watches) and name == "unsubscribe" and not question.sigs,
    )
    return replace(reply, personal=True)


def _is_for_the_place(request: Request, question: Question) -> bool:
    """In a channel that gets digests, "stop these" is about the channel's, unless it says "me"."""
    place = request.caller.place
    if place and question.here is None and question.kind is QuestionKind.STOP:
        return request.store.subscriptions.get(place) is not None
    return bool(place and question.here)


def _current(request: Request, question: Question) -> Subscription:
    """Where others see the reply, it must not depend on what the caller follows."""
    caller = request.caller
    destination = caller.place if caller.place and _is_for_the_place(request, question) else caller.user
    is_hidden = destination.direct and caller.overheard
    return (None if is_hidden else request.store.subscriptions.get(destination)) or Subscription(destination)
