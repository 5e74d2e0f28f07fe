"""Visits every scene at one quality with no window, and prints what was drawn as JSON. `test_display.py` runs this."""

import json
import sys
from pathlib import Path

import numpy as np
from panda3d.core import load_prc_file_data

from game.app.application import App
from game.scenes.arena import ArenaScene
from game.scenes.challenges.list_scene import ChallengeList
from game.scenes.challenges.try_scene import TryScene
from game.scenes.planting import PlantingScene
from game.scenes.sandbox.scene import SandboxScene
from oe.core.panda_config import configure
from oe.editor.behaviour.scene import BehaviourScene
from oe.editor.breeding.scene import BreedingScene
from oe.editor.lab.scene import LabScene
from oe.render.layers import Layer, Style
from oe.render.quality import Quality
from scenarios.bodies import CATALOGUE
from scenarios.player import Player


def visit(player):
    """Yields the name of each view, once it is on the screen."""
    app, bench = player.app, player.bench
    for bench.layer in reversed(Layer):
        yield f"editor {bench.layer}"
    for bench.style in reversed(Style):
        yield f"editor {bench.style}"
    app.show_title()
    yield "title"
    for action, scene in (("Motion lab", LabScene), ("Nursery", BreedingScene), ("Behaviour", BehaviourScene)):
        yield go_to(player, action, scene)
    yield go_to(player, "Arena", ArenaScene)
    app.ecosystem_router.sandbox(app.ecosystem_router._empty)
    scene = player.arrive(SandboxScene)
    player.click("Add yours")
    player.click(np.array(app.ui.screen.middle) + (0, 40))
    player.wait_for_workers(lambda: len(scene.sandbox.animals))
    scene.view.go_to(scene.sandbox.living[0]["place"])
    scene.picture.animal_renderer.models.make(scene.sandbox.registry.bodies[0])
    yield "Sandbox"
    yield go_to(player, "Challenges", ChallengeList)
    player.click("challenge haul")
    player.click("Try it")
    player.arrive(TryScene)
    yield "a challenge"
    app.show_banner(None)
    for name in ("human", "fish"):
        app.edit()
        player.editor.document.start(CATALOGUE.creature(name))
        player.wait(2)
        player.test_drive()
        yield f"driving {name}"
    app.edit()
    player.editor.document.start(CATALOGUE.creature("tree"))
    yield "editor tree"
    yield go_to(player, "Plant it", PlantingScene)


def go_to(player, action, scene):
    player.app.edit()
    player.wait(2)
    player.app.ui.keys.request(action)
    player.arrive(scene)
    return action


def main(quality, folder):
    configure()
    load_prc_file_data("", "gl-check-errors true\ngl-validate-shaders true")
    app = App(CATALOGUE.creature("strider"), quality=Quality(quality), size=(640, 360), offscreen=True)
    player, colours = Player(app), {}
    for name in visit(player):
        picture = player.screenshot()
        picture.save(Path(folder, f"{name}.png"))
        colours[name] = len(picture.crop((160, 70, 480, 290)).getcolors(10**6))
    print(json.dumps({"version": app.output.get_gsg().get_driver_version(), "colours": colours}))
    app.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
