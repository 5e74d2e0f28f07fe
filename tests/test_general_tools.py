"""Brushes, tails, symmetry and the selection, by gesture."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import group_edits, joint_edits, path_edits, placing
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Horn, Joint
from oe.blueprint.parts.skeleton.joint_runs import TAIL_MOTIONS
from oe.body.components import BODIES, BONES, CONES, FITTINGS, JOINTS, LEGS, LINKS
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.editor.model.commands import copy_selection, delete_selection, make_asymmetric
from oe.editor.model.workbench import Selection
from oe.editor.tools.grips import GroupGrip
from oe.mesh.skin import make_skin
from oe.sim.simulation import rigged
from scenarios.bodies import drop, loosest_lobe, of_kind, on_flat
from tests.bench import Sculptor


def tail_path(blueprint, seconds=6, **controls):
    """The tail tip's place as seen from the hips' link, against its place at rest."""
    simulation = on_flat(blueprint)
    world, path = simulation.world, []
    for control, value in controls.items():
        simulation.movers.controls[control] = value
    links, tip = world[LINKS], world[BONES]["start"][0]
    hips = world[BONES]["link"][world[BONES]["parent"][world[LEGS]["root"]]].min()
    simulation.advance(1)
    for _ in range(seconds * 30):
        simulation.advance(1 / 30)
        place = (tip - links["centre"][0]) @ links["pose"][0, :3, :3] + links["pose"][0, 3, :3]
        path.append(links["pose"][hips, :3, :3] @ (place - links["pose"][hips, 3, :3]) + links["centre"][hips] - tip)
    return np.array(path)


@pytest.fixture(scope="module")
def long_tailed(walker):
    return joint_edits.mark_tail(path_edits.set_point(walker, 1, 0, y=-1.5, z=0.9), 1, 0.25)


def test_a_brushed_tail_is_rigid_or_floppy_in_the_crater(long_tailed):
    paths = {}
    for brush in ("Stiffen", "Soften"):
        sculptor = Sculptor(edits.set_values(long_tailed, 1, tail_motion="sway"))
        sculptor.tools.select_tool(brush)
        for _ in range(2):
            sculptor.stroke([sculptor.on_part(1, at) for at in np.linspace(0, 0.27, 8)])
        stiffer = np.array(sculptor.blueprint.spine.stiffer)
        assert (abs(stiffer[:10]).min(), abs(stiffer[20:]).max(), sculptor.steps) == (1, 0, 2)
        paths[brush] = tail_path(sculptor.blueprint, 3)
    assert np.abs(paths["Stiffen"]).max() < 0.05
    assert paths["Soften"][:, 2].mean() < -0.25


def test_the_brush_fuses_a_single_bones_joint_and_escape_puts_it_down(walker):
    sculptor = Sculptor(walker)
    sculptor.tools.select_tool("Stiffen")
    for _ in range(2):
        sculptor.click(sculptor.on_part(5, 0.5))
    joints = sculptor.bench.world[JOINTS]
    assert not joints["spans"][joints["owner"] == 4].any()
    sculptor.tools.escape()
    assert sculptor.tools.is_idle


def test_the_tail_tool_marks_vertebrae_from_the_click_to_the_end(walker):
    sculptor = Sculptor(edits.set_values(walker, 1, tail=0))
    sculptor.tools.select_tool("Tail")
    sculptor.click(sculptor.on_part(1, 0.15, (1, 0, 0)))
    bones = sculptor.bench.world[BONES]
    marked = np.flatnonzero(bones["wag"])
    assert marked.tolist() == list(range(len(marked)))
    assert bones["start"][marked[-1] + 1, 1] == pytest.approx(lay_out(walker).rails[1].site(0.15).position[1], abs=0.06)
    sculptor.click(sculptor.on_part(5, 0.5))
    assert "A tail is marked on" in sculptor.notices[-1]


def test_each_tail_motion_moves_the_tail_its_own_way(long_tailed):
    paths = {motion: tail_path(edits.set_values(long_tailed, 1, tail_motion=motion)) for motion in TAIL_MOTIONS}
    sideways = {motion: np.ptp(path[:, 0]) for motion, path in paths.items()}
    fastest = {motion: np.abs(np.diff(path[:, 0])).max() for motion, path in paths.items()}
    assert sideways["balance"] < 0.05 < 0.3 < sideways["sway"]
    assert fastest["whip"] > 2 * fastest["sway"]
    assert paths["curl"][:, 2].mean() > 0.3
    for motion, axis in (("propel sideways", 0), ("propel up and down", 2)):
        driven = np.ptp(tail_path(edits.set_values(long_tailed, 1, tail_motion=motion), 3, forward=1), axis=0)
        assert driven[axis] > 2 * max(np.ptp(paths[motion][:, axis]), driven[2 - axis])
    steered = [tail_path(edits.set_values(long_tailed, 1, tail=tail), 3, forward=1) for tail in (0, 0.4)]
    assert np.ptp(steered[1][:, 0]) > 1.5 * np.ptp(steered[0][:, 0])


def test_making_a_leg_asymmetric_changes_nothing_until_one_side_is_edited(walker):
    sculptor = Sculptor(walker)
    sculptor.click(sculptor.on_part(3, 0.8) + (4, 0))
    before = sculptor.bench.world[LEGS]["tip"]
    make_asymmetric(sculptor.bench)
    assert sorted(map(tuple, sculptor.bench.world[LEGS]["tip"])) == sorted(map(tuple, before))
    sculptor.pull(sculptor.handle(5, "tip"), (0, -0.1, 0))
    moved = [tip for tip in sculptor.bench.world[LEGS]["tip"] if tuple(tip) not in map(tuple, before)]
    assert [tip[0] > 0 for tip in moved] == [True]
    sculptor.bench.selection = Selection(1)
    make_asymmetric(sculptor.bench)
    assert "no copies" in sculptor.notices[-1]


@pytest.mark.parametrize(("count", "copies"), [(0, 1), (5, 5), (1000, 24)])
def test_a_radial_count_is_clamped_and_its_copies_stand_evenly_round_the_parent(count, copies):
    blueprint, horn = drop(edits.new_creature(), "horn", offset=(0, 0, 1))
    world = grow(edits.set_values(blueprint, horn, symmetry="radial", count=count))
    axis = lay_out(blueprint).rails[1].site(blueprint.part(horn).at)
    spokes = world[FITTINGS][world[FITTINGS]["part"] == horn]["frame"][:, :, 1] @ axis.frame
    turns = np.sort(np.arctan2(spokes[:, 0], spokes[:, 2]))
    assert np.diff(turns, append=turns[0] + 2 * np.pi) == pytest.approx([2 * np.pi / copies] * copies)


def test_legs_repeated_along_the_body_hang_from_their_own_vertebrae_and_walk():
    blueprint, hip = drop(edits.new_creature(), "sprawled-leg", at=0.72)
    blueprint = edits.set_values(blueprint, hip, symmetry="repeated", count=3, spacing=-0.2)
    simulation = on_flat(blueprint)
    simulation.movers.controls["forward"] = 1
    simulation.advance(5)
    world = simulation.world
    assert (len(world[LEGS]), len(set(world[BONES]["parent"][world[LEGS]["root"]]))) == (6, 3)
    assert simulation.movers.now["centre"][0, 1] > 3


@pytest.mark.parametrize("symmetry", ["radial", "repeated"])
def test_breaking_a_pattern_leaves_every_copy_where_it_was(symmetry):
    blueprint, arm = drop(edits.new_creature(), "tentacle")
    sculptor = Sculptor(edits.set_values(blueprint, arm, symmetry=symmetry, count=3))
    before = sculptor.bench.world[BONES]["start"]
    sculptor.bench.selection = Selection(arm)
    make_asymmetric(sculptor.bench)
    after = sculptor.bench.world[BONES]["start"]
    assert (len(sculptor.blueprint.parts), len(after)) == (4, len(before))
    assert np.linalg.norm(before[:, None] - after, axis=2).min(1).max() < 1e-3


@pytest.fixture
def boxed(walker):
    """With the hind legs caught in a box."""
    sculptor = Sculptor(walker)
    sculptor.bench.camera.yaw, sculptor.bench.camera.pitch = np.pi / 2, 0
    sculptor.drag(sculptor.at((0.3, -0.8, -0.1)), sculptor.at((0.3, -0.1, 0.785)))
    assert sculptor.bench.group.parts == {2, 3, 4, 5, 6}
    return sculptor


def drag_group(sculptor, action, by):
    start = sculptor.at(sculptor.grip(lambda g: isinstance(g, GroupGrip) and g.action == action).position)
    sculptor.drag(start, start + by)
    return sculptor.bench.world[LEGS]


def test_a_boxed_selection_moves_turns_and_scales_on_both_sides(boxed, walker):
    start = boxed.bench.world[LEGS]
    moved = drag_group(boxed, "move", (60, 0))
    assert (moved["hip"] - start["hip"])[:, 1] == pytest.approx(
        [0, 0, *[60 * boxed.bench.camera.pixel_size(start["hip"][2])] * 2], abs=0.03
    )
    turned = drag_group(boxed, "rotate", (20, 0))
    assert (turned["tip"] - moved["tip"])[2:, 1] == pytest.approx([-0.22] * 2, abs=0.05)
    drag_group(boxed, "scale", (32, 0))
    assert boxed.blueprint.part(5).length / walker.part(5).length == pytest.approx(1.5, abs=0.02)
    assert abs(boxed.bench.world[BODIES]["centre"][0, 0]) < 1e-6
    assert boxed.steps == 3


def test_a_part_dragged_far_away_stays_on_the_body(boxed):
    drag_group(boxed, "move", (0, -2000))
    assert loosest_lobe(boxed.bench.world) == 0


def test_deleting_a_selection_leaves_nothing_floating(boxed):
    delete_selection(boxed.bench)
    assert [part.id for part in boxed.blueprint.parts] == [1, 7, 8, 9, 10, 11]
    boxed.drag((1, 1), (1270, 710))
    delete_selection(boxed.bench)
    assert (len(boxed.blueprint.parts), len(boxed.blueprint.spine.points)) == (1, 2)


def test_shift_click_adds_to_the_selection_and_a_copy_is_pasted_on_another_creature(walker):
    blueprint, horn = drop(walker, "horn", at=0.5, offset=(0, 0, 1))
    sculptor = Sculptor(blueprint)
    sculptor.click(sculptor.on_part(horn, 0.5))
    sculptor.click(sculptor.on_part(3, 0.7), shift=True)
    assert sculptor.bench.group.parts == {horn, 3}
    copy_selection(sculptor.bench)
    sculptor.bench.open(edits.scale(edits.new_creature(), 2))
    sculptor.tools.start_pasting()
    sculptor.click(sculptor.on_part(1, 0.33, (1, 0, -0.2)))
    assert len(sculptor.bench.world[LEGS]) == 2
    assert of_kind(sculptor.blueprint, Horn)[0].length == pytest.approx(2 * blueprint.part(horn).length, rel=0.15)
    assert (len(of_kind(sculptor.blueprint, Joint)), sculptor.steps) == (2, 1)


def test_zero_lengths_and_coincident_points_still_grow_and_too_many_copies_are_refused(walker):
    blueprint, arm = drop(edits.set_values(walker, 5, length=0, girth=0), "tentacle")
    for part, count in ((1, 4), (arm, 4)):
        for index in range(count):
            blueprint = path_edits.set_point(blueprint, part, index, x=0, y=0, z=0)
    world = rigged(blueprint)
    assert np.isfinite(world[CONES]["frame"]).all()
    assert np.isfinite(world[LINKS]["inertia"]).all()
    assert np.isfinite(make_skin(world, 5000).vertices["normal"]).all()
    with pytest.raises(InputError, match="no length"):
        path_edits.redraw(blueprint, arm, np.zeros((3, 3)))

    sculptor = Sculptor(edits.set_values(drop(walker, "tentacle")[0], arm, symmetry="radial", count=24, bones=120))
    sculptor.bench.apply(lambda b: edits.set_values(b, arm, symmetry="repeated", spacing=0.01))
    assert "more than 3000 bones" in sculptor.notices[-1]
    assert sculptor.steps == 0


def test_the_centre_plane_cannot_be_yawed_and_says_so(walker):
    everything = Group(points=frozenset((1, k) for k in range(4)))
    with pytest.raises(InputError, match="only be pitched"):
        group_edits.rotate(walker, everything, np.array((0, 0, 1)), 1.5)


@pytest.mark.parametrize("symmetry", ["radial", "repeated"])
def test_a_later_copy_of_a_pattern_can_be_the_one_that_is_dragged_or_parted(symmetry):
    blueprint, horn = drop(edits.new_creature(), "horn", at=0.6, offset=(1, 0, 0.3))
    blueprint = edits.set_values(blueprint, horn, symmetry=symmetry, count=4)
    layout, sculptor = lay_out(blueprint), Sculptor(blueprint)
    seat, tip = layout.copies[horn][3].placed(layout.rails[horn].points)
    at, offset = layout.rails[1].locate(seat)
    moved = placing.move(blueprint, horn, 1, layout.rails[1].site(at, offset / Horn.depth).position, copy=3)
    assert lay_out(moved).sites[horn].position == pytest.approx(layout.sites[horn].position, abs=0.015)
    sculptor.bench.selection = Selection(horn, 3)
    make_asymmetric(sculptor.bench)
    part, copy, *_ = sculptor.bench.selection
    assert sculptor.bench.copy_of(part, copy).placed(
        lay_out(sculptor.blueprint).rails[part].points[-1]
    ) == pytest.approx(tip, abs=1e-3)


def test_a_pasted_leg_reaches_the_ground_on_the_side_that_is_pointed_at(walker, catalogue):
    sculptor = Sculptor(catalogue.creature("human"))
    sculptor.bench.selection = Selection(3)
    copy_selection(sculptor.bench)
    sculptor.bench.open(walker)
    sculptor.bench.mirror, sculptor.bench.camera.yaw = False, -np.pi / 2
    sculptor.tools.start_pasting()
    sculptor.click(sculptor.on_part(1, 0.52, (-1, 0, -0.2)))
    legs = sculptor.bench.world[LEGS]
    assert (sorted(legs["side"]), np.ptp(legs["support"][:, 2]) < 0.02) == ([-1, -1, -1, 1, 1], True)


def test_the_camera_keeps_a_resized_creature_in_view(walker):
    bench = Sculptor(walker).bench
    distance = bench.camera.distance
    for change, factor in ((lambda: bench.apply(lambda b: edits.scale(b, 20)), 20), (bench.history.undo, 1)):
        change()
        bench.tick(0.1)
        assert bench.camera.distance == pytest.approx(factor * distance, rel=0.01)
