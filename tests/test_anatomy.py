"""Muscle, fat and organs as the report card and the rig have them. What they do over time is in test_physiology."""

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import group_edits, organ_edits, path_edits, tissue_edits
from oe.blueprint.edits.spans import PartPoint, add_span
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Fat, Head, Joint, Organ, Segment, Strap, Tube, Wing
from oe.blueprint.parts import organs as kinds
from oe.blueprint.sketch import FAT, Role
from oe.body import sizing
from oe.body.components import AXES, BODIES, BONES, LINKS, ORGANS
from oe.body.grow import grow
from oe.body.growth.depots import swollen
from oe.core.errors import InputError
from oe.geometry.frames import vec
from oe.habitat.conditions import AIRS, EARTH
from oe.mesh.skin import make_skin
from oe.physiology import mating
from oe.physiology.components import VITALS
from oe.physiology.fit import add_organ, connect_organs, fit_organs, fit_stock_organs, stock_organ
from oe.physiology.muscles import muscle_masses
from oe.physiology.systems import OrganSystems
from oe.search.generators.plans import PLANS, random_creature
from oe.sim.simulation import rigged
from scenarios import lives
from scenarios.bodies import ANIMALS, CATALOGUE, drop, enclosed_volume, of_kind, piece_count

starter = CATALOGUE.creature
THIGH, KNEE, SHIN = 3, 4, 5  # of the walker's hind leg


@pytest.fixture(scope="module")
def living(walker):
    return fit_organs(walker)


def one(blueprint, kind):
    return of_kind(blueprint, kind)[0]


def changed(blueprint, kind, **values):
    return edits.replace(blueprint, *(part.changed(**values) for part in of_kind(blueprint, kind)))


def without(blueprint, kind):
    for part in of_kind(blueprint, kind):
        blueprint = edits.delete(blueprint, part.id)
    return blueprint


def with_organ(blueprint, name):
    return connect_organs(add_organ(blueprint, stock_organ(name))[0])


def physique(blueprint, conditions=EARTH):
    return report_card(blueprint, conditions).physique


def torque(blueprint, bone):
    world = rigged(blueprint)
    return world[AXES]["strength"][world[BONES]["part"][world[LINKS]["bone"][world[AXES]["link"]]] == bone].max()


def on(blueprint, part, at, offset):
    return lay_out(blueprint).rails[part].site(at, vec(*offset)).position


def skin_volume(blueprint):
    world = grow(blueprint)
    return enclosed_volume(swollen(make_skin(world, 20_000), world, blueprint.fatness))


def test_muscle_wraps_bones_by_their_size_and_fills_wormacles_but_not_skulls(walker):
    world = grow(drop(drop(walker, "tentacle")[0], "head", at=1)[0])
    bones, masses = world[BONES], muscle_masses(world)
    shares = {
        role: (masses / bones["mass"])[bones["role"] == role].mean() for role in (Role.LIMB, Role.TENTACLE, Role.HEAD)
    }
    assert shares[Role.TENTACLE] > shares[Role.LIMB] > shares[Role.HEAD] == 0
    assert masses[bones["part"] == THIGH].sum() > 1.5 * masses[bones["part"] == SHIN].sum()


def test_grown_muscle_shapes_the_skin_and_raises_torque_and_upkeep_and_cannot_be_deleted(living):
    grown, wasted = (tissue_edits.grow_muscle(living, THIGH, 0, 1, factor) for factor in (2, 0))
    assert skin_volume(grown) > 1.03 * skin_volume(living) > 1.06 * skin_volume(wasted)
    assert torque(grown, SHIN) > 1.4 * torque(living, SHIN) > 2 * torque(wasted, SHIN) > 0
    assert physique(grown).basal_power_w > 1.02 * physique(living).basal_power_w
    assert wasted.part(THIGH).muscle > 0


def test_a_longer_lever_trades_speed_for_torque(living):
    levered = edits.set_ranges(living, KNEE, living.part(KNEE).ranges.changed(lever=2))
    assert torque(levered, SHIN) == pytest.approx(2 * torque(living, SHIN))
    assert rigged(levered)[AXES]["quickness"].min() == 0.5


def test_an_arthropods_strength_comes_from_inside_its_segments():
    beetle = starter("beetle")
    leg = next(part for part in of_kind(beetle, Segment) if not lay_out(beetle).is_central(part.id))
    with pytest.raises(InputError, match="inside its shell"):
        tissue_edits.grow_muscle(beetle, leg.id, 0, 1, 2)
    assert physique(edits.bulk(beetle, leg.id, 1.5)).muscle_kg > physique(beetle).muscle_kg


