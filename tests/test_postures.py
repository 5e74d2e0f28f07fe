"""Crouching, tipping the trunk, and bending a chain of joints towards a place."""

import math

import numba
import numpy as np
import pytest

from oe.body.components import AXES, LINKS
from oe.control.chains import reach_towards
from oe.control.components import HABITS, NECK, TAIL
from oe.control.gesture.posture_table import POSTURES
from oe.control.rows import mover_at, pack
from scenarios.bodies import animal, on_flat


@pytest.mark.parametrize("name", ["cheetah", "raptor"])
def test_a_body_walks_in_a_crouch_and_stands_tall_again(name):
    simulation = on_flat(animal(name))
    mover, posture = simulation.movers.of(0), simulation.world[POSTURES][0]
    tall = float(mover.build["stand_height"])
    posture["crouch"], mover.controls["forward"] = 0.25, 0.6
    simulation.advance(5)
    assert mover.now["height"] < 0.82 * tall and mover.now["centre"][1] > tall
    posture["crouch"] = mover.controls["forward"] = 0
    simulation.advance(4)
    assert mover.build["stand_height"] == tall and mover.now["height"] > 0.92 * tall and not mover.status["falls"]


def test_a_tipped_trunk_points_its_nose_down():
    simulation = on_flat(animal("trex"))
    mover, links = simulation.movers.of(0), simulation.world[LINKS]
    simulation.advance(1)
    before = math.asin(links["pose"][mover.build["trunk"], 1, 2])
    simulation.world[POSTURES]["tip"] = 0.3
    simulation.advance(4)
    assert before - math.asin(links["pose"][mover.build["trunk"], 1, 2]) == pytest.approx(0.3, abs=0.08)
    assert not mover.status["falls"]


@numba.njit
def reach(movers, links, axes, habits, link, point, place, dt):
    mover = mover_at(movers, 0)
    return reach_towards(mover, links, axes, habits, mover.build.trunk, link, point, place, 5.0, 3.0, dt)


@pytest.mark.long
@pytest.mark.parametrize("stretch", [NECK, TAIL])
def test_a_neck_or_a_tail_brings_its_end_to_a_place(stretch):
    simulation = on_flat(animal("cheetah"))
    world, gaps = simulation.world, []
    links, own = world[LINKS], world[AXES]["link"][world[HABITS]["stretch"] == stretch]
    link = int(own.max()) if stretch == NECK else 0
    simulation.advance(1)
    point, place = tuple(links["centre"][link]), tuple(links["pose"][link, 3, :3] + np.array((0.12, 0, 0)))
    tables = (pack(simulation.movers), links, world[AXES], world[HABITS])
    simulation.add_system("control", lambda: gaps.append(reach(*tables, link, point, place, simulation.tick)))
    simulation.advance(2)
    assert gaps[-1] < 0.35 * gaps[0]
