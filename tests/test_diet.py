"""What a creature eats: the default, the one click that changes it, and what follows in the sandbox."""

import numpy as np
import pytest

import oe
from game.ecosystem.components import KILLED
from oe.analysis.card import report_card
from oe.analysis.wording import physique_figures
from oe.blueprint import edits
from oe.blueprint.parts.organs import Intestine, Liver, Stomach, Vent
from oe.core import folders
from oe.core.elements import AIR
from oe.core.errors import InputError
from oe.physiology.components import STARVED
from oe.physiology.diet import GUTS, diet_of, set_diet, suited_diet
from oe.physiology.fit import fit_organs, new_animal
from oe.physiology.species import map_of, systems_of
from scenarios.bodies import ANIMALS, animal, drop, of_kind
from scenarios.worlds import empty_world, world_of


def diet(blueprint):
    return diet_of(systems_of(blueprint))


def horse(bare=None, head="head"):
    """As the tutorial has it made."""
    blueprint, _ = drop(bare or new_animal(), "leg", at=0.33)
    blueprint, _ = drop(blueprint, "foreleg", at=0.7)
    return drop(blueprint, head, at=1, offset=(0, 0, 0))[0]


def deaths(world, species):
    lineage = world.records.lineage
    return lineage["death"][lineage["species"] == species]


@pytest.mark.parametrize("name", ANIMALS)
def test_every_starter_takes_every_diet(name):
    assert [diet(set_diet(animal(name), wanted)) for wanted in GUTS] == list(GUTS)


@pytest.mark.parametrize("wanted", GUTS)
def test_a_diet_leaves_a_new_creature_healthy_and_survives_fitting_organs(wanted):
    chosen = set_diet(horse(), wanted)
    assert report_card(chosen).problems == ()
    assert diet(fit_organs(chosen)) == wanted


@pytest.mark.parametrize("wanted", GUTS)
def test_the_card_lists_each_food_that_it_eats(wanted):
    card = report_card(set_diet(horse(), wanted))
    (food,) = (figure.value for figure in physique_figures(card) if figure.label == "Daily food")
    assert card.physique.eats == wanted
    assert ("plants" in food, "meat" in food) == (wanted != "meat", wanted != "plants")


def test_a_meat_eater_with_a_large_gut_still_leaves_plants_alone():
    blueprint = horse()
    blueprint = edits.replace(blueprint, *(organ.changed(size=3) for organ in of_kind(blueprint, Intestine | Liver)))
    assert diet(set_diet(blueprint, "meat")) == "meat"


def test_a_plant_eater_is_given_a_way_out_for_its_gas():
    blueprint = set_diet(horse(), "meat")
    blueprint = edits.replace(blueprint, *(vent.changed(gas=False) for vent in of_kind(blueprint, Vent)))
    assert not systems_of(set_diet(blueprint, "plants")).is_bloated


def test_a_body_with_no_gut_is_told_what_it_needs():
    with pytest.raises(InputError, match="needs a stomach and an intestine"):
        set_diet(edits.new_creature(), "plants")


def test_the_first_organs_suit_the_teeth_and_the_way_of_life():
    bare = edits.new_creature()
    finned = drop(bare, "tail-fin", at=0.05, offset=(0, 0, 0))[0]
    bodies = (horse(bare), horse(bare, "hunter-head"), horse(bare, "skull"), finned)
    assert [diet(fit_organs(body)) for body in bodies] == ["plants", "meat", "meat", "both"]


def test_blunt_teeth_and_tusks_are_not_taken_for_a_hunters():
    names = ("strider", "elephant", "mouse", "raptor")
    assert [suited_diet(systems_of(animal(name))) for name in names] == ["plants", "plants", "plants", "meat"]


def test_instinct_follows_the_diet():
    assert [map_of(set_diet(horse(), wanted)).name for wanted in GUTS] == ["Grazer", "Predator", "Grazer"]
    assert [map_of(set_diet(animal("bird"), wanted)).name for wanted in GUTS] == ["Flock", "Hawk", "Flock"]


def test_the_diet_is_shown_changed_by_one_click_undone_and_saved(start_app, strider):
    player = start_app(strider)
    player.click("New")

    def lit():
        picture = np.asarray(player.screenshot())
        corners = {name: (player.control(f"eats {name}") - (30, 0)).astype(int) for name in GUTS}
        return [name for name, (x, y) in corners.items() if picture[y, x, 0] > 200]

    assert lit() == ["plants"]
    player.click("eats meat")
    assert (lit(), player.bench.card.physique.diet) == (["meat"], "meat")
    assert of_kind(player.bench.blueprint, Stomach)[0].acidity == 1
    player.click("eats both")
    player.click("Undo")
    player.click("Save")
    player.click("Save file")
    assert diet(oe.load(player.editor.document.path)) == "meat"


@pytest.mark.long
@pytest.mark.parametrize(("wanted", "thrives"), [(None, True), ("both", True), ("meat", False)])
def test_a_tutorial_horse_lives_on_berry_bushes_unless_it_is_made_a_meat_eater(wanted, thrives):
    world = empty_world(forage=0.0)
    world.release(oe.load(folders.shipped("models") / "base/worlds/berry-bush.creature"), 1100, 0, 0, 140)
    world.release(set_diet(horse(), wanted) if wanted else horse(), 24, 0, 0, 60)
    world.advance(400)
    starved = (deaths(world, 1) == STARVED).mean()
    assert (starved < 0.1 and len(world.living) > 36) if thrives else starved > 0.9


@pytest.mark.long
@pytest.mark.parametrize("hunter", ["horse", "bird"])
def test_a_meat_eater_hunts_and_a_plant_eater_does_not(hunter):
    body, prey = (horse(), "strider") if hunter == "horse" else (animal("bird"), "mouse")
    kills = []
    for wanted in ("plants", "meat"):
        world = world_of((prey, 40), (set_diet(body, wanted), 6))
        world.advance(200)
        kills.append((deaths(world, 0) == KILLED).sum())
    assert kills[0] == 0 and kills[1] >= 3


@pytest.mark.long
def test_a_winged_hunter_takes_off_when_it_is_hungry_and_sees_no_prey():
    world, flew = world_of((set_diet(animal("bird"), "meat"), 4)), False
    for _ in range(40):
        world.advance(1)
        flew |= (world.living["element"] == AIR).any()
    assert flew
