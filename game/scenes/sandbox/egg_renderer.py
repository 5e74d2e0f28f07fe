"""Drawing a sandbox's eggs: in nests ashore, and as roe in water. They rock as they near hatching, and leave shells."""

import zlib

import numpy as np

from game.ecosystem.clutches import SHELLS_LIE
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.geometry.frames import smoothstep, unit
from oe.geometry.heightfield import Heightfield
from oe.geometry.mesh import Mesh
from oe.habitat.conditions import WATER_DENSITY
from oe.mesh import nests
from oe.mesh.coverings.morphs import BODY_STATE
from oe.mesh.coverings.outfit import NO_MOTION
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.crowd import Batch
from oe.render.programs import program

SHELL_COLOURS = ((0.95, 0.9, 0.78), (0.62, 0.84, 0.82), (0.88, 0.74, 0.56), (0.8, 0.86, 0.68))  # A species has one.
ROE_COLOUR = (1.0, 0.55, 0.16)
LARGEST_HATCHLING = 0.42  # An egg is drawn with the volume of its young, up to one of this stature.
PACKING, GOLDEN_ANGLE = 1.25, 2.39996  # Eggs lie on a spiral, this many radii apart.
NEST_RIM = 1.9  # beyond the middle of the outermost egg, in an egg's radius
LEAST_PIXELS = 0.7  # of an egg's radius, for it to be drawn
APPEARING, ROCKING = 0.6, 6.0  # seconds: for a clutch to appear or go, and before it hatches
LEANING, ROCKING_ANGLE, ROCKING_RATE = 0.55, 0.3, 11.0  # radians, and radians a second


class EggRenderer:
    def __init__(self, canvas: Canvas) -> None:
        self.root, self._canvas = canvas.casters.attach_new_node("eggs"), canvas
        self.root.set_two_sided(True)
        self._nests, self._roe = self._batch(nests.make_nest()), self._batch(nests.make_roe(ROE_COLOUR))
        self._eggs = [self._batch(nests.make_egg(colour)) for colour in SHELL_COLOURS]
        self._shells = [self._batch(nests.make_shell(colour)) for colour in SHELL_COLOURS]

    def show(self, sandbox: Sandbox, time: float, camera: Orbit, origin: Array) -> None:
        clutches, radii = sandbox.clutches, egg_radii(sandbox, sandbox.clutches)
        depths = (clutches["place"] - camera.eye) @ camera.frame[:, 1]
        seen = (depths > -clutches["size"]) & (radii * camera.focal_length > LEAST_PIXELS * depths)
        self.root.unstash() if seen.any() else self.root.stash()
        if not seen.any():
            return
        clutches, radii, ground = clutches[seen], radii[seen], sandbox.crater.land.ground
        ends = smoothstep(0, APPEARING, np.minimum(time - clutches["laid"], clutches["due"] + SHELLS_LIE - time))
        radii, ashore = radii * np.maximum(ends, 1e-3), clutches["element"] == LAND
        rims = radii * (PACKING * np.sqrt(clutches["count"] - 0.5) + NEST_RIM)
        ups = _ground_normals(ground, clutches["place"], rims)
        _show(self._nests, ashore, ups, clutches["place"] - origin, rims)

        of = np.repeat(np.arange(len(clutches)), clutches["count"])  # Each egg's clutch.
        places, leans = _arranged(clutches[of], of, radii[of], ups[of], time)
        whole, ashore, places = ~clutches["hatched"][of], ashore[of], places - origin
        names = [species.founder.name for species in sandbox.registry.species]
        colours = np.array([zlib.crc32(name.encode()) % len(SHELL_COLOURS) for name in names])[clutches["species"][of]]
        _show(self._roe, whole & ~ashore, leans, places, radii[of])
        for colour, (eggs, shells) in enumerate(zip(self._eggs, self._shells, strict=True)):
            _show(eggs, whole & ashore & (colours == colour), leans, places, radii[of])
            _show(shells, ~whole & ashore & (colours == colour), leans, places, radii[of])

    def close(self) -> None:
        self.root.remove_node()

    def _batch(self, mesh: Mesh) -> Batch:
        batch = Batch(self.root)
        batch.add("eggs", mesh, program("creature", "egg", self._canvas.quality, *self._canvas.defines, "CROWD"))
        return batch


def egg_radii(sandbox: Sandbox, clutches: Table) -> Array:
    body_types, rows = sandbox.registry.body_types, clutches["body_type"]
    masses = body_types["mass"][rows] * np.minimum(body_types["newborn"][rows], LARGEST_HATCHLING) ** 3
    return np.asarray(np.cbrt(masses / WATER_DENSITY / (4 / 3 * np.pi * nests.LONG)))


def _arranged(clutches: Table, of: Array, radii: Array, ups: Array, time: float) -> tuple[Array, Array]:
    """The middle of each egg, and the way that it points. Each argument has a row for an egg."""
    numbers = np.arange(len(of)) - of.searchsorted(of)
    turns, ashore = GOLDEN_ANGLE * numbers + clutches["id"], clutches["element"] == LAND
    ways = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    ways[:, 2] = -(ways * ups).sum(1) / ups[:, 2] * ashore
    offsets = ways * (PACKING * np.sqrt(numbers + 0.5) * (clutches["count"] > 1))[:, None]
    offsets[:, 2] += np.where(ashore, nests.LONG, np.sin(5 * turns) + 0.3 * np.sin(time + turns))
    stirring = (
        smoothstep(ROCKING, 0, clutches["due"] - time) * ~clutches["hatched"] * np.sin(1.9 * time + turns).clip(0)
    )
    leans = LEANING * (1 + 0.5 * np.sin(3 * turns)) + ROCKING_ANGLE * stirring * np.sin(ROCKING_RATE * time + turns)
    return clutches["place"] + offsets * radii[:, None], unit(ups + ways * np.tan(leans.clip(0, 1.3))[:, None])


def _ground_normals(ground: Heightfield, places: Array, spans: Array) -> Array:
    x, y = places[:, 0], places[:, 1]
    east = ground.height_at(x - spans, y) - ground.height_at(x + spans, y)
    north = ground.height_at(x, y - spans) - ground.height_at(x, y + spans)
    return unit(np.column_stack([east, north, 2 * spans]) / spans[:, None])


def _show(batch: Batch, chosen: Array, ups: Array, places: Array, scales: Array) -> None:
    """Draw the `chosen` rows, each with its Z turned to its row of `ups`."""
    x, y, z = ups[chosen].T
    attitudes, spots = unit(np.column_stack([-y, x, 0 * z, 1 + z])), np.column_stack([places, scales])[chosen]
    batch.show(NO_MOTION[None].repeat(len(z), 0), attitudes, spots, np.zeros(len(z), BODY_STATE))
