import math

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Eye, Head, Joint
from oe.blueprint.parts.base import ranges_of
from oe.body.components import LEGS
from oe.body.report import report
from oe.editor.model.commands import delete_selection
from oe.editor.tools.grips import JointGrip, StopGrip
from oe.editor.tools.state import GHOST_GLOW, Button, Pointer
from oe.render.layers import Layer
from scenarios.bodies import CATALOGUE, of_kind, on_flat
from tests.bench import Sculptor

NOWHERE = (5, 5)


@pytest.fixture
def new():
    return Sculptor(edits.new_creature())


@pytest.fixture
def legged(walker):
    return Sculptor(walker)


def test_dragging_a_spine_point_bends_the_spine_in_one_step(new):
    before = new.blueprint.spine.points[3]
    new.pull(new.handle(1, "point", 3), (0, 0.1, 0.3))
    after = new.blueprint.spine.points[3]
    assert (after.y - before.y, after.z - before.z) == pytest.approx((0.1, 0.3), abs=1e-3)
    assert new.steps == 1


def test_a_selected_point_has_bezier_handles(new):
    new.click(new.at(new.handle(1, "point", 1)))
    curve = lay_out(new.blueprint).rails[1].points
    new.pull(new.handle(1, "after", 1), (0, 0, 0.2))
    assert (lay_out(new.blueprint).rails[1].points - curve)[:, 2].max() > 0.05


def test_a_double_click_adds_a_point_and_delete_removes_it(new):
    new.tools.double_click(Pointer(*new.on_part(1, 0.5, (1, 0, 0))))
    assert (len(new.blueprint.spine.points), new.bench.selection.point) == (5, 2)
    delete_selection(new.bench)
    assert new.blueprint == edits.new_creature()


def test_escape_restores_the_creature_exactly(legged):
    before = legged.blueprint
    legged.pull(legged.handle(5, "tip"), (0, 0.2, 0.1), drop=False)
    legged.wheel(NOWHERE, 2)
    assert legged.blueprint != before
    legged.tools.escape()
    legged.tools.release(Pointer(*NOWHERE))
    assert (legged.blueprint, legged.steps) == (before, 0)


def test_legs_built_joint_by_joint_walk(new):
    for at, knee in ((0.33, 0.15), (0.72, -0.15)):
        joint = new.place("joint", new.on_part(1, at, (1, 0, -0.2)))
        assert "unmatched" in report(new.bench.world).problems[-1].sentence
        hip = lay_out(new.blueprint).sites[joint.id].position
        thigh = new.place("bone", new.at(hip))
        assert thigh.parent == joint.id
        new.drag(new.at(new.handle(thigh.id, "tip")), new.at((hip[0], hip[1] + knee, 0.42)))
        new.wheel(new.at(new.handle(thigh.id, "tip")), -2)
        assert new.blueprint.part(thigh.id).girth < thigh.girth
        elbow = new.place("joint", new.at(new.handle(thigh.id, "tip")))
        assert (elbow.parent, elbow.at, elbow.ranges.joint_class) == (thigh.id, 1, "A")
        shin = new.place("bone", new.at(new.handle(thigh.id, "tip")))
        new.drag(new.at(new.handle(shin.id, "tip")), new.at((hip[0], hip[1], 0.03)))
    assert len(new.bench.world[LEGS]) == 4
    simulation = on_flat(new.blueprint)
    simulation.movers.controls["forward"] = 1
    simulation.advance(6)
    assert simulation.movers.now["centre"][0, 1] > 4


def test_a_carried_part_shows_as_a_ghost_and_a_miss_adds_nothing(new):
    new.tools.start_placing(CATALOGUE.items["base:leg"])
    new.tools.move(Pointer(*new.on_part(1, 0.4, (1, 0, 0))))
    assert new.tools.state.glows == {part.id: GHOST_GLOW for part in new.blueprint.parts[1:]} != {}
    new.tools.release(Pointer(*NOWHERE))
    assert (new.blueprint, new.steps) == (edits.new_creature(), 0)


def test_a_head_snaps_to_the_end_of_the_spine_and_its_eyes_slide_over_it(new):
    head = new.place("head", new.on_part(1, 1))
    assert isinstance(head, Head)
    assert (head.at, lay_out(new.blueprint).sides(head.id)) == (1, (0,))
    new.bench.frame_selection()
    new.tools.escape()
    (eye,) = of_kind(new.blueprint, Eye)
    new.drag(new.on_part(eye.id, 0), new.on_part(head.id, 0.6, (0.8, 0, 0.6)))
    assert new.blueprint.part(eye.id).at == pytest.approx(0.6, abs=0.1)


