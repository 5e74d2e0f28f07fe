"""Cliffs and trees to climb, and things to fetch."""

import math
from typing import NamedTuple

import numpy as np

from oe.control.components import GRIPPING
from oe.control.mover import BUILDS
from oe.geometry.frames import about_z
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY
from oe.habitat.landscape import Landscape, make_solids
from oe.physics.props import CORNERS
from oe.sim import LandscapeSimulation, Placement, rigged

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
