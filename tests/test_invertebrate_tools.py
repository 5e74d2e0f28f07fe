"""Wormacles and arthropod segments, by gesture."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Segment, Tentacle
from oe.blueprint.sketch import Shape
from oe.body.components import AXES, BONES, FITTINGS, LEGS, LINKS
from oe.body.grow import grow
from oe.geometry.shells import FORMS, PALETTE, shell_radius
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop, loosest_lobe, of_kind
from tests.bench import Sculptor

WAVE = np.column_stack([np.linspace(0, 1, 40), 0.2 * np.sin(np.linspace(0, 2 * np.pi, 40))])


def miss(sculptor, part_id, pixels):
    """How far the stroke strays from the part that it drew, in pixels."""
    rail = lay_out(sculptor.blueprint).rails[part_id]
    drawn = sculptor.at([rail.site(at).position for at in np.linspace(0, 1, 400)])
    return np.linalg.norm(pixels[:, None] - drawn, axis=2).min(1).max()


def test_a_tentacle_follows_a_drawn_stroke_and_its_points_and_rings_are_then_shaped():
    sculptor = Sculptor(edits.new_creature())
    sculptor.tools.start_placing(CATALOGUE.items["base:tentacle"])
    stroke = sculptor.on_part(1, 0.5, (1, 0, -0.3)) + WAVE[:, ::-1] * 250
    sculptor.stroke(stroke)
    (tentacle,) = of_kind(sculptor.blueprint, Tentacle)
    assert (sculptor.steps, 3 < len(tentacle.points) < 10) == (1, True)
    assert miss(sculptor, tentacle.id, stroke[4:]) < 14
    sculptor.pull(sculptor.handle(tentacle.id, "point", 2), (0, 0.1, 0))
    sculptor.slide(tentacle.id, "top", 0.05, 2)
    moved = sculptor.blueprint.part(tentacle.id).points[2]
    assert moved.y - tentacle.points[2].y == pytest.approx(0.1, abs=0.01)
    assert moved.top > 1.4
    sculptor.place("fork-2", sculptor.on_part(tentacle.id, 0.9))
    assert len(of_kind(sculptor.blueprint, Tentacle)) == 3


def test_a_drawn_worm_is_the_whole_body():
    sculptor = Sculptor(edits.new_creature())
    sculptor.tools.start_placing(CATALOGUE.items["base:worm"])
    stroke = (400, 300) + WAVE * 450
    sculptor.stroke(stroke)
    assert (len(sculptor.blueprint.parts), sculptor.steps) == (1, 1)
    assert miss(sculptor, 1, stroke) < 20
    assert set(sculptor.bench.world[FITTINGS]["shape"]) == {Shape.RING}


def test_suckers_show_and_grip_and_an_eye_stalk_is_rigid(walker):
    plain, suckered, stalked = (rigged(drop(walker, item)[0]) for item in ("tentacle", "sucker-arm", "eye-stalk"))
    assert [(world[FITTINGS]["shape"] == Shape.CUP).any() for world in (plain, suckered)] == [False, True]
    assert suckered[LINKS]["friction"].max() > 2 * plain[LINKS]["friction"].max()
    assert len(stalked[LINKS]) == len(rigged(walker)[LINKS]) < len(plain[LINKS])


def test_families_mix_so_a_hand_can_be_a_tentacle_with_three_jointed_fingers(walker):
    blueprint, bone = drop(walker, "bone", offset=(1, 0, 1))
    blueprint, tentacle = drop(blueprint, "tentacle", bone, 1, (0, 0, 0))
    blueprint, finger = drop(blueprint, "digit", tentacle, 0.85, (1, 0, 0))
    blueprint = edits.set_values(blueprint, finger, symmetry="radial", count=3)
    blueprint, _ = drop(blueprint, "spike-spiny", blueprint.branch(finger)[-1].id, 1, (0, 0, 0))
    world = grow(blueprint)
    assert (world[FITTINGS]["shape"] == Shape.SEGMENT).sum() == 6
    assert loosest_lobe(world) < 0.005


def test_the_palette_has_36_forms_and_each_is_closest_to_a_neighbour():
    assert [item.pieces[0].form for item in CATALOGUE.items.values() if item.tab == "Shell"] == list(range(36))
    y, turn = np.linspace(0, 1, 101)[:, None], np.linspace(0, 2 * np.pi, 97)
    shapes = np.array([shell_radius(form, y, turn).ravel() for form in range(FORMS)])
    apart = np.linalg.norm(shapes[:, None] - shapes, axis=2) + np.diag([np.inf] * FORMS)
    places = np.column_stack(np.divmod(np.arange(FORMS), PALETTE))
    assert (np.abs(places - places[apart.argmin(1)]).sum(1) == 1).all()
    assert apart.min() > 1
    assert shapes.max() <= 1


def test_segments_start_as_cubes_chain_and_keep_their_box_when_swapped():
    sculptor = Sculptor(edits.new_creature())
    first = sculptor.place("barrel-full", sculptor.on_part(1, 0.5, (1, 0, -0.6)))
    second = sculptor.place("cone-smooth", sculptor.at(sculptor.handle(first.id, "tip")))
    assert sculptor.blueprint.part(second.parent).parent == first.id
    for segment in (first, second):
        assert (segment.length, segment.width) == pytest.approx((2 * segment.girth, 1), rel=1e-4)
    sculptor.pull(sculptor.handle(second.id, "tip"), (0, 0, -0.4))
    sculptor.slide(second.id, "girth", -0.05)
    boxed = sculptor.blueprint.part(second.id)
    assert boxed.girth * boxed.width == pytest.approx(second.girth, rel=1e-3)
    assert boxed.girth == pytest.approx(second.girth - 0.05, abs=0.01)
    before = sculptor.bench.world[BONES]["mass"].sum()
    sculptor.place("club-spiny", sculptor.on_part(second.id, 0.5))
    assert of_kind(sculptor.blueprint, Segment)[1] == boxed.changed(form=5)
    assert sculptor.bench.world[BONES]["mass"].sum() != before
    assert len(sculptor.bench.world[LEGS]) == 2
    assert len(rigged(sculptor.blueprint)[AXES]) > len(rigged(edits.delete(sculptor.blueprint, second.id))[AXES])


def test_a_click_that_slips_is_not_a_stroke(walker):
    sculptor = Sculptor(walker)
    sculptor.tools.start_placing(CATALOGUE.items["base:worm"])
    sculptor.stroke(sculptor.on_part(1, 0.5) + np.array([(0, 0), (4, 0), (8, 3)]))
    assert sculptor.blueprint == edits.set_values(walker, 1, boneless=True)
