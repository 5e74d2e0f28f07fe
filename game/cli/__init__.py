"""The `oe` command. Only the command that is asked for is loaded, so that each starts quickly."""

import sys
from contextlib import nullcontext
from importlib import import_module

import typer

from game.cli import stopping
from game.cli.output import say
from game.platform import crash_report
from oe.core.errors import InputError
from oe.core.panda_config import configure

COMMANDS = {  # Each one's module, and its function or its own group of commands.
    "edit": "window.edit",
    "list": "creatures.list_all",
    "info": "creatures.info",
    "random": "creatures.random",
    "resize": "creatures.resize",
    "render": "creatures.render",
    "sprites": "creatures.sprites",
    "export": "creatures.export",
    "drive": "drive.drive",
    "learn": "learn.learn",
    "evolve": "evolve.evolve",
    "sandbox": "sandbox.sandbox",
    "arena": "sandbox.arena",
    "challenge": "challenges.app",
    "mod": "mods.app",
    "doctor": "doctor.doctor",
}
STOPPABLE = ("edit", "drive", "learn", "evolve", "sandbox", "arena", "challenge")  # These have work to save.


def main() -> None:
    asked = sys.argv[1] if sys.argv[1:] else "edit"
    try:
        with stopping.listening() if asked in STOPPABLE else nullcontext():
            configure()
            _commands([asked] if asked in COMMANDS else list(COMMANDS))(prog_name="oe")
    except InputError as error:
        say(f"oe: {error}", error=True)
        sys.exit(1)
    except Exception as error:
        for line in crash_report.report(error).splitlines():
            say(line, error=True)
        sys.exit(70)


def _commands(names: list[str]) -> typer.Typer:
    about = "OE, the Organism Editor. With no command, it opens the game."
    app = typer.Typer(help=about, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_by_default)
    for name in names:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"{__name__}.{module}"), attribute)
        app.add_typer(command, name=name) if isinstance(command, typer.Typer) else app.command(name)(command)
    return app


def _by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        from game.cli.window import title

        title()
