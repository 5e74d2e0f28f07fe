"""Pairs of runs in which one change to a body or its air has its effect, for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.edits import organ_edits, tissue_edits
from oe.blueprint.parts import Bone, Chain, Tube
from oe.blueprint.parts.organs import Lung
from oe.blueprint.parts.skeleton.strands import Strand
from oe.body import sizing
from oe.control.gesture.kinds import GRAZING, NO_GESTURE
from oe.control.gesture.tables import GESTURERS
from oe.habitat.conditions import DRY
from oe.physiology.components import DEATHS
from oe.physiology.muscles import injuries
from scenarios.bodies import CATALOGUE, of_kind, on_flat
from scenarios.gestures import lively
from scenarios.trials import SEA

THIN_OXYGEN = DRY.changed(air=DRY.air.adjusted("o2", 0.08))


def with_muscle(blueprint, factor):
    for part in of_kind(blueprint, Bone | Chain | Strand):
        blueprint = tissue_edits.grow_muscle(blueprint, part.id, 0, 1, factor)
    return blueprint


def with_air_tube_cut(blueprint):
    (lung,) = of_kind(blueprint, Lung)
    (tube,) = (tube for tube in of_kind(blueprint, Tube) if lung.id in (tube.parent, tube.to))
    return organ_edits.cut(blueprint, tube.id)


def giant(name):
    return sizing.resize(CATALOGUE.creature(name), "length", 90)


class Sprint(NamedTuple):
    speed: float  # over the last third
    burnt: float  # watts, over the whole run
    stamina: float
    fell: bool


def sprint(blueprint, seconds, conditions=DRY, **placement):
    simulation = on_flat(blueprint, conditions, **placement)
    mover = simulation.movers.of(0)
    mover.controls["forward"] = mover.controls["effort"] = 1
    simulation.advance(2 * seconds / 3)
    place = mover.now["centre"].copy()
    simulation.advance(seconds / 3)
    speed, burnt = 3 * math.dist(place, mover.now["centre"]) / seconds, float(simulation.vitals["spent"][0]) / seconds
    return Sprint(speed, burnt, float(mover.energy["reserve"]), bool(mover.status["falls"]))


def fate(blueprint, element, seconds, conditions=None, needs=True):
    """How it died, if it did, and when. It keeps moving, and under water it keeps its depth."""
    under = element == "water"
    simulation = on_flat(blueprint, conditions or (SEA if under else DRY), needs=needs, z=150 if under else None)
    simulation.movers.controls["forward"] = 1
    while simulation.time < seconds and not simulation.vitals["death"][0]:
        simulation.advance(0.5)
    return DEATHS[simulation.vitals["death"][0]] or None, simulation.time


def stands(blueprint, conditions=DRY, needs=True):
    """Whether it is still up after the time that it would take to topple many times over, and its injuries."""
    simulation = on_flat(blueprint, conditions, needs=needs)
    mover = simulation.movers.of(0)
    simulation.advance(4 * math.sqrt(mover.build["hip_height"]))
    return not mover.status["falls"] and mover.now["height"] > 0.85 * mover.build["stand_height"], injuries(
        simulation.world, 0
    )


def stored(life):
    return float(life["gut"].sum() + life["sugar"] + life["fat"] - life["wasted"])


def feast_and_famine(blueprint, clock=20_000):
    """Graze, then walk and go without. Returns the masses along the way, and the ledger's two sides."""
    simulation = lively(blueprint)
    mover, life = simulation.movers.of(0), simulation.vitals[0]
    life["clock"], before, masses = clock, stored(life), [float(mover.build["mass"])]
    for gesture, seconds in ((GRAZING, 12), (NO_GESTURE, 25)):
        simulation.world[GESTURERS]["gesture"], mover.controls["forward"] = gesture, gesture == NO_GESTURE
        simulation.advance(seconds)
        masses.append(float(mover.build["mass"]))
    return np.array(masses), float(life["eaten"]), stored(life) - before, float(life["spent"]), float(life["excreted"])


def days_to_starve(blueprint, conditions=DRY, clock=40_000):
    """Standing still, with nothing to eat."""
    simulation = on_flat(blueprint, conditions)
    life = simulation.vitals[0]
    life["clock"] = clock
    while not life["death"] and simulation.time < 120:
        simulation.advance(0.25)
    return DEATHS[life["death"]], simulation.time * clock / 86400