def test_an_added_muscle_is_mirrored_joins_the_skin_turns_the_joint_between_its_ends_and_goes_with_either(living):
    strapped, strap = add_span(
        living,
        Strap,
        PartPoint(THIGH, on(living, THIGH, 0.4, (1, 0, 0))),
        PartPoint(SHIN, on(living, SHIN, 0.6, (1, 0, 0))),
    )
    world = grow(strapped)
    assert abs(world[BODIES]["centre"][0, 0]) < 1e-6
    assert piece_count(make_skin(world, 20_000)) == 1
    assert skin_volume(strapped) > skin_volume(living)
    assert torque(strapped, SHIN) > 1.04 * torque(living, SHIN)
    assert torque(strapped, THIGH) == pytest.approx(torque(living, THIGH), rel=0.03)
    assert creature_file.from_text(creature_file.to_text(strapped)) == strapped
    assert not of_kind(edits.delete(strapped, SHIN), Strap)
    assert edits.delete(strapped, strap) == living


def test_fat_swells_where_it_is_brushed_by_what_it_weighs_and_floats(living):
    fat = tissue_edits.dab_fat(living, 1, [on(living, 1, 0.5, (0, 0, 1))], 2)
    lean, full = (fat.changed(fatness=fatness) for fatness in (0, 1))
    bodies = [grow(blueprint)[BODIES][0] for blueprint in (living, lean, full)]
    gained = bodies[2]["mass"] - bodies[1]["mass"]
    assert bodies[1]["mass"] == bodies[0]["mass"]
    assert skin_volume(full) - skin_volume(lean) == pytest.approx(gained / FAT, rel=0.35)
    assert bodies[2]["mass"] / bodies[2]["volume"] < bodies[1]["mass"] / bodies[1]["volume"]
    assert not of_kind(tissue_edits.dab_fat(fat, 1, [on(living, 1, 0.5, (0, 0, 1))], -2), Fat)


def test_a_brood_swells_the_body_and_weighs(strider):
    carrying = changed(strider, kinds.BroodSac, fill=1)
    assert report_card(carrying).body.mass_kg > 1.03 * report_card(strider).body.mass_kg
    assert skin_volume(carrying) > 1.02 * skin_volume(strider)


SEA_STARTERS = ("dolphin", "fish", "jellyfish", "leviathan", "squid")


@pytest.mark.parametrize("name", ANIMALS)
def test_a_starter_has_sound_anatomy_for_its_own_element_and_so_has_its_body_when_refitted(name):
    for blueprint in (starter(name), fit_organs(starter(name))):
        card = report_card(blueprint)
        assert card.problems == ()
        assert card.physique.lives.water if name in SEA_STARTERS else card.physique.lives.land
        assert card.physique.lives.air == card.body.can.fly


@pytest.mark.parametrize("plan", PLANS)
def test_random_creatures_start_with_organs_that_work(plan):
    for seed in range(6):
        card = report_card(random_creature(seed, plan))
        assert card.systems.world[ORGANS]["working"].all()
        assert card.physique.lives.water if plan == "swimmer" else card.physique.lives.land


def test_a_new_creatures_organs_keep_up_with_whatever_is_built_on_it():
    blueprint = fit_organs(edits.new_creature())
    before = physique(blueprint).sustained_power_w / report_card(blueprint).body.mass_kg
    for item, at in (("leg", 0.33), ("foreleg", 0.72), ("head", 1)):
        blueprint, _ = drop(blueprint, item, at=at)
    card = report_card(edits.bulk(blueprint, 1, 1.4))
    assert card.problems == ()
    assert card.physique.sustained_power_w / card.body.mass_kg == pytest.approx(before, rel=0.2)
    rows, head = card.systems.world[ORGANS], one(blueprint, Head)
    assert (
        rows["start"][rows["part"] == one(blueprint, kinds.Nostril).id][0, 1]
        > lay_out(blueprint).sites[head.id].position[1]
    )


@pytest.mark.parametrize("name", ["mouse", "human", "elephant"])
def test_real_animals_rest_within_a_factor_of_two_of_kleibers_law(name):
    card = report_card(starter(name))
    assert 0.5 < card.physique.basal_power_w / (3.4 * card.body.mass_kg**0.75) < 2


