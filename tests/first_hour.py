"""What a player and a modder do in their first hour, by mouse and keys alone."""

import itertools
import shutil
import sys
from pathlib import Path

import numpy as np

import oe
from game.app.application import App
from game.crater.setup import WATER_LEVELS
from game.scenes.sandbox.scene import SandboxScene
from oe.blueprint import castes
from oe.blueprint.parts import DigitEnd, Foot, Gill, Horn, Jaw, Tentacle, Tooth, Wing
from oe.body.components import LEGS
from oe.control.components import FLYING, SWIMMING
from oe.editor.lab.scene import LabScene
from oe.editor.tools.grips import HandleGrip
from oe.mods.gltf import read_model
from oe.physiology.species import map_of
from scenarios.bodies import CATALOGUE, EXAMPLE_MOD, of_kind
from scenarios.player import XdotoolPlayer


def bend_spine(player, point, by):
    grip = player.grip(lambda grip: isinstance(grip, HandleGrip) and (grip.part, grip.handle.number) == (1, point))
    player.drag(grip, grip + by)


def resize(player, measure, to):
    player.click("Size")
    player.enter(f"board {measure}", to)
    player.click("Done sizing")


def mend(player):
    """Takes each fix that the report card offers."""
    for _ in range(6):
        if player.bench.card.problems:
            player.click("problem 0")
            if "Fix" in player.app.ui.controls:
                player.click("Fix")
    assert [problem.sentence for problem in player.bench.card.problems] == []


def dragon(player, folder, look=lambda: None):
    bench = player.bench
    player.app.show_title()
    player.click("New creature")
    player.enter("name", "Ember")
    player.click(player.on_part(1, 0.5))
    bend_spine(player, 3, (10, -45))
    bend_spine(player, 0, (-70, 0))
    player.press("escape")
    player.drag("base:leg", player.on_part(1, 0.42, (1, 0, -0.2)))
    player.drag("base:foreleg", player.on_part(1, 0.72, (1, 0, -0.2)))
    player.click("Hands tab")
    for foot in of_kind(bench.blueprint, Foot):
        player.drag("base:talon-foot", player.on_part(foot.id, 0.3))
    player.click("Skull tab")
    player.drag("base:skull", player.on_part(1, 1))
    player.find("bat wing")
    player.click(player.on_part(1, 0.62, (0.7, 0, 0.7)))
    player.click("Paint tab")
    player.click("coat Tiger")
    player.click("Paint")
    player.drag(player.on_part(1, 0.3, (1, 0, 0.3)), player.on_part(1, 0.5, (1, 0, 0.3)))
    player.press("escape")
    look()
    assert all(of_kind(bench.blueprint, kind) for kind in (Jaw, Tooth, Wing, DigitEnd)) and len(bench.world[LEGS]) == 4
    assert any(mark.brush.effect == "paint" for part in bench.blueprint.parts for mark in part.marks)
    resize(player, "mass", "12 kg")
    player.menu("Edit", "Fit organs")
    assert "wing loading" in bench.card.problems[0].sentence
    mend(player)
    look()

    drive = player.test_drive()
    start = drive.mover.now["centre"].copy()
    player.hold("w")
    player.wait(12, 0.25)
    look()
    assert (
        np.linalg.norm(drive.mover.now["centre"] - start) > drive.mover.build["length"]
        and not drive.mover.status["falls"]
    )
    player.hold("space")
    player.wait(16, 0.25)
    assert drive.mover.status["mode"] == FLYING and not drive.mover.status["falls"]
    assert np.linalg.norm(drive.mover.now["velocity"]) > 10
    player.release("space")
    player.click("Launch")
    start = drive.mover.now["centre"].copy()
    player.wait(24, 0.25)
    look()
    assert drive.mover.status["mode"] == FLYING and drive.mover.now["centre"][2] > start[2] - 2
    assert np.linalg.norm(drive.mover.now["centre"] - start) > 50
    player.release("w")
    player.press("tab")

    player.click("Motion lab")
    player.arrive(LabScene)
    player.click("Train tab")
    player.enter("budget", "10")
    player.click("Train")
    player.wait_for_workers(lambda: player.app.router.training_job.result)
    look()
    job = player.app.router.training_job  # Its time is by the clock, so on a busy machine it may find nothing better.
    assert job.training.curve and bool(bench.blueprint.movement.skills) == ("improved" in job.result)
    player.click("Editor")
    player.export("3D model", folder / "ember.glb")
    assert len(read_model(folder / "ember.glb").triangles) > 20_000 and b'"fly"' in (folder / "ember.glb").read_bytes()


