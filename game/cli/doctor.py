"""`oe doctor`: what a report of a fault should say about the computer."""

import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from PIL import Image

from game.cli.output import AsJson, check_output, say, say_json, say_table
from oe.core import files, folders, images
from oe.core.errors import InputError
from oe.core.version import source_digest
from oe.mods.catalogue import load_catalogue
from oe.render import display, fonts
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality, default_quality

LIBRARIES = ("panda3d", "imgui-bundle", "numpy", "numba", "pillow")
MODEL, FRAME_SIZE = "base:bird", (480, 360)
# The studio is grey, and the model is not. A pixel is coloured if its channels differ by this much.
COLOURED, LEAST_COLOURED = 40, 0.02
Section = dict[str, str]


def doctor(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The test frame's PNG. By default it goes with the logs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the graphics driver, versions and folders, and draw a test frame."""
    if output:
        check_output("-o", output, ".png")
    report, problems = dict[str, Section](), list[str]()
    for name, section in _examine(output, problems):
        report[name] = section
        if not as_json:
            say(name.replace("_", " ").capitalize())
            say_table(section)
            sys.stdout.flush()  # A bad driver can end the process in the next step.
    if as_json:
        say_json({**report, "problems": problems})
    else:
        for line in problems or ["No problems were found."]:
            say(line)
    raise typer.Exit(bool(problems))


def _examine(output: Path | None, problems: list[str]) -> Iterator[tuple[str, Section]]:
    own = {"oe": f"{version('organism-editor')}, build {source_digest()}", "python": platform.python_version()}
    yield "versions", own | {name: version(name) for name in LIBRARIES}
    east_asian = ", ".join(path.name for path in fonts.system_fonts()) or "none for Chinese, Japanese or Korean"
    yield "computer", {"system": platform.platform(), "cores": str(os.cpu_count()), "fonts": east_asian}
    written = {"home": folders.home(), "logs": folders.logs(), "cache": folders.cache()}
    yield "folders", {name: str(path) for name, path in ({"program": Path(__file__).parents[2]} | written).items()}
    problems += [problem for folder in written.values() if (problem := _write_problem(folder))]
    try:
        yield "graphics", _graphics()
        yield "test_frame", _test_frame(output or folders.logs() / "test frame.png", problems)
    except InputError as error:
        problems.append(str(error))


def _write_problem(folder: Path) -> str:
    try:
        tempfile.TemporaryFile(dir=files.make_folder(folder)).close()
    except (InputError, OSError):
        return f"OE cannot write in {folder}."
    return ""


def _graphics() -> Section:
    host = display.offscreen_host()
    gsg, pipe = host.get_gsg(), host.get_pipe()
    screen = f"{pipe.get_display_width()}x{pipe.get_display_height()} at {pipe.get_display_zoom():.0%}"
    return {
        "vendor": gsg.get_driver_vendor(),
        "renderer": gsg.get_driver_renderer(),
        "opengl": gsg.get_driver_version(),
        "glsl": f"{gsg.get_driver_shader_version_major()}.{gsg.get_driver_shader_version_minor()}",
        "screen": screen if pipe.get_display_width() else "none",
        "quality": default_quality(host).value,
    }


def _test_frame(path: Path, problems: list[str]) -> Section:
    """Draw a creature at each quality, side by side."""
    sheet, found = Image.new("RGB", (FRAME_SIZE[0] * len(Quality), FRAME_SIZE[1])), Section()
    for k, quality in enumerate(Quality):
        renderer = PortraitRenderer(display.offscreen_host(), quality)
        picture = renderer.portrait(load_catalogue().creature(MODEL), FRAME_SIZE)
        renderer.close()
        sheet.paste(picture, (k * FRAME_SIZE[0], 0))
        is_drawn = (np.ptp(np.asarray(picture), axis=2) > COLOURED).mean() > LEAST_COLOURED
        found[quality.value] = "drawn" if is_drawn else "blank"
        if not is_drawn:
            problems.append(f"At {quality} quality, the test frame has no creature in it. Update the graphics driver.")
    files.write_atomically(path, images.encoded(sheet))
    return found | {"file": str(path)}
