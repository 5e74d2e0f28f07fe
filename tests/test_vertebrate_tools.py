"""Ribs, sections, forks, bubbles, skulls and teeth, by gesture."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import skull_edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Block, Branch, DigitEnd, Eye, Foot, Head, Jaw, Palm
from oe.blueprint.sketch import Role, Shape
from oe.body.components import AXES, BODIES, BONES, FITTINGS, LEGS, LINKS
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.editor.tools.state import BULK_STEP, Pointer
from oe.mesh.skin import make_skin
from oe.render.layers import Layer
from oe.sim.simulation import rigged
from scenarios.bodies import drop, of_kind, on_flat
from tests.bench import Sculptor


def mass(world):
    return world[BODIES]["mass"][0]


def fittings(world, shape):
    return world[FITTINGS][world[FITTINGS]["shape"] == shape]


def test_the_wheel_wraps_ribs_or_draws_them_in_and_skin_mass_and_rig_follow():
    sculptor = Sculptor(edits.new_creature())
    sculptor.bench.layer, before = Layer.SKELETON, sculptor.blueprint
    assert set(np.diff(fittings(grow(before), Shape.RIB)["bone"])) == {3}
    for point in (1, 2):
        sculptor.wheel(sculptor.at(sculptor.handle(1, "point", point)), -8)
    bare, ribbed = rigged(sculptor.blueprint), rigged(before)
    assert [point.ribs for point in sculptor.blueprint.spine.points[1:3]] == [0, 0]
    assert fittings(bare, Shape.RIB)["form"][:, 0].sum() < 0.2 * fittings(ribbed, Shape.RIB)["form"][:, 0].sum()
    assert make_skin(bare).vertices["vertex"][:, 0].max() < 0.93 * make_skin(ribbed).vertices["vertex"][:, 0].max()
    assert mass(bare) < 0.95 * mass(ribbed)
    assert bare[AXES]["high"].sum() > ribbed[AXES]["high"].sum()


def test_top_bottom_and_side_handles_make_a_section_elliptical_and_egg_shaped():
    sculptor = Sculptor(edits.new_creature())
    sculptor.bench.camera.yaw = 2.5
    sculptor.click(sculptor.at(sculptor.handle(1, "point", 2)))
    point = sculptor.blueprint.spine.points[2]
    for name, metres in (("bottom", 0.16), ("top", -0.06), ("width", -0.04)):
        sculptor.slide(1, name, metres, 2)
        shaped = sculptor.blueprint.spine.points[2]
        assert (getattr(shaped, name) - getattr(point, name)) * point.girth == pytest.approx(metres, abs=0.01)
    skin = make_skin(sculptor.bench.world).vertices["vertex"]
    x, _, z = skin[np.abs(skin[:, 1] - point.y) < 0.01].T
    assert np.ptp(z) > 1.5 * np.ptp(x)
    assert z[x.argmax()] > (z.max() + z.min()) / 2 + 0.02


def test_a_spine_splits_in_three_with_a_head_on_each_and_a_fork_splits_again(walker):
    sculptor = Sculptor(drop(walker, "head", at=1, offset=(0, 0, 0))[0])
    sculptor.place("fork-3", sculptor.on_part(1, 0.8, (1, 0, 0)))
    assert (sculptor.bench.world[BONES]["role"] == Role.HEAD).sum() == 3
    pair = of_kind(sculptor.blueprint, Branch)[0]
    sculptor.close_in(pair.id)
    sculptor.place("fork-2", sculptor.on_part(pair.id, 0.6, (1, 0, 0)))
    assert sum(len(lay_out(sculptor.blueprint).copies[head.id]) for head in of_kind(sculptor.blueprint, Head)) == 5
    assert sculptor.steps == 2
    simulation = on_flat(sculptor.blueprint)
    simulation.advance(1)
    assert len(simulation.world[LINKS]) > len(rigged(walker)[LINKS]) + 6
    assert simulation.joint_gaps()[0] < 0.03


def test_a_bubble_is_entered_and_built_with_digits_and_their_ends(walker):
    sculptor = Sculptor(edits.delete(walker, of_kind(walker, Foot)[1].id))
    bench, distance = sculptor.bench, sculptor.bench.camera.distance
    sculptor.place("bubble", sculptor.on_part(10, 1))
    bench.tick(9)
    (palm,) = of_kind(sculptor.blueprint, Palm)
    assert (bench.bubble, palm.parent, palm.at) == (palm, 10, 1)
    assert bench.camera.distance < 0.5 * distance
    assert bench.faded == {part.id for part in sculptor.blueprint.parts} - {palm.id}
    assert bench.pick(*sculptor.on_part(10, 0.6)) is None

    bare = mass(bench.world)
    sculptor.place("digit", sculptor.on_part(palm.id, 1, (0.2, 0.8, 0.5)))
    last = sculptor.blueprint.branch(palm.id)[-1]
    sculptor.place("talon", sculptor.on_part(last.id, 1))
    assert [(end.parent, end.ending) for end in of_kind(sculptor.blueprint, DigitEnd)] == [(last.id, "talon")]
    assert mass(bench.world) > bare
    bench.leave_bubble()
    bench.tick(9)
    assert (bench.faded, bench.camera.distance) == (set(), pytest.approx(distance))
    sculptor.tools.double_click(Pointer(*sculptor.on_part(palm.id, 0.8)))
    assert bench.bubble == palm


@pytest.mark.parametrize(("use", "legs", "grips"), [("foot", 4, False), ("grasper", 4, True), ("hand", 2, True)])
def test_feet_and_graspers_bear_weight_and_hands_and_graspers_close(walker, use, legs, grips):
    blueprint, palm = drop(edits.delete(walker, of_kind(walker, Foot)[1].id), "grasper-foot", 10, 1, (0, 0, 0))
    world = on_flat(edits.set_values(blueprint, palm, use=use)).world
    opened, closed = (
        bone_motions(world[BONES], world[LINKS], world[LINKS]["pose"], np.array([grip])) for grip in (0, 1)
    )
    assert len(world[LEGS]) == legs
    assert (np.abs(opened - closed).max() > 0.1) == grips


def test_each_ending_looks_different(walker):
    blueprint, bone = drop(walker, "bone")
    ended = [drop(blueprint, name, bone) for name in ("claw", "talon", "nail", "hoof", "pad")]
    tips = [next(row for row in grow(each)[FITTINGS] if row["part"] == end) for each, end in ended]
    assert len({(tip["shape"], *tip["size"].round(4)) for tip in tips}) == 5


def test_a_block_is_stretched_angled_tapered_twisted_and_morphed_by_its_handles():
    sculptor = Sculptor(edits.new_creature())
    block = sculptor.place("block", sculptor.on_part(1, 1))
    block = sculptor.blueprint.part(block.id)
    sculptor.bench.apply(lambda b: edits.set_values(b, block.id, length=0.6, height=0.3, width=0.4))
    sculptor.bench.camera.yaw = 2.65
    sculptor.close_in(block.id)
    skins = []
    for name, metres in (
        ("height", 0.05),
        ("width", 0.05),
        ("taper", -0.06),
        ("morph", 0.06),
        ("twist", None),
        ("tip", None),
    ):
        before = sculptor.blueprint.part(block.id)
        if metres:
            sculptor.slide(block.id, name, metres)
            assert np.sign(getattr(sculptor.blueprint.part(block.id), name) - getattr(before, name)) == np.sign(metres)
        else:
            sculptor.pull(sculptor.handle(block.id, name), (0.12, 0, 0.05) if name == "twist" else (0, 0, 0.2))
        skins.append(make_skin(sculptor.bench.world, 8000).vertices["vertex"].sum())
    shaped = sculptor.blueprint.part(block.id)
    assert isinstance(shaped, Block)
    assert (abs(shaped.twist) > 0.2, shaped.pitch > 0.2, shaped.length > 0.6) == (True, True, True)
    assert len(set(skins)) == 6


@pytest.mark.parametrize(("item", "pieces"), [("jaw", 1), ("split-jaw", 2), ("ring-jaw", 4), ("beak", 1)])
def test_jaws_of_one_piece_or_many_open_in_bullet(walker, item, pieces):
    blueprint, skull = drop(walker, "block", at=1, offset=(0, 0, 0))
    simulation = on_flat(drop(blueprint, item, skull, 0.8, (0, 0, -1))[0])
    axes, links = simulation.world[AXES], simulation.world[LINKS]
    hinges = links["role"][axes["link"]] == Role.JAW
    simulation.advance(1)
    assert np.abs(axes["angle"][hinges]) == pytest.approx([0] * pieces, abs=0.1)
    simulation.movers.controls["bite"] = 1
    simulation.advance(1)
    assert np.abs(axes["angle"][hinges]) == pytest.approx([0.6] * pieces, abs=0.1)


def test_a_jaw_is_opened_by_hand_and_given_a_row_of_teeth_and_a_shaped_fang():
    sculptor = Sculptor(edits.new_creature())
    sculptor.place("skull", sculptor.on_part(1, 1))
    (jaw,) = of_kind(sculptor.blueprint, Jaw)
    sculptor.close_in(jaw.id)
    sculptor.bench.camera.zoom(6)
    sculptor.pull(sculptor.handle(jaw.id, "gape"), (0, -0.02, -0.1))
    assert sculptor.blueprint.part(jaw.id).gape > 0.4
    spikes = len(fittings(sculptor.bench.world, Shape.SPIKE))
    row = sculptor.place("teeth", sculptor.on_part(jaw.id, 0.95, (1, 0, -0.1)))
    assert (row.parent, len(fittings(sculptor.bench.world, Shape.SPIKE))) == (jaw.id, spikes + 2 * row.count)
    fang = sculptor.place("tooth", sculptor.on_part(jaw.id, 0.7, (1, 0, -0.3)))
    assert fang.frame[2, 1] > 0.5
    sculptor.pull(sculptor.handle(fang.id, "tip"), (0, 0, 0.1))
    sculptor.slide(fang.id, "girth", 0.02)
    sculptor.pull(sculptor.handle(fang.id, "curve"), (0, 0.02, 0))
    shaped = sculptor.blueprint.part(fang.id)
    assert (shaped.length > fang.length + 0.05, shaped.girth > fang.girth, shaped.curve != fang.curve) == (True,) * 3


def sizes(blueprint):
    return {part.id: part.length if hasattr(part, "length") else part.girth for part in blueprint.parts[1:]}


@pytest.mark.parametrize(("item", "over"), [("skull", Block), ("skull", Jaw), ("skull", Eye), ("head", Head)])
def test_the_wheel_over_any_piece_of_a_skull_scales_all_of_it_in_one_step(item, over):
    sculptor = Sculptor(edits.new_creature())
    skull = sculptor.place(item, sculptor.on_part(1, 1))
    sculptor.close_in(skull.id)
    sculptor.bench.camera.yaw, before = np.pi / 2, sculptor.blueprint
    sculptor.wheel(sculptor.on_part(of_kind(before, over)[-1].id, 0.7, (1, 0, -0.3)), 3)
    assert sizes(sculptor.blueprint) == pytest.approx({k: v * BULK_STEP**3 for k, v in sizes(before).items()}, rel=1e-3)
    assert sculptor.blueprint.root == before.root
    sculptor.bench.history.undo()
    assert sculptor.blueprint == before


def test_the_wheel_on_a_jaws_dot_scales_only_that_jaw_and_its_teeth():
    sculptor = Sculptor(edits.new_creature())
    sculptor.place("skull", sculptor.on_part(1, 1))
    before, (jaw,) = sizes(sculptor.blueprint), of_kind(sculptor.blueprint, Jaw)
    sculptor.close_in(jaw.id)
    sculptor.wheel(sculptor.at(sculptor.handle(jaw.id, "tip")), 2)
    grown = {part_id for part_id, size in sizes(sculptor.blueprint).items() if size != before[part_id]}
    assert grown == {part.id for part in sculptor.blueprint.branch(jaw.id)} != {jaw.id}


def test_a_limb_keeps_its_size_when_the_block_that_it_hangs_from_is_scaled():
    blueprint, girdle = drop(edits.new_creature(), "girdle", at=0.3, offset=(0, 0, 1))
    blueprint, hip = drop(blueprint, "leg", girdle)
    scaled = skull_edits.scale(blueprint, girdle, 1.5)
    assert scaled.part(girdle).width == pytest.approx(1.5 * blueprint.part(girdle).width)
    assert scaled.branch(hip) == blueprint.branch(hip)


@pytest.mark.long
def test_a_skull_is_scaled_by_the_wheel_in_the_app(start_app):
    player = start_app()
    player.click("Skull tab")
    player.drag("base:skull", player.on_part(1, 1))
    before = player.bench.blueprint
    player.move(player.on_part(of_kind(before, Block)[1].id, 0.4, (1, 0, 0)))
    player.wheel(-2)
    assert sizes(player.bench.blueprint) == pytest.approx({k: v / BULK_STEP**2 for k, v in sizes(before).items()}, 1e-3)
    player.click("Undo")
    assert player.bench.blueprint == before
