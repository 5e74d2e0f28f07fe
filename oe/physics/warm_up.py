"""Compiling the controllers ahead of a simulation, with progress. Run as a module, it fills the cache."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from oe.ecs.world import World
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import Landscape
from oe.motion.components import MEDIUM
from oe.physics.simulation import BASE_RATE, kernel_calls

Progress = Callable[[float, str], None]


def warm_up(progress: Progress) -> None:
    """The first run compiles in another process, because the compiler never gives back its 90 MB."""
    progress(0.0, "Loading the controllers")
    from oe.motion.kernels.compiler import cache_folder

    if not any(cache_folder().rglob("fly.lift-*.nbc")):  # the last to be compiled
        command, package = [sys.executable, "-m", __name__], Path(__file__).parents[2]
        with subprocess.Popen(command, cwd=package, stdout=subprocess.PIPE, text=True) as compiler:
            for line in compiler.stdout or ():
                share, _, name = line.strip().partition(" ")
                progress(float(share), f"Compiling '{name}'. This happens once.")
    _call_each(lambda share, name: None)
    progress(1.0, "Ready")


def _call_each(before: Progress) -> None:
    world = World()
    world.add(MEDIUM, 0, 1)
    calls = kernel_calls(world, Landscape.bare(Heightfield(np.zeros((2, 2)), 1.0)), 1 / BASE_RATE)
    for done, (name, call) in enumerate(calls.items(), 1):
        before(done / (len(calls) + 1), name)
        call()


if __name__ == "__main__":
    _call_each(lambda share, name: print(share, name, flush=True))
