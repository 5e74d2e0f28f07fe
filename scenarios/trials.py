"""Things for a body to do, written once for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from game.crater.courses import crater_trial
from oe.blueprint import edits
from oe.blueprint.edits import movement_edits
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Wing
from oe.body import flight, sizing
from oe.body.components import LINKS, WEBS
from oe.body.grow import grow
from oe.control.components import FLYING, WALKING, WINGS
from oe.geometry.frames import wrap_angle
from oe.habitat.conditions import AIRS, DRY, Conditions
from oe.search.mutation.breeding import breed
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import COURSE_WAYPOINTS, time_allowed
from oe.tasks.experiment import Experiment
from scenarios.bodies import CATALOGUE, of_kind, on_flat

SEA = Conditions(water_level=300)
SPACE = DRY.changed(gravity=0, air=AIRS["vacuum"])
TITAN = DRY.changed(gravity=1.35, air=AIRS["titan"])
TENTH = DRY.changed(air=DRY.air.changed(density=0.1225))


def two_waypoints(world, seed, **options):
    """The course, cut short once it is won or lost."""
    trial, allowed = crater_trial([world], seed, **options), time_allowed(body_length(world))
    for _ in range(30):
        (result,) = trial.run(allowed / 30)
        if result.fell or result.waypoints >= COURSE_WAYPOINTS:
            break
    return result


def in_element(blueprint, element, conditions=None, refinement=1, needs=True):
    z, usual = {"land": (None, DRY), "water": (150, SEA), "air": (400, DRY)}[element]
    return on_flat(blueprint, conditions or usual, refinement, needs, z=z)


def heavy_flyer():
    """The bird at 70 kg, with its wings cut to 1 m2."""
    blueprint = CATALOGUE.creature("bird")
    for _ in range(4):
        blueprint = sizing.resize(blueprint, "mass", 70)
        (wing,) = of_kind(blueprint, Wing)
        blueprint = edits.replace(blueprint, wing.scaled(flight.wing_area(grow(blueprint)) ** -0.5, 1))
    return blueprint


def height_lost(blueprint, conditions, seconds=40):
    """From a launch at 400 m, while the pilot does its best to keep that height. All of it, if it comes down.

    Its needs are off, so that this is a test of wings and not of breath.
    """
    simulation = in_element(blueprint, "air", conditions, needs=False)
    mover = simulation.movers.of(0)
    for _ in range(4 * seconds):
        mover.controls["forward"], mover.controls["rise"] = 1, np.clip((400 - mover.now["centre"][2]) / 10, -1, 1)
        simulation.advance(0.25)
        if mover.status["mode"] != FLYING:
            return 400.0
    return float(400 - mover.now["centre"][2])


class Circuit(NamedTuple):
    highest: float
    turned: float  # radians
    landed_from_start: float
    seconds: float
    standing: bool


def circuit(blueprint, turn=0.3):
    """With the player's controls: take off from flat ground, climb, fly a wide circle, and land."""
    simulation = on_flat(blueprint)
    mover, highest, turned = simulation.movers.of(0), 0.0, 0.0

    def hold(done, longest, **controls):
        nonlocal highest, turned
        for control in ("forward", "turn", "rise"):
            mover.controls[control] = controls.get(control, 0)
        for _ in range(round(10 * longest)):
            before = float(mover.now["heading"])
            simulation.advance(0.1)
            highest, turned = (
                max(highest, float(mover.now["height"])),
                turned + wrap_angle(mover.now["heading"] - before),
            )
            if done():
                return

    hold(lambda: mover.now["height"] > 12 * mover.build["size"] ** 0.5, 15, forward=1, rise=1)
    hold(lambda: turned > 2 * math.pi + 0.2, 90, forward=1, turn=turn)
    hold(lambda: mover.status["mode"] != FLYING, 30, rise=-1)
    hold(lambda: False, 2)
    standing = mover.status["mode"] == WALKING and not mover.status["falls"] and not mover.status["stepping"]
    return Circuit(highest, turned, math.hypot(*mover.now["centre"][:2]), simulation.time, bool(standing))


