"""Things for a runner to do, written once for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from game.crater.courses import pick_course
from game.crater.crater import load_crater
from oe.blueprint import edits
from oe.blueprint.edits.tissue_edits import add_tendon, dab_fat
from oe.blueprint.gaits import GAIT_NAMES
from oe.blueprint.layout import lay_out
from oe.body.components import BONES, LEGS
from oe.body.grow import grow
from oe.body.growth.legs import limb_path
from oe.body.report import leg_parts
from oe.control.mover import BUILDS
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY, EARTH
from oe.habitat.landscape import Landscape
from oe.physiology.muscles import injuries
from oe.sim.feet import Feet
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.tasks.course_trial import CourseTrial

PLAIN = Landscape.bare(Heightfield(np.zeros((129, 129)), 16.0))
RUN_UP, TIMED = 30, 14  # in sqrt(h / g)
FAT_STROKES = 6
LONG_LEGS = 40  # between waypoints, in hip heights
# Commonly quoted top speeds in m/s, good to perhaps 30%. Those of the extinct are estimates.
REAL_SPEEDS = {
    "cheetah": 29, "horse": 19, "ostrich": 17, "giraffe": 15, "kangaroo": 14, "gorilla": 9, "trex": 6, "crocodile": 4,
    "sauropod": 2, "frog": 1.5, "crab": 1, "penguin": 0.8, "centipede": 0.5, "tortoise": 0.3,
}  # fmt: skip


class Dash(NamedTuple):
    speed: float  # m/s, or 0 if it fell
    froude: float
    gait: str
    airborne: float  # the share of the time with nothing on the ground
    cost: float  # of the muscles' work, in J/kg/m
    duty: float  # the share of the time that a foot is down
    torn: int


def on_plain(world, conditions=DRY, refinement=1):
    return LandscapeSimulation([(world, Placement(y=-900))], PLAIN, conditions, refinement)


def beat_of(simulation):
    """sqrt(h / g), in seconds."""
    return math.sqrt(simulation.movers.build["hip_height"][0] / simulation.conditions.gravity)


def set_off(world, effort=1.0, beats=RUN_UP, conditions=DRY, refinement=1):
    simulation = on_plain(world, conditions, refinement)
    controls = simulation.movers.of(0).controls
    controls["forward"], controls["effort"] = 1, effort
    simulation.advance(round(beats * beat_of(simulation) / simulation.tick) * simulation.tick)
    return simulation


def footfalls(simulation, beats):
    """Run on, and return for each step of Bullet whether each foot is down, and whether anything is."""
    feet, rows = Feet(simulation.world, simulation.rigs[0]), []

    def note():
        down = feet.touches()
        rows.append([*(leg in down for leg in range(feet.count)), bool(down or feet.rig.touches())])

    simulation.add_system("physics", note)
    simulation.advance(round(beats * beat_of(simulation) / simulation.tick) * simulation.tick)
    return np.array(rows)[:, :-1], np.array(rows)[:, -1]


def dash(world, effort=1.0, conditions=DRY, refinement=1):
    """Straight ahead on level ground. The figures are for the time after a run-up."""
    simulation = set_off(world, effort, RUN_UP, conditions, refinement)
    mover = simulation.movers.of(0)
    place, work, start = mover.now["centre"].copy(), float(mover.energy["work"]), simulation.time
    feet, touching = footfalls(simulation, TIMED)
    distance = math.dist(place[:2], mover.now["centre"][:2])
    speed = 0.0 if mover.status["falls"] else distance / (simulation.time - start)
    return Dash(
        speed=speed,
        froude=float(speed**2 / (conditions.gravity * mover.build["hip_height"])),
        gait=GAIT_NAMES[mover.status["gait"]],
        airborne=float(1 - touching.mean()),
        cost=float((mover.energy["work"] - work) / mover.build["mass"] / distance),
        duty=float(feet.mean()),
        torn=injuries(simulation.world, 0)[0],
    )


def cost_at(world, speed):
    """The muscles' joules for each metre, at a steady speed in m/s. It is NaN if it falls."""
    simulation = on_plain(world)
    mover = simulation.movers.of(0)
    mover.controls["forward"], mover.controls["effort"] = 1, 0.7 * speed / mover.build["top_speed"]
    for second in range(12):
        place, work = mover.now["centre"][1], float(mover.energy["work"])
        simulation.advance(1 if second < 11 else 4)
        mover.controls["effort"] += (
            (second > 3) * 0.6 * (speed - mover.now["centre"][1] + place) / mover.build["top_speed"]
        )
    cost = float((mover.energy["work"] - work) / (mover.now["centre"][1] - place))
    return math.nan if mover.status["falls"] else cost


