"""Tendons: what they hold, what they cost, and what they are worth in a run."""

import math

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.blueprint.edits.tissue_edits import add_tendon
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Bone
from oe.body import sizing
from oe.body.components import AXES, LEGS
from oe.body.grow import grow
from oe.body.report import leg_parts
from oe.control.components import STEPS
from oe.mesh.anatomy.musculature import SINEW, make_muscles
from oe.mesh.skin import DRAFT_TRIANGLES, make_skin
from oe.physiology.vitals import living_body
from oe.search.mutation.mutator import Mutator
from oe.search.mutation.reshaping import change_tendons
from scenarios.bodies import animal, of_kind, on_flat


def with_tendons(blueprint, amount):
    return add_tendon(blueprint, leg_parts(grow(blueprint)), amount - 1)


@pytest.mark.parametrize("name", ["horse", "ant"])
def test_more_tendon_holds_more_energy_and_takes_the_room_of_muscle(name):
    none, usual, most = (report_card(with_tendons(animal(name), amount)) for amount in (0, 1, 4))
    assert none.physique.tendon_j == 0
    assert 5 < usual.physique.tendon_j / usual.body.mass_kg < 20
    assert most.physique.tendon_j == pytest.approx(4 * usual.physique.tendon_j)
    shares = [card.systems.world[AXES]["tendon"].max() for card in (none, usual, most)]
    assert shares == pytest.approx([0, 0.75, 0.92], abs=0.01)
    assert none.physique.muscle_kg > usual.physique.muscle_kg > most.physique.muscle_kg
    assert none.physique.strength_for_weight > usual.physique.strength_for_weight > most.physique.strength_for_weight
    assert none.body.mass_kg == usual.body.mass_kg == most.body.mass_kg


def test_a_tendon_is_mirrored_and_keeps_its_share_when_the_body_is_resized():
    horse = animal("horse")
    shin = leg_parts(grow(horse))[-1]
    horse = add_tendon(horse, [shin], 2)
    world = living_body(horse).world
    held, sides = world[STEPS]["tendon_capacity"], world[LEGS]["side"]
    assert held[sides > 0] == pytest.approx(held[sides < 0])
    assert held.max() > 1.5 * held.min()
    large, small = report_card(horse), report_card(sizing.resize(horse, "length", 0.5))
    assert small.physique.tendon_j / small.body.mass_kg == pytest.approx(held.sum() / large.body.mass_kg, rel=0.02)


def test_only_a_changed_tendon_is_written_to_the_file():
    horse = animal("horse")
    assert "tendon" not in creature_file.to_text(horse)
    for amount in (0, 2.5):
        changed = with_tendons(horse, amount)
        assert creature_file.from_text(creature_file.to_text(changed)) == changed != horse


def test_the_muscle_view_draws_thicker_cords_for_more_tendon():
    def cord_area(amount):
        horse = with_tendons(animal("horse"), amount)
        mesh = make_muscles(horse, world, skin)
        corners = mesh.vertices[mesh.triangles]
        a, b, c = corners["vertex"][np.isclose(corners["paint"][:, 0, :3], SINEW).all(1)].transpose(1, 0, 2)
        return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum()

    skin = make_skin(world := grow(animal("horse")), DRAFT_TRIANGLES)
    assert cord_area(4) > 2 * cord_area(1) > cord_area(0) == 0


def test_mutation_changes_the_tendons_of_legs_but_not_of_arms():
    human = animal("human")
    legs, changed = set(leg_parts(grow(human))), set()
    for seed in range(6):
        change_tendons(mutator := Mutator(human, np.random.default_rng(seed)))
        changed |= {bone.id for bone in of_kind(mutator.blueprint, Bone) if bone.tendon != 1}
    assert changed == legs


def run(blueprint):
    """The cost of an easy run in J/kg/m, and the energy that its tendons took and gave back."""
    simulation = on_flat(blueprint)
    mover = simulation.movers.of(0)
    mover.controls["forward"], mover.controls["effort"] = 1, 0.4
    simulation.advance(4)
    start, work = mover.now["centre"].copy(), float(mover.energy["work"])
    for _ in range(30):
        simulation.advance(0.1)
        assert mover.energy["returned"] <= mover.energy["stored"]
    assert mover.status["running"]
    assert not mover.status["falls"]
    cost = (mover.energy["work"] - work) / mover.build["mass"] / math.dist(start, mover.now["centre"])
    return cost, mover.energy["stored"], mover.energy["returned"]


def test_tendons_make_running_cheaper_and_never_give_back_more_than_they_took():
    (bare, *unused), (usual, _, returned), (springy, _, _) = (
        run(with_tendons(animal("ostrich"), k)) for k in (0, 1, 4)
    )
    assert unused == [0, 0]
    assert returned > 0
    assert springy < usual < 0.9 * bare
