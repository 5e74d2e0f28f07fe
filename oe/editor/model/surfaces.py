"""Finds where a ray hits the creature's drawn meshes: skin, wings, leaves and cloth."""

from collections.abc import Set

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.plant_edits import GROUND_REACH
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Ground
from oe.core.arrays import Array
from oe.editor.model.picking import Hit
from oe.geometry.frames import frame_along, length, vec
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.outfit import Outfit


class Surfaces:
    def __init__(self, blueprint: Blueprint, outfit: Outfit) -> None:
        self.blueprint, self._meshes = blueprint, (outfit.skin, outfit.outer, outfit.wood, outfit.leaves)
        self._garments = joined([outfit.garments])  # A copy, since those move.

    def pick(self, eye: Array, direction: Array, ignoring: Set[int], cloth: bool = False) -> Hit | None:
        """The nearest hit. Its point is on the underlying body, beneath any fat or loose skin."""
        meshes = (*self._meshes, self._garments) if cloth else self._meshes
        met = [found for mesh in meshes if (found := _ray_hit(mesh, eye, direction, ignoring))]
        ground = self.blueprint.root
        if isinstance(ground, Ground) and eye[2] > 0 > direction[2] and ground.id not in ignoring:
            point = eye - direction * eye[2] / direction[2]
            met += [(length(point - eye), ground.id, point)] * (length(point) < GROUND_REACH * ground.plot)
        if not met:
            return None
        _, part, point = min(met, key=lambda found: found[0])
        return self._on(part, point)

    def on_flesh(self, hit: Hit) -> Hit:
        """The same point, as a hit on the nearest ancestor that has a surface of its own."""
        part = self.blueprint.part(hit.part)
        return hit if part.has_surface else self.on_flesh(self._on(part.parent, hit.point))

    def _on(self, part: int, point: Array) -> Hit:
        layout = lay_out(self.blueprint)
        misses = [length(layout.rails[part].locate(copy.stored(point))[1]) for copy in layout.copies[part]]
        return Hit(part, int(np.argmin(misses)), point)


def _ray_hit(mesh: Mesh, eye: Array, direction: Array, ignoring: Set[int]) -> tuple[float, int, Array] | None:
    """Intersect a ray with a mesh. Returns the depth, the part's id and the point."""
    local = (mesh.vertices["vertex"] - eye) @ frame_along(direction, vec(0.6, 0.7, 0.4))
    sides = ((local[:, 0] > 0) + 4 * (local[:, 2] > 0)).astype(np.uint8)[mesh.triangles.T].sum(0, dtype=np.uint8)
    triangles = mesh.triangles[(sides % 4 % 3 > 0) & (sides // 4 % 3 > 0)]  # Those with corners all round the ray.
    x, depths, z = local[triangles].transpose(2, 0, 1)
    shares = np.roll(x, -1, 1) * np.roll(z, 1, 1) - np.roll(z, -1, 1) * np.roll(x, 1, 1)
    shares /= shares.sum(1, keepdims=True) + 1e-300
    parts = mesh.vertices["mark"][triangles[np.arange(len(shares)), shares.argmax(1)], 0].astype(int)
    depths = (depths * shares).sum(1)
    met = np.flatnonzero((shares >= 0).all(1) & (depths > 0) & ~np.isin(parts, list(ignoring)))
    if not len(met):
        return None
    best = met[depths[met].argmin()]
    corners = mesh.vertices[triangles[best]]
    return float(depths[best]), int(parts[best]), shares[best] @ (corners["vertex"] - corners["lift"])