def drift_when_limp(blueprint, seconds):
    """Metres risen in deep water, and its density."""
    simulation = in_element(blueprint, "water")
    mover = simulation.movers.of(0)
    mover.controls["limp"] = True
    simulation.advance(seconds)
    return float(mover.now["centre"][2] - 150), float(mover.build["mass"] / mover.build["volume"])


def thrash(blueprint, seconds):
    """In vacuum with no gravity and every control held: the fastest that its centre moves, and the work done."""
    simulation = on_flat(blueprint, SPACE, needs=False, z=400)
    mover, fastest = simulation.movers.of(0), 0.0
    for step in range(10):
        mover.controls["forward"], mover.controls["effort"], mover.controls["turn"], mover.controls["rise"] = (
            1,
            1,
            (-1) ** (step // 2),
            (-1) ** step,
        )
        before = mover.now["centre"].copy()
        simulation.advance(seconds / 10)
        fastest = max(fastest, math.dist(before, mover.now["centre"]) / (seconds / 10))
    return fastest, float(mover.energy["work"])


class Run(NamedTuple):
    speed: float
    rate: float  # hertz
    strouhal: float
    power: float  # W/kg


def straight_run(blueprint, element, effort, cycles=42, refinement=1):
    """Straight and level. The figures are for the last third."""
    simulation = in_element(blueprint, element, refinement=refinement)
    mover, links = simulation.movers.of(0), simulation.world[LINKS]
    mover.controls["forward"], mover.controls["effort"], tips = 1, effort, []
    cycle = {"water": 2.5 - 1.5 * effort}.get(element, 0) / mover.build["stroke_rate"] or 0.25 * max(
        mover.build["size"], 0.05
    ) ** 0.5
    cycle *= 2 if element == "land" else 1
    simulation.advance(cycle * cycles * 2 / 3)
    place, phase, work, start = (
        mover.now["centre"].copy(),
        float(mover.status["phase"]),
        float(mover.energy["work"]),
        simulation.time,
    )
    # The tip of a wing, or else the hindmost edge.
    wing, corners = simulation.world[WINGS][:1], simulation.world[WEBS]["corners"].reshape(-1, 3)
    link = wing["link"][0] if len(wing) else links["centre"][:, 1].argmin()
    tip = (
        corners[corners[:, 0].argmax() if len(wing) else corners[:, 1].argmin()]
        if len(corners)
        else links["centre"][link]
    )
    while simulation.time < start + cycle * cycles / 3:
        simulation.advance(max(cycle / 30, simulation.tick))
        offset = (
            (tip - links["centre"][link]) @ links["pose"][link, :3, :3]
            + links["pose"][link, 3, :3]
            - mover.now["centre"]
        )
        tips.append((offset @ mover.now["right"] * (not len(wing)), offset[2]))
    seconds = simulation.time - start
    speed, rate = math.dist(place, mover.now["centre"]) / seconds, (mover.status["phase"] - phase) / seconds
    swing = 2 * math.sqrt(2) * np.std(tips, axis=0).max()
    return Run(
        speed,
        float(rate),
        float(rate * swing / speed),
        float((mover.energy["work"] - work) / seconds / mover.build["mass"]),
    )


def chained_mutations(blueprint, count, seed=0):
    """Yields each in turn, once it has round-tripped and has moved for a moment without blowing up."""
    for k in range(count):
        element = ("land", "water", "air")[k % 3]
        blueprint = breed([blueprint], (seed, k), element, mutation_rate=2).blueprint
        assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint
        run = Experiment(movement_edits.set_lab(blueprint, element=element))
        run.advance(0.5 * math.sqrt(run.size))
        assert np.isfinite(run.world[LINKS]["pose"]).all()
        yield blueprint
