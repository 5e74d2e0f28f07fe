"""Following evolution in the sandbox by mouse: the tools, the log, the tree of life, skips and experiments."""

import numpy as np
import pytest

from game.ecosystem import recipes
from game.ecosystem.evolution.traits import TRAIT_KEYS
from game.ecosystem.genes.genome import GENES
from game.ecosystem.rules import ClimateChange
from game.scenes.sandbox import graphs, inspector
from game.scenes.sandbox.history.colouring import RAMP
from game.scenes.sandbox.history.comparison import STEPS
from game.scenes.sandbox.history.skip_dialogs import SummaryDialog
from game.scenes.sandbox.scene import SandboxScene
from oe.core import folders
from oe.habitat.conditions import EARTH
from scenarios.worlds import MEADOW, split_off, world_of
from tests.test_sandbox_app import in_sandbox

NECK = GENES.index("neck")


@pytest.fixture
def watching(start_app, strider, monkeypatch):
    """Opens a world, paused. The window is not drawn."""

    def open_world(world):
        player, scene = in_sandbox(start_app, strider, world)
        monkeypatch.setattr(player.app.window, "draw", lambda: None)
        scene.paused = True
        return player, scene

    return open_world


def clicks(player, *controls):
    for control in controls:
        player.click(control)


def test_a_census_is_spread_over_another_axis_with_nothing_lost():
    world = world_of(("strider", 40), variation=1)
    edges = np.array([0, np.median(world.animals["genes"][:, NECK]), 4])
    shares = graphs.spread_over(world.records.census, TRAIT_KEYS.index("neck"), edges)[0]
    assert shares.sum() == pytest.approx(1) and shares == pytest.approx((0.5, 0.5), abs=0.06)


@pytest.mark.parametrize(("celsius", "word"), [(-150, "freezing"), (-15, "cold"), (15, "at ease"), (38, "hot")])
def test_the_inspector_says_how_the_weather_feels(celsius, word):
    world = world_of(("strider", 1), seasons=0)
    world.set_conditions(EARTH.changed(air=EARTH.air.adjusted("temperature", celsius)))
    world.advance(0.5)
    assert inspector.comfort(world.animals[0])[0] == word


@pytest.mark.long
def test_each_tool_acts_under_its_ring_as_one_step_to_undo(watching):
    player, scene = watching(world := world_of(("strider", 12), variation=1))
    undos, scene.palette.radius = player.app.ecosystem_router.document.undos, 0.5
    scene.view.survey(np.array(MEADOW), 30)
    player.wait(2)

    def under(row):
        x, y, _ = world.animals["place"][row]
        return scene.view.camera.project(np.array([x, y, world.crater.land.ground.height_at(x, y)]))

    player.click("Protect")
    player.drag(under(0), under(1), drop=False)
    player.press("escape")
    player.release("mouse1")
    assert not world.animals["protected"].any() and not undos
    player.drag(under(0), under(1))
    assert world.animals["protected"][:2].all() and len(undos) == 1
    clicks(player, "Take off", under(0), "Irradiate", under(2), "Feed", under(3), "Cull", under(1))
    assert "never culled" in player.app.ui.notice and len(undos) == 4
    animals = world.animals
    assert not animals["protected"][0] and animals["irradiated"][2] and animals["fat"][3] == animals["fat_capacity"][3]
    clicks(player, under(4), "Carry", under(5), (640, 200))
    assert world.animals["death"][4] and np.abs(under(5) - (640, 200)).max() < 15

    necks = world.living["genes"][:, NECK]
    clicks(player, "Cull", "tool species", "tool species Strider", "cull end", "cull end Top", "cull trait")
    clicks(player, "cull trait by reach", "Cull share")
    assert len(necks) - len(world.living) in (2, 3) and "top 25% by reach" in player.app.ui.notice
    clicks(player, "Water", "Raise", "Climate", "Ice age", "Volcano", "Set it off")
    conditions = world.setup.conditions
    assert (conditions.water_level, conditions.air.temperature, world.pasture.ground.lava.max()) == (1, -10, 1)
    clicks(player, *["Undo"] * 10)
    assert not undos and world.setup.conditions == EARTH and not world.pasture.ground.lava.any()
    assert len(world.living) == 12 and not world.animals["protected"].any()


