"""Castes and behaviour maps, as data: their edits, their files and what is reported about them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oe.analysis.card import report_card
from oe.blueprint import behaviour, castes, edits
from oe.blueprint.behaviour import KINDS, BehaviourMap, Node, map_edits
from oe.blueprint.behaviour.map_order import put_in_order
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Brain, Eye, Transfer
from oe.core.errors import InputError
from oe.physiology.faculties import runnable_map
from oe.physiology.species import map_of, systems_of, wild_castes
from scenarios.bodies import CATALOGUE, of_kind


def sentences(blueprint):
    return " ".join(problem.sentence for problem in report_card(blueprint).problems)


def plan_of(*nodes):
    return BehaviourMap(name="Test", nodes=tuple(Node(id=k + 1, kind=n[0], inputs=n[1:]) for k, n in enumerate(nodes)))


def test_a_new_caste_is_a_copy_that_is_edited_by_itself_and_saves(strider):
    two = edits.scale(castes.add_caste(strider), 2)
    first, second = castes.castes_of(two)
    assert first == strider
    assert second.parts == edits.scale(strider, 2).parts
    assert creature_file.from_text(creature_file.to_text(two)) == two
    assert castes.with_active(castes.with_active(two), two.caste.id) == two
    assert castes.remove_caste(two) == strider


def test_castes_have_limits_and_names_of_their_own(strider):
    for _ in range(7):
        strider = castes.add_caste(strider)
    with pytest.raises(InputError, match="at most 8"):
        castes.add_caste(strider)
    with pytest.raises(InputError, match="Another caste"):
        castes.rename_caste(strider, "caste 2")
    with pytest.raises(InputError, match="Only an animal"):
        castes.add_caste(CATALOGUE.creature("tree"))
    with pytest.raises(InputError, match="nearest is 'queen'"):
        castes.with_active_named(CATALOGUE.creature("ant"), "quen")


def test_the_card_says_when_the_needed_castes_cannot_breed_and_can_fix_it(strider):
    two = castes.set_caste(castes.add_caste(strider), needed=True)
    (problem,) = report_card(two).problems
    assert "needed castes (Adult, Caste 2) cannot breed" in problem.sentence
    pair = problem.mend(two)
    assert not sentences(pair)
    assert "do not match" in sentences(edits.set_values(pair, of_kind(pair, Transfer)[0].id, method="pollen"))
    assert "no share of births" in sentences(castes.set_caste(pair, share=0))


def test_the_ant_has_three_sound_castes_and_only_two_are_needed():
    bodies = castes.castes_of(ant := CATALOGUE.creature("ant"))
    assert {b.caste.name: b.caste.needed for b in bodies} == {"Worker": False, "Queen": True, "Drone": True}
    cards = [report_card(castes.with_active(ant, body.caste.id)) for body in bodies]
    assert [card.physique.sexes for card in cards] == [[], ["female"], ["male"]]
    assert not any(card.problems for card in cards)
    assert "cannot breed" in sentences(castes.set_caste(castes.with_active_named(ant, "drone"), needed=False))


def test_one_body_of_one_sex_has_both_in_the_wild(strider):
    assert [report_card(body).physique.sexes for body in wild_castes(strider)] == [["female"], ["male"]]


@pytest.mark.parametrize(
    ("name", "body"),
    [("grazer", "strider"), ("predator", "raptor"), ("shoal", "fish"), ("flock", "bird"), ("colony", "ant")],
)
def test_a_stock_map_runs_whole_in_the_body_that_it_is_for(name, body):
    plan = CATALOGUE.behaviours[name]
    blueprint = CATALOGUE.creature(body)
    assert map_of(blueprint) == plan
    order = runnable_map(systems_of(blueprint), plan)
    assert not order.flaws
    assert len(order.nodes) == len(plan.nodes)


@pytest.mark.parametrize(
    ("nodes", "said", "running"),
    [
        ([("any", 2), ("any", 1), ("rest", 2)], "is in a loop", [3]),
        ([("not", 1), ("rest", 1)], "is in a loop", [2]),
        ([("hunger",), ("wander",)], "loose end: it feeds nothing", [2]),
        ([("above",), ("rest", 1)], "loose end: nothing feeds it", [1, 2]),
        ([("rest", 9)], "loose end: its wire from node 9", [1]),
        ([("sigth",), ("seek", 1)], "'sigth' is not a known node. The nearest is 'sight'", [2]),
        ([("hunger",), ("flee", 1)], "nothing to aim at", [1, 2]),
    ],
)
def test_a_flawed_map_is_reported_and_saves_whole(strider, nodes, said, running):
    blueprint = castes.set_caste(strider, behaviour=(plan := plan_of(*nodes)))
    assert said in sentences(blueprint)
    assert [node.id for node in put_in_order(plan).nodes] == running
    assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint


@given(st.lists(st.tuples(st.sampled_from([*KINDS, "odd"]), st.lists(st.integers(1, 14), max_size=4)), max_size=12))
def test_any_map_has_an_order_in_which_no_node_waits_on_a_later_one(nodes):
    order = [*put_in_order(plan_of(*((kind, *inputs) for kind, inputs in nodes))).nodes]
    for k, node in enumerate(order):
        assert not {*node.inputs} & {later.id for later in order[k:]}


def test_senses_need_their_parts_and_a_map_needs_room_in_the_brain(strider):
    grazer = castes.set_caste(strider, behaviour=CATALOGUE.behaviours["grazer"])
    assert "'sight of food' node needs an eye" in sentences(edits.delete(grazer, of_kind(grazer, Eye)[0].id))
    dull = edits.set_values(grazer, of_kind(grazer, Brain)[0].id, size=0.4)
    assert "no room to flee" in sentences(dull)
    assert {"wander", "eat"} <= {node.kind for node in runnable_map(systems_of(dull), map_of(dull)).nodes}


def test_an_edit_of_a_shared_map_reaches_every_caste_that_shares_it():
    ant = castes.set_caste(
        castes.with_active_named(CATALOGUE.creature("ant"), "drone"), behaviour=CATALOGUE.behaviours["grazer"]
    )
    old = map_of(queen := castes.with_active_named(ant, "queen"))
    edited = castes.set_map(queen, old, new := map_edits.add_node(old, "rest", 0, 0))
    assert [map_of(body) == new for body in castes.castes_of(edited)] == [True, True, False]


def test_a_map_is_a_file_of_its_own_and_a_wrong_one_is_refused_by_place(tmp_path):
    path, plan = tmp_path / "my map.behaviour", CATALOGUE.behaviours["flock"]
    behaviour.FORMAT.save(plan, path)
    assert behaviour.FORMAT.load(path) == plan
    document = json.loads(path.read_text())
    document["nodes"][2]["treshold"] = 0.5
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"my map.behaviour: at nodes\[2\].*'threshold'"):
        behaviour.FORMAT.load(path)
