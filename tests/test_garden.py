"""Plants in the running app, and their life in the crater."""

import numpy as np
import pytest

from game.crater.crater import load_crater
from game.crater.flora import KINDS, model, species_file
from game.crater.garden import SIZE, WITHERED, Garden
from game.crater.rocks import ROCKS
from game.crater.setup import MOST_SPOTS, Setup, SetupDocument
from game.scenes.planting import PlantingScene
from oe.blueprint import edits
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Foliage
from oe.core.errors import InputError
from oe.habitat.conditions import EARTH
from oe.render.layers import Layer
from oe.search.generators.plans import random_creature
from scenarios.bodies import CATALOGUE, of_kind

tree, mushroom = CATALOGUE.creature("tree"), CATALOGUE.creature("mushroom")


def after_a_while(plant, spot, conditions=EARTH):
    garden = Garden(load_crater())
    garden.plant(Setup().planted(plant, *spot).garden)
    for _ in range(180):
        garden.tick(0.5, conditions)
    return garden.plots[0].rows


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ROCKS])
def test_the_craters_own_flora_are_ordinary_plants_thinned_to_their_budgets(kind):
    assert creature_file.load(species_file(kind)).is_rooted
    for level, budget in zip(model(kind).levels, KINDS[kind].triangles, strict=True):
        assert 0 < len(level.triangles) < 1.8 * budget
        assert 0.7 < level.vertices["vertex"][:, 2].max() < 1.4


def test_a_planted_tree_withers_in_the_deep_or_the_dark_and_spreads_only_if_its_roots_sprout():
    places = load_crater().places
    meadow, deep = places["Meadow"][:2], places["The deep"][:2]
    assert after_a_while(tree, meadow)[:, WITHERED].tolist() == [0]
    assert after_a_while(tree, deep)[:, WITHERED].tolist() == [1]
    assert after_a_while(tree, meadow, EARTH.changed(daylight=0.02))[:, WITHERED].tolist() == [1]
    grove = after_a_while(edits.set_values(tree, 1, suckers=True), meadow)
    assert len(grove) > 4
    assert grove[:, SIZE].min() < grove[0, SIZE]


def test_a_fungus_needs_dead_matter_and_its_spores_take_only_where_there_is_some():
    crater = load_crater()
    ring = after_a_while(mushroom, crater.flora["tree"][0, :2] + 1)
    trees = np.vstack([crater.flora[kind] for kind in ("tree", "palm")])
    assert len(ring) > 4
    assert (np.linalg.norm(ring[:, None, :2] - trees[:, :2], axis=2) / trees[:, SIZE]).min(1).max() < 2
    assert after_a_while(mushroom, crater.places["Lava field"][:2])[:, WITHERED].tolist() == [1]


def test_a_full_bed_is_refused():
    setup = Setup()
    for k in range(MOST_SPOTS):
        setup = setup.planted(tree, k, 0)
    with pytest.raises(InputError, match="Dig some up"):
        setup.planted(tree, 0, 5)


@pytest.mark.long
def test_numbers_roots_and_the_leaf_editor_by_mouse(start_app, walker):
    player = start_app(walker)
    bench = player.bench
    player.click("Plant tab")
    player.enter("species", "12ab")
    assert "1 to 6 digits" in player.app.ui.notice
    player.enter("species", "4 134")
    assert bench.blueprint == random_creature(4134, "plant")
    player.select(2)
    player.click("Reroll number")
    player.enter("number", "55")
    assert bench.blueprint.part(2).code == 55
    player.click("Roots")
    player.enter("depth", "9 m")
    assert (bench.layer, bench.floor) == (Layer.SKELETON, pytest.approx(-9))
    player.click("Roots")

    player.click("Leaves tab")
    player.click("Draw a leaf")
    middle, editor = player.control("leaf box"), player.editor.dialogs.stack[-1]
    player.drag(middle + (0, 150), middle - (0, 150))
    assert "no area" in editor.note
    player.drag(middle + (0, 150), middle + (120, -100))
    assert "open" in editor.note
    player.click("Save leaf")
    player.drag("leaf:My leaf", player.on_part(2, 0.12))
    assert of_kind(bench.blueprint, Foliage)[-1].leaf == editor.leaf.value
    player.click("Size")
    player.enter("board height", "3 m")
    assert bench.card.body.height_m == pytest.approx(3, rel=0.01)


@pytest.mark.long
def test_a_plant_is_planted_dug_up_and_undone_and_is_there_and_solid_on_the_next_drive(start_app, strider):
    player = start_app(tree)
    app = player.app
    player.click("Plant it")
    player.wait_until(lambda: isinstance(app.scene, PlantingScene))
    for pixel in ((300, 520), (640, 470), (1000, 520)):
        player.click(pixel)
    player.click("Dig")
    before = np.asarray(player.screenshot()).astype(int)
    player.click((300, 520))
    assert len(app.router.crater_setup.setup.garden[0].spots) == 2
    assert (np.abs(np.asarray(player.screenshot()) - before)[:, :500].max(2) > 40).sum() > 5000
    player.press("control", "z")
    player.press("tab")
    (bed,) = SetupDocument.remembered(print).setup.garden
    assert (bed.plant, len(bed.spots)) == (tree, 3)
    player.editor.document.start(strider)
    drive = player.test_drive()
    spot = np.array((*bed.spots[1], drive.crater.land.ground.height_at(*bed.spots[1]) + 1))
    assert drive.simulation.land.clear_share(spot - (2, 0, 0), spot + (2, 0, 0)) < 0.5
    assert np.linalg.norm(drive.mover.now["centre"][:2] - spot[:2]) > 1.2
