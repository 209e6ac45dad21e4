"""The program's commands and their help. Each command imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from bot import __version__
from bot.cli.ask import ask
from bot.cli.output import finish
from bot.cli.session import settings
from bot.commands.registry import COMMANDS, Command
from bot.config import load_settings

app = typer.Typer(
    help="What changed in Kubernetes, for Slack, Matrix and the terminal.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each command.")]
Mirror = Annotated[
    Path | None, typer.Option(help="Read every source from this folder, and never from the network.")
]
_RUN, _ASK = "Run and look after the bot", "Ask"


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"k8sbot {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command(rich_help_panel=_RUN)
def serve() -> None:
    """Poll, deliver and answer on each platform that has credentials."""
    from bot.app import serve

    raise typer.Exit(serve(load_settings()))


@app.command(rich_help_panel=_RUN)
def start() -> None:
    """Run `serve` if chat credentials are set, or else `chat --poll`."""
    given = load_settings()
    if given.has_slack or given.has_matrix:
        serve()
    chat(poll=True)


@app.command(rich_help_panel=_RUN)
def poll(mirror: Mirror = None, as_json: Json = False) -> None:
    """Poll once and print what changed. Exits 1 if a source failed."""
    from bot.cli.poll import poll_reply

    finish(poll_reply(settings(mirror)), as_json)


@app.command(rich_help_panel=_RUN)
def chat(
    poll: Annotated[bool, typer.Option("--poll", help="Poll first, and print the latest digest.")] = False,
    as_json: Json = False,
) -> None:
    """The bot in a terminal: one command a line."""
    from bot.cli.chat import converse

    converse(settings(), poll=poll, as_json=as_json)


@app.command(rich_help_panel=_ASK)
def read(
    file: Annotated[str, typer.Argument(help="Markdown, HTML, RSS or Atom; - for standard input.")],
    as_json: Json = False,
) -> None:
    """Print the per-SIG digest of one post or feed. Stores nothing."""
    from bot.cli.read import read_reply

    finish(read_reply(settings(), file), as_json)


@app.command(rich_help_panel=_RUN)
def doctor(as_json: Json = False) -> None:
    """Check the settings, database, sources and tokens, and say how to mend each failure."""
    from bot.cli.upkeep import doctor_reply

    finish(doctor_reply(settings()), as_json)


@app.command(rich_help_panel=_RUN)
def export(
    file: Annotated[str, typer.Argument(help="Standard output by default.")] = "-", as_json: Json = False
) -> None:
    """Write all subscriptions to a file."""
    from bot.cli.upkeep import export_to

    export_to(settings(), file, as_json)


@app.command("import", rich_help_panel=_RUN)
def import_(
    file: Annotated[str, typer.Argument(help="Standard input by default.")] = "-", as_json: Json = False
) -> None:
    """Add the subscriptions that `export` wrote."""
    from bot.cli.upkeep import import_reply

    finish(import_reply(settings(), file), as_json)


@app.command(rich_help_panel=_RUN)
def mirror(
    folder: Annotated[Path, typer.Argument(help="It is created, or brought up to date.")],
    as_json: Json = False,
) -> None:
    """Copy every source into a folder that K8SBOT_MIRROR can name. Exits 1 if a source failed."""
    from bot.cli.mirror import mirror_reply

    finish(mirror_reply(settings(), folder), as_json)


@app.command(hidden=True)
def snapshot(mirror: Path, as_json: Json = False) -> None:
    """Rebuild the bundled snapshot from a mirror."""
    from bot.cli.upkeep import snapshot_reply

    finish(snapshot_reply(mirror), as_json)


def _list(command: Command) -> None:
    """Show a chat command in the help."""

    def run(
        words: Annotated[list[str] | None, typer.Argument(metavar=command.arguments or " ")] = None,
        as_json: Json = False,
        markdown: Annotated[bool, typer.Option("--markdown", help="Print all of it as Markdown.")] = False,
    ) -> None:
        ask(command, [*(words or ()), *["--json"] * as_json, *["--markdown"] * markdown])

    purpose = command.purpose[0].upper() + command.purpose[1:] + "."
    app.command(command.name, help=purpose, rich_help_panel=_ASK, hidden=command.writes)(run)


for _command in COMMANDS:
    _list(_command)