def test_with_mirroring_off_a_limb_grows_only_on_the_side_it_is_dropped(new):
    new.bench.mirror, new.bench.camera.yaw = False, -math.pi / 2
    new.place("leg", new.on_part(1, 0.4, (-1, 0, 0)))
    assert new.bench.world[LEGS]["side"].tolist() == [-1]


def test_dragging_the_left_leg_moves_the_right_one_too(legged):
    legged.bench.camera.yaw = -math.pi / 2
    before = legged.bench.world[LEGS]["tip"]
    legged.pull(legged.handle(5, "tip"), (0, -0.1, 0))
    assert legged.bench.selection.copy == 1
    assert np.sort((legged.bench.world[LEGS]["tip"] - before)[:, 1]) == pytest.approx([-0.1, -0.1, 0, 0], abs=1e-3)


def test_a_hip_slides_along_the_body_with_its_leg(legged):
    legged.click(legged.on_part(5, 0.5))
    legged.drag(legged.at(legged.handle(2, "seat")), legged.on_part(1, 0.5, (1, 0, 0)))
    assert legged.blueprint.part(2).at == pytest.approx(0.5, abs=0.03)


def test_the_wheel_bulks_the_selection_in_one_step_and_zooms_elsewhere(legged):
    shin, girth, distance = legged.on_part(5, 0.5), legged.blueprint.part(5).girth, legged.bench.camera.distance
    legged.click(shin)
    legged.wheel(shin, 4)
    assert legged.blueprint.part(5).girth == pytest.approx(girth * 1.07**4, rel=1e-4)
    assert (legged.steps, legged.bench.camera.distance) == (1, distance)
    legged.wheel(NOWHERE, 1)
    assert (legged.steps, legged.bench.camera.distance < distance) == (1, True)


@pytest.mark.parametrize("yaw", [2.3, -2.3])
@pytest.mark.parametrize("axis", [0, 2])
def test_a_stop_is_dragged_along_its_arc_from_either_side(legged, yaw, axis):
    legged.bench.camera.yaw = yaw
    legged.click(legged.on_part(3, 0.75, (0, 0, 0)) + (3, 3))
    stop = legged.grip(lambda g: isinstance(g, StopGrip) and (g.arc.axis, g.end) == (axis, 1))
    legged.drag(legged.at(stop.position), legged.at(stop.arc.at(np.radians(20))))
    assert math.degrees(legged.blueprint.part(2).ranges.spans[axis][1]) == pytest.approx(20, abs=1.5)
    assert legged.steps == 1


def test_opening_a_locked_axis_changes_a_knees_class(legged):
    legged.bench.camera.yaw = 2.6
    legged.click(legged.at(legged.handle(3, "tip")))
    assert isinstance(legged.bench.selected_part, Joint)
    stop = legged.grip(lambda g: isinstance(g, StopGrip) and g.arc.axis == 0)
    legged.drag(legged.at(stop.position), legged.at(stop.arc.at(np.radians(30))))
    assert legged.blueprint.part(4).ranges.joint_class == "C"


def test_one_joint_of_the_spine_is_picked_and_overridden(new):
    new.bench.layer = Layer.SKELETON
    new.click(new.on_part(1, 0.2, (0.5, 0, 0.8)))
    new.click(new.at(new.grip(lambda g: isinstance(g, JointGrip) and g.joint == 4).position))
    stop = new.grip(lambda g: isinstance(g, StopGrip) and (g.arc.axis, g.end) == (0, 1))
    new.drag(new.at(stop.position), new.at(stop.arc.at(np.radians(40))))
    spine = new.blueprint.spine
    assert math.degrees(ranges_of(spine, 4).x[1]) == pytest.approx(40, abs=1.5)
    assert ranges_of(spine, 5) == edits.new_creature().spine.ranges


def test_the_camera_orbits_pans_and_frames_without_touching_the_creature(legged):
    camera = legged.bench.camera
    yaw, target = camera.yaw, camera.target
    legged.drag(NOWHERE, (60, 5), Button.RIGHT)
    assert camera.yaw < yaw
    legged.drag(NOWHERE, (60, 5), Button.MIDDLE)
    assert legged.at(target) == pytest.approx(np.array(camera.size) / 2 + (55, 0))
    distance = camera.distance
    legged.click(legged.on_part(5, 0.5))
    assert isinstance(legged.bench.selected_part, Bone)
    legged.bench.frame_selection()
    assert camera.distance < 0.8 * distance
    assert legged.steps == 0