def first_run(world, conditions=DRY):
    """The Froude number at which it stops walking, as its effort slowly grows. None if it falls or never does."""
    simulation = on_plain(world, conditions)
    mover, places = simulation.movers.of(0), []
    mover.controls["forward"] = 1
    for beat in range(200):
        mover.controls["effort"] = beat / 400
        simulation.advance(beat_of(simulation))
        places.append(mover.now["centre"][:2].copy())
        if mover.status["running"] and not mover.status["falls"]:
            return float((math.dist(places[-1], places[-3]) / 2 / mover.build["hip_height"]) ** 2)
    return None


def cross_country(world, seed, seconds=30):
    """A sprint over the crater's hills, by waypoints that are far apart and turn it by up to 90 degrees."""
    land, apart = load_crater().land, min(LONG_LEGS * float(world[BUILDS]["hip_height"][0]), 60)
    course = pick_course(land, EARTH, world, "land", seed, 20, apart)
    (result,) = CourseTrial(LandscapeSimulation([(world, course.start)], land, EARTH), [course], 1.0).run(seconds)
    return result


def leg_bones(blueprint, first=0):
    """The parts that are the bones of its legs, from the one at `first` down."""
    world = grow(blueprint)
    rows = {row for last in world[LEGS]["last"] for row in limb_path(world, int(last))[first:]}
    return [blueprint.part(part) for part in sorted({int(world[BONES]["part"][row]) for row in rows})]


def with_lighter_shins(blueprint):
    """Half the mass below each knee."""
    world = grow(blueprint)
    feet = [blueprint.part(int(part)) for part in set(world[BONES]["part"][world[LEGS]["foot"]])]
    slimmer = [bone.changed(girth=bone.girth * math.sqrt(0.5)) for bone in leg_bones(blueprint, 1)]
    return edits.replace(blueprint, *slimmer, *(foot.scaled(0.5 ** (1 / 3), 0.5 ** (1 / 3)) for foot in feet))


def with_more_muscle(blueprint):
    return edits.replace(blueprint, *(bone.changed(muscle=bone.muscle * 4 / 3) for bone in leg_bones(blueprint)))


def with_fat(blueprint, fatness):
    """Fat brushed along the middle of its spine, and filled to this share."""
    rail = lay_out(blueprint).rails[blueprint.root.id]
    stroke = [rail.site(at).position for at in np.linspace(0.35, 0.7, 8)]
    for _ in range(FAT_STROKES):
        blueprint = dab_fat(blueprint, blueprint.root.id, stroke, 1)
    return blueprint.changed(fatness=fatness)


CHANGES = {
    "as it is": lambda blueprint: blueprint,
    "half the mass in shins and feet": with_lighter_shins,
    "a third more leg muscle": with_more_muscle,
    "no tendons": lambda blueprint: add_tendon(blueprint, leg_parts(grow(blueprint)), -1),
    "twice the tendon": lambda blueprint: add_tendon(blueprint, leg_parts(grow(blueprint)), 1),
    "brushed with fat": lambda blueprint: with_fat(blueprint, 0.5),
    "twice that fat": lambda blueprint: with_fat(blueprint, 1.0),
    "a stiff back": lambda blueprint: edits.set_values(
        blueprint, blueprint.root.id, stiffer=(1.0,) * (blueprint.root.bones - 1)
    ),
}
