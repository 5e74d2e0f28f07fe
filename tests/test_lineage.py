"""The lineage game with no window: mutation points, births, deaths, milestones and saving."""

import numpy as np
import pytest

from game.ecosystem import interventions
from game.lineage import line_file
from game.lineage.bearings import nearest_food
from game.lineage.designs import card_of, cost_of_design, founder_objections
from game.lineage.life import ERUPTS_AT, LITTER, Life, stock_swimmer
from game.lineage.milestones import reached_by
from game.lineage.mutation import POINTS
from oe.blueprint import castes, edits
from oe.blueprint.parts import Fin
from oe.core import files
from oe.core.elements import AIR, LAND
from oe.core.errors import InputError
from oe.physiology.fit import fit_organs
from scenarios import lineages
from scenarios.bodies import CATALOGUE, drop, of_kind
from scenarios.worlds import job_queue

MINNOW = stock_swimmer()


def points(after, before=MINNOW):
    return cost_of_design(before, after).total


@pytest.fixture
def life():
    """With no selection, so that no species needs further trials."""
    life = Life.found(MINNOW, 1, job_queue())
    life.sandbox.set_rules(life.sandbox.rules.changed(selection=False))
    life.save()
    return life


def mate(life):
    """Keeps the species from harm until the player has a brood."""
    while not life.has_mated:
        assert life.sandbox.time < 3000
        life.sandbox.animals["protected"] = life.sandbox.animals["species"] == life.line.species
        life.tick()
    life.sandbox.animals["protected"] = False


def reopened(life, line=None):
    return Life.resume(life.folder, line or line_file.load(life.folder), job_queue())


def test_a_change_costs_by_how_far_it_goes_and_colour_is_free():
    assert points(MINNOW) == points(MINNOW.changed(name="Red", coat=CATALOGUE.creature("strider").coat)) == 0
    small, large = (cost_of_design(MINNOW, edits.scale(MINNOW, factor)) for factor in (1.2, 1.44))
    assert large.total == pytest.approx(2 * small.total, abs=2) and large.size == large.total > 50
    fin = of_kind(MINNOW, Fin)[0]
    longer = [points(edits.replace(MINNOW, fin.scaled(factor, 1))) for factor in (1.3, 2.0)]
    assert 0 < longer[0] < longer[1] < POINTS
    assert 0 < points(edits.delete(MINNOW, fin.id)) < points(drop(MINNOW, "sprawled-leg")[0]) < POINTS
    assert points(CATALOGUE.creature("gecko")) > POINTS


def test_a_change_to_another_caste_is_paid_for_too():
    both = castes.add_caste(MINNOW)
    assert points(castes.with_active(edits.scale(both, 1.3)), castes.with_active(both)) > 30


@pytest.mark.parametrize(("name", "why"), [("strider", "budget"), ("tree", "animal"), ("fly", "100 g"), ("fish", "")])
def test_only_an_animal_within_the_budget_founds_a_line(name, why):
    said = " ".join(founder_objections(card_of(CATALOGUE.creature(name))))
    assert why in said and bool(said) == bool(why)


def test_the_next_generation_has_the_designed_body_and_the_player_is_one_of_it(life):
    with pytest.raises(InputError, match="no brood"):
        life.give_birth(MINNOW)
    mate(life)
    own, *others = life.report()
    assert own.species == life.line.species and any(other.after != other.before for other in others)
    with pytest.raises(InputError, match="more points"):
        life.give_birth(edits.scale(MINNOW, 2))
    born_at, larger = life.sandbox.time, edits.scale(MINNOW, 1.4)
    life.give_birth(larger)
    assert life.animal["age"] < 1 and not life.has_mated and life.line.generations[1].spent == points(larger)
    mate(life)
    young = life.kin[life.kin["born"] >= born_at]
    assert len(young) > LITTER and young["adult_mass"] == pytest.approx(card_of(larger).body.mass_kg)


def test_death_passes_to_a_relative_and_a_line_that_has_ended_can_go_back(life):
    mate(life)
    life.give_birth(MINNOW)
    life.save()
    first = life.line.now.animal
    interventions.cull(life.sandbox, np.array([first]))
    life.tick()
    assert life.line.now.animal != first and not life.animal["death"] and "relative" in life.news[-1].text
    interventions.cull(life.sandbox, life.kin["id"])
    life.tick()
    life.save()
    assert life.has_ended and reopened(life).has_ended
    again = reopened(life, life.line.back_to(1))
    assert again.animal["id"] == first and not again.has_ended
    (again := reopened(life, life.line.back_to(0))).save()
    assert (again.sandbox.time, len(again.line.generations), len(list(life.folder.glob("*.world")))) == (0, 1, 1)


def test_saving_and_resuming_changes_nothing(life):
    for _ in range(205):
        life.tick()
    life.save()
    twin = reopened(life)
    for each in (life, twin):
        mate(each)
    assert np.array_equal(life.sandbox.animals[["id", "place"]], twin.sandbox.animals[["id", "place"]])
    assert life.report() == twin.report()
    life.save()
    reopened(life).give_birth(MINNOW)