@pytest.mark.long
def test_the_world_is_followed_by_colour_log_and_life_story_and_keeps_its_own_climate(watching, monkeypatch):
    player, scene = watching(world := world_of(("strider", 10), variation=1, max_population=10))
    player.control("cap 0")
    clicks(player, "graphed trait", "graphed trait Reach", "Colour by trait")
    tints, reaches = scene.picture.animal_renderer.tints, world.animals["adult_highest_bite"]
    assert np.allclose([tints[reaches.argmin() + 1], tints[reaches.argmax() + 1]], RAMP[[0, -1]])
    player.control("legend")

    player.click("species 0")
    followed, world.forecast = scene.view.chosen, (ClimateChange(at=0, temperature=5),)
    scene.view.animal["age"], place = 1000, scene.view.animal["place"][:2].copy()
    player.click("64x")
    player.wait_until(lambda: world.time > 11)
    player.click("Pause")
    player.control("life story")
    assert world.setup.conditions.air.temperature == 5
    scene.view.go_to(np.zeros(3))
    clicks(player, "Log tab", "log filter", "log filter Those you watched", "event 0")
    assert np.abs(scene.view.orbit.target[:2] - place).max() < 1
    clicks(player, "Export", "Export Events")
    player.answer("file name", "log")
    assert f"Strider {followed} died of old age" in (folders.worlds() / "log.csv").read_text("utf-8")

    monkeypatch.setattr(world.registry.job_queue, "is_behind", lambda time: True)
    assert "waiting" not in player.app.ui.controls
    player.click("Pause")
    player.control("waiting")


@pytest.mark.long
def test_a_skip_is_summed_up_and_the_tree_shows_a_founder_beside_its_descendant(watching):
    player, scene = watching(world := world_of(("strider", 16)))
    began, dialogs = world.time, player.editor.dialogs.stack
    clicks(player, "Skip ahead", "Skip", "Stop")
    assert world.time > began
    player.click("Turn time back")
    assert world.time == began
    player.click("Skip ahead")
    player.enter("generations", "1")
    player.click("Skip")
    world.animals["genes"][:, GENES.index("size")] = 1.4
    player.wait_until(lambda: isinstance(dialogs[-1], SummaryDialog))
    assert world.living["generation"].mean() >= 1 and "heavier" in " ".join(dialogs[-1].outcomes[0].changes)

    split_off(world, 0, world.living["id"][:4], legs=0.7)
    player.click("See the tree")
    player.wait(3)
    stills = scene.tree.comparison.stills
    assert "heavier" in " ".join(scene.tree.changes) and set(stills) == {0, STEPS}
    player.click("between")
    assert set(stills) == {0, STEPS // 2, STEPS}
    areas = [_orange_pixels(stills[step]) for step in sorted(stills)]
    assert areas == sorted(areas) and areas[2] > 1.4 * areas[0]
    clicks(player, "branch 1", "Go to one")
    assert scene.view.animal["species"] == 1 and not scene.tree.shown


def _orange_pixels(texture):
    blue, _, red, _ = np.frombuffer(texture.get_ram_image(), np.uint8).reshape(-1, 4).astype(int).T
    return (red > blue + 50).sum()


@pytest.mark.long
def test_an_experiment_and_its_control_start_with_the_graphs_on_their_trait(watching):
    player, _ = watching(world_of())
    counts = []
    for control in ("Start moths", "Control moths"):
        clicks(player, "Experiments", control)
        scene = player.arrive(SandboxScene)
        assert TRAIT_KEYS[scene.graphs.trait] == recipes.experiment("moths").trait
        counts.append(len(scene.sandbox.registry.species))
    assert counts[0] == counts[1] + 1
