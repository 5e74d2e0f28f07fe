"""The dust that feet raise. A faster creature raises thicker puffs, and a heavier one larger."""

import math

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.crater import meshes
from oe.core.arrays import Array
from oe.geometry.frames import length, vec
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY, WATER_DENSITY
from oe.sim import Footfall, LandscapeSimulation

PUFFS_A_FOOTFALL, MOST_PUFFS = 3, 240
DUSTLESS, DUSTIEST = 0.2, 2.6  # speeds, in sqrt(g h)
THICKEST = 0.65  # a puff's opacity
RADII = (0.3, 1.1)  # Of a puff at the least and the most of those speeds, in the cube root of the body's volume.
LIFE = 5.0  # in sqrt(h / g)
CARRIED = 0.6  # The share of the creature's velocity that a puff starts with.
PUFF = np.dtype(
    [("born", float), ("life", float), ("place", float, 3), ("drift", float, 3), ("radius", float), ("opacity", float)]
)


class Dust:
    def __init__(self, path: "NodePath[GeomNode]") -> None:
        self._path, self._rng = path, np.random.default_rng(0)
        self.clear()

    def clear(self) -> None:
        self.puffs, self._time = np.zeros(0, PUFF), 0.0
        self._path.node().remove_all_geoms()

    def show(self, simulation: LandscapeSimulation, origin: Array) -> None:
        """Raise dust at each footfall since the last call, and draw what is still in the air."""
        raised = [self._raised_by(footfall, simulation) for footfall in simulation.footfalls.since(self._time)]
        puffs, self._time = np.concatenate([self.puffs, *raised])[-MOST_PUFFS:], simulation.time
        self.puffs = puffs = puffs[self._time < puffs["born"] + puffs["life"]]
        self._path.node().remove_all_geoms()
        if len(puffs):
            age = (self._time - puffs["born"]) / puffs["life"]
            spread = 1 - (1 - age) ** 3  # Air soon slows it.
            places = puffs["place"] + puffs["drift"] * spread[:, None] - origin
            opacities, radii = puffs["opacity"] * (1 - age) ** 2, puffs["radius"] * (0.3 + 0.7 * spread)
            self._path.node().add_geom(meshes.particles(places, opacities, radii))

    def _raised_by(self, footfall: Footfall, simulation: LandscapeSimulation) -> Array:
        mover, conditions, z = simulation.movers.of(footfall.entity), simulation.conditions, footfall.place[2]
        hip, velocity = float(mover.build["hip_height"]), mover.now["velocity"] * (1, 1, 0)
        haste = min((length(velocity) / math.sqrt(EARTH_GRAVITY * hip) - DUSTLESS) / (DUSTIEST - DUSTLESS), 1)
        puffs = np.zeros(PUFFS_A_FOOTFALL if haste > 0 and z > conditions.water_level else 0, PUFF)
        bulk = (mover.build["mass"] / WATER_DENSITY * min(4 / mover.build["leg_count"], 1)) ** (1 / 3)
        radius, life = bulk * np.interp(haste, (0, 1), RADII), LIFE * math.sqrt(hip / EARTH_GRAVITY)
        shares = self._rng.uniform(0.5, 1, len(puffs))
        puffs["born"], puffs["life"], puffs["radius"] = footfall.time, life * shares, radius * shares
        puffs["place"] = footfall.place + vec(0, 0, 0.1 * radius)
        scatter = self._rng.uniform((-0.7, -0.7, 0.3), (0.7, 0.7, 1.0), (len(puffs), 3)) * radius
        puffs["drift"] = scatter + (CARRIED * velocity + conditions.wind_vector / 2) * puffs["life"][:, None] / 3
        puffs["opacity"] = THICKEST * math.sqrt(max(haste, 0) * min(conditions.air_density_at(z) / EARTH_AIR, 1))
        return puffs
