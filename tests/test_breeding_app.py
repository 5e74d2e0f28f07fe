"""Generating, fractal flesh, breeding and evolving in the running app, by mouse."""

import numpy as np
import pytest

from oe.blueprint.formats import creature_file
from oe.editor.breeding.scene import BreedingScene
from oe.search.generators.plans import random_creature


def open_nursery(player):
    player.click("Nursery")
    player.wait_until(lambda: isinstance(player.app.scene, BreedingScene))
    player.wait(7)
    return player.app.scene


@pytest.mark.long
def test_a_generated_creature_is_browsed_to_opened_and_given_other_flesh(start_app):
    player = start_app()
    player.click("Generate")
    player.click("plan tangle")
    player.click("Next")
    player.click("generated 2")
    assert player.bench.blueprint == (tangle := random_creature(14, "tangle"))
    player.select(3)
    rough = np.asarray(player.screenshot(), int)[100:600, 300:950]
    player.click("Flesh tab")
    player.enter("flesh thickness", "2")
    player.click("On every bone")
    player.click("Lock")
    edited = player.bench.blueprint
    assert (edited.root.flesh.thickness, edited.part(3).locked) == (2, True)
    assert np.abs(np.asarray(player.screenshot(), int)[100:600, 300:950] - rough).mean() > 2
    assert creature_file.from_text(creature_file.to_text(edited)) == edited
    for _ in range(3):
        player.click("Undo")
    assert player.bench.blueprint == tangle


@pytest.mark.long
def test_breeding_by_eye_crosses_two_that_are_picked_and_keeps_what_is_locked(start_app, strider):
    player = start_app(strider)
    selection_page = open_nursery(player).selection_page
    player.click("lock 1")
    player.wait(6)
    first = [child.blueprint for child in selection_page.litter.offspring]
    assert len(set(first)) == 6
    player.click("offspring 0")
    player.click("offspring 4")
    player.click("Breed")
    assert selection_page.litter.parents == (first[0], first[4])
    player.click("edit 1")
    child = selection_page.litter.offspring[1].blueprint
    assert (player.app.scene, player.bench.blueprint) == (player.editor, child)
    assert child.spine == strider.spine.changed(locked=True)
    assert player.editor.document.unsaved


@pytest.mark.long
def test_a_run_is_started_slid_through_raced_and_its_champion_opened(start_app, strider):
    player = start_app(strider)
    evolution_page, evolution_job = open_nursery(player).evolution_page, player.app.router.evolution_job
    player.click("Evolve")
    player.enter("population", "4")
    player.enter("seed", "2")
    player.enter("generations", "2")
    player.click("Start")
    player.wait_for_workers(lambda: not evolution_job.is_busy)
    player.wait(2)
    player.click("Family tree")
    best = creature_file.load(evolution_job.evolution.folder.best)
    assert evolution_page.preview.runs[0].blueprint.name == best.name != strider.name
    player.drag("lineage", player.control("lineage") - (300, 0))
    assert evolution_page.preview.runs[0].blueprint.parts == strider.parts
    player.click("portrait 0")
    player.click("Race")
    player.wait(25, seconds=0.2)
    ancestor, champion = evolution_page.preview.distances
    assert champion > ancestor > 1
    player.click("Edit it")
    assert (player.app.scene, player.bench.blueprint) == (player.editor, best)
