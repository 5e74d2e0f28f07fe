"""Cliffs and trees to climb, and things to fetch."""

import math
from typing import NamedTuple

import numpy as np

from game.crater.climbs import foot_of_cliff
from game.crater.crater import Place
from oe.body.components import BODIES
from oe.control.components import GRIPPING
from oe.control.mover import BUILDS
from oe.geometry.frames import about_z
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY
from oe.habitat.landscape import WOOD, Landscape, Stand, make_solids
from oe.physics.props import CORNERS
from oe.sim import LandscapeSimulation, Placement, Thing, rigged

LEVEL = Heightfield(np.zeros((65, 65)), 16.0)


class Climb(NamedTuple):
    lengths: float  # The most height that it gained, in lengths from nose to tail.
    seconds: float
    slips: int
    simulation: LandscapeSimulation


def cliff(size, slope=math.pi / 2, turn=0.0, height=14.0):
    """A face of rock with a level top, `height` body sizes high. Its foot is 1.5 sizes north of the origin."""
    corners = (CORNERS + (0, 0.5, 0)) * (30 * size, 8 * size, height * size)
    corners[:, 1] += corners[:, 2] / math.tan(slope)
    return Landscape(LEVEL, LEVEL, make_solids((corners @ about_z(turn).T + (0, 1.5 * size, 0))[None]))


def at_cliff(blueprint, seed=0, slope=math.pi / 2, refinement=1, height=14.0):
    """A seed picks how far off the creature starts, and how askew to the face."""
    body, rng = rigged(blueprint), np.random.default_rng(seed)
    size = float(body[BUILDS]["size"][0])
    land = cliff(size, slope, rng.uniform(-0.35, 0.35), height)
    start = Placement(y=rng.uniform(-0.5, 0.3) * size)
    return LandscapeSimulation([(body, start)], land, DRY, refinement)


def at_tree(blueprint, crater, seed=0, kind="pine", refinement=1):
    """Facing one of the crater's trees, from any side. The tree is tall enough for a climb of 10 lengths, if any is."""
    body, rng, trees = rigged(blueprint), np.random.default_rng(seed), crater.flora[kind]
    size = float(body[BUILDS]["size"][0])
    tall = trees[trees[:, 3] >= min(14 * size, np.median(trees[:, 3]) * 1.2)]
    (x, y, _, height, _), heading = tall[rng.integers(len(tall))], rng.uniform(0, math.tau)
    away = 0.05 * height + 1.2 * size
    start = Placement(x + away * math.sin(heading), y - away * math.cos(heading), heading)
    return LandscapeSimulation([(body, start)], crater.land, DRY, refinement)


def under_bough(blueprint):
    """Standing under a level bough, which is just ahead of its face."""
    body = rigged(blueprint)
    low, high = body[BODIES][["low", "high"]][0]
    y, z = 0.17 * (high - low)[2], 0.95 * (high - low)[2]
    wood = np.array([([(-0.5, y, z), (0.5, y, z)], (0.04, 0.04), True)], WOOD)
    land = Landscape(LEVEL, LEVEL, stands=(Stand(wood, np.array([(0, 0, 0, 1.0, 0)])),))
    return LandscapeSimulation([(body, Placement())], land, DRY)


def climb(simulation, lengths=10.0, patience=40.0):
    """Hold forward until it is this many lengths up, or for `patience` seconds at the scale of a body 1 m long."""
    mover, gripping = simulation.movers.of(0), simulation.gripping[0]
    size, start, best, began = float(mover.build["size"]), float(mover.now["centre"][2]), 0.0, None
    gripping.set_climbing(True)
    simulation.creatures[0].controls.forward = 1
    while best < lengths and simulation.time < patience * math.sqrt(size) * max(lengths / 5, 1):
        simulation.advance(0.1 * math.sqrt(size))
        if began is None and mover.status["mode"] == GRIPPING:
            began, start = simulation.time, float(mover.now["centre"][2])
        best = max(best, (float(mover.now["centre"][2]) - start) / size * (began is not None))
    return Climb(best, simulation.time - (began or 0), int(gripping.row["slips"]), simulation)


def at_crater_cliff(blueprint, crater, seed=0, refinement=1):
    """At the foot of the cliff that is nearest to a random spot."""
    body, (x, y) = rigged(blueprint), np.random.default_rng(seed).uniform(-420, 420, 2)
    foot = foot_of_cliff(crater, Place(x, y, 0), float(body[BUILDS]["size"][0]), 0.0)
    return LandscapeSimulation([(body, Placement(foot.x, foot.y, foot.heading))], crater.land, DRY, refinement)


def steepest_climbed(blueprint, seed=0):
    """The steepest rock, from 40 to 90 degrees in tens, that it goes two lengths up. 30 if there is none."""
    managed, failed = 3, 10
    while failed - managed > 1:
        tried = (managed + failed) // 2
        needed = 2 * math.sin(slope := math.radians(10 * tried))
        succeeded = climb(at_cliff(blueprint, seed, slope), needed, 20).lengths >= needed
        managed, failed = (tried, failed) if succeeded else (managed, tried)
    return 10 * managed


def hang(simulation, height):
    """Climb to the first bough that is this many metres up, and ask to hang from it. Returns whether there was one."""
    gripping, controls, now = simulation.gripping[0], simulation.creatures[0].controls, simulation.movers.of(0).now
    gripping.set_climbing(True)
    controls.forward, start = 1, float(now["centre"][2])
    while not (gripping.row["bough_near"] and now["centre"][2] > start + height):
        simulation.advance(0.1)
        if simulation.time > 30:
            return False
    controls.forward, controls.rise = 0, -1
    simulation.advance(0.5)
    controls.rise = 0
    simulation.advance(6)
    return True


def beside_thing(blueprint, seed=0, density=800.0, conditions=DRY):
    """On level ground, with a ball that fits one of its grips somewhere ahead."""
    simulation = LandscapeSimulation([(rigged(blueprint), Placement())], Landscape.bare(LEVEL), conditions)
    rng, size = np.random.default_rng(seed), float(simulation.movers.build["size"][0])
    radius = min(simulation.gripping[0].span or size, 0.08 * size) * rng.uniform(0.35, 0.7)
    place = about_z(rng.uniform(-0.7, 0.7))[:, 1] * rng.uniform(0.7, 1.3) * size + (0, 0, radius)
    simulation.things.append(Thing("ball", radius, density * 4 / 3 * math.pi * radius**3, place))
    simulation.advance(1)
    return simulation


def fetch(simulation):
    """Send the creature for the first thing, and wait until it is done. Returns whether it has the thing."""
    gripping, beat = simulation.gripping[0], math.sqrt(simulation.movers.build["size"][0])
    simulation.pick_up(0, simulation.things[0])
    while gripping.row["activity"]:
        simulation.advance(0.3 * beat)
    return gripping.carried is not None
