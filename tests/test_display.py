"""Opening OpenGL, drawing with the least that OE accepts, and closing it. Each test runs OE in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from panda3d.core import ConfigVariableInt

from oe.render import display

OPEN_THE_GAME = """
from game.app.application import App
from oe.blueprint import edits

app = App(edits.new_creature())
app.frame(0.03)
print(app.output.get_gsg().get_driver_version())
app.close()
"""


def python(arguments, folder, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env={**os.environ, **environment}, capture_output=True, text=True)


def test_the_game_opens_on_a_driver_that_gives_only_the_version_asked_for(screen, tmp_path):
    display.offscreen_pipe()
    asked = ConfigVariableInt("gl-version").get_string_value().replace(" ", ".")
    done = python(["-c", OPEN_THE_GAME], tmp_path, DISPLAY=screen, MESA_GL_VERSION_OVERRIDE=asked)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"{asked} (Core Profile)")


@pytest.mark.parametrize("command", ["edit", "render fish -o a.png"])
def test_a_driver_with_an_older_version_gets_one_plain_message(screen, tmp_path, command):
    done = python(["-m", "game", *command.split()], tmp_path, DISPLAY=screen, MESA_GL_VERSION_OVERRIDE="3.2")
    assert done.returncode == 1, done.stderr
    assert "needs OpenGL 3.3" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "render fish --size 160x120 -o a.png",
        "export fish -o a.png",
        pytest.param("export strider -o a.glb", marks=pytest.mark.long),
        pytest.param("sprites strider --side 16 -o a.png", marks=pytest.mark.long),
        pytest.param("drive strider --headless --seconds 0.1 --video a.gif", marks=pytest.mark.long),
    ],
)
def test_a_command_that_draws_exits_cleanly_when_there_is_a_screen(screen, tmp_path, command):
    done = python(["-m", "game", *command.split()], tmp_path, DISPLAY=screen)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / command.split()[-1]).stat().st_size > 100


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
@pytest.mark.parametrize("quality", ["low", "high"])
def test_every_scene_draws_in_a_context_of_exactly_3_3_core(tmp_path, quality):
    done = python(
        ["-m", "tests.scene_tour", quality, tmp_path],
        Path(__file__).parents[1],
        MESA_GL_VERSION_OVERRIDE="3.3FC",  # Forward compatible, as on macOS.
        MESA_GLSL_VERSION_OVERRIDE="330",
        MESA_EXTENSION_MAX_YEAR="2009",  # Nothing that came after 3.3 is on offer as an extension either.
    )
    assert (done.returncode, done.stderr) == (0, "")  # Panda3D prints each GL error, and each shader that fails.
    drawn = json.loads(done.stdout)
    assert drawn["version"].startswith("3.3 (Core Profile)")
    assert len(drawn["colours"]) == 18 and min(drawn["colours"].values()) > 300, drawn
