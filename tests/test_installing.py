"""Getting OE to run on a player's computer: the launchers, kernels that come compiled, and `oe doctor`."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from PIL import Image

from oe.render.portraits import PortraitRenderer

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
PRINT_ARGUMENTS = "import sys\ndef main(): print(sys.argv[1:])"
# A build backend that needs nothing from a registry. Its wheel has an `oe` command that prints its arguments.
BACKEND = f"""
import zipfile

def build_editable(folder, *_, **__):
    with zipfile.ZipFile(f"{{folder}}/toy-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("toy.py", {PRINT_ARGUMENTS!r})
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: toy\\nVersion: 1")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("toy-1.dist-info/entry_points.txt", "[console_scripts]\\noe = toy:main")
        wheel.writestr("toy-1.dist-info/RECORD", "")
    return "toy-1-py3-none-any.whl"
"""
PORTABLE = """
import pathlib, sys
from game.platform import portable

portable.prepare(pathlib.Path("cache"))
from toy import answer

print(answer(), len(answer.stats.cache_misses))
"""


@pytest.fixture
def clone(tmp_path):
    """The real launchers, round a project that installs in a moment."""
    shutil.copytree(ROOT / ".ci", (folder := tmp_path / "my clone é") / ".ci")
    for name in ("play", "play.command"):
        shutil.copy(ROOT / name, folder)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]\n')
    return folder


def launch(clone, python, *arguments):
    environment = {**os.environ, "PYTHON": str(python), "PIP_NO_INDEX": "1"}
    return subprocess.run([clone / "play.command", *arguments], env=environment, capture_output=True, text=True)


@needs_sh
@pytest.mark.long
def test_the_launcher_installs_once_and_again_when_the_libraries_change(clone):
    first, second = (launch(clone, sys.executable, "info", "my pet") for _ in range(2))
    assert first.stdout == second.stdout == "['info', 'my pet']\n", first.stderr
    assert "Making .venv" in first.stderr and second.stderr == ""
    with (clone / "pyproject.toml").open("a") as project:
        project.write("# changed\n")
    third = launch(clone, sys.executable).stderr
    assert "Installing" in third and "Making .venv" not in third


@needs_sh
@pytest.mark.parametrize("minor", [10, 15])
def test_a_python_that_cannot_run_oe_is_refused_with_those_that_can(clone, tmp_path, minor):
    pretend = f"import runpy, sys; sys.version_info = (3, {minor}); sys.argv.pop(0); "
    pretend += "runpy.run_path(sys.argv[0], None, '__main__')"
    (python := tmp_path / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}" "$@"')
    python.chmod(0o755)
    done = launch(clone, python)
    assert done.returncode == 1 and "from 3.11 to 3.14" in done.stderr
    assert not (clone / ".venv").exists()


def test_the_launchers_and_the_package_accept_the_same_pythons():
    limits, accepted = runpy.run_path(ROOT / ".ci" / "prepare_venv.py"), SpecifierSet(PROJECT["requires-python"])
    minors = [minor for minor in range(30) if f"3.{minor}.1" in accepted]
    assert ((3, minors[0]), (3, minors[-1])) == (limits["OLDEST"], limits["NEWEST"])
    for launcher in ("play.bat", ".ci/venv.sh"):
        assert all(f"3.{minor}" in (ROOT / launcher).read_text() for minor in minors)


def test_only_linux_installs_the_package_that_needs_a_c_compiler():
    noise = next(needed for needed in map(Requirement, PROJECT["dependencies"]) if needed.name == "noise")
    assert [name for name in ("linux", "darwin", "win32") if noise.marker.evaluate({"sys_platform": name})] == ["linux"]


@pytest.mark.long
def test_the_tests_can_be_collected_without_unixs_modules():
    code = "import sys, pytest; sys.modules['resource'] = None; sys.exit(pytest.main(['--collect-only', '-q']))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]


def test_a_kernel_that_was_compiled_in_another_folder_is_loaded_and_not_compiled(tmp_path):
    def answer_and_compilations(folder, cache):
        environment = {**os.environ, "OE_CACHE": str(cache)}
        return subprocess.check_output([sys.executable, "-c", PORTABLE], cwd=folder, env=environment).split()

    (built := tmp_path / "built").mkdir()
    (built / "toy.py").write_text("from oe.core.compiler import system\n@system\ndef answer(): return 42")
    assert answer_and_compilations(built, built / "cache") == [b"42", b"1"]
    unpacked = shutil.copytree(built, tmp_path / "unpacked", copy_function=shutil.copy)
    assert answer_and_compilations(unpacked, tmp_path / "the player's cache") == [b"42", b"0"]


def test_the_doctor_names_the_driver_versions_and_folders_and_draws_a_frame(run, home, host):
    status, printed, _ = run("doctor")
    assert status == 0
    for fact in (host.get_gsg().get_driver_renderer(), "panda3d", str(home), "No problems"):
        assert fact in printed
    assert len(Image.open(home / "logs" / "test frame.png").getcolors(10**6)) > 1000


def test_the_doctor_reports_a_blank_frame_and_a_folder_that_cannot_be_written(run, home, host, monkeypatch):
    monkeypatch.setattr(PortraitRenderer, "portrait", lambda self, blueprint, size: Image.new("RGB", size))
    home.write_text("a file is in the way")
    status, printed, _ = run("doctor", "-o", "frame.png", "--json")
    problems = json.loads(printed)["problems"]
    assert status == 1 and f"OE cannot write in {home}." in problems
    assert sum("no creature" in problem for problem in problems) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
def test_with_too_old_a_driver_the_doctor_still_prints_the_rest():
    environment = {**os.environ, "MESA_GL_VERSION_OVERRIDE": "3.2"}
    done = subprocess.run([sys.executable, "-m", "game", "doctor"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "Folders" in done.stdout and "needs OpenGL 3.3" in done.stdout
