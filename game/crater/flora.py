"""Where the crater's plants and rocks stand, and which parts of them are solid."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.crater.models import SceneryModel, plant_model
from game.crater.rocks import ROCKS, rock
from game.crater.terrain import CELL, TerrainGrids
from oe.blueprint.formats import creature_file
from oe.core import folders
from oe.core.arrays import Array, Table
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal
from oe.habitat.landscape import make_solids

TRIES = 120_000
REEF_KINDS, REEF_EVERY, REEF_RADIUS = ("kelp", "sea fan", "coral"), 70, 16.0


class FloraKind(NamedTuple):
    most: int
    heights: tuple[float, float]  # of the ground that it grows on
    sizes: tuple[float, float]  # metres
    seen_from: float  # metres, at the lowest quality
    steepest: float = 0.45
    radii: tuple[float, float] = (0, 200)  # from the middle of the crater
    clumping: float = 0.1  # The kind grows only where its own noise field is above this.
    on_lava: bool = False
    aquatic: bool = False
    shade: float = 0.0  # The radius of its shadow, against its size.
    triangles: tuple[int, int] = (0, 0)  # of a plant, from afar and from near
    solid_crown: bool = False


# Each but the rocks is a file of the same name among the base mod's flora.
# fmt: off
KINDS = {
    "palm": FloraKind(most=70, heights=(0.9, 2.6), sizes=(6, 10), seen_from=330, clumping=0.06,
                      shade=0.25, triangles=(300, 2400)),
    "tree": FloraKind(most=70, heights=(3.5, 12), sizes=(6, 10.5), seen_from=330, clumping=0.17,
                      shade=0.4, triangles=(400, 4000), solid_crown=True),
    "pine": FloraKind(most=260, heights=(2, 16), sizes=(9, 16), seen_from=700, steepest=0.6, radii=(340, 400),
                      clumping=0.02, shade=0.22, triangles=(130, 3500), solid_crown=True),
    "fern": FloraKind(most=900, heights=(2, 14), sizes=(0.35, 0.8), seen_from=55, triangles=(90, 1100)),
    "reed": FloraKind(most=500, heights=(-0.45, 0.35), sizes=(0.9, 1.7), seen_from=55, clumping=0.13,
                      triangles=(40, 300)),
    "kelp": FloraKind(most=900, heights=(-16, -4.5), sizes=(3.5, 9), seen_from=55, steepest=0.9, radii=(140, 350),
                      clumping=0.08, aquatic=True, triangles=(60, 300)),
    "sea fan": FloraKind(most=1400, heights=(-62, -1.5), sizes=(0.6, 1.5), seen_from=40, steepest=0.9,
                         radii=(140, 350), aquatic=True, triangles=(40, 400)),
    "coral": FloraKind(most=600, heights=(-9, -1.6), sizes=(0.6, 1.4), seen_from=40, steepest=0.5, radii=(140, 200),
                       clumping=0.05, triangles=(100, 700), solid_crown=True),
    "boulder": FloraKind(most=330, heights=(-62, 14), sizes=(0.5, 3.0), seen_from=170, steepest=0.7, radii=(0, 380),
                         clumping=0.05),
    "lava rock": FloraKind(most=130, heights=(-3, 13), sizes=(0.4, 1.9), seen_from=120, steepest=0.6, radii=(0, 400),
                           clumping=-1, on_lava=True),
    "lupin": FloraKind(most=700, heights=(2.5, 13), sizes=(0.45, 0.8), seen_from=35, clumping=0.16,
                       triangles=(60, 1200)),
    "toadstool": FloraKind(most=250, heights=(3.5, 12), sizes=(0.18, 0.35), seen_from=22, clumping=0.2,
                           triangles=(60, 900)),
}
# fmt: on


def species_file(name: str) -> Path:
    return folders.shipped("models") / "base" / "flora" / f"{name.replace(' ', '-')}{creature_file.EXTENSION}"


@cache
def model(name: str) -> SceneryModel:
    if name in ROCKS:
        return rock(name)
    return plant_model(creature_file.load(species_file(name)), KINDS[name].triangles, KINDS[name].solid_crown)


def scatter(terrain: TerrainGrids, clearings: Array, reef: Array, seed: int) -> dict[str, Array]:
    """Place each kind of plant and rock, as rows of x, y, z, size and turn, clear of caves and of `clearings`."""
    ground, found = Heightfield(terrain.floor, CELL), {}
    slopes = Heightfield(np.hypot(*np.gradient(terrain.floor, CELL)), CELL)
    covered = Heightfield(np.isfinite(terrain.ceiling) * 1.0, CELL)
    for number, (name, kind) in enumerate(KINDS.items()):
        rng = np.random.default_rng([seed, 2, number])
        out = np.sqrt(rng.uniform(kind.radii[0] ** 2, kind.radii[1] ** 2, TRIES))
        turn = rng.uniform(0, 2 * np.pi, TRIES)
        x, y = out * np.cos(turn), out * np.sin(turn)
        if name in REEF_KINDS:  # Some candidate spots are put round the reef, to crowd it.
            x[::REEF_EVERY], y[::REEF_EVERY] = (reef + rng.normal(0, REEF_RADIUS, (len(x[::REEF_EVERY]), 2))).T
        z, lava = ground.height_at(x, y), Heightfield(terrain.lava, CELL).height_at(x, y)
        suits = (kind.heights[0] < z) & (z < kind.heights[1]) & (slopes.height_at(x, y) < kind.steepest)
        suits &= ((lava > 0.9) if kind.on_lava else (lava < 0.05)) & (covered.height_at(x, y) == 0)
        spots = np.column_stack([x, y, z])[suits][: 12 * kind.most]
        x, y = (spots[:, :2] / 45 + rng.uniform(0, 900, 2)).T
        spots = spots[(fractal(x, y, 2) > kind.clumping) | (np.linalg.norm(spots[:, :2] - reef, axis=1) < REEF_RADIUS)]
        clearance = (1.5 if name in REEF_KINDS else 6) + kind.sizes[1] / 2
        spots = spots[np.linalg.norm(spots[:, None, :2] - clearings, axis=2).min(1) > clearance][: kind.most]
        low, high = kind.sizes
        sizes = low + (high - low) * rng.random(len(spots)) ** 2
        found[name] = np.column_stack([spots, sizes, rng.uniform(0, 2 * np.pi, len(spots))])
    return found


def placed(points: Array, rows: Array) -> Array:
    """(rows, points, 3): a model's points at each of its places. The shader that instances it does the same."""
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * rows[:, 4:5])
    moved: Array = (
        np.dstack(np.broadcast_arrays(turned.real, turned.imag, points[:, 2])) * rows[:, None, 3:4] + rows[:, None, :3]
    )
    return moved


def solids_of_hulls(hulls: Sequence[Array], rows: Array) -> list[Table]:
    """For each hull, a solid at each of the places."""
    return [make_solids(placed(hull, rows)) for hull in hulls if len(rows)]


def solids_of(shape: SceneryModel, rows: Array) -> list[Table]:
    found = solids_of_hulls(shape.hulls, rows)
    for solids in found:
        solids["tree"] = len(shape.wood) > 0
    return found