@pytest.mark.parametrize("writes", [0, 1])
def test_a_kill_while_saving_loses_a_generation_at_most(life, writes, monkeypatch):
    mate(life)
    life.give_birth(MINNOW)
    write, allowed = files.write_atomically, [None] * writes
    monkeypatch.setattr(files, "write_atomically", lambda *arguments: allowed.pop() or write(*arguments))
    with pytest.raises(IndexError):
        life.save()
    monkeypatch.setattr(files, "write_atomically", write)
    assert len((again := reopened(life)).line.generations) == 1 and not again.has_ended


def test_a_line_opens_though_the_save_at_its_last_birth_failed(life):
    mate(life)
    life.give_birth(MINNOW)
    life.tick()
    life.save()
    assert len(reopened(life).line.generations) == 2


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("line.lineage", lambda raw: raw[:-300], "ends too soon"),
        ("line.lineage", lambda raw: raw.replace(b'"version": 1', b'"version": 9'), "Update OE"),
        ("line.lineage", lambda raw: raw.replace(b'"species": ', b'"species": 9'), "not in its world"),
        ("line.lineage", lambda raw: raw.replace(b'"world": 1', b'"world": 7'), "7.world"),
        ("1.world", lambda raw: raw[:5000], "1.world"),
    ],
)
def test_a_damaged_line_is_refused_plainly_and_left_alone(life, name, damage, cause):
    (path := life.folder / name).write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        reopened(life)
    assert path.read_bytes() == damaged


@pytest.mark.long
def test_an_eruption_is_outlasted_only_outside_its_ring(life):
    for _ in range(2):
        mate(life)
        life.give_birth(MINNOW)
    life.save()
    for runs in (False, True):
        each = reopened(life)
        end, start = each.sandbox.time + ERUPTS_AT + 1, each.animal["place"].copy()
        while each.sandbox.time < end and not any("died" in news.text for news in each.news):
            each.animal["protected"] = each.animal["driven"] = True
            each.animal["place"] = start + (0, 30 * (runs and each.hazard is not None), 0)
            each.tick()
        assert ("eruption" in each.line.now.milestones) == runs


@pytest.mark.long
def test_a_swimmer_can_afford_legs_and_lungs_and_then_leaves_the_water(life):
    walker = drop(drop(MINNOW, "sprawled-leg", at=0.35)[0], "sprawled-leg", at=0.7)[0]
    for design in (walker, fit_organs(walker)):
        mate(life)
        life.give_birth(design)
    interventions.carry(life.sandbox, np.array([life.line.now.animal]), -100, 108)
    for _ in range(10):
        life.tick()
    assert life.line.milestones_of(2) == ["ashore"]


def test_milestones_are_for_where_the_animal_is_and_what_it_has_become(life):
    animal = life.animal
    assert reached_by(life.sandbox, animal) == []
    animal["mass"] = 60
    assert reached_by(life.sandbox, animal) == ["outgrown"]
    animal["mass"], animal["element"], animal["place"] = 1, AIR, (0, 250, 20)
    assert reached_by(life.sandbox, animal) == ["flight"]
    animal["element"], animal["place"] = LAND, (*life.sandbox.crater.places["Rim"][:2], 97)
    assert reached_by(life.sandbox, animal) == ["rim"]


def test_a_swimming_player_eats_weed_that_is_far_below(life):
    plants = life.sandbox.plants
    x, y, depth = plants["place"][plants["place"][:, 2].argmin()]
    assert depth < -3
    life.animal["place"], life.animal["gut"] = (x, y, -0.5), 0
    for _ in range(10):
        lineages.steer(life)
    assert life.animal["eaten"] > 0
    life.sandbox.close()


def test_the_food_mark_never_leads_a_fish_into_the_shallows(life):
    sandbox, animal = life.sandbox, life.animal
    for place in sandbox.plants["place"]:
        animal["place"] = place
        assert sandbox.crater.land.ground.height_at(*nearest_food(sandbox, animal)[:2]) < -animal["size"]


@pytest.mark.long
def test_a_player_who_follows_the_waymarks_eats_grows_up_and_mates(life):
    """With no hunters, since this player never flees."""
    first, others = life.line.now.animal, life.sandbox.living
    interventions.cull(life.sandbox, others["id"][life.sandbox.registry.body_types["hunts"][others["body_type"]]])
    while not life.has_mated and life.line.now.animal == first:
        lineages.steer(life)
    assert life.has_mated and life.animal["near"] and life.animal["stature"] == 1 and life.animal["eaten"] > 0
    life.sandbox.close()


@pytest.mark.long
def test_a_line_that_adapts_outlives_one_that_never_changes_in_four_worlds_of_five():
    """A small shoal can starve or linger by chance, so no one seed says much."""
    contests = [lineages.contest(seed) for seed in range(21, 26)]
    assert sum(contest.is_won for contest in contests) >= 4
