"""The time that a frame takes in every scene of the real app, on whatever OpenGL this machine has.

    python -m benchmarks.frames [SCENE...] [--quality low high] [--window] [--pictures FOLDER]

Each frame steps the game by 1/60 s and is drawn anew, at 1280x720 with no vertical sync. The mean ends with reading
the picture back, so it includes work that the driver had queued. The pictures are for comparing drivers.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from panda3d.core import ConfigVariableBool

from game.app.application import App
from game.app.capture import picture_of
from game.challenges.loading import load_challenge
from game.ecosystem import recipes
from game.ecosystem.arena import Match
from game.lineage.life import stock_swimmer
from game.scenes.arena import ArenaScene
from game.scenes.challenges.try_scene import TryScene
from game.scenes.lineage.life_scene import LifeScene
from game.scenes.sandbox.scene import SandboxScene
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.core.panda_config import configure
from oe.editor.breeding.scene import BreedingScene
from oe.editor.lab.scene import LabScene
from oe.mods.catalogue import load_catalogue
from oe.render.layers import Layer, Style
from oe.render.quality import Quality
from scenarios.player import Player

SIZE, STEP = (1280, 720), 1 / 60  # pixels, and seconds
WARM_FRAMES = 10  # These are not timed, since shaders are compiled in them.
EachFrame = Callable[[], None] | None  # What keeps a view moving that would otherwise be still, and not redrawn.


def starter(name: str) -> Blueprint:
    return load_catalogue().creature(name)


def editor(
    player: Player, name: str = "strider", layer: Layer = Layer.SKIN, style: Style = Style.NATURAL, pelt: str = ""
) -> EachFrame:
    player.editor.document.start(edits.set_pelt(starter(name), grows=pelt, length=0.6) if pelt else starter(name))
    player.bench.layer, player.bench.style = layer, style
    player.wait(2)
    player.wait_until(lambda: player.editor.bench.skin_mesher.is_fine and not player.editor.thumbnails.busy)
    return lambda: player.bench.camera.orbit(0.2, 0)


def title(player: Player) -> EachFrame:
    editor(player)
    player.app.show_title()
    return None


def behaviour(player: Player) -> EachFrame:
    editor(player, "ant")
    player.app.router.behaviour()
    return None


def lab(player: Player) -> EachFrame:
    editor(player)
    player.app.router.lab()
    player.arrive(LabScene)
    return None


def nursery(player: Player) -> EachFrame:
    editor(player)
    player.app.router.breeding()
    player.arrive(BreedingScene)
    player.wait(30)
    return None


def drive(player: Player, name: str, place: str = "") -> EachFrame:
    editor(player, name)
    player.app.router.test_drive([player.bench.blueprint])
    scene = player.arrive()
    if place:
        scene.go_to(scene.crater.places[place])
    player.hold("w")
    return None


def sandbox(player: Player) -> EachFrame:
    editor(player)
    player.app.ecosystem_router.sandbox(lambda jobs, processes, _: recipes.ready_made(1, jobs, processes, new_bodies=0))
    scene, world = player.arrive(SandboxScene), player.app.ecosystem_router.document.sandbox
    for form in world.registry.bodies:
        scene.picture.animal_renderer.models.make(form)
    scene.view.choose(int(world.living["id"][0]), follow=True)
    scene.view.orbit.distance, scene.view.orbit.pitch = 14, -0.3
    player.wait_for_workers(lambda: world.nearby.is_awake)
    return None


def arena(player: Player) -> EachFrame:
    editor(player)
    player.app.ecosystem_router.arena(
        Match(((starter("raptor"), "Contender"), (starter("strider"), "Contender")), "push")
    )
    player.arrive(ArenaScene)
    player.press("p")
    return None


def wildlife(player: Player) -> EachFrame:
    drive(player, "raptor", "Meadow")
    exploration = player.app.scene.exploration
    player.release("w")
    exploration.wants_wildlife = True  # A click would miss in a window, where the real pointer counts.
    player.wait_for_workers(lambda: exploration.wildlife and exploration.wildlife.sandbox)
    return None


def challenges(player: Player) -> EachFrame:
    editor(player)
    player.app.challenge_router.show_list()
    return None


def challenge(player: Player) -> EachFrame:
    """The second try at the haul, against the ghost of the first."""
    editor(player, "walking-garden")
    player.app.challenge_router.take_up(load_challenge("haul"), at_once=True)
    first = player.arrive(TryScene)
    first.attempt.autopilot, first.countdown = True, 0
    first.attempt.play()
    player.wait(2)
    player.press("r")
    second = player.arrive(TryScene)
    second.attempt.autopilot, second.countdown = False, 0
    second.attempt.advance(5)
    return None


def lineage(player: Player) -> EachFrame:
    player.app.lineage_router.found(stock_swimmer())
    life = player.arrive(LifeScene).life
    player.press("o")
    player.wait_for_workers(lambda: life.sandbox.nearby.is_awake)
    return None


SCENES: dict[str, Callable[[Player], EachFrame]] = {
    "title": title,
    "skin": editor,
    "muscle": partial(editor, layer=Layer.MUSCLE),
    "organs": partial(editor, layer=Layer.ORGANS),
    "skeleton": partial(editor, layer=Layer.SKELETON),
    "fur": partial(editor, pelt="fur"),
    "feathers": partial(editor, name="bird", pelt="feathers"),
    "plated": partial(editor, style=Style.PLATED),
    "cloth": partial(editor, name="human"),
    "plant": partial(editor, name="tree"),
    "behaviour": behaviour,
    "lab": lab,
    "nursery": nursery,
    "land": partial(drive, name="strider"),
    "beach": partial(drive, name="human", place="Beach"),
    "water": partial(drive, name="fish"),
    "air": partial(drive, name="bird", place="Thermal"),
    "sandbox": sandbox,
    "arena": arena,
    "challenges": challenges,
    "challenge": challenge,
    "lineage": lineage,
    "wildlife": wildlife,
}


def time_frames(app: App, each_frame: EachFrame, count: int) -> tuple[float, float]:
    """The mean and the 95th percentile, in seconds."""
    ends = []
    for _ in range(WARM_FRAMES + count):
        if each_frame:
            each_frame()
        app.frame(STEP)
        ends.append(time.perf_counter())
    picture_of(app.output)
    mean = (time.perf_counter() - ends[WARM_FRAMES - 1]) / count
    return mean, float(np.percentile(np.diff(ends[WARM_FRAMES - 1 :]), 95))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"By default, all: {', '.join(SCENES)}.")
    parser.add_argument("--quality", nargs="+", type=Quality, default=[Quality.LOW, Quality.HIGH])
    parser.add_argument("--frames", type=int, default=120, help="How many to time in each scene.")
    parser.add_argument("--window", action="store_true", help="Draw in a real window, not offscreen.")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="Save each scene's last frame here.")
    asked = parser.parse_args()
    if unknown := [name for name in asked.scenes if name not in SCENES]:
        parser.error(f"There is no scene {', '.join(unknown)}. They are: {', '.join(SCENES)}.")
    if asked.frames < 1:
        parser.error("--frames must be at least 1.")
    if asked.pictures:
        asked.pictures.mkdir(parents=True, exist_ok=True)

    configure()
    ConfigVariableBool("sync-video").set_value(False)
    for quality in asked.quality:
        player = Player(app := App(starter("strider"), quality=quality, size=SIZE, offscreen=not asked.window))
        driver = app.output.get_gsg()
        print(f"{quality} quality on {driver.get_driver_renderer()}, OpenGL {driver.get_driver_version()}")
        for name in asked.scenes or SCENES:
            mean, slow = time_frames(app, SCENES[name](player), asked.frames)
            print(f"  {name:10} mean {1e3 * mean:6.1f} ms   95th percentile {1e3 * slow:6.1f} ms", flush=True)
            if asked.pictures:
                picture_of(app.output).save(asked.pictures / f"{name}-{quality}.png")
            app.input.release_keys()
            app.edit()
            app.show_banner(None)
        app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
