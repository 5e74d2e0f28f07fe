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
from oe.geometry.mesh import Mesh
from oe.mesh.coverings.outfit import Outfit


class Surfaces:
    def __init__(self, blueprint: Blueprint, outfit: Outfit) -> None:
        self.blueprint, self.outfit = blueprint, outfit
        meshes = outfit.skin, outfit.outer, outfit.wood, outfit.leaves
        self._solid = [_Target(mesh) for mesh in meshes if len(mesh.triangles)]
        self._cloth = [_Target(outfit.garments)] if len(outfit.garments.triangles) else []

    def pick(self, eye: Array, direction: Array, ignoring: Set[int], cloth: bool = False) -> Hit | None:
        """The nearest hit. Its point is on the underlying body, beneath any fat or loose skin."""
        targets = self._solid + self._cloth if cloth else self._solid
        met = [found for target in targets if (found := target.ray_hit(eye, direction, ignoring))]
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


class _Target:
    """A mesh, laid out so that each ray takes little time."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._points = np.ascontiguousarray(mesh.vertices["vertex"].T, float)
        self._corners = np.ascontiguousarray(mesh.triangles.T)

    def ray_hit(self, eye: Array, direction: Array, ignoring: Set[int]) -> tuple[float, int, Array] | None:
        """Intersect a ray with the mesh. Returns the depth, the part's id and the point."""
        mesh, frame = self._mesh, frame_along(direction, vec(0.6, 0.7, 0.4))
        local = frame.T @ self._points - (eye @ frame)[:, None]
        quadrants = (local[0] > 0).view(np.uint8) + 2 * (local[2] > 0).view(np.uint8)
        a, b, c = quadrants.take(self._corners)
        triangles = mesh.triangles[(a ^ b) | (a ^ c) == 3]  # Those with corners all round the ray.
        x, depths, z = local[:, triangles]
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
