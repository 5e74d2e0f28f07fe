import math

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Bone, Joint, Spine
from oe.blueprint.parts.skeleton.paths import PathPoint
from oe.blueprint.ranges import Ranges
from oe.blueprint.sketch import TRUNK
from oe.body.components import AXES, BODIES, BONES, LINKS, LOBES
from oe.body.grow import grow
from oe.body.reduction import MAX_LINKS
from oe.body.report import report
from oe.mesh.skin import make_skin
from oe.sim.simulation import rigged
from scenarios.bodies import drop, enclosed_volume, of_kind, piece_count


def sausage(*parts):
    points = tuple(PathPoint(y=y, z=1, girth=0.2, width=1) for y in (-0.5, 0.5))
    return Blueprint(name="Sausage", parts=(Spine(id=1, points=points), *parts))


def test_a_capsule_weighs_what_its_formula_says():
    volume = math.pi * 0.2**2 * 1 + 4 / 3 * math.pi * 0.2**3
    assert report(grow(sausage())).mass_kg == pytest.approx(TRUNK * volume, rel=0.05)


def test_flesh_inside_other_flesh_adds_no_mass():
    buried = sausage(Joint(id=2, parent=1, at=0.3), Bone(id=3, parent=2, swing=math.pi / 2, girth=0.12))
    assert report(grow(buried)).mass_kg == pytest.approx(report(grow(sausage())).mass_kg, rel=0.03)


def test_the_weighed_volume_is_the_skins_less_its_fillets(walker):
    world = grow(walker)
    world[LOBES]["blend"] = 1e-6
    assert world[BODIES]["volume"][0] == pytest.approx(enclosed_volume(make_skin(world)), rel=0.05)


def test_doubling_every_length_gives_eight_times_the_mass(strider):
    assert report(grow(edits.scale(strider, 2))).mass_kg == pytest.approx(8 * report(grow(strider)).mass_kg, rel=0.002)


@pytest.mark.parametrize("triangles", [5_000, 20_000])
def test_the_skin_is_one_weighted_mesh_of_about_the_size_asked_for(walker, triangles):
    skin = make_skin(grow(walker), triangles)
    assert piece_count(skin) == 1
    assert len(skin.triangles) == pytest.approx(triangles, rel=0.3)
    assert skin.vertices["weights"].sum(1) == pytest.approx(1, abs=1e-5)


def test_neighbouring_limbs_neither_web_nor_share_weights():
    girth, gap = 0.06, 0.02  # The gap is a third of the fillet with which each leg joins the body.
    places = (0.5 - girth - gap / 2, 0.5 + girth + gap / 2)
    joints = [Joint(id=2 + k, parent=1, at=at, offset_z=-0.7) for k, at in enumerate(places)]
    legs = [Bone(id=4 + k, parent=2 + k, length=0.8, girth=girth, taper=1, bulge=0, width=1) for k in range(2)]
    world = grow(sausage(*joints, *legs))
    vertices = make_skin(world).vertices
    below = vertices[vertices["vertex"][:, 2] < 0.7]
    assert np.abs(below["vertex"][:, 1]).min() > 0.3 * gap
    parts = world[BONES]["part"][below["bones"].astype(int)]
    own_leg = np.where(below["vertex"][:, 1] < 0, 4, 5)[:, None]
    assert (below["weights"] * (parts == own_leg)).sum(1) == pytest.approx(1, abs=1e-3)


def test_meshing_half_of_a_symmetric_body_gives_the_skin_that_meshing_all_of_it_does(strider):
    world = grow(strider)
    halved = make_skin(world, 20_000).vertices
    world[BODIES]["bilateral"] = False
    whole = make_skin(world, 20_000).vertices
    assert len(halved) == pytest.approx(len(whole), rel=0.002)
    sample = halved[::9]
    nearest = whole[np.linalg.norm(sample["vertex"][:, None] - whole["vertex"], axis=2).argmin(1)]
    assert np.abs(sample["vertex"] - nearest["vertex"]).max() < 0.005
    assert (sample["bones"][:, 0] == nearest["bones"][:, 0]).mean() > 0.97


def test_arms_are_not_legs(catalogue):
    assert report(grow(catalogue.creature("raptor"))).legs == 2


def test_a_creature_is_told_why_it_cannot_walk(walker):
    assert report(grow(walker)).problems == ()
    legless = edits.new_creature()
    assert not report(grow(legless)).can.walk
    assert "no legs" in report(grow(edits.set_ranges(legless, 1, Ranges()))).problems[0].sentence
    for joint in of_kind(walker, Joint):
        walker = edits.set_ranges(walker, joint.id, joint.ranges.as_class("A" if joint.parent == 1 else "fused"))
    stiff = report(grow(walker))
    assert not stiff.can.walk
    assert "too stiff" in stiff.problems[0].sentence


def test_a_skeleton_of_hundreds_of_bones_is_reduced_to_a_small_rig_of_the_same_mass(walker):
    for at in np.linspace(0.1, 0.9, 14):
        walker, _ = drop(walker, "chain", at=at, offset=(1, 0, 1))
    world = rigged(walker)
    masses = world[LINKS]["mass"]
    assert len(world[BONES]) > 250
    assert len(masses) <= MAX_LINKS
    assert masses.max() / masses.min() < 30
    assert masses.sum() == pytest.approx(world[BODIES]["mass"][0])


def test_a_fused_spine_is_one_link_and_a_fishs_bends_only_sideways():
    spine = edits.new_creature()
    assert len(rigged(edits.set_ranges(spine, 1, Ranges()))[LINKS]) == 1
    fish = rigged(edits.set_ranges(spine, 1, spine.spine.ranges.as_class("A")))
    assert set(fish[AXES]["number"]) == {2}
