"""Things for a walker to do, and odd bodies to do them with, written once for the tests and the benchmarks."""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.crater.courses import pick_course
from game.crater.crater import load_crater
from game.crater.rocks import rock
from oe.blueprint import edits
from oe.blueprint.formats import creature_file
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.body.report import leg_parts
from oe.control.mover import BUILDS
from oe.geometry.frames import about_z
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY, EARTH, EARTH_GRAVITY
from oe.habitat.landscape import Landscape, make_solids
from oe.physiology.fit import fit_organs
from oe.physiology.muscles import injuries
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from oe.tasks.autopilot import Autopilot, Course, body_length
from scenarios.bodies import FLAT, animal, drop

ROLLS = {"side": math.pi / 2, "back": math.pi}
RISING_TIME = 15 / math.sqrt(0.8 / EARTH_GRAVITY)  # In beats: 15 s for hips 0.8 m high.
STAYING_UP, SETTLING = 8, 20  # beats
TRAINED = Path(__file__).with_name("trained")  # By the first release. `speeds.json` has their `straight_speed` then.
TRAINED_SPEEDS = json.loads((TRAINED / "speeds.json").read_text())
BOX = np.indices((2, 2, 2)).reshape(3, -1).T - (0.5, 0.5, 0)


def beat_of(world):
    """The time by which a walker's motion scales, sqrt(h / g), in seconds."""
    return math.sqrt(world[BUILDS]["hip_height"][0] / EARTH_GRAVITY)


def wait(simulation, beats):
    """In whole ticks, so that the poses are fresh."""
    tick = simulation.tick
    simulation.advance(max(round(beats * beat_of(simulation.world) / tick), 1) * tick)


def hillside(degrees, size=4.0):
    """A plane that rises to the north."""
    rows = (np.arange(65) - 32) * size * math.tan(math.radians(degrees))
    return Landscape.bare(Heightfield(np.tile(rows, (65, 1)) + 100, size))


def creep(world, heading, degrees=15, seconds=30):
    """How far it moves on a slope once it has settled, in body lengths. None if it falls or must keep stepping."""
    simulation = LandscapeSimulation([(world, Placement(heading=heading))], hillside(degrees), DRY)
    mover = simulation.movers.of(0)
    wait(simulation, SETTLING)
    start, steps = mover.now["centre"].copy(), 0
    for _ in range(seconds):
        simulation.advance(1)
        steps += bool(mover.status["stepping"])
    return (
        None
        if mover.status["falls"] or steps > seconds / 2
        else math.dist(start, mover.now["centre"]) / body_length(world)
    )


class Rising(NamedTuple):
    beats: float  # until it was up for good, or infinity
    torn_muscles: int


def get_up(world, roll, seed):
    """From lying at a random spot in the crater."""
    land = load_crater().land
    start = pick_course(land, EARTH, world, "land", seed, 1).start._replace(roll=roll * (-1) ** seed)
    simulation, down_at = LandscapeSimulation([(world, start)], land, EARTH), 0.0
    while (now := simulation.time / beat_of(world)) < down_at + STAYING_UP and down_at <= RISING_TIME:
        down_at = now if simulation.movers.status["fallen"][0] else down_at
        wait(simulation, 0.5)
    return Rising(down_at if down_at <= RISING_TIME else math.inf, injuries(simulation.world, 0)[0])


def rocks_ahead(world, kind, seed, share=1 / 3):
    """Level ground with strewn `boulders`, three `walls` or one wide `step`, up to a share of its hips' height."""
    chance, h, length = np.random.default_rng(seed), float(world[BODIES]["hip_height"][0]), body_length(world)
    first = 0.6 * length + 1.5 * h
    if kind == "walls":
        starts = first + np.arange(3) * (3 * h + length / 2) + chance.uniform(0, h, 3)
        hulls = [BOX * (40 * h, chance.uniform(0.25, 0.5) * h, share * h) + (0, y, 0) for y in starts]
    elif kind == "step":
        hulls = [BOX * (40 * h, length + 3 * h, share * h) + (0, first + length / 2 + chance.uniform(1.5, 2.5) * h, 0)]
    else:
        (shape,) = rock("boulder")[2]
        shape = shape * share * h / shape[:, 2].max()
        spots = chance.uniform((-2 * h, first, 0), (2 * h, first + 8 * h + length, 0), (16, 3))
        hulls = [shape * chance.uniform(0.5, 1) @ about_z(chance.uniform(0, math.tau)).T + spot for spot in spots]
    return Landscape(FLAT.ground, FLAT.ground, make_solids(np.array(hulls)))


def crosses(world, land):
    """Whether it gets past the last solid with no fall, at a third of its usual pace or more."""
    h, simulation = float(world[BODIES]["hip_height"][0]), LandscapeSimulation([(world, Placement())], land, DRY)
    goal = (land.solids["centre"][:, 1] + land.solids["points"][..., 1].max(1)).max() + 0.4 * body_length(world)
    mover = simulation.movers.of(0)
    pilot = Autopilot(mover, Course(Placement(), np.array([[0, 1000 * h, 0]]), h), 0.0)
    while (
        mover.now["centre"][1] < goal
        and not mover.status["falls"]
        and simulation.time < goal / h / 0.13 * beat_of(world)
    ):
        pilot.steer()
        wait(simulation, 0.3)
    return bool(mover.now["centre"][1] >= goal and not mover.status["falls"])


def straight_speed(world, effort):
    """On level ground, in m/s, or 0 if it falls."""
    simulation = LandscapeSimulation([(world, Placement())], FLAT, DRY)
    mover, beat = simulation.movers.of(0), beat_of(world)
    mover.controls["forward"], mover.controls["effort"] = 1, effort
    simulation.advance(20 * beat)
    start = mover.now["centre"].copy()
    simulation.advance(25 * beat)
    return 0.0 if mover.status["falls"] else math.dist(start, mover.now["centre"]) / (25 * beat)


def speed_kept(name):
    then = TRAINED_SPEEDS[name]
    return straight_speed(rigged(creature_file.load(TRAINED / f"{name}.creature")), then["effort"]) / then["speed_m_s"]


def odd_legged(count):
    """Three legs or five: pairs, and behind them one leg with no twin."""
    blueprint, hip = drop(edits.new_creature(), "leg", at=0.28)
    blueprint = edits.set_values(blueprint, hip, sides="right")
    for at in (0.72, 0.5)[: count // 2]:
        blueprint, _ = drop(blueprint, "leg", at=at)
    return fit_organs(blueprint)


def crab_with_folding_knees():
    """The zoo's crab has knees that only twist. These fold, as a real crab's do, so its feet can go in and out."""
    crab = animal("crab")
    return edits.square_hinges(crab, leg_parts(grow(crab)))
