"""The reply to input that could not be used."""

from bot.commands.registry import EMPTY_DATA, Command
from bot.commands.request import Refusal
from bot.message.templates import Templates
from bot.model.exchange import Reply


def refused(templates: Templates, refusal: Refusal, command: Command) -> Reply:
    message = templates.render(
        "refusal",
        reason=refusal.reason,
        suggestion=refusal.suggestion,
        command=command if refusal.usage else None,
    )
    return Reply(message, ok=False, data={**EMPTY_DATA.get(command.name, {}), "error": refusal.reason})
