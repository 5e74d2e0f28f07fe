"""Fat and broods: patches of skin that swell, and what they weigh."""

import numpy as np

from oe.blueprint.sketch import FAT, MUSCLE
from oe.body.components import BODIES, BONES, DEPOTS
from oe.body.mesh import Mesh
from oe.ecs.world import World
from oe.geometry.frames import unit


def fill_depots(world: World, fatness: float) -> None:
    """Add what they hold to a body that has just been weighed. A brood's thickness already says how full it is."""
    depots, bones, body = world[DEPOTS], world[BONES], world[BODIES][0]
    densities = np.where(depots["brood"], MUSCLE, FAT)
    depots["capacity"] = densities * np.pi / 3 * depots["radius"] ** 2 * depots["thickness"]
    masses = depots["capacity"] * np.where(depots["brood"], 1, fatness)
    if not masses.any():
        return
    moments = bones["centre"] * bones["mass"][:, None]
    np.add.at(moments, depots["bone"], depots["start"] * masses[:, None])
    np.add.at(bones["mass"], depots["bone"], masses)
    np.add.at(bones["volume"], depots["bone"], masses / densities)
    bones["centre"] = moments / bones["mass"][:, None]
    body["mass"], body["volume"], body["fat"] = bones["mass"].sum(), bones["volume"].sum(), masses @ ~depots["brood"]
    body["centre"] = moments.sum(0) / body["mass"]


def swollen(skin: Mesh, world: World, fatness: float) -> Mesh:
    """The skin, raised over each depot of the one creature in `world`."""
    if not len(world[DEPOTS]):
        return skin
    bones, vertices = world[BONES], skin.vertices.copy()
    points, normals, pulling = vertices["vertex"], vertices["normal"], vertices["bones"].astype(np.intp)
    heights, slopes = np.zeros(len(points)), np.zeros((len(points), 3))
    for depot in world[DEPOTS]:
        offsets = (points - depot["start"].astype(np.float32)) / np.float32(depot["radius"])
        near = np.flatnonzero(np.einsum("ni,ni->n", offsets, offsets) < 1)
        inside, seat = 1 - (offsets[near] ** 2).sum(1), bones[depot["bone"]]
        own = (bones["part"] == seat["part"]) & (bones["copy"] == seat["copy"])  # A belly's fat leaves the legs alone.
        depth = depot["thickness"] * (1 if depot["brood"] else fatness)
        depth = depth * (own[pulling[near]] * vertices["weights"][near]).sum(1)
        heights[near] += depth * inside**2
        slopes[near] -= (4 * depth * inside / depot["radius"])[:, None] * offsets[near]
    slopes -= normals * (slopes * normals).sum(1, keepdims=True)
    vertices["vertex"], vertices["normal"] = points + normals * heights[:, None], unit(normals - 0.7 * slopes)
    return Mesh(vertices, skin.triangles)
