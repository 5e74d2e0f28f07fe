"""A creature's limbs do not pass through each other, and its wings and fins meet the ground."""

import numpy as np
import pytest

import oe
from oe.blueprint.formats import creature_file
from oe.body.components import AXES, LEGS, LINKS
from oe.body.self_collision import COLLIDING_PAIRS, HULLS, cone_gaps
from oe.body.vanes import VANES
from oe.control.clearance.tables import LANES
from oe.control.run.tables import STRIDES
from oe.physics.self_collision import SelfCollision
from oe.search.training.parameters import dial_search
from oe.sim import rigged
from scenarios import overlaps, walks
from scenarios.bodies import animal, on_flat


def test_the_gap_between_two_cones_is_that_of_their_nearest_spheres():
    rng = np.random.default_rng(0)
    ends, radii = rng.normal(size=(200, 2, 2, 3)), rng.uniform(0.05, 0.6, (200, 2, 2))
    shares = np.linspace(0, 1, 60)
    centres = ends[:, :, :1] + shares[:, None] * np.diff(ends, axis=2)
    sizes = radii[..., :1] + shares * np.diff(radii)
    every = (
        np.linalg.norm(centres[:, 0, :, None] - centres[:, 1, None], axis=3) - sizes[:, 0, :, None] - sizes[:, 1, None]
    )
    assert cone_gaps(ends, radii)[0] == pytest.approx(every.min((1, 2)), abs=0.03)


def test_legs_collide_with_each_other_and_the_trunk_but_a_thigh_stays_sunk_in_its_flank():
    world = rigged(animal("horse"))
    pairs = {frozenset(links) for links in world[HULLS]["link"][world[COLLIDING_PAIRS]["hulls"]].tolist()}
    shins, thighs = world[LEGS]["tip_link"].tolist(), world[AXES]["link"][world[LEGS]["axes"][:, 0]].tolist()
    trunk = int(world[LINKS]["parent"][thighs[0]])
    assert all(frozenset((one, other)) in pairs for one in shins for other in (*shins, trunk) if one != other)
    assert not any(frozenset((thigh, trunk)) in pairs for thigh in thighs)


def squeezed_legs():
    """The worst overlap as a weightless human presses its legs together with all its strength, in a host's world."""
    simulation = oe.Simulation()
    simulation.physics.set_gravity(0, 0, 0)
    pet = simulation.spawn(animal("human"), pos=(0, 0, 2), controller=None)
    world, poses = simulation._world, []
    for leg in world[LEGS]:
        axis = world[AXES][leg["axes"][0]]
        inwards = -leg["side"] * np.cross(axis["direction"], leg["tip"] - leg["hip"])[0]
        pet.motor_velocities[leg["axes"][0]] = 0.7 * np.sign(inwards) * axis["sense"]
    for _ in range(60):
        simulation.update(1 / 60)
        poses.append(world[LINKS]["pose"].copy())
    assert not pet.contacts  # Its own links are not among them.
    return overlaps.worst_overlap(world, poses).depth


def test_legs_that_are_pressed_together_stop_at_each_other(monkeypatch):
    assert squeezed_legs() < 0.25
    monkeypatch.setattr(SelfCollision, "update", lambda self: None)
    assert squeezed_legs() > 1


@pytest.mark.parametrize(("name", "sprint"), [("cheetah", 12), ("human", 6.5), ("elephant", 2.6)])
def test_a_walker_keeps_its_limbs_apart_at_every_pace(name, sprint):
    stretches = overlaps.drill(rigged(animal(name)))
    assert max(stretch.overlap.depth for stretch in stretches.values()) < 0.25
    assert stretches["sprint"].speed > sprint and stretches["sprinting turn"].speed > 0


def test_a_galloper_needs_its_lanes():
    world = rigged(animal("horse"))
    assert overlaps.drill(world)["sprint"].speed > 11.5
    world[LANES]["applies"], world[STRIDES]["track"], world[STRIDES]["flare"] = 0, world[STRIDES]["home"][:, :1], 0
    assert overlaps.drill(world)["sprint"].speed < 10


@pytest.mark.parametrize("name", ["fish", "bird", "dragon"])
def test_wings_and_fins_rest_on_the_ground(name):
    simulation = on_flat(animal(name), roll=1.2)
    simulation.movers.controls["limp"] = True
    simulation.advance(3)
    vanes, size = simulation.world[VANES], simulation.movers.build["size"][0]
    links = simulation.world[LINKS][vanes["link"]]
    corners = np.where(links["furl"][:, None, None] > 0.9, vanes["corners"][:, 1], vanes["corners"][:, 0])
    heights = ((corners - links["centre"][:, None]) @ links["pose"][:, :3, :3] + links["pose"][:, 3:, :3])[..., 2]
    assert -0.01 * size < heights.min() < 0.04 * size


def test_a_skill_from_before_limbs_were_solid_keeps_them_passing_until_it_is_trained_again():
    trained = creature_file.load(walks.TRAINED / "ant.creature")
    assert trained.movement.skills and not len(rigged(trained)[COLLIDING_PAIRS])
    search = dial_search(trained, rigged(trained), "walk", sprinting=False)
    again = trained.changed(movement=search.decode(search.start))
    assert len(rigged(again)[COLLIDING_PAIRS]) and len(rigged(again)[LANES])
    assert creature_file.FORMAT.from_text(creature_file.FORMAT.to_text(again)) == again