def deep_sea_animal(player, folder, look=lambda: None):
    bench = player.bench
    player.click("New")
    player.click("Paths tab")
    player.drag("base:sucker-arm", player.on_part(1, 0.8, (1, 0, 0)))
    player.click("Place tab")
    player.click("symmetry")
    player.click("symmetry radial")
    player.enter("count", "6")
    look()
    player.click("Wings tab")
    player.drag("base:tail-fin", player.on_part(1, 0.05))
    player.click("Head tab")
    player.drag("base:eye", player.on_part(1, 0.93, (0.8, 0, 0.5)))
    player.click("Organs tab")
    player.click("Respiratory tab")
    player.drag("base:gill", player.on_part(1, 0.62, (1, 0, 0)))
    look()
    mend(player)
    assert of_kind(bench.blueprint, Tentacle)[0].pattern == ("radial", 6) and of_kind(bench.blueprint, Gill)
    player.click("Skin")

    drive = player.test_drive()
    player.click("Crater")
    player.click("water_level deep")
    player.click("Crater")
    player.click("Go to")
    player.click("The deep")
    start = drive.mover.now["centre"].copy()
    player.hold("w")
    player.wait(3, 0.2)
    drive.simulation.advance(120)
    player.wait(3, 0.2)
    look()
    assert drive.mover.status["mode"] == SWIMMING and drive.mover.now["centre"][2] < WATER_LEVELS["deep"] - 50
    assert np.linalg.norm(drive.mover.now["centre"] - start) > 10
    assert not drive.simulation.vitals["death"][0] and drive.simulation.vitals["oxygen"][0] > 0.5


def two_castes(player, folder, look=lambda: None):
    bench = player.bench
    player.click("Add caste")
    mend(player)
    player.click("Paint tab")
    player.click("coat Leopard")
    player.click("Behaviour")
    player.enter("caste name", "Bull")
    player.click("New map")
    middle = player.control("map")
    for kind, place in (
        ("sight", (-200, -120)),
        ("mate", (150, -120)),
        ("smell", (-200, 0)),
        ("eat", (150, 0)),
        ("wander", (150, 120)),
    ):
        player.drag(f"add {kind}", middle + place)
    player.click("node 1")
    player.click("of")
    player.click("of mate")
    player.drag("out 1", "node 2")
    player.drag("out 3", "node 4")
    look()
    own_map = map_of(bench.blueprint)
    assert "flaw 0" not in player.app.ui.controls and len(own_map.nodes) == 5
    player.click("Editor")

    player.menu("World", "Sandbox")
    player.arrive(SandboxScene)
    player.click("Empty")
    scene = player.arrive(SandboxScene)
    world = scene.sandbox
    player.click("Add yours")
    player.enter("count", "16")
    player.click(np.array(player.app.ui.screen.middle) + (0, 40))
    player.wait_for_workers(lambda: len(world.animals) == 16)
    player.press("escape")
    player.click("64x")
    player.wait_until(lambda: player.wait(1, 0.3) or world.living["generation"].max() > 0)
    player.click("Pause")
    young = world.living[world.living["generation"].argmax()]
    scene.view.go_to(young["place"])
    player.wait(3)
    player.click(scene.view.camera.project(young["place"]))
    look()
    assert scene.view.animal["generation"] > 0
    player.click("Open in editor")
    player.click("Discard")
    look()
    assert player.app.scene is player.editor
    assert [map_of(body) == own_map for body in castes.castes_of(bench.blueprint)] == [False, True]


def modded_horn(player, folder, look=lambda: None):
    bench = player.bench
    shutil.copy(EXAMPLE_MOD / "meshes" / "horn.glb", folder / "Twisted horn.glb")
    player.menu("File", "Mods")
    player.click("Part from a mesh")
    player.answer("file name", str(folder / "Twisted horn.glb"))
    look()
    player.click("Close")
    player.drag("twisted-horn:twisted-horn", player.on_part(1, 0.62, (0.5, 0, 0.8)))
    look()
    assert [horn for horn in of_kind(bench.blueprint, Horn) if horn.origin]
    player.export("Card", folder / "gift.png")
    made = bench.blueprint
    player.click("New")
    player.click("Discard")
    player.press("control", "o")
    player.answer("file name", str(folder / "gift.png"))
    assert bench.blueprint == made == oe.load(folder / "gift.png") and not bench.card.problems


if __name__ == "__main__":  # In a real window, with a picture of each stage: python -m tests.first_hour dragon FOLDER
    play, folder, numbers = globals()[sys.argv[1]], Path(sys.argv[2]), itertools.count()
    player = XdotoolPlayer(App(CATALOGUE.creature("strider")))
    try:
        play(player, folder, lambda: player.screenshot().save(folder / f"{play.__name__}-{next(numbers)}.png"))
    finally:
        player.app.close()
    print("played")
