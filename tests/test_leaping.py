"""Jumps from a stand: their size follows from the body, and it lands on its feet."""

import math
from typing import NamedTuple

import pytest

from oe.blueprint.edits.tissue_edits import add_tendon
from oe.body import sizing
from oe.body.components import AXES
from oe.control.components import STEPS, WALKING
from oe.physiology.muscles import injuries
from scenarios.bodies import animal, on_flat
from scenarios.lives import with_muscle


class Jump(NamedTuple):
    lengths: float  # of its body, to where it comes down
    rise: float  # m
    energy: float  # J, the most that its motion and its height have gained
    ledger: dict  # J
    is_sound: bool  # Whether it ends on its feet and unhurt, with no fall on the way and with firm motors.


def jump(blueprint, forward=0.0, dial=1.0):
    simulation = on_flat(blueprint)
    mover = simulation.movers.of(0)
    build, now, beat = mover.build, mover.now, math.sqrt(mover.build["hip_height"] / 9.81)
    build["amplitude_scale"][WALKING] *= dial
    simulation.advance(3 * beat)
    start, work = now["centre"].copy(), float(mover.energy["work"])
    mover.controls["forward"], mover.controls["rise"] = forward, 1
    simulation.advance(0.2 if beat > 0.1 else 0.1)
    mover.controls["rise"] = rise = distance = energy = 0
    while mover.walk["jump_time"] and simulation.time < 5:
        simulation.advance(simulation.tick)
        rise = max(rise, height := now["centre"][2] - start[2])
        energy = max(energy, build["mass"] * (9.81 * height + now["velocity"] @ now["velocity"] / 2))
        if height > 0.5 * rise:
            ledger = {key: float(mover.energy[key]) for key in ("stored", "returned")}
            ledger |= {"work": mover.energy["work"] - work, "held": simulation.world[STEPS]["spring"].sum()}
        if height > 0.1 * rise:
            distance = now["centre"][1] - start[1]
    mover.controls["forward"] = 0
    simulation.advance(10 * beat)
    upset = mover.status["falls"] or any(injuries(simulation.world, 0)) or simulation.world[AXES]["cfm"].any()
    return Jump(distance / build["length"], rise, energy, ledger, not upset and mover.status["mode"] == WALKING)


@pytest.mark.parametrize(("name", "lengths"), [("frog", 7), ("grasshopper", 13)])
def test_folded_legs_leap_many_lengths_on_work_that_their_muscles_paid_for(name, lengths):
    leap = jump(animal(name), forward=1)
    assert lengths < leap.lengths < 2 * lengths
    assert leap.is_sound
    assert leap.energy < leap.ledger["work"]
    assert 0.5 * leap.energy < leap.ledger["returned"] <= leap.ledger["stored"] - leap.ledger["held"]


def test_a_leaper_winds_up_afresh_for_each_leap_while_the_key_is_held():
    simulation = on_flat(animal("frog"))
    mover, peaks = simulation.movers.of(0), [0.0]
    mover.controls["rise"] = 1
    while len(peaks) < 3 and simulation.time < 6:
        before = float(mover.walk["jump_time"])
        simulation.advance(0.01)
        peaks[-1] = max(peaks[-1], mover.now["height"])
        if mover.walk["jump_time"] < before - 1:
            peaks.append(0.0)
    assert peaks[1] > 0.8 * peaks[0] > 0.3


def test_a_leap_goes_farther_with_more_tendon_and_fewer_lengths_in_a_larger_body():
    frog = animal("frog")
    bare, usual, springy = (jump(add_tendon(frog, [p.id for p in frog.parts], more), 1) for more in (-1, 0, 1))
    assert 1.5 * bare.lengths < usual.lengths < springy.lengths / 1.15
    large = jump(sizing.resize(frog, "length", 0.4), 1)
    assert large.is_sound
    assert 2 < large.lengths < usual.lengths


@pytest.mark.parametrize("name", ["horse", "human", "kangaroo"])
def test_an_ordinary_animal_jumps_a_plausible_height_and_lands_unhurt(name):
    leap = jump(animal(name))
    assert 0.2 < leap.rise < 0.8
    assert leap.is_sound


def test_muscle_and_training_raise_a_jump_and_a_giant_barely_leaves_the_ground():
    strider = animal("strider")
    usual = jump(strider).rise
    assert jump(with_muscle(strider, 0.3)).rise < 0.85 * usual
    assert jump(strider, dial=1.12).rise > 1.05 * usual
    assert jump(animal("elephant")).rise < 0.15
