"""Random skeletons, themed creatures, and fractal flesh."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Bone, Joint
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, FLESHES
from oe.body.grow import grow
from oe.mesh.fractal_flesh import make_flesh
from oe.mesh.skin import make_skin
from oe.search.generators.plans import ALL_PLANS, PLANS, random_creature
from scenarios.bodies import CATALOGUE, enclosed_volume, on_flat, piece_count


def limb(flesh, **bone):
    body = edits.new_creature()
    parts = (*body.parts, Joint(id=2, parent=1, at=0.5), Bone(id=3, parent=2, flesh=flesh, **bone))
    return Blueprint(name="Limb", parts=parts)


def least_angle(mesh):
    corners = mesh.vertices["vertex"][mesh.triangles].astype(float)
    sides = np.roll(corners, 1, axis=1) - corners
    sides /= np.linalg.norm(sides, axis=2, keepdims=True)
    return np.degrees(np.arccos((-sides * np.roll(sides, 1, axis=1)).sum(2).max()))


def is_closed(mesh):
    edges = Counter(map(tuple, mesh.triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2).tolist()))
    return all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())


def limb_bones(world):
    bones = world[BONES][world[BONES]["role"] == Role.LIMB.value]
    return bones, bones["start"] + bones["frame"][:, :, 1] * bones["length"][:, None]


@pytest.mark.parametrize("plan", ["tangle", "trunk-and-limbs"])
def test_a_scribble_follows_its_seed_and_is_one_skeleton_that_saves_and_simulates(plan):
    assert random_creature(1, plan) == random_creature(1, plan) != random_creature(2, plan)
    for seed in range(5):
        blueprint = random_creature(seed, plan)
        assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint
        simulation = on_flat(blueprint)
        simulation.movers.controls["forward"] = 1
        simulation.advance(1)
        assert simulation.joint_gaps()[0] < 0.03 * simulation.movers.build["size"][0]


def test_a_tangle_has_points_all_round_and_no_symmetry():
    for seed in range(10):
        world = grow(random_creature(seed, "tangle"))
        bones, tips = limb_bones(world)
        assert 6 <= len(bones) <= 11
        assert not world[BODIES]["bilateral"][0]
        assert np.linalg.norm(tips[:, None] - tips, axis=2).max() < 2 * 1.2


def test_each_of_four_limbs_keeps_to_its_quadrant_and_joins_the_nearest_trunk_point():
    for seed in range(25):
        blueprint = random_creature(seed, "trunk-and-limbs")
        world, trunk = grow(blueprint), np.array([point.place for point in blueprint.spine.points])
        (bones, tips), quadrants = limb_bones(world), []
        for bone, tip in zip(bones, tips, strict=True):
            if world[BONES]["role"][bone["parent"]] == Role.SPINE:
                quadrants.append(tuple(np.sign(tip[:2])))
                nearest = trunk[np.linalg.norm(trunk - tip, axis=1).argmin()]
                assert np.linalg.norm(bone["start"] - nearest) < 0.15 * blueprint.spine.points[0].girth
            assert tuple(np.sign(tip[:2])) == quadrants[-1] or tuple(np.sign(tip[:2])) in quadrants
            assert (bone["start"][:2] * np.sign(tip[:2]) > -1e-6).all()
        assert len(set(quadrants)) == len(quadrants) == 4


@pytest.mark.long
def test_the_plans_draw_on_every_family_of_parts_and_on_many_coats():
    made = [random_creature(seed, plan) for plan in PLANS for seed in range(12)]
    kinds = {type(part).__name__ for blueprint in made for part in blueprint.parts}
    families = {"Bone", "Palm", "DigitEnd", "Block", "Jaw", "Tooth", "Tentacle", "Segment", "Wing", "Fin", "Detail"}
    assert families | {"Drape", "Link", "Fungus", "Lung", "Gill", "BroodSac"} <= kinds
    assert len({blueprint.coat for blueprint in made}) > 20
    assert {blueprint.pelt.grows for blueprint in made} == {"nothing", "fur", "feathers"}
    assert set(ALL_PLANS) - set(PLANS) == {"plant", "tangle", "trunk-and-limbs"}


@pytest.mark.long
@given(
    st.builds(
        Flesh,
        length=st.floats(0.5, 1.5),
        thickness=st.floats(0.4, 2.5),
        roughness=st.sampled_from((0.0, 0.5, 1.0, 1.0)),
        seed=st.integers(0, 999),
        meshes=st.sampled_from(("one for all", "one for each")),
    ),
    st.sampled_from((1e-3, 0.03, 0.3, 3.0, 30.0)),
    st.floats(0.05, 3),
    st.floats(0.2, 2.5),
    st.sampled_from((100, 2000, 8000)),
)
def test_fractal_flesh_is_closed_and_has_no_slivers(flesh, length, taper, width, triangles):
    mesh = make_flesh(grow(limb(flesh, length=length, taper=taper, width=width)), triangles)
    assert is_closed(mesh)
    assert least_angle(mesh) > 10
    assert enclosed_volume(mesh) > 0


def test_each_setting_of_fractal_flesh_shows_and_its_thickness_weighs():
    def points(**values):
        return make_flesh(grow(limb(Flesh(**values))), 2000).vertices["vertex"]

    assert np.ptp(points(length=1.5)[:, 2]) > 1.5 * np.ptp(points(length=0.6)[:, 2])
    assert np.ptp(points(thickness=2.0)[:, 0]) > 1.7 * np.ptp(points()[:, 0])
    assert np.abs(points(seed=1) - points()).max() > 0.005 < np.abs(points(roughness=0.0) - points()).max()
    assert grow(limb(Flesh(thickness=2.0)))[BODIES]["mass"][0] > 2 + grow(limb(None))[BODIES]["mass"][0]


@pytest.mark.parametrize(("meshes", "alike"), [("one for all", True), ("one for each", False)])
def test_one_mesh_fits_every_bone_or_each_has_its_own(meshes, alike):
    body = limb(Flesh(meshes=meshes))
    twins = body.changed(parts=(*body.parts, body.parts[2].changed(id=4)))
    first, second = np.split(make_flesh(grow(twins), 2000).vertices["vertex"], 2)
    assert np.allclose(first, second) == alike


@pytest.mark.parametrize("name", ["strider", "beetle", "octopus", "bird", "windup"])
def test_any_creature_takes_fractal_flesh_on_every_bone(name):
    rough = edits.flesh_all(CATALOGUE.creature(name), Flesh())
    world = grow(rough)
    skin = make_skin(world, 8000)
    assert piece_count(skin) >= len(world[FLESHES]) > 4
    assert is_closed(make_flesh(world, 8000))
    assert creature_file.from_text(creature_file.to_text(rough)) == rough
    assert edits.flesh_all(rough, None) == CATALOGUE.creature(name)
