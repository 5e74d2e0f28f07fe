"""Castes, the behaviour editor, the sandbox and the arena, by mouse and keys."""

import numpy as np
import pytest
from imgui_bundle import imgui

from game.ecosystem import world_file
from game.scenes.arena import ArenaScene
from game.scenes.sandbox import animated_model, inspector
from game.scenes.sandbox.document import AUTOSAVE_SECONDS, autosaves
from game.scenes.sandbox.scene import SandboxScene
from oe.blueprint import behaviour, castes
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Lung
from oe.body.components import BONES
from oe.body.reduction import hip_vertebrae
from oe.core import folders
from oe.geometry.frames import rigid_motions
from oe.physiology.species import map_of
from oe.render.quality import Quality
from oe.sim import EASY_RUN, Keys
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.worlds import MEADOW, empty_world, minded, world_of


def in_sandbox(start_app, blueprint, world):
    player = start_app(blueprint, quality=Quality.LOW)
    player.app.ecosystem_router.document.adopt(world)
    player.click("World")
    player.click("World > Sandbox")
    return player, player.arrive(SandboxScene)


@pytest.mark.long
def test_castes_are_added_edited_shared_out_undone_and_saved(start_app, strider, tmp_path):
    player = start_app(strider, path=tmp_path / "pair.creature")
    bench = player.bench
    player.click("Add caste")
    player.click("problem 0")
    player.click("Fix")
    assert not bench.card.problems
    player.click("Behaviour")
    player.enter("caste name", "Bull")
    player.enter("share", "3")
    player.click("needed")
    player.press("control", "z")
    player.click("Save")
    player.click("Editor")
    player.click("caste 1")
    assert bench.blueprint.parts == strider.parts
    assert not player.editor.document.unsaved
    saved = castes.castes_of(creature_file.load(tmp_path / "pair.creature"))
    assert [(b.caste.name, b.caste.share, b.caste.needed) for b in saved] == [("Adult", 1, True), ("Bull", 3, True)]


@pytest.mark.long
def test_a_map_is_wired_by_mouse_saved_and_given_to_another_caste(start_app):
    player = start_app(CATALOGUE.creature("ant"))
    bench = player.bench
    player.press("b")
    player.click("New map")
    player.click("add smell")
    player.drag("add flee", player.control("map") + (200, 60))
    assert "flaw 1" in player.app.ui.controls
    player.drag("out 1", "node 2")
    assert "flaw 0" not in player.app.ui.controls
    player.click("node 1")
    player.click("of")
    player.click("of stranger")
    before = map_of(bench.blueprint)
    assert [(node.title, node.inputs) for node in before.nodes] == [("smell of stranger", ()), ("flee", (1,))]
    player.drag("node 2", player.control("node 2") + (0, 90))
    assert map_of(bench.blueprint).nodes[1].y > before.nodes[1].y
    player.click("wire 1 2")
    player.press("delete")
    assert not map_of(bench.blueprint).nodes[1].inputs
    for _ in range(2):
        player.click("Undo")
    assert map_of(bench.blueprint) == before
    player.click("Save map")
    player.control("file name")
    player.type("shy")
    player.press("enter")
    assert behaviour.FORMAT.load(folders.behaviours() / "shy.behaviour") == before
    player.click("caste 3")
    player.click("maps")
    player.click("map shy (yours)")
    assert [map_of(body) == before for body in castes.castes_of(bench.blueprint)] == [True, False, True]


