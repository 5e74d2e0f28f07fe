"""Building block creatures with the editor's tools."""

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.blueprint.edits import link_edits, movement_edits, placing
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Link, Pin, Solid
from oe.body.components import AXES, BLOCKS, BODIES, LEGS
from oe.body.grow import grow
from oe.body.sizing import resize
from oe.geometry.frames import vec
from oe.physiology.fit import fit_organs
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop, of_kind, on_flat
from tests.bench import Sculptor


def two_halves(body_socket=(0, 1, 1), socket=(0, -1, 1)):
    """A body and a loose link, each with a pin: parts 1 and 2, and 3 and 4."""
    blueprint, _ = placing.graft(link_edits.new_blocks(), [Pin(id=1).in_socket(vec(*body_socket))], 1)
    blueprint, loose = link_edits.put_loose(blueprint, Link(id=1, heading=0.2 * body_socket[0]), vec(0, 1.1, 0.8))
    return placing.graft(blueprint, [Pin(id=1).in_socket(vec(*socket))], loose)[0]


def centres(blueprint):
    return grow(blueprint)[BLOCKS]["start"]


@pytest.mark.parametrize(("form", "volume"), [("box", 0.8 * 0.4 * 0.25), ("sphere", 0.268), ("cylinder", 0.1005)])
def test_a_link_has_the_mass_and_the_shape_that_it_is_given(form, volume):
    body = link_edits.new_blocks()
    body = body.changed(parts=(body.root.changed(form=form).changed(mass=12.0),))
    assert grow(body)[BODIES][0][["mass", "volume"]].tolist() == pytest.approx((12, volume), rel=0.01)
    simulation = on_flat(body)
    simulation.advance(1)
    assert simulation.movers.now["centre"][0, 2] == pytest.approx(body.root.half[2], rel=0.06)


def test_a_dropped_pin_goes_to_the_nearest_corner_or_edge():
    sculptor = Sculptor(link_edits.new_blocks())
    sculptor.bench.look_from(90, 0)
    pin = sculptor.place("pin", sculptor.on_part(1, 0.93, (1, 0, 0.8)))
    assert isinstance(pin, Pin)
    assert pin.socket[1:].tolist() == [1, 1]


def test_two_pins_snap_when_they_are_brought_together_and_pull_apart_again():
    sculptor = Sculptor(two_halves())
    sculptor.bench.look_from(90, 0)
    sites, grip = lay_out(sculptor.blueprint).sites, vec(0, 1.2, 0.8)
    assert "A joint is unmatched" in " ".join(p.sentence for p in report_card(sculptor.blueprint).problems)
    assert (len(rigged(sculptor.blueprint)[BLOCKS]), len(rigged(sculptor.blueprint)[AXES])) == (1, 0)
    sculptor.pull(grip, (sites[2].position - sites[4].position) * 0.97)
    assert (link_edits.unmatched(sculptor.blueprint), sculptor.steps) == ([], 1)
    assert centres(sculptor.blueprint)[1] == pytest.approx(vec(0, 1.1, 0.8) + sites[2].position - sites[4].position)
    assert len(rigged(sculptor.blueprint)[AXES]) == 1
    sculptor.pull(centres(sculptor.blueprint)[1] + (0, 0.1, 0), (0, 0.2, 0.3))
    assert sculptor.blueprint.part(3).is_loose
    assert len(link_edits.unmatched(sculptor.blueprint)) == 2
    assert creature_file.from_text(creature_file.to_text(sculptor.blueprint)) == sculptor.blueprint


@pytest.mark.parametrize("copy", [0, 1])
def test_a_link_that_snaps_to_either_side_keeps_its_aim_and_gains_a_twin(copy):
    apart = two_halves((1, 1, 1), (1, -1, 0))
    match, ours, theirs = next(m for m in link_edits.matches(apart, 3) if m[0].copy == copy)
    snapped = centres(link_edits.snap(apart, match))
    assert len(snapped) == 3
    assert snapped[1 + copy] == pytest.approx(vec(0, 1.1, 0.8) + theirs - ours, abs=1e-5)


def test_blocks_and_flesh_carry_each_other(walker):
    plated, _ = drop(walker, "box-link", offset=(0, 0, 1))
    legged, _ = drop(drop(link_edits.new_blocks(), "leg", at=0.15)[0], "foreleg", at=0.85)
    for blueprint in (plated, legged):
        simulation = on_flat(fit_organs(blueprint), needs=False)
        simulation.movers.controls["forward"] = 1
        simulation.advance(5)
        assert of_kind(blueprint, Solid)
        assert len(simulation.world[LEGS]) == 4
        assert simulation.movers.now["centre"][0, 1] > 1


def test_a_planar_animal_stays_in_its_plane_when_it_is_steered():
    simulation = on_flat(movement_edits.set_movement(CATALOGUE.creature("raptor"), planar=True))
    simulation.movers.controls["forward"] = simulation.movers.controls["turn"] = 1
    simulation.advance(4)
    assert abs(simulation.movers.now["centre"][0, 0]) < 1e-3
    assert simulation.movers.now["centre"][0, 1] > 1


def test_windup_is_an_ordinary_file_that_can_be_resized():
    windup = CATALOGUE.creature("windup")
    assert creature_file.to_text(windup) == CATALOGUE.starters["windup"].read_text(encoding="utf-8")
    assert report_card(windup).problems == ()
    heavy = resize(windup, "mass", 500)
    assert np.sum(grow(heavy)[BLOCKS]["mass"]) == pytest.approx(500, rel=0.01)
