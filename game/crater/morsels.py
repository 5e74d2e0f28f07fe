"""The food that is being eaten: a clump of turf under a grazer's mouth, and the mouthful that it chews away."""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from game.crater.instancing import InstancedModel
from game.crater.models import DetailLevel, SceneryModel
from game.crater.scenery import Scenery
from oe.botany.shapes import PlantShape, ball, merged, rod, spiral_directions
from oe.control.gesture import rhythms
from oe.core.arrays import Array
from oe.geometry.frames import about_z, vec
from oe.render.cameras import Orbit
from oe.render.uploads import vertex_table

TURF, GRASS, LEAVES, MEAT = "turf", "grass", "leaves", "meat"
MOUTHFUL, CLUMP = 2.3, 3.2  # sizes, in the radius of the muzzle
TORN_OFF = 0.25  # A mouthful comes away at this share of the time that it takes, and is gone by the end.
CLUMP_MOUTHFULS = 3  # A clump is eaten down in this many, and then there is another.
BLADE, YOUNG_BLADE, LEAF, TWIG = (0.36, 0.56, 0.17), (0.58, 0.72, 0.26), (0.3, 0.56, 0.2), (0.4, 0.28, 0.15)
FLESH, SINEW = (0.62, 0.12, 0.11), (0.86, 0.66, 0.58)


class Morsel(NamedTuple):
    kind: str
    place: Array
    size: float  # metres
    heading: float


def meal(kind: str, mouth: Array, radius: float, heading: float, moments: float, floor: float) -> list[Morsel]:
    """What shows of a meal of GRASS, LEAVES or MEAT, this many moments in. `floor` is the height of the ground."""
    mouthfuls, share = divmod(max(moments, 0.0) / rhythms.MOUTHFUL, 1)
    left = min(share / TORN_OFF, (1 - share) / (1 - rhythms.BITING), 1.0)
    shown = [Morsel(kind, mouth, MOUTHFUL * radius * left, heading)]
    if kind == GRASS:
        standing = 1 - (mouthfuls % CLUMP_MOUTHFULS + min(share / rhythms.BITING, 1.0)) / CLUMP_MOUTHFULS
        shown.append(Morsel(TURF, vec(mouth[0], mouth[1], floor), CLUMP * radius * standing, heading))
    return shown


class MorselView:
    def __init__(self, scenery: Scenery) -> None:
        self._scenery, self._stands = scenery, dict[str, InstancedModel]()
        self.shown: list[Morsel] = []

    def show(self, morsels: Iterable[Morsel], camera: Orbit) -> None:
        """`camera` is measured from the middle of the crater, as the morsels are."""
        self.shown = list(morsels)
        for kind in {morsel.kind for morsel in self.shown} - self._stands.keys():
            self._stands[kind] = self._scenery.add_stand(_model(kind))
        for kind, stand in self._stands.items():
            rows = [(*morsel.place, morsel.size, morsel.heading) for morsel in self.shown if morsel.kind == kind]
            stand.show(np.reshape(rows, (-1, 5)), camera.eye, camera.frame[:, 1], -1.0, math.inf, 1.0)


@cache
def _model(kind: str) -> SceneryModel:
    """About 1 across. A mouthful sticks out to each side of the origin, from a mouth that faces +Y."""
    points, normals, colours, triangles = {TURF: _clump, GRASS: _blades, LEAVES: _sprig, MEAT: _meat}[kind]()
    paint = np.column_stack([colours**2, np.zeros(len(points))])
    vertices = vertex_table(vertex=points, normal=normals, paint=paint, leaf=0 * points - 1)
    return SceneryModel([DetailLevel(vertices, triangles)], [], [])


def _blade(root: Array, way: Array, droop: float, colour: tuple[float, float, float]) -> list[PlantShape]:
    middle = root + 0.6 * way
    return [rod(root, middle, 0.03, colour), rod(middle, root + way - vec(0, 0, droop), 0.018, colour)]


def _clump() -> PlantShape:
    ways = spiral_directions(26, 0.8)[:, (0, 2, 1)]
    shades = (BLADE, YOUNG_BLADE)
    blades = (
        _blade(0.7 * way * (1, 1, 0), way * (0.75 + 0.06 * (k % 5)), 0.1, shades[k % 2]) for k, way in enumerate(ways)
    )
    return merged(piece for blade in blades for piece in blade)


def _blades() -> PlantShape:
    ways = [about_z(turn)[:, 1] * (0.7 + 0.1 * (k % 4)) for k, turn in enumerate(np.linspace(-1.7, 1.7, 10))]
    blades = (
        _blade(vec(0, -0.15, 0), way, 0.2 + 0.1 * (k % 3), (BLADE, YOUNG_BLADE)[k % 2]) for k, way in enumerate(ways)
    )
    return merged(piece for blade in blades for piece in blade)


def _sprig() -> PlantShape:
    ends = [vec(-0.8, 0.25, -0.15), vec(0.75, 0.35, -0.25), vec(0.1, 0.6, -0.3)]
    twigs = [rod(vec(0, -0.1, 0), end, 0.03, TWIG) for end in ends]
    spots = [
        end * share + vec(0, 0.12 * side, -0.06 * side)
        for end in ends
        for share, side in ((1, 0), (0.7, 1), (0.55, -1))
    ]
    return merged(
        [*twigs, *(ball(spot, (0.2, 0.13, 0.07), (LEAF, YOUNG_BLADE)[k % 3 == 0]) for k, spot in enumerate(spots))]
    )


def _meat() -> PlantShape:
    lumps = [ball((0, 0.1, -0.08), (0.55, 0.3, 0.2), FLESH, 8), ball((0.45, 0.15, -0.35), (0.16, 0.16, 0.36), FLESH, 8)]
    return merged([*lumps, ball((-0.45, 0.15, -0.2), (0.16, 0.14, 0.22), SINEW, 8)])
