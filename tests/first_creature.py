"""A player's first minutes, from nothing to a walk. Run as a module, it plays them in a real window."""

import numpy as np

import oe
from game.app.application import App
from game.scenes.drive import DriveScene
from oe.body.components import BONES, LEGS
from oe.core import folders
from oe.editor.tools.grips import HandleGrip
from oe.mods.catalogue import load_catalogue
from oe.physiology.fit import new_animal
from scenarios.player import XdotoolPlayer


def play(player):
    bench = player.bench
    player.click("New")
    assert bench.blueprint == new_animal()

    neck = player.grip(lambda grip: isinstance(grip, HandleGrip) and grip.handle.number == 3)
    height = bench.blueprint.spine.points[3].z
    player.drag(neck, neck + (0, -50))
    assert bench.blueprint.spine.points[3].z > height + 0.1

    bare = np.asarray(player.screenshot())
    x, y = (player.control("base:leg") * player.app.input.scale).astype(int)
    assert bare[y - 35 : y + 15, x - 30 : x + 30].max() > 150, "the first part has no picture"
    player.drag("base:leg", player.on_part(1, 0.33, (1, 0, -0.2)))
    player.drag("base:foreleg", player.on_part(1, 0.7, (1, 0, -0.2)))
    player.click("Head tab")
    player.drag("base:head", player.on_part(1, 1))
    assert len(bench.world[LEGS]) == 4
    assert not bench.card.problems
    shin = bench.world[BONES]["part"][bench.world[LEGS]["last"][-1]]
    x, y = (player.on_part(shin, 0.5) * player.app.input.scale).astype(int)
    assert np.asarray(player.screenshot())[y, x, 1] > bare[y, x, 1] + 25

    player.enter("name", "Moss walker")
    player.press("control", "s")
    player.press("enter")
    built = bench.blueprint
    assert built.name == "Moss walker"
    assert oe.load(folders.library() / "Moss walker.creature") == built

    player.click("New")
    player.click("Library")
    player.wait(2)
    player.click("creature Moss walker")
    assert bench.blueprint == built

    player.click(player.on_part(shin, 0.5))
    left_as = (bench.selection, bench.camera.eye.tolist())
    drive = player.test_drive()
    start, heading = drive.mover.now["centre"].copy(), float(drive.mover.now["heading"])
    player.hold("w")
    player.wait(10, seconds=0.25)
    assert (drive.mover.now["centre"] - start)[:2] @ (-np.sin(heading), np.cos(heading)) > 1.2
    player.hold("a")
    player.wait(6, seconds=0.25)
    assert drive.mover.now["heading"] > heading + 0.5
    assert not drive.mover.status["falls"]
    player.release("a")
    player.release("w")

    player.press("tab")
    assert not isinstance(player.app.scene, DriveScene)
    assert (bench.blueprint, bench.selection, bench.camera.eye.tolist()) == (built, *left_as)


if __name__ == "__main__":
    app = App(load_catalogue().creature("strider"))
    play(XdotoolPlayer(app))
    app.close()
    print("played")
