"""Take-offs, flights and landings, written once for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from oe.body import sizing
from oe.control.components import FLIGHTS, FLYING, GROUNDED
from oe.control.mover import BUILDS
from oe.habitat.conditions import DRY
from oe.habitat.landscape import Landscape, make_solids
from oe.physics.props import CORNERS
from oe.physiology.muscles import injuries
from oe.sim import rigged
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.tasks.episode import Episode
from oe.tasks.scenarios import PracticeGround, Scenario, from_the_surface, straightened
from scenarios.bodies import CATALOGUE, FLAT

TAKE_OFF_TIME, LANDING_TIME, STANDING_TIME = 40, 200, 10  # in sqrt(span / g)


class Sortie(NamedTuple):
    took_off: bool
    run_m: float  # from the start to where its feet left the surface for good
    least_reserve: float
    aloft_s: float
    landed: bool  # with no fall at any time, and still up or afloat a while later
    torn_muscles: int


def winged_biped(mass=15):
    return sizing.resize(CATALOGUE.creature("bird"), "mass", mass)


def hold(simulation, seconds, until=lambda: False, **controls):
    """Hold these controls and no others, until the time is up, the creature falls or `until` says so."""
    mover, end = simulation.movers.of(0), simulation.time + seconds
    for control in ("forward", "turn", "rise", "effort"):
        mover.controls[control] = controls.get(control, 0)
    while simulation.time < end and not (mover.status["falls"] or until()):
        simulation.advance(1 / 30)
    return mover


def time_scale(simulation):
    return math.sqrt(simulation.world[FLIGHTS]["span"][0] / simulation.medium["felt_gravity"][0])


def land(simulation):
    """Hold the dive key until it is down, and wait. Returns whether it came down with no fall."""
    status = simulation.movers.of(0).status
    hold(simulation, max(LANDING_TIME * time_scale(simulation), 60), lambda: status["mode"] != FLYING, rise=-1)
    hold(simulation, STANDING_TIME * time_scale(simulation))
    return bool(status["mode"] != FLYING and not status["falls"])


def sortie(blueprint, start="land", seconds=None, conditions=DRY, needs=True, seed=0, refinement=1):
    """The autopilot takes off from level ground or water and flies straight on. Then the dive key lands it."""
    body = rigged(blueprint)
    ground, conditions, course = PracticeGround(conditions, bumps=0.0)(body, start, seed)
    course = from_the_surface(straightened(course), body[BUILDS]["size"][0], conditions.water_level)
    trial = Episode.solo(body, Scenario(ground, conditions, course), refinement=refinement)
    simulation = trial.simulation
    simulation.set_needs(needs)
    mover, run, left_at, least = trial.mover, 0.0, 0.0, 1.0
    for _ in trial.ticks(seconds or TAKE_OFF_TIME * time_scale(simulation)):
        least = min(least, float(mover.energy["reserve"]))
        if mover.status["mode"] != FLYING or mover.status["take_off"] != GROUNDED:
            run, left_at = trial.pilot.travelled, trial.time
    aloft = trial.time - left_at
    took_off = not trial.is_down and aloft > TAKE_OFF_TIME / 2 * time_scale(simulation)
    landed = took_off and land(simulation)
    return Sortie(took_off, run, least, aloft, landed, injuries(simulation.world, 0)[0])


def land_on_perch(blueprint, aside):
    """From a hover beside a stump that is two spans high. Returns the height of its feet at the end, in stumps."""
    body = rigged(blueprint)
    span = float(body[FLIGHTS]["span"][0])
    stump = make_solids((CORNERS * (0.6 * span, 0.6 * span, 2 * span))[None])
    start = Placement(aside * span, -aside * span, z=5 * span, launched=False)
    simulation = LandscapeSimulation([(body, start)], Landscape(FLAT.ground, FLAT.tops, stump))
    mover = simulation.movers.of(0)
    return float(mover.now["centre"][2] - mover.build["stand_height"]) / (2 * span) if land(simulation) else np.nan
