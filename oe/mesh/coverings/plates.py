"""The plated style: each of the body's ellipsoids is covered with small round sprites, chosen afresh for each view."""

from functools import cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import KERATIN, Role, Shape, Skinning
from oe.body.components import BONES, CONES, FITTINGS, LOBES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import unit
from oe.geometry.mesh import VERTEX, Mesh
from oe.mesh.coverings.ellipsoids import fit_ellipsoids
from oe.mesh.skin_attributes import paint_coat

PITCH = 1 / 110  # between plates, as a share of the view's height
FEWEST, MOST = (8, 4), (64, 32)  # round an ellipsoid and along it
FACING_AWAY, EDGE_ON = -0.2, 0.2  # cosines to the eye
BURIED = 0.7  # A plate this far into the next ellipsoid, in its radius squared, cannot show.
OUTLINE = 0.22  # How much larger a black plate is, in pitches.
CORNERS = np.array(((-1, -1), (1, -1), (1, 1), (-1, 1)))
COATED, OWN_COLOUR, BLACK = range(3)  # as the shader knows them


class Viewpoint(NamedTuple):
    eye: Array
    frame: Array  # right, ahead and up, as columns
    tangent: float  # of half the view's height


class LaidPlates(NamedTuple):
    """The plates that are not buried, in the rest pose. They last while the counts stay the same."""

    counts: Array
    plates: Table  # one VERTEX each
    bones: Array
    radii: Array


@cache
def _sphere(around: int, along: int) -> Array:
    tilt = (np.arange(along)[:, None] + 0.5) / along * np.pi
    turn = (np.arange(around) + np.arange(along)[:, None] / 2) / around * 2 * np.pi
    directions = np.broadcast_arrays(np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn))
    return np.dstack(directions).reshape(-1, 3)


def _girths(halves: Array) -> Array:
    """(n, 2): roughly how far it is round each ellipsoid, and along it from end to end, from its half axes."""
    return np.column_stack([2 * np.pi * halves[:, ::2].max(1), np.pi * halves[:, 1]])


class Plating:
    def __init__(self, world: World, still_bone: int) -> None:
        flesh, self._bones, self._still = world[CONES], world[BONES], still_bone
        hard = world[LOBES]["shell"][flesh["lobe"]] == Skinning.HARD.value
        sheets = np.isin(self._bones["role"][flesh["bone"]], (Role.WING.value, Role.FIN.value))
        flesh = flesh[~(hard & sheets) & (flesh["density"] != KERATIN)]
        self._body = fit_ellipsoids(flesh)
        self._carriers, self._parts = flesh["bone"][self._body.cones], flesh["part"][self._body.cones]
        self._colours = np.full((len(self._parts), 3), np.nan)
        for shell in world[FITTINGS][is_plated(world) & ~world[FITTINGS]["coated"]]:
            self._colours[self._parts == shell["part"]] = shell["colour"]
        self._laid: LaidPlates | None = None

    def counts(self, rotations: Array, shifts: Array, view: Viewpoint) -> Array:
        """(n, 2): the number of plates round and along each ellipsoid, a power of two set by its size on screen."""
        body = self._body.moved(rotations[self._carriers], shifts[self._carriers])
        halves, pitch = np.linalg.norm(body.axes, axis=1), self._pitches(body.centres, view)
        counts: Array = np.clip(2 ** np.round(np.log2(_girths(halves) / pitch[:, None])), FEWEST, MOST).astype(int)
        return counts

    def plates(self, rotations: Array, shifts: Array, view: Viewpoint) -> Mesh:
        counts = self.counts(rotations, shifts, view)
        if self._laid is None or not np.array_equal(counts, self._laid.counts):
            self._laid = self._lay(counts)
        _, plates, bones, radii = self._laid
        turns = rotations.astype(np.float32).take(bones, axis=0)
        points, facing = (np.einsum("nij,nj->ni", turns, plates[name]) for name in ("vertex", "normal"))
        points += shifts.take(bones, axis=0)
        towards = unit(view.eye - points)
        cosines = np.einsum("ni,ni->n", towards, facing)
        kept = np.flatnonzero(cosines > FACING_AWAY)
        plates, centres, facing, towards, cosines, radii = (
            column.take(kept, axis=0) for column in (plates, points, facing, towards, cosines, radii)
        )
        black = cosines < EDGE_ON
        plates["normal"], plates["trim"][black, 1] = facing, BLACK
        # A plate is sunk by its own radius, so that the body is no fatter for them. A black one lies behind the rest.
        centres -= facing * (radii * (1 - np.abs(cosines)) ** 2)[:, None]
        centres -= towards * (1.5 * radii * black)[:, None]
        radii = radii + black * OUTLINE * self._pitches(centres, view)
        block = plates.repeat(len(CORNERS)).reshape(-1, len(CORNERS))
        block["vertex"] = corners = centres[:, None] + radii[:, None, None] * (CORNERS @ view.frame[:, ::2].T)
        block["lift"] = corners - plates["vertex"][:, None]
        block["mark"][..., 1], block["paint"][..., 3] = CORNERS.T
        return Mesh(block.ravel(), (np.array((0, 1, 2, 0, 2, 3)) + np.arange(0, block.size, 4)[:, None]).reshape(-1, 3))

    def _lay(self, counts: Array) -> LaidPlates:
        rest, owners = self._body, np.repeat(np.arange(len(counts)), counts.prod(1))
        inverse, halves = np.linalg.inv(rest.axes), np.linalg.norm(rest.axes, axis=1)
        spheres = [_sphere(around, along) for around, along in counts.tolist()]
        homes = [
            centre + sphere @ axes.T for sphere, centre, axes in zip(spheres, rest.centres, rest.axes, strict=True)
        ]
        normals = [sphere @ own for sphere, own in zip(spheres, inverse, strict=True)]
        shows = []
        for k, points in enumerate(homes):
            neighbours = (max(k - 1, 0), min(k + 1, len(homes) - 1))
            depths = [(((points - rest.centres[other]) @ inverse[other].T) ** 2).sum(1) for other in neighbours]
            shows.append(np.minimum(*depths) > BURIED)

        kept = np.concatenate(shows)
        owners, plates = owners[kept], np.zeros(kept.sum(), VERTEX)
        plates["vertex"], plates["normal"] = np.vstack(homes)[kept], unit(np.vstack(normals)[kept])
        plates["bones"][:, 0], plates["weights"][:, 0] = self._carriers[owners], 1
        paint_coat(plates, self._bones)
        own = ~np.isnan(self._colours[owners, 0])
        plates["paint"][own, :3] = self._colours[owners[own]]
        plates["trim"][:, 1], plates["mark"][:, 0], plates["bones"][:, 0] = own, self._parts[owners], self._still
        radii = np.minimum(0.62 * (_girths(halves) / counts).max(1), 0.8 * halves.min(1))
        return LaidPlates(counts, plates, self._carriers[owners], radii[owners])

    @staticmethod
    def _pitches(points: Array, view: Viewpoint) -> Array:
        pitches: Array = 2 * view.tangent * PITCH * np.linalg.norm(points - view.eye, axis=1)
        return pitches


def is_plated(world: World) -> Array:
    """A mask of the fittings that plates replace."""
    fittings = world[FITTINGS]
    plated: Array = np.isin(fittings["shape"], (Shape.SEGMENT.value, Shape.BLOCK.value)) & ~fittings["inner"]
    return plated
