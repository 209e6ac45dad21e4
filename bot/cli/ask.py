"""Run one chat command from the command line."""

import os
import re
import sys
from typing import NoReturn

from bot.chat.terminal import TerminalCaller
from bot.cli.output import exit_status, finish
from bot.cli.session import now, opened_on_demand, read_file, settings
from bot.commands.dispatch import Dispatcher
from bot.commands.library import Library
from bot.commands.registry import Command
from bot.message.templates import Templates

_FILE_NAME = re.compile(r"[^=\s]*(/|\.(ya?ml|json|txt|conf|env))[^=\s]*")


def ask(command: Command, typed: list[str]) -> NoReturn:
    """Any other flag, such as --feature-gates=…, is part of the command's text."""
    given, as_json, as_markdown = settings(), "--json" in typed, "--markdown" in typed
    words = [word for word in typed if word not in ("--json", "--markdown", "--")]
    if command.name == "gates":
        words = _with_files(words)
    elif command.name == "upgrade" or (command.name == "digest" and as_markdown):
        words = [*words, "full"]
    with opened_on_demand(given) as store:
        library = Library(store().sources)
        reply = Dispatcher(library, store, Templates(given.templates), now).answer(
            " ".join([command.name, *words]), TerminalCaller()
        )
    if "markdown" in reply.data and not as_json:  # The reply is a document to paste.
        print(reply.data["markdown"], end="")
        sys.exit(exit_status(reply))
    if as_markdown and not as_json:
        from bot.message.markdown import markdown

        print(markdown(reply.message))
        sys.exit(exit_status(reply))
    finish(reply, as_json)


def _with_files(words: list[str]) -> list[str]:
    """Put each named file's text in its place. With only a version, the text comes from standard input."""
    from bot.text.decoding import decode

    words = [word.removeprefix("--file=") for word in words if word not in ("--file", "-f")]
    if len(words) == 1 and not sys.stdin.isatty() and " " not in words[0]:
        words = [*words, "-"]
    # Each file is a YAML document of its own, so that one's `kind` does not speak for the next.
    return [f"\n{decode(read_file(word))}\n---\n" if _is_file(word) else word for word in words]


def _is_file(word: str) -> bool:
    # A path that does not exist must be reported as such, and not checked as if it were a gate.
    return word == "-" or os.path.isfile(word) or bool(_FILE_NAME.fullmatch(word))  # noqa: PTH113 (long names)
