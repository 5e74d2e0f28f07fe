"""Things for a swimmer to do, written once for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from game.crater.courses import crater_trial
from oe.body.components import LINKS
from oe.body.swimming import trunk_rise
from oe.control.components import SWIMMING, WALKING
from oe.control.mover import BUILDS
from oe.geometry.frames import vec, wrap_angle
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import EARTH
from oe.habitat.landscape import Landscape
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from oe.tasks.autopilot import Course, body_length
from oe.tasks.course_trial import CourseTrial, time_allowed
from scenarios.bodies import FLAT, on_flat
from scenarios.trials import SEA, in_element

BEACH_SLOPE = 0.15
REAL_SPEEDS = {"dolphin": 8, "squid": 2.5, "jellyfish": 0.2, "penguin": 3}  # m/s, as commonly quoted


def sea_course(blueprint, seed, effort=0.0):
    """A course in the crater's sea, for all the time allowed."""
    world = rigged(blueprint)
    (result,) = crater_trial([world], seed, effort, "water").run(time_allowed(body_length(world)))
    return result


def hold(simulation, seconds, **controls):
    """Hold some controls. Returns the mean velocity."""
    mover = simulation.movers.of(0)
    for control, value in controls.items():
        mover.controls[control] = value
    start = mover.now["centre"].copy()
    simulation.advance(seconds)
    return (mover.now["centre"] - start) / seconds


def steady_velocity(blueprint, strokes=40, refinement=1, **controls):
    """In deep water, over the last third of so many sprinting strokes."""
    simulation = in_element(blueprint, "water", refinement=refinement)
    seconds = strokes / float(simulation.movers.build["stroke_rate"][0])
    hold(simulation, 2 * seconds / 3, **{"forward": 1} | controls)
    return hold(simulation, seconds / 3)


def trunk_pitch(simulation):
    """How far a trunk's long axis is from level, in radians."""
    rise, trunk = trunk_rise(simulation.world), simulation.world[LINKS][simulation.movers.build["trunk"][0]]
    return math.asin((vec(0, math.cos(rise), math.sin(rise)) @ trunk["pose"][:3, :3])[2])


class Wade(NamedTuple):
    is_out: bool  # Whether it ended on its feet, on dry land.
    falls: int
    seconds: float


def wade_out(blueprint, slope=BEACH_SLOPE):
    """From the surface of water four times as deep as it stands, it makes for a beach to the north."""
    world = rigged(blueprint)
    build = world[BUILDS][0]
    depth, size = 4 * float(build["stand_height"]), float(build["size"])
    cell = max(depth / slope, size) / 8
    ground = Heightfield(np.tile((np.arange(65) - 32) * cell * slope, (65, 1)), cell)
    start = Placement(y=-depth / slope, z=-0.1 * depth)
    simulation = LandscapeSimulation([(world, start)], Landscape.bare(ground), EARTH.changed(water_level=0.0))
    mover, is_out = simulation.movers.of(0), False
    while simulation.time < 150 * math.sqrt(max(size, 0.25)) and not (is_out or simulation.vitals["death"][0]):
        hold(simulation, 0.1, forward=1, turn=np.clip(-2 * wrap_angle(float(mover.now["heading"])), -1, 1))
        is_out = mover.status["mode"] == WALKING and mover.now["centre"][1] > 0 and not mover.status["fallen"]
    return Wade(bool(is_out), int(mover.status["falls"]), simulation.time)


class Dives(NamedTuple):
    breaths: int  # How many times it came up, and then went back down to its course.
    longest: float  # seconds without air
    under_water: float  # the share of the time
    is_alive: bool


def dives(blueprint, seconds, depth):
    """The autopilot follows a square course at this depth."""
    world, z = rigged(blueprint), SEA.water_level - depth
    side = 8 * body_length(world)
    corners = np.array([(0, side, z), (-side, side, z), (-side, 0, z), (0, 0, z)])
    course = Course(Placement(z=z), corners, body_length(world))
    trial = CourseTrial(LandscapeSimulation([(world, course.start)], FLAT, SEA), [course])
    breaths, held, longest, under, has_breathed = 0, 0, 0, 0, False
    for _ in range(2 * seconds):
        trial.play(0.5)
        submerged = bool(trial.vitals["submerged"])
        held, under, has_breathed = (held + 1) * submerged, under + submerged, has_breathed or not submerged
        longest = max(longest, held)
        if has_breathed and trial.mover.now["centre"][2] < z + depth / 3:
            breaths, has_breathed = breaths + 1, False
    return Dives(breaths, longest / 2, under / 2 / seconds, not trial.vitals["death"])


class Breach(NamedTuple):
    airborne: float  # seconds with no part of it in the water
    height: float  # of its centre over the surface
    swims_on: bool


def breach(blueprint, effort=1.0):
    """From a run-up at four times its size under the surface, it holds Rise until it has come out."""
    size = float(rigged(blueprint)[BUILDS]["size"][0])
    simulation = on_flat(blueprint, SEA, z=SEA.water_level - 4 * size)
    mover, airborne, highest = simulation.movers.of(0), 0.0, -math.inf
    hold(simulation, 5 * math.sqrt(size), forward=1, effort=effort)
    for _ in range(round(200 * math.sqrt(size))):
        hold(simulation, 0.05, rise=1 if highest < 0 else 0)
        airborne += 0.05 * (mover.now["wet"] < 0.01)
        highest = max(highest, float(mover.now["centre"][2]) - SEA.water_level)
    return Breach(airborne, highest, bool(mover.status["mode"] == SWIMMING and mover.now["up"][2] > 0.5))


class Drift(NamedTuple):
    speed: float  # of its centre, m/s
    spin: float  # its angular momentum over its moment of inertia, rad/s
    pulses: float  # How deeply its jets squeezed, from 0 to 1.


def jet_out_of_water(blueprint, seconds, conditions):
    """In conditions with no gravity, its bell is made to pulse and steer as if it were swimming."""
    simulation = on_flat(blueprint, conditions, needs=False, z=400)
    mover, links, deepest = simulation.movers.of(0), simulation.world[LINKS], 0.0

    def keep_swimming():
        mover.status["mode"], mover.now["feels_fluid"] = SWIMMING, True

    simulation.add_system("sense", keep_swimming)
    for _ in range(round(20 * seconds)):
        hold(simulation, 0.05, forward=1, effort=1, turn=1)
        deepest = max(deepest, float(links["furl"].max()))
    (velocities, spins), masses = simulation.rigs[0].speeds().transpose(1, 0, 2), links["mass"]
    arms, frames = links["pose"][:, 3, :3] - mover.now["centre"], links["pose"][:, :3, :3]
    own = np.einsum("nji,nj,njk,nk->i", frames, links["inertia"], frames, spins)
    momentum, inertia = (
        masses @ np.cross(arms, velocities) + own,
        masses @ (arms**2).sum(1) + links["inertia"].sum() / 3,
    )
    return Drift(np.linalg.norm(masses @ velocities) / masses.sum(), np.linalg.norm(momentum) / inertia, deepest)
