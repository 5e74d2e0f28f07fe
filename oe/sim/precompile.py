"""Compiling the controllers ahead of a simulation, with progress."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from oe.body.components import LINKS
from oe.control.components import OBSTACLES
from oe.control.grip.tuning import Tuning
from oe.core.world import World
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import WOOD, Landscape
from oe.habitat.medium import MEDIUM
from oe.physics import foot_planes, self_collision
from oe.sim.combat import swing_call
from oe.sim.gripping import grip_calls
from oe.sim.stages import BASE_RATE, kernel_calls

Progress = Callable[[float, str], None]
# These take as long to compile as all the others, so they get a process of their own.
WING_KERNELS = ("survey", "take off", "fly", "lift")
FIRST_TIME = "Setting up. This takes a minute or two, but only once."


def warm_up(progress: Progress, winged: bool) -> None:
    """Load the kernels. Any that are not cached compile in other processes, since numba never frees its memory."""
    progress(0.0, "Waking the muscles")
    from oe.core.compiler import cache_folder

    calls = {name: call for name, call in idle_kernel_calls().items() if winged or name not in WING_KERNELS}
    kept = {name: cache_folder(c.func.__module__).rglob(f"*.{c.func.__name__}-*.nbc") for name, c in calls.items()}
    missing = [name for name, files in kept.items() if not any(files)]
    groups = [[name for name in missing if (name in WING_KERNELS) == wings] for wings in (False, True)]
    command, package, done = [sys.executable, "-c", f"import {__name__} as p; p.main()"], Path(__file__).parents[2], 0
    start = partial(subprocess.Popen, cwd=package, stdout=subprocess.PIPE, text=True)
    for compiler in [start([*command, *names]) for names in groups if names]:
        with compiler:
            for _ in compiler.stdout or ():
                done += 1
                progress(done / (len(missing) + 1), FIRST_TIME)
    if missing:
        progress(done / (len(missing) + 1), "Nearly ready")
    for call in calls.values():
        call()
    progress(1.0, "Ready")


def compile_all() -> None:
    """Compile every kernel in this process, the wings' last."""
    for _, call in sorted(idle_kernel_calls().items(), key=lambda pair: pair[0] in WING_KERNELS):
        call()


def idle_kernel_calls() -> dict[str, partial[Any]]:
    """Each kernel, bound to empty tables, so that calling it only compiles or loads it."""
    from oe.control.walk.rocks import find_faces
    from oe.physics.copies import idle_calls

    world, land = World(), Landscape.bare(Heightfield(np.zeros((2, 2)), 1.0))
    medium, layers = np.zeros(1, MEDIUM.dtype), np.ascontiguousarray(land.layers, float)
    calls = kernel_calls(world, medium, layers, np.zeros((0, 4)), 1 / BASE_RATE) | idle_calls(world[LINKS])
    calls |= {"find near pairs": self_collision.idle_call(), "fit planes": foot_planes.idle_call()}
    surroundings = (world[OBSTACLES], np.zeros(0, WOOD), medium, layers)
    gripping = grip_calls(world, 0, *surroundings, Tuning())
    calls |= gripping | {"use grips": partial(gripping["use grips"], 0.0, 0.0)}
    calls["swing"] = partial(swing_call(world, medium, 1.0), 0, (0.0, 0.0, 0.0), 0.0)
    return calls | {"find faces": partial(find_faces, world[OBSTACLES], land.solids)}


def main() -> None:
    """Compile the kernels that are named on the command line, and print each name first."""
    for wanted in sys.argv[1:]:
        print(wanted, flush=True)
        idle_kernel_calls()[wanted]()
