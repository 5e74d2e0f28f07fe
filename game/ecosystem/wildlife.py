"""The small world of grazers, fish and birds that lives round a test drive. Run as a module, it fills the caches."""

import subprocess
import sys
from pathlib import Path

from game.crater.setup import Setup
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.warm_up import compile_kernels
from oe.core.priority import lower_priority
from oe.mods.catalogue import load_catalogue

HERDS = (  # A starter, a place and a number.
    ("strider", "Meadow", 9),
    ("strider", "Headland", 5),
    ("swan", "Beach", 6),
    ("fish", "Reef", 24),
    ("dolphin", "The deep", 4),
)
RULES = Rules(selection=False, new_bodies=0.0, seasons=0.0, max_population=30)
SPREAD = 18.0  # metres


def populate(crater_seed: int) -> Sandbox:
    sandbox = Sandbox(Setup(seed=crater_seed), RULES)
    for starter, place, count in HERDS:
        x, y, *_ = sandbox.crater.places[place]
        sandbox.release(load_catalogue().creature(starter), count, x, y, SPREAD)
    return sandbox


def fill_caches() -> "subprocess.Popen[bytes]":
    """Compile and run the trials in another process, so that `populate` then does neither."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen([sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    lower_priority()
    compile_kernels()
    populate(0)
