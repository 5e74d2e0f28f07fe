"""`oe.Editor` in another program's window. That program is `host_program.py`, which holds most of the assertions."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from direct.showbase.ShowBase import ShowBase

import oe

ROOT = Path(__file__).parents[1]


def run_host(setup, folder, **environment):
    command = [sys.executable, ROOT / "tests" / "host_program.py", setup, folder]
    subprocess.run(command, env={**os.environ, "PYTHONPATH": str(ROOT), **environment}, check=True, timeout=900)
    assert (folder / "starts").read_text() == "start\n"  # No background process ran the host's script again.
    status = Path("/proc", (folder / "trial process").read_text(), "status")
    deadline = time.monotonic() + 120
    while status.exists() and "zombie" not in status.read_text():
        assert time.monotonic() < deadline, "the trial process outlived its host"
        time.sleep(0.2)


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("setup", ["offscreen", "simplepbr"])
def test_a_host_opens_the_editor_gets_a_blueprint_and_is_left_as_it_was(setup, tmp_path):
    run_host(setup, tmp_path)


@pytest.mark.long
def test_in_a_real_window_the_editor_takes_mouse_and_keys_follows_resizes_and_runs_trials(screen, tmp_path):
    run_host("window", tmp_path, DISPLAY=screen)


def test_importing_oe_loads_neither_the_editor_nor_panda3d():
    code = "import sys, oe; assert not {'oe.editor', 'panda3d', 'imgui_bundle'} & set(sys.modules); oe.Editor"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_misuse_gets_a_plain_error(strider):
    base = ShowBase(windowType="none")
    try:
        with pytest.raises(TypeError, match="ShowBase first, not Blueprint"):
            oe.Editor(strider)
        with pytest.raises(TypeError, match=r"not str\. oe\.load"):
            oe.Editor(base, "horse.creature")
        with pytest.raises(TypeError, match="on_done must be a function"):
            oe.Editor(base, on_done=[])
        with pytest.raises(oe.InputError, match="needs a window"):
            oe.Editor(base)
    finally:
        base.destroy()
