"""The `oe` command. Each command imports what it needs when it runs, so that the light ones start quickly."""

import sys

import typer

from game import mishaps
from game.cli import creatures, drive, evolve, learn, mods, sandbox, window
from game.cli.output import say
from oe.errors import InputError

app = typer.Typer(
    help="OE, the Organism Editor. With no command, it opens the game.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback(invoke_without_command=True)(window.by_default)
app.command("edit")(window.edit)
app.command("list")(creatures.list_all)
app.command("info")(creatures.info)
app.command("random")(creatures.random)
app.command("resize")(creatures.resize)
app.command("render")(creatures.render)
app.command("sprites")(creatures.sprites)
app.command("export")(creatures.export)
app.command("drive")(drive.drive)
app.command("learn")(learn.learn)
app.command("evolve")(evolve.evolve)
app.command("sandbox")(sandbox.sandbox)
app.command("arena")(sandbox.arena)
app.add_typer(mods.app, name="mod")


def main() -> None:
    try:
        app(prog_name="oe")
    except InputError as error:
        say(f"oe: {error}", error=True)
        sys.exit(1)
    except Exception as error:
        for line in mishaps.report(error).splitlines():
            say(line, error=True)
        sys.exit(70)