def test_each_better_lung_and_pump_gives_more_stamina_and_costs_more(living):
    for kind, names in (
        (kinds.Lung, ("book-lung", "sac-lung", "lung", "bird-lung", "counterflow-lung")),
        (kinds.Pump, ("tube-heart", "simple-heart", "heart", "great-heart")),
    ):
        found = [physique(changed(living, kind, tier=stock_organ(name).tier)) for name in names]
        assert (np.diff([(each.sustained_power_w, each.basal_power_w) for each in found], axis=0) > 0).all()
    assert physique(with_organ(living, "heart")).sustained_power_w > 1.1 * physique(living).sustained_power_w


def test_open_blood_needs_conduits_and_each_blood_has_its_use(living):
    opened = edits.set_blood(living, circulation="open")
    powers = [physique(body).sustained_power_w for body in (opened, connect_organs(opened), living)]
    assert powers == sorted(set(powers))
    blue, thin = edits.set_blood(living, pigment="blue"), EARTH.changed(air=AIRS["thin"])
    assert physique(blue).sustained_power_w < physique(living).sustained_power_w
    assert physique(blue, thin).sustained_power_w > physique(living, thin).sustained_power_w
    assert (
        rigged(edits.set_blood(living, pigment="violet"))[VITALS]["oxygen_capacity"]
        > 2 * rigged(living)[VITALS]["oxygen_capacity"]
    )


def test_air_tubes_serve_a_fly_with_no_pump_but_not_a_large_one():
    fly = without(starter("fly"), kinds.Pump)
    assert physique(fly).lives.air
    assert not physique(sizing.resize(fly, "mass", 50)).lives.land


def test_the_gut_sets_what_food_is_worth(living):
    def yields(blueprint):
        return np.array(OrganSystems(blueprint, grow(blueprint)).yields)

    living = fit_stock_organs(living)
    usual = yields(living)
    assert tuple(np.sign(yields(changed(living, kinds.Stomach, chambers=4)) - usual)) == (1, 0)
    assert tuple(np.sign(yields(changed(living, kinds.Stomach, acidity=1)) - usual)) == (-1, 1)
    assert tuple(np.sign(yields(changed(living, kinds.Intestine, bacteria=1)) - usual)) == (1, 0)
    assert (yields(changed(living, kinds.Intestine, length=2)) > usual).all()
    assert (yields(connect_organs(without(living, kinds.Liver))) < usual).all()
    assert physique(changed(living, kinds.Vent, solid=False)).daily_food_kg is None


def test_more_brain_reacts_sooner_and_holds_more(living):
    brain = one(living, kinds.Brain)
    bodies = (
        without(living, kinds.Brain),
        living,
        organ_edits.add_ball(living, brain.id, 0),
        edits.bulk(living, brain.id, 2),
    )
    assert (np.diff([(-physique(b).reaction_s, physique(b).behaviour_nodes) for b in bodies], axis=0) > 0).all()
    assert physique(with_organ(living, "ganglion")).reaction_s < physique(living).reaction_s
    assert brain.changed(balls=(kinds.Ball(),) * 3).bulk == pytest.approx(1)


@pytest.mark.parametrize("method", ["deposited", "pollen", "spores", "organ contact", "any contact", "sprayed"])
def test_two_breed_only_as_female_and_male_with_matching_organs(living, method):
    def systems(sex, kind):
        return report_card(changed(changed(living, kinds.Gland, sex=sex), kinds.Transfer, method=kind)).systems

    female = systems("female", method)
    assert mating.breeding_obstacle(female, systems("male", method)) == ""
    assert "do not match" in mating.breeding_obstacle(
        female, systems("male", "pollen" if method != "pollen" else "spores")
    )
    assert "male gland" in mating.breeding_obstacle(female, female)


def test_a_body_with_both_glands_can_fertilise_itself(living):
    both = report_card(changed(with_organ(living, "testis"), kinds.Transfer, method="self", offset_z=0))
    assert (both.problems, both.physique.sexes, mating.breeds_alone(both.systems)) == ((), ["female", "male"], True)
    assert not mating.breeds_alone(report_card(living).systems)


def mismatched(blueprint):
    blueprint, gland = add_organ(blueprint, stock_organ("testis"))
    blueprint, organ = add_organ(blueprint, stock_organ("anther"))
    return organ_edits.join(blueprint, gland, organ)[0]


def kneeless(blueprint):
    return edits.set_values(edits.delete(blueprint, KNEE), THIGH, length=0.75, swing=0)


