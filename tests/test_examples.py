"""The programs in examples/, each in a process of its own with Panda3D's default settings."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from oe.gym.environment import STAYING_UP

ROOT = Path(__file__).parents[1]
PLAY = """
import runpy, sys
import numpy
from panda3d.core import ClockObject, load_prc_file_data

load_prc_file_data("", "win-size 320 240\\naudio-library-name null")
game = runpy.run_path(sys.argv[1])["Game"]()
game.clock.mode, game.clock.dt = ClockObject.M_non_real_time, 0.1
game.messenger.send("arrow_up")
for frame in range(140):
    game.win.set_active(frame > 137)
    game.task_mgr.step()
assert game.crates[1].get_y() > 5.5, "it pushed no crate"
assert game.pet.position.z > 1.2, "it is not on the ramp"
red, green, _ = numpy.frombuffer(game.win.get_screenshot().get_ram_image_as("RGB"), "u1").reshape(-1, 3).T.astype(int)
assert (red > green + 30).sum() > 200, "its orange coat is not in the picture"
"""


def returns(output):
    return [float(total) for total in re.findall(r"policy: return (\S+),", output)]


@pytest.mark.long
def test_the_host_game_walks_its_pet_through_the_crates_and_up_the_ramp(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen)
    subprocess.run([sys.executable, "-c", PLAY, ROOT / "examples" / "host_game.py"], check=True)


@pytest.mark.long
def test_the_training_example_triples_a_random_policys_return():
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples" / "train_policy.py", "strider", "20"], text=True
    )
    random, trained = returns(output)
    assert trained > max(3 * random, 150 * STAYING_UP)  # The second is for standing still throughout.


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_program_on_a_page_runs(page):
    program = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    assert float(subprocess.check_output([sys.executable, "-c", program], text=True)) > 3
