import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from oe.blueprint import edits
from oe.core.panda_config import configure
from oe.mods.authoring import install
from oe.mods.catalogue import load_catalogue, reload_catalogue
from scenarios.bodies import EXAMPLE_MOD, four_legged

# Compiled kernels are kept between runs, but never in the player's own cache.
os.environ["OE_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "oe")
os.environ.pop("DISPLAY", None)
configure()  # As the game does. Tests of what a host sees start a process of their own.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("OE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def catalogue():
    return load_catalogue()


@pytest.fixture(scope="session")
def strider(catalogue):
    return catalogue.creature("strider")


@pytest.fixture(scope="session")
def walker():
    return four_legged()


@pytest.fixture
def start_app():
    """Starts the real application offscreen and returns a Player for it. Starting again closes the one before."""
    from game.app.application import App
    from scenarios.player import Player

    running = []

    def start(blueprint=None, **options):
        while running:
            running.pop().close()
        running.append(App(blueprint or edits.new_creature(), offscreen=True, **options))
        return Player(running[0])

    yield start
    while running:
        running.pop().close()


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the `oe` command in a folder of its own. Returns its status, its output and its errors."""
    from game.cli import main

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["oe", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        reload_catalogue()  # As the next process would.
        return stop.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return command


@pytest.fixture
def host():
    from oe.render.display import offscreen_host

    yield (surface := offscreen_host())
    surface.get_engine().remove_all_windows()


@pytest.fixture
def screen():
    """The name of a virtual X screen, for the DISPLAY of another process."""
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def modded():
    """The catalogue, with the example mod installed."""
    install(EXAMPLE_MOD)
    return reload_catalogue()