def joined(blueprint, kind, other):
    return organ_edits.join(blueprint, one(blueprint, kind).id, one(blueprint, other).id)[0]


def stiff(blueprint):
    for joint in of_kind(blueprint, Joint):
        blueprint = edits.set_ranges(blueprint, joint.id, joint.ranges.as_class("A" if joint.parent == 1 else "fused"))
    return blueprint


FAULTS = {
    "has no organs": lambda b: without(b, Organ),
    "air tube from the lung dangles": lives.with_air_tube_cut,
    "lung has no air tube": lives.with_air_tube_cut,
    "closes a loop": lambda b: joined(b, kinds.Vent, kinds.Mouth),
    "gut from the stomach closes a loop": lambda b: joined(b, kinds.Stomach, kinds.Stomach),
    "have no use for it": lambda b: joined(b, kinds.Brain, kinds.Liver),
    "heart is outside the body": lambda b: changed(b, kinds.Pump, offset_z=3),
    "cloaca is not on the surface": lambda b: changed(b, kinds.Vent, offset_z=0),
    "cloaca is not joined to the gut": lambda b: edits.delete(b, b.children(one(b, kinds.Vent).id)[0].id),
    "no lungs or gills": lambda b: without(b, kinds.Lung),
    "no pump": lambda b: without(b, kinds.Pump),
    "no brain": lambda b: without(b, kinds.Brain),
    "no mouth": lambda b: without(b, kinds.Mouth),
    "no stomach": lambda b: without(b, kinds.Stomach),
    "no blood filter": lambda b: without(b, kinds.Filter),
    "no outlet for liquid": lambda b: changed(b, kinds.Vent, liquid=False),
    "gas that has no way out": lambda b: changed(changed(b, kinds.Vent, gas=False), kinds.Intestine, bacteria=1),
    "needs a conduit": lambda b: edits.set_blood(b, circulation="open"),
    "no transfer organ": lambda b: without(b, kinds.Transfer),
    "do not match": mismatched,
    "glands of both sexes": lambda b: changed(b, kinds.Transfer, method="self"),
    "tires at once": lambda b: changed(b, kinds.Lung, size=0.08),
    "little room for muscle": lambda b: changed(b, kinds.Intestine, size=8, length=2),
    "can hold up only": lambda b: changed(edits.scale(b, 2), Bone, muscle=0.1),
    "thicker legs, or water": lambda b: edits.scale(b, 40),
    "no legs": lambda b: edits.set_ranges(legless(b), 1, b.spine.ranges.as_class("fused")),
    "too stiff to step": stiff,
    "no knee": kneeless,
    "unmatched": lambda b: drop(b, "joint")[0],
    "far from its feet": lambda b: edits.replace(
        b, *(j.changed(at=0.04) for j in b.children(1) if isinstance(j, Joint))
    ),
    "wing loading": lambda _: edits.replace(starter("bird"), one(starter("bird"), Wing).scaled(0.4, 1)),
}


def legless(blueprint):
    return group_edits.delete(blueprint, group_edits.Group(frozenset(j.id for j in of_kind(blueprint, Joint))))


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_still_saves_is_named_points_at_a_part_and_is_mended_by_its_fix(living, words):
    faulty = FAULTS[words](living)
    assert creature_file.from_text(creature_file.to_text(faulty)) == faulty
    problem = next(problem for problem in report_card(faulty).problems if words in problem.sentence)
    assert faulty.find(problem.part) or words == "has no organs"
    assert problem.sentence not in [after.sentence for after in report_card(problem.mend(faulty)).problems]
    assert sum(words in p.sentence for p in report_card(problem.mend(faulty)).problems) < sum(
        words in p.sentence for p in report_card(faulty).problems
    )


def test_tubes_follow_their_organs_through_deleting_copying_parting_and_splitting(living):
    assert [tube.to for tube in of_kind(without(living, kinds.Nostril), Tube)].count(0) == 1
    parted = group_edits.break_symmetry(living, one(living, kinds.Lung).id)
    assert (len(of_kind(parted, kinds.Lung)), report_card(parted).problems) == (2, ())
    heads = report_card(path_edits.split(starter("serpent"), 1, 1, 2))
    assert heads.systems.world[ORGANS]["working"].all()
    clippings = group_edits.copy(living, group_edits.Group(frozenset([one(living, kinds.Lung).id])))
    assert not of_kind(group_edits.paste(edits.new_creature(), clippings, 1, vec(0.1, 0, 0.8)), Tube)
