"""Answer a plain question as the command that it amounts to would, and show that command."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import feature
from bot.commands.arguments import read_sigs
from bot.commands.conversation import Conversation, LastTurn, choices_in
from bot.commands.question_routes import Route, route
from bot.commands.refusals import refused
from bot.commands.registry import BY_NAME, EMPTY_DATA
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import nameable
from bot.commands.understanding.question import Question, QuestionKind
from bot.commands.understanding.reader import Interpretation, QuestionReader
from bot.model.exchange import Reply
from bot.search import Found

_NEAREST = 3
# The commands that a follow-up can build on.
_KIND_OF_COMMAND: dict[str, QuestionKind] = {
    **{kind.value: kind for kind in QuestionKind if kind.value in BY_NAME and kind is not QuestionKind.HELP},
    **dict.fromkeys(("release", "list"), QuestionKind.FEATURES),
    "check": QuestionKind.PRESENT,
}


def read(request: Request, conversation: Conversation) -> Interpretation:
    names = {saved.cluster.name.casefold() for saved in nameable(request)}
    reader = QuestionReader(request.catalogue, request.library.index, request.now.date(), names)
    return reader.read(request.text, lambda: _earlier(conversation.last(), reader))


def answer(request: Request, reading: Interpretation, conversation: Conversation) -> Reply:
    question = reading.questions[0]
    first, *rest = [route(request, each) for each in reading.questions]
    # To search for the whole text is no reading worth showing.
    readings = (each.command for each in rest if request.text.strip("?!. ") not in each.command)
    others = [command for command in dict.fromkeys(readings) if command not in ("", first.command)]
    if not reading.sure and others:
        reply = _readings(request, list(filter(None, [first.command, *others])))
        conversation.keep(LastTurn(choices=choices_in(reply)))
    else:
        reply = _with_small_print(request, _run(request, question, first), first.command, others)
        if not first.command and any(each.kind is QuestionKind.DESCRIBED for each in reading.questions):
            reply = _with_nearest_features(request, reply)
        # After small talk the conversation goes on, but "yes" no longer takes up an offer.
        turn = LastTurn(question, choices=choices_in(reply), offer=reply.data.get("offer", ""))
        conversation.keep(
            turn if first.command else replace(conversation.last(), offer="", choices=turn.choices)
        )
    names_a_cluster = any(each.cluster for each in reading.questions) and not request.caller.place
    return replace(reply, personal=reply.personal or names_a_cluster)


def _earlier(turn: LastTurn, reader: QuestionReader) -> Question | None:
    if turn.question or turn.command not in _KIND_OF_COMMAND:
        return turn.question
    question = reader.read_as(_KIND_OF_COMMAND[turn.command], f"{turn.command} {turn.text}")
    # A gate's name may have chosen that gate's own history.
    if turn.feature and question.subject not in reader.catalogue.gate_by_name:
        return replace(question, subject=turn.feature)
    return question


def _run(request: Request, question: Question, found: Route) -> Reply:
    command = BY_NAME.get(found.command.partition(" ")[0], BY_NAME["feature"])
    try:
        read_sigs(question.sigs, request.catalogue)
        reply = found.run()
    except Refusal as refusal:
        return refused(request.templates, refusal, command)
    return replace(reply, personal=reply.personal or command.personal)


def _with_small_print(request: Request, reply: Reply, command: str, others: Sequence[str]) -> Reply:
    data = {**reply.data, "understood": command or None}
    others = [other for other in others if not BY_NAME[other.partition(" ")[0]].writes]
    if "offer" in data or not (command or (others and not reply.ok)):
        return replace(reply, data=data)
    note = request.reply("understood", command=command, others=others).message
    return replace(
        reply, message=replace(reply.message, blocks=reply.message.blocks + note.blocks), data=data
    )


def _with_nearest_features(request: Request, reply: Reply) -> Reply:
    """A symptom may be a plea for help, or the very thing that a feature cures. It never gets a card."""
    if not (nearest := request.library.index.described(request.text)[:_NEAREST]):
        return reply
    listed = feature.answer(request, request.text, found=Found(None, nearest))
    return replace(
        listed,
        message=replace(listed.message, blocks=reply.message.blocks + listed.message.blocks),
        data={**reply.data, **listed.data},
    )


def _readings(request: Request, commands: Sequence[str]) -> Reply:
    purposes = [(command, BY_NAME[command.partition(" ")[0]].purpose) for command in commands]
    data = {**EMPTY_DATA["feature"], "understood": None, "readings": list(commands)}
    return request.reply("unsure", data, ok=False, commands=purposes)
