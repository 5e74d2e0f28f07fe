"""What commands share: printing, progress bars, and checks on their flags."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from oe.blueprint.blueprint import is_unprintable
from oe.core import files
from oe.core.errors import InputError
from oe.core.quantities import format_quantity, parse_quantity

SMALLEST_PICTURE, LARGEST_PICTURE = 16, 4096  # pixels a side
Creature = Annotated[str, typer.Argument(metavar="CREATURE", help="A .creature file, or a starter's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, in SI units.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


def say(text: str, error: bool = False) -> None:
    """Print a line as plain text, whatever a name or path in it holds and whatever the terminal can show."""
    stream = sys.stderr if error else sys.stdout
    text = "".join("?" if is_unprintable(character) else character for character in text)
    print(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding), file=stream)


def warn(text: str) -> None:
    say(f"oe: {text}", error=True)


def say_json(document: Any) -> None:
    """JSON has no infinity or NaN, so those become null."""
    print(json.dumps(json.loads(json.dumps(msgspec.to_builtins(document)), parse_constant=lambda _: None)))


def say_table(rows: dict[str, str]) -> None:
    for label, value in rows.items():
        say(f"  {label:<{max(map(len, rows))}}  {value}")


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """On standard error. Where that is not a terminal, each new stage is one line."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)

        def report(share: float, doing: str) -> None:
            if not console.is_terminal and doing != bar.tasks[0].description:
                say(doing, error=True)
            bar.update(task, completed=share, description=doing)

        yield report


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(SMALLEST_PICTURE <= int(side) <= LARGEST_PICTURE for side in match.groups()):
        sides = f"{SMALLEST_PICTURE} to {LARGEST_PICTURE}"
        raise InputError(f"--size: '{text}' is not like 1280x720, with sides from {sides}.")
    return int(match[1]), int(match[2])


def check_output(flag: str, path: Path, *extensions: str, check: Callable[[Path], None] = files.check_writable) -> None:
    """Refuse, before any work, a file that could not be written afterwards. With no `extensions`, any will do."""
    if extensions and path.suffix.lower() not in extensions:
        raise InputError(f"{flag}: {path} must end in {' or '.join(extensions)}.")
    try:
        if not path.parent.is_dir():
            raise InputError(f"the folder {path.parent} does not exist.")
        check(path)
    except OSError as error:
        raise InputError(f"{flag}: {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def save_or_rescue(save: Callable[[Path], None], path: Path, folder: Callable[[], Path]) -> None:
    """Save a long run's result. If its place has gone since the start, it is saved in `folder` before the error."""
    try:
        save(path)
    except InputError as error:
        stamp = time.strftime("%Y-%m-%d %H.%M.%S")
        save(rescued := files.make_folder(folder()) / f"{files.file_stem(path.stem)}, rescued {stamp}{path.suffix}")
        raise InputError(f"{error} It is saved as {rescued}.") from None


def warn_unused(why: str, flags: dict[str, object]) -> None:
    """Say which of these flags were given and will do nothing."""
    for flag in (flag for flag, value in flags.items() if value is not None):
        warn(f"{flag} does nothing {why}.")


def within(flag: str, text: str, unit: str, low: float, high: float) -> float:
    try:
        value = parse_quantity(text, unit)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
    if not low <= value <= high:
        allowed = f"{format_quantity(low, unit)} to {format_quantity(high, unit)}"
        raise InputError(f"{flag}: {text} is outside the range {allowed}.")
    return value
