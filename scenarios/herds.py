"""Crowds in the sandbox, written once for the tests and the benchmarks."""

import math
from itertools import combinations

import numpy as np

from game.ecosystem import rates
from game.ecosystem.nearby import Focus
from oe.blueprint.sketch import Role
from oe.body.components import BONES, LINKS
from oe.body.reduction import hip_vertebrae
from oe.body.self_collision import HULLS, cone_gaps, posed_ends
from oe.core import folders
from oe.geometry.frames import about_z
from oe.sim.simulation import rigged
from scenarios import worlds
from scenarios.bodies import CATALOGUE

BUSH = CATALOGUE.creature(str(folders.shipped("models") / "base" / "worlds" / "berry-bush.creature"))


def herd_at_a_bush(blueprint, count=30, near=30, seed=0, processes=0):
    """A hungry herd round the only food in its world, with up to `near` of it in Bullet."""
    world = worlds.empty_world(seed=seed, forage=0, new_bodies=0, processes=processes)
    world.release(BUSH, 1, *worlds.MEADOW)
    world.release(blueprint, count, *world.plants["place"][0, :2], caste=0)
    world.nearby.focus = Focus(world.plants["place"][0].copy(), near, math.inf)
    return world


def press_in(world, seconds):
    """Keep the herd hungry and its bush in leaf. Returns each tick's worst overlap of two trunks, in their width."""
    body, worst = rigged(world.registry.bodies[0].blueprint), []
    hips, hulls = body[BONES]["link"][hip_vertebrae(body)], body[HULLS]
    in_trunk = (hulls["link"] >= hips.min()) & (hulls["link"] <= hips.max())
    in_trunk &= body[LINKS]["role"][hulls["link"]] == Role.SPINE.value
    radii, middle = hulls["radii"][in_trunk], np.average(body[LINKS]["centre"], 0, body[LINKS]["mass"])
    for _ in range(round(seconds / rates.TICK)):
        world.animals["gut"], world.animals["fat"], world.plants["leaves"] = 0, 0.2 * world.animals["basal"] * 86400, 1
        world.tick()
        reports = world.nearby.reports
        trunks = [
            posed_ends(body, reports[animal["id"]].poses[-1])[in_trunk]
            if animal["id"] in reports
            else (hulls["ends"][in_trunk] - middle) @ about_z(animal["heading"]).T + animal["place"]
            for animal in world.living
        ]
        worst.append(_worst_overlap(np.array(trunks), radii) / (2 * radii.max()))
    return worst


def _worst_overlap(trunks, radii):
    """`trunks` is (animals, hulls, 2, 3)."""
    middles, reach = trunks.mean((1, 2)), np.ptp(trunks[0].reshape(-1, 3), axis=0).sum() + 2 * radii.max()
    near = [pair for pair in combinations(range(len(trunks)), 2) if math.dist(*middles[list(pair)]) < reach]
    if not near:
        return 0.0
    pieces = np.indices((len(radii), len(radii))).reshape(2, -1).T
    ends = trunks[np.array(near)[:, None], pieces].reshape(-1, 2, 2, 3)
    return max(-cone_gaps(ends, np.tile(radii[pieces], (len(near), 1, 1)))[0].min(), 0.0)