@pytest.mark.long
def test_a_species_is_released_watched_steered_saved_and_opened_in_the_editor(start_app, strider):
    player, scene = in_sandbox(start_app, strider, world := empty_world())
    player.click("Pause")
    bare = np.asarray(player.screenshot(), float)
    player.click("Add yours")
    player.enter("count", "4")
    player.click((640, 400))
    player.wait_for_workers(lambda: len(world.animals) == 4)
    player.press("escape")
    player.click("Undo")
    assert not len(world.animals)
    player.click("Redo")
    scene.picture.animal_renderer.models.make(world.registry.bodies[0])
    assert (np.abs(np.asarray(player.screenshot(), float) - bare)[300:480, 500:780].max(2) > 50).sum() > 300

    player.click(scene.view.camera.project(world.animals["place"][2]))
    assert scene.view.chosen == 3
    card = imgui.internal.find_window_by_name("world")
    assert card.pos.y + card.size.y <= player.app.ui.controls["mind"].y
    lit, obeyed = inspector.active_nodes(world, world.animals[2])
    assert {map_of(strider).find(node).kind for node in lit} >= {"hunger", map_of(strider).find(obeyed).kind}

    player.click("Take control")
    player.wait_for_workers(lambda: 3 in world.nearby.reports)
    heading = world.animals["heading"][2]
    player.hold("a")
    player.wait(8, 0.25)
    player.release("a")
    assert world.animals["heading"][2] > heading + 0.7
    player.hold("w")
    player.wait(2, 0.1)
    assert world.animals["effort"][2] == pytest.approx(EASY_RUN)
    player.click("Walk")
    player.wait(2, 0.1)
    assert world.animals["effort"][2] == 0
    player.release("w")
    player.press("escape")

    player.click("64x")
    began = world.time
    player.wait(4, 0.1)
    assert world.time > began + 10
    player.click("Pause")
    player.click("Rules tab")
    player.enter("mutation", "80%")
    player.click("Crater")
    player.click("air thin")
    assert (world.rules.mutation, world.setup.conditions.air.density) == (0.8, 0.3)
    player.click("Undo")
    assert world.setup.conditions.air.density > 1
    player.click("Crater")
    player.click("Save")
    player.control("file name")
    player.type("mine")
    player.press("enter")
    assert len(world_file.load(folders.worlds() / "mine.world", world.registry.job_queue).animals) == len(world.animals)

    world.animals["genes"][2, 0] = 1.5
    player.click("Creature tab")
    player.click("Open in editor")
    assert player.app.scene is player.editor
    assert of_kind(player.bench.blueprint, Lung)[0].size == pytest.approx(1.5 * of_kind(strider, Lung)[0].size)
    assert len(autosaves()) == 1


@pytest.mark.long
def test_a_new_species_is_modelled_in_the_worker_and_an_autosave_holds_the_world_as_it_was(
    start_app, strider, monkeypatch
):
    player, scene = in_sandbox(start_app, strider, world := empty_world())
    player.bench.worker.on = True
    monkeypatch.setattr(animated_model, "make_lod_model", lambda *_: pytest.fail("It was made in this process."))
    world.release(strider, 3, *MEADOW)
    player.wait_for_workers(lambda: scene.picture.animal_renderer.models.made)
    document, ticks = player.app.ecosystem_router.document, world.ticks
    document.tick(AUTOSAVE_SECONDS + 1, running=True)
    world.release(strider, 2, *MEADOW)
    player.wait_until(autosaves)
    saved = world_file.load(autosaves()[0], world.registry.job_queue)
    assert (len(saved.animals), saved.ticks) == (3, ticks)


@pytest.mark.long
def test_no_bone_jumps_on_screen_at_a_hand_over(start_app, strider):
    player, scene = in_sandbox(start_app, strider, world := world_of((minded(strider, ("wander", (), {})), 1)))
    herds, places, kinds = scene.picture.animal_renderer, [], []
    figure = herds.models.make(world.registry.bodies[0])
    scene.view.choose(1, follow=True)
    player.wait(2)
    for room in (0, 0, 1, 0, 1):
        world.nearby.focus.room = room
        for step in range(18):
            world.tick() if step % 3 == 0 else None
            shown = herds.show(world, (step % 3 + 1) / 3, scene.view.camera, np.zeros(3))
            turns, shifts = rigid_motions(shown[1][0].astype(float))
            places.append(
                (turns @ figure.likeness.world[BONES]["start"][..., None])[..., 0] + shifts + shown[1][1] * (0, 0, 1)
            )
            kinds.append(1 in world.nearby.reports)
    rump = hip_vertebrae(figure.likeness.world).min()  # The tail, behind it, flicks faster than any stride.
    jumps, switches = np.abs(np.diff(places, axis=0))[36:, rump:].max((1, 2)), np.diff(kinds)[36:]
    assert switches.sum() == 3
    assert jumps[switches].max() <= jumps[~switches].max()


@pytest.mark.long
def test_a_rival_joins_the_arena_and_the_player_races_it(start_app, strider):
    player = start_app(strider, quality=Quality.LOW)
    player.click("World")
    player.click("World > Arena")
    player.arrive(ArenaScene)
    for control in ("Race", "mind 0", "mind 0"):
        player.click(control)
        scene = player.arrive(ArenaScene)
    player.click("Add yours")
    scene = player.arrive(ArenaScene)
    assert [mind for _, mind in scene.match.entrants] == ["You", "Contender", "Contender"]
    player.click("Start")
    player.hold("s")
    player.wait(10, 0.25)
    assert scene.arena.progress[0] < 0 < 0.03 < scene.arena.progress[1:].min()
    player.release("s")
    player.hold("w")
    assert scene.arena.keys.effort == EASY_RUN
    player.click("Walk")
    assert scene.arena.keys == Keys(forward=1)
    player.click("Editor")
    assert player.app.scene is player.editor
