"""The lower jaw of a simple head. It has no joint, so its skin gets an extra bone that swings it open."""

import numpy as np

from oe.blueprint.sketch import Role, Skinning
from oe.body.components import BONES, CONES, LOBES
from oe.body.pose import after
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import crosses, smoothstep
from oe.geometry.mesh import Mesh

WIDEST = 0.3  # radians
LIP = 0.12  # The skin parts within this much of the mouth's line, in the jaw's radius.
FADING = (0.1, 0.5)  # The jaw's pull grows between these shares of the way from its hinge to its chin.


class Chins:
    def __init__(self, world: World, first_bone: int) -> None:
        flesh, lobes, self._first = world[CONES], world[LOBES], first_bone
        own = lobes[flesh["lobe"]]
        on_head = world[BONES]["role"][flesh["bone"]] == Role.HEAD.value
        self._jaws = flesh[own["seam"] & (own["shell"] != Skinning.OWN) & on_head]
        self._skulls = [flesh[flesh["lobe"] == lobes["parent"][jaw["lobe"]]] for jaw in self._jaws]
        self.bone_count = len(self._jaws)

    def pivots(self) -> tuple[Array, Array]:
        """The bone that carries each extra bone, and the point that it turns about."""
        return self._jaws["bone"], self._jaws["start"]

    def bind(self, skin: Mesh) -> Mesh:
        vertices = skin.vertices.copy() if self.bone_count else skin.vertices
        for k, (jaw, skull) in enumerate(zip(self._jaws, self._skulls, strict=True)):
            rows, radius = np.flatnonzero(vertices["bones"][:, 0] == jaw["bone"]), jaw["radii"].mean()
            points = vertices["vertex"][rows]
            to_jaw, to_skull = cones.distances(self._jaws[k : k + 1], points)[0], cones.distances(skull, points).min(0)
            along = (points - jaw["start"]) @ jaw["frame"][:, 1] / max(jaw["length"], 1e-9)
            pull = smoothstep(LIP, -LIP, (to_jaw - to_skull) / radius) * smoothstep(*FADING, along) * (to_jaw < radius)
            rows, pull = rows[pull > 0], 0.999 * pull[pull > 0, None]
            kept = vertices["weights"][rows, :3]
            vertices["weights"][rows] = np.column_stack([kept / kept.sum(1, keepdims=True) * (1 - pull), pull])
            vertices["bones"][rows, 3] = self._first + k
        return Mesh(vertices, skin.triangles)

    def motions(self, skeletons: Array, gapes: Array) -> Array:
        """The extra bones' motions for several bodies, each with its mouth open by a share."""
        halves = -WIDEST / 2 * gapes[:, None, None]
        axes, turns = self._jaws["frame"][:, :, 0] * np.sin(halves), np.zeros((len(gapes), self.bone_count, 2, 4))
        turns[..., 0, :3], turns[..., 0, 3:], turns[..., 1, :3] = (
            axes,
            np.cos(halves),
            crosses(self._jaws["start"], axes),
        )
        return after(skeletons[:, self._jaws["bone"]].reshape(-1, 2, 4), turns.reshape(-1, 2, 4)).reshape(turns.shape)
