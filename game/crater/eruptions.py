"""An eruption as it is drawn: a fountain of fire, and a column of ash. Each follows from its age alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.crater import meshes
from oe.core.arrays import Array
from oe.geometry.frames import smoothstep
from oe.habitat.conditions import EARTH_GRAVITY

LASTS, THROWING = 20.0, 12.0  # seconds: until nothing is left, and for which it throws anything out
PUFFS, PUFF_LIFE, PLUME_HEIGHT, PUFF_RADII = 70, 8.0, 130.0, (6.0, 34.0)  # seconds and metres
SPARKS, SPARK_SPEED, SPARK_RADII = 700, 36.0, (0.5, 2.2)  # m/s and metres
GLOW_REACH, FLARE_RADIUS = 90.0, 20.0  # metres


class Eruption(NamedTuple):
    vent: Array  # x, y and z
    age: float  # seconds

    @property
    def heat(self) -> float:
        """From 0 to 1."""
        return float(smoothstep(-0.2, 0.8, np.array(self.age)) * smoothstep(LASTS, 0.4 * LASTS, np.array(self.age)))

    def glow_at(self, x: Array, y: Array) -> Array:
        """How hot any lava at these places is, from 0 to 1."""
        return self.heat * smoothstep(GLOW_REACH * 1.5, -0.3 * GLOW_REACH, np.hypot(x - self.vent[0], y - self.vent[1]))


class Plumes:
    def __init__(self, ash: "NodePath[GeomNode]", fire: "NodePath[GeomNode]") -> None:
        self._ash, self._fire = ash, fire
        self._chances = np.random.default_rng(0).random((4, SPARKS))

    def show(self, eruptions: Sequence[Eruption], wind: Array, origin: Array) -> None:
        for path in (self._ash, self._fire):
            path.node().remove_all_geoms()
        for eruption in eruptions:
            for path, (offsets, opacities, radii) in (
                (self._ash, self._puffs(eruption, wind)),
                (self._fire, self._sparks(eruption)),
            ):
                path.node().add_geom(meshes.particles(eruption.vent - origin + offsets, opacities, radii))

    def _puffs(self, eruption: Eruption, wind: Array) -> tuple[Array, Array, Array]:
        """Each one's offset from the vent, its opacity and its radius."""
        turns, spreads, speeds, _ = self._chances[:, :PUFFS]
        ages = ((eruption.age - np.linspace(0, THROWING, PUFFS)) / PUFF_LIFE).clip(0, 1)
        radii, heights = (
            np.interp(ages, (0, 1), PUFF_RADII),
            PLUME_HEIGHT * (0.6 + 0.4 * speeds) * (1 - (1 - ages) ** 2),
        )
        offsets = _offsets(turns, spreads * radii * (0.3 + ages), heights) + np.outer(ages**2 * PUFF_LIFE, wind)
        return offsets, smoothstep(0, 0.05, ages) * smoothstep(1, 0.55, ages), radii

    def _sparks(self, eruption: Eruption) -> tuple[Array, Array, Array]:
        """The same for the lava that is thrown. The first of it is the flare over the vent."""
        turns, spreads, speeds, sizes = self._chances
        ages, rises = eruption.age - np.linspace(0, THROWING, SPARKS), SPARK_SPEED * (0.35 + 0.65 * speeds)
        offsets = _offsets(turns, 0.3 * spreads * rises * ages, rises * ages - EARTH_GRAVITY / 2 * ages**2)
        opacities, radii = (
            (ages > 0) * smoothstep(1, 0.5, ages * EARTH_GRAVITY / 2 / rises),
            np.interp(sizes**3, (0, 1), SPARK_RADII),
        )
        offsets[0], opacities[0], radii[0] = (0, 0, 0.3 * FLARE_RADIUS), 0.8 * eruption.heat**3, FLARE_RADIUS
        return offsets, opacities, radii


def _offsets(turns: Array, distances: Array, heights: Array) -> Array:
    return np.column_stack([distances * np.cos(2 * np.pi * turns), distances * np.sin(2 * np.pi * turns), heights])
