"""Fat and broods: patches of skin that swell, and what they weigh."""

import numpy as np

from oe.blueprint.sketch import FAT, MUSCLE
from oe.body.components import BODIES, BONES, DEPOTS
from oe.core.world import World
from oe.geometry.mesh import Mesh, displaced


def fill_depots(world: World, fatness: float) -> None:
    """Add the mass of fat and broods to a weighed body. A brood's thickness already says how full it is."""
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
    bones["centre"] = moments / np.maximum(bones["mass"], 1e-300)[:, None]
    body["mass"], body["volume"], body["fat"] = bones["mass"].sum(), bones["volume"].sum(), masses @ ~depots["brood"]
    body["centre"] = moments.sum(0) / body["mass"]


def swollen(skin: Mesh, world: World, fatness: float) -> Mesh:
    """The skin, raised over each depot of the one creature in `world`."""
    if not len(world[DEPOTS]):
        return skin
    bones, vertices = world[BONES], skin.vertices
    points = vertices["vertex"] - vertices["lift"]
    pulling = vertices["bones"].astype(np.intp)
    heights = np.zeros(len(vertices))
    for depot in world[DEPOTS]:
        offsets = (points - depot["start"].astype(np.float32)) / np.float32(depot["radius"])
        near = np.flatnonzero(np.einsum("ni,ni->n", offsets, offsets) < 1)
        inside, seat = 1 - (offsets[near] ** 2).sum(1), bones[depot["bone"]]
        own = (bones["part"] == seat["part"]) & (bones["copy"] == seat["copy"])  # A belly's fat leaves the legs alone.
        depth = depot["thickness"] * (1 if depot["brood"] else fatness)
        heights[near] += depth * inside**2 * (own[pulling[near]] * vertices["weights"][near]).sum(1)
    return displaced(skin, vertices["normal"] * heights[:, None])
