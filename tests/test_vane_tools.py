"""Wings and fins, by gesture."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.parts import Wing
from oe.body import flight
from oe.body.components import AXES, BONES, LINKS, SURFACES, WEBS
from oe.body.grow import grow
from oe.body.growth.webs import make_webs
from oe.body.pose import bone_motions
from oe.control.components import HABITS, WINGS
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop, of_kind, on_flat
from tests.bench import Sculptor


def test_a_dropped_wing_is_a_pair_whose_handles_change_its_real_area(walker):
    sculptor = Sculptor(walker)
    wing = sculptor.place("feathered-wing", sculptor.on_part(1, 0.6, (0.8, 0, 0.6)))
    before = grow(sculptor.blueprint)
    assert len(rigged(sculptor.blueprint)[WINGS]) == 2
    sculptor.slide(wing.id, "chord", wing.chord)
    assert flight.wing_area(grow(sculptor.blueprint)) == pytest.approx(2 * flight.wing_area(before), rel=0.1)
    sculptor.pull(sculptor.handle(wing.id, "tip"), sculptor.bench.camera.frame[:, 2] * 0.5)
    assert sculptor.blueprint.part(wing.id).lift > wing.lift + 0.1
    assert sculptor.steps == 3


def test_a_fin_is_stretched_by_its_tip_and_one_for_the_tail_goes_on_its_end():
    sculptor = Sculptor(edits.new_creature())
    fin = sculptor.place("tail-fin", sculptor.on_part(1, 0.08))
    assert (fin.at, len(grow(sculptor.blueprint)[SURFACES])) == (0, 1)
    area = grow(sculptor.blueprint)[SURFACES]["area"].sum()
    sculptor.pull(sculptor.handle(fin.id, "tip"), (0, -fin.length, 0))
    assert grow(sculptor.blueprint)[SURFACES]["area"].sum() > 2 * area


@pytest.mark.parametrize("item", ["skin-wing", "film-wing", "flipper", "flukes"])
def test_the_area_that_lifts_is_the_area_that_is_drawn(item):
    world = grow(drop(edits.new_creature(), item)[0])
    mesh = make_webs(world[WEBS])
    a, b, c = mesh.vertices["vertex"][mesh.triangles.T]
    assert world[SURFACES]["area"].sum() == pytest.approx(
        np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 4, rel=0.12
    )


@pytest.mark.parametrize(("item", "axis"), [("tail-fin", 2), ("flukes", 0)])
def test_a_body_beats_across_its_tail_fin(item, axis):
    world = rigged(drop(edits.new_creature(), item, at=0)[0])
    swings = np.bincount(world[AXES]["number"], world[HABITS]["stroke"][:, 0])
    assert swings[axis] > 2 * swings[2 - axis]


@pytest.mark.parametrize("name", ["bird", "bat"])
def test_wings_fold_against_the_body_on_the_ground(name):
    blueprint = CATALOGUE.creature(name)
    simulation = on_flat(blueprint)
    simulation.advance(1)
    world = simulation.world
    real, dual = bone_motions(world[BONES], world[LINKS], world[LINKS]["pose"], np.zeros(1))[
        world[WEBS]["bone"]
    ].transpose(1, 0, 2)
    tips, axes, scalars = world[WEBS]["corners"][:, 1], real[:, :3], real[:, 3:]
    moved = tips + 2 * np.cross(axes, np.cross(axes, tips) + scalars * tips)
    moved += 2 * (scalars * dual[:, :3] - dual[:, 3:] * axes + np.cross(axes, dual[:, :3]))
    assert np.ptp(moved[:, 0]) < 0.7 * of_kind(blueprint, Wing)[0].length
