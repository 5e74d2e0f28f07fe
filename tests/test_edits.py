import math

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import placing
from oe.blueprint.edits.path_edits import add_point, remove_point
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Joint
from oe.blueprint.parts.base import Handle, ranges_of
from oe.blueprint.ranges import Ranges, even_ranges
from oe.body.components import JOINTS, LEGS
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.geometry.frames import about_axis, angle_between, unit, vec
from scenarios.bodies import drop, of_kind


@pytest.mark.parametrize(
    ("ranges", "name"),
    [
        (even_ranges(z=40), "A"),
        (even_ranges(x=40), "B"),
        (even_ranges(x=40, z=1), "C"),
        (even_ranges(40, 10, 40), "D"),
        (Ranges(), "fused"),
        (even_ranges(40, 10, 40).changed(fused=True), "fused"),
    ],
)
def test_a_joints_class_follows_from_its_ranges(ranges, name):
    assert ranges.joint_class == name
    assert even_ranges(y=5).as_class(name).joint_class == name


def test_a_range_never_passes_180_degrees_or_excludes_the_rest_pose():
    ranges = even_ranges(z=30)
    assert np.degrees(ranges.with_stop(2, 1, 9).z) == pytest.approx((-30, 150), abs=0.01)
    assert ranges.with_stop(2, 1, -1).z[1] == 0


def test_an_e_system_is_edited_as_a_whole_except_where_overridden():
    blueprint = edits.set_ranges(edits.new_creature(), 1, even_ranges(x=20), joint=7)
    blueprint = edits.set_ranges(blueprint, 1, even_ranges(z=5))
    joints = grow(blueprint)[JOINTS]
    assert joints["number"][joints["spans"][:, 0, 1] > 0].tolist() == [7]
    assert (joints["spans"][:, 2, 1] > 0).sum() == len(joints) - 1
    assert edits.set_ranges(blueprint, 1, None, joint=7).spine.overrides == ()


def test_an_override_keeps_its_place_when_the_number_of_bones_changes():
    blueprint = edits.set_ranges(edits.new_creature(), 1, Ranges(), joint=21)
    shorter = edits.set_values(blueprint, 1, bones=blueprint.spine.bones // 2 - 2).spine
    assert ranges_of(shorter, 9).joint_class == "fused"


def test_values_are_clamped_and_nonsense_is_refused(walker):
    assert edits.set_values(walker, 3, taper=99).part(3).taper == 3
    for values in ({"length": math.nan}, {"sides": "up"}):
        with pytest.raises(InputError):
            edits.set_values(walker, 3, **values)
    with pytest.raises(InputError, match="name"):
        edits.rename(walker, "  ")


def test_adding_and_removing_spine_points_leaves_the_legs_where_they_were(walker):
    hips = grow(walker)[LEGS]["hip"]
    longer = add_point(add_point(walker, 1, 0), 1, 0.6)
    assert len(longer.spine.points) == len(walker.spine.points) + 2
    assert grow(longer)[LEGS]["hip"] == pytest.approx(hips, abs=0.02)
    assert grow(remove_point(longer, 1, 0))[LEGS]["hip"] == pytest.approx(hips, abs=0.02)


def test_a_spine_keeps_two_points_and_cannot_be_deleted():
    blueprint = remove_point(remove_point(edits.new_creature(), 1, 0), 1, 0)
    with pytest.raises(InputError, match="at least 2"):
        remove_point(blueprint, 1, 0)
    with pytest.raises(InputError, match="cannot be deleted"):
        edits.delete(blueprint, 1)


def test_deleting_a_part_takes_all_that_it_carries(walker):
    assert [part.id for part in edits.delete(walker, 3).parts] == [1, 2, 7, 8, 9, 10, 11]


def test_a_part_cannot_be_moved_onto_its_own_limb(walker):
    with pytest.raises(InputError, match="that it carries"):
        placing.move(walker, 2, 5, vec(0, 0, 0))


@pytest.mark.parametrize("item", ["leg", "foreleg", "runner-leg", "sprawled-leg", "spider-leg"])
def test_a_ready_made_leg_reaches_the_level_of_the_other_feet(walker, item):
    legs = grow(drop(walker, item, at=0.52)[0])[LEGS]
    assert len(legs) == 6
    assert np.ptp(legs["support"][:, 2]) < 0.01


def test_a_part_on_the_centre_line_is_single_and_off_it_is_a_pair():
    blueprint, central = drop(edits.new_creature(), "horn", offset=(0.1, 0, 1))
    blueprint, paired = drop(blueprint, "horn", offset=(-1, 0, 1))
    assert lay_out(blueprint).sides(central) == (0,)
    assert lay_out(blueprint).sides(paired) == (1, -1)
    assert lay_out(edits.set_values(blueprint, paired, sides="left")).sides(paired) == (-1,)


def drag_tip(blueprint, part_id, target, pin=False):
    return edits.drag(blueprint, part_id, Handle("tip", target, ""), target, pin)


@pytest.mark.parametrize("bone", [3, 5])
def test_a_limb_swept_through_every_direction_never_flips_or_twists(walker, bone):
    step = math.radians(4)
    for axis in (vec(1, 0, 0), vec(0, 1, 0), unit(vec(1, 1, 1))):
        blueprint, pivot = walker, lay_out(walker).sites[bone].position
        direction = unit(np.cross(axis, np.cross(blueprint.part(bone).frame[:, 1], axis)))
        blueprint = drag_tip(blueprint, bone, pivot + 0.3 * direction)
        for _ in range(90):
            direction = about_axis(axis, step) @ direction
            before, blueprint = blueprint, drag_tip(blueprint, bone, pivot + 0.3 * direction)
            assert blueprint.part(bone).frame[:, 1] == pytest.approx(direction, abs=1e-4)
            for old, new in zip(of_kind(before, Bone), of_kind(blueprint, Bone), strict=True):
                assert angle_between(old.frame[:, 2], new.frame[:, 2]) < 2 * step


def test_a_knees_hinge_follows_the_plane_of_its_bend(walker):
    blueprint, knee = walker, lay_out(walker).sites[5].position
    for share in np.linspace(0, 1, 20):
        blueprint = drag_tip(blueprint, 5, knee + vec(0.3 * share, -0.15 * (1 - share), -0.3 * (1 - 0.7 * share)))
    thigh, shin = blueprint.part(3).frame, blueprint.part(5).frame
    assert abs(shin[:, 2] @ thigh[:, 1]) < 0.02


def test_a_pinned_drag_moves_the_knee_and_leaves_the_ankle(walker):
    rails = lay_out(walker).rails
    moved = lay_out(drag_tip(walker, 3, rails[3].points[-1] + vec(0.05, 0.1, 0), pin=True)).rails
    assert moved[5].points[-1] == pytest.approx(rails[5].points[-1], abs=1e-4)
    assert moved[3].points[-1] - rails[3].points[-1] == pytest.approx((0.05, 0.1, 0), abs=1e-4)


def test_a_bone_dropped_on_flesh_brings_its_own_joint():
    blueprint, bone = drop(edits.new_creature(), "bone")
    assert isinstance(blueprint.part(blueprint.part(bone).parent), Joint)
