"""Compiling the sandbox's kernels before they are needed. Run as a module, it fills the cache."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from game.ecosystem.clutches import CLUTCHES
from game.ecosystem.components import ANIMALS, BODY_TYPES, GAMETES, PLANT_TYPES, PLANTS, STATE, GroundGrids
from oe.habitat.medium import MEDIUM
from oe.sim import FIRST_TIME, Progress
from oe.sim import warm_up as warm_up_controllers


def warm_up(progress: Progress) -> None:
    """The first run compiles in another process, because the compiler never gives back its memory."""
    from game.ecosystem.kernels import acting, family, fighting, gesturing, growing, mind, room
    from oe.core.compiler import cache_folder

    warm_up_controllers(lambda share, doing: progress(0.8 * share, doing), winged=True)
    modules = (mind, family, acting, fighting, gesturing, growing, room)
    if not all(any(cache_folder(module.__name__).rglob("*.nbc")) for module in modules):
        progress(0.8, FIRST_TIME)
        subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], check=False)
        progress(0.95, "Nearly ready")
    compile_kernels()


def compile_kernels() -> None:
    from game.ecosystem.kernels import acting, family, fighting, gesturing, growing, mind, room

    tables = (ANIMALS, BODY_TYPES, PLANTS, PLANT_TYPES, GAMETES)
    animals, body_types, plants, plant_types, gametes = (np.zeros(0, table.dtype) for table in tables)
    grid = np.zeros((2, 2))
    ground = GroundGrids(grid, grid > 0, grid, 1.0, grid, grid, grid, grid, np.zeros((2, 2, 3)))
    rest = ground, np.zeros(1, STATE.dtype), np.zeros(1, MEDIUM.dtype)
    mind.think(animals, body_types, plants, plant_types, gametes, *rest)
    family.keep_together(animals, body_types, np.zeros(0, CLUTCHES.dtype), *rest[::2])
    acting.act(animals, body_types, plants, plant_types, *rest)
    fighting.wound(np.zeros(1, ANIMALS.dtype), np.zeros(1, BODY_TYPES.dtype), 0, 0.0, (0.0, 0.0, 0.0), 0)
    gesturing.gesture(animals, body_types, plants, plant_types, *rest)
    room.keep_room(animals, body_types, plants, plant_types, *rest)
    growing.grow(plants, plant_types, animals, grid, *rest)


if __name__ == "__main__":
    compile_kernels()
