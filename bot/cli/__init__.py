"""The `k8sbot` program."""

import io
import os
import sys

from bot.cli.ask import ask
from bot.cli.output import report_error
from bot.commands.registry import BY_NAME
from bot.model.exchange import SetupError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # An ASCII terminal has no bullets.
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    if arguments[:1] == ["--json"]:  # It reads as well before the command as after it.
        arguments = [*arguments[1:2], "--json", *arguments[2:]]
    name, *words = arguments or [""]
    try:
        # A chat command reads its own words, and is a third quicker without Typer.
        if name in BY_NAME and name == BY_NAME[name].name and {"-h", "--help"}.isdisjoint(words):
            ask(BY_NAME[name], words)
        if " " in name.strip() or name.endswith("?"):
            ask(None, arguments)
        from bot.cli.program import app

        own = {each.name or getattr(each.callback, "__name__", "") for each in app.registered_commands}
        # A question without its quotes. Fewer words, or an option, are more likely a mistyped command.
        plain = [word for word in arguments if word not in ("--json", "--markdown")]
        if name not in own and len(plain) > 2 and not any(word.startswith("-") for word in plain):
            ask(None, arguments)
        app(arguments, prog_name="k8sbot")
    except SetupError as error:
        report_error(str(error), as_json="--json" in arguments)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
