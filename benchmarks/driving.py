"""What the crater costs the main thread, and how long it takes to get there. It needs a display, such as Xvfb's."""

import os
import subprocess
import sys
import tempfile
import time
from unittest.mock import patch

from benchmarks.frame_timer import FrameTimer
from benchmarks.starting import warm_starts
from game.app.application import App
from game.crater.setup import Setup
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.scenes.drive import DriveScene
from game.scenes.sandbox.scene import SandboxScene
from oe.blueprint import edits
from oe.mods.catalogue import load_catalogue
from scenarios.player import Player
from scenarios.worlds import MEADOW

RUN_UP, TIMED = 90, 180  # frames


def settled_player() -> Player:
    player = Player(App(load_catalogue().creature("strider"), offscreen=True))
    player.wait_until(lambda: player.bench.skin_mesher.is_fine and not player.editor.thumbnails.busy)
    return player


def seconds_to(app: App, action: str, scene: type) -> float:
    """From asking for an action to the end of the first frame of its scene, with drawing off."""
    timer, start = FrameTimer(app), time.perf_counter()
    app.ui.keys.request(action)
    timer.play(iter(lambda: isinstance(app.scene, scene), True))
    timer.frames(1)
    return time.perf_counter() - start


def driving(player: Player) -> None:
    catalogue, timer = load_catalogue(), FrameTimer(player.app)
    idle = timer.idle()
    for name in catalogue.starters:
        if not (blueprint := catalogue.creature(name)).is_rooted:
            player.app.router.test_drive([blueprint])
            player.arrive()
            player.hold("w")
            timer.frames(RUN_UP)
            print(f"driving {name:14} {timer.frames(TIMED).against(idle)}   (aim 2.5)", flush=True)
            player.app.input.release_keys()
            player.app.edit()


def tabs(player: Player, warm_start: float) -> None:
    app, bench = player.app, player.bench
    seconds_to(app, "Test drive", DriveScene)
    for label, size in (("with no edit", 1.0), ("after an edit", 1.1)):
        back = seconds_to(app, "Editor", type(app.editor))
        bench.apply(lambda body, size=size: edits.replace(body, body.root.scaled(size, size)))
        player.wait_until(lambda: bench.skin_mesher.is_fine)
        there = seconds_to(app, "Test drive", DriveScene)
        print(f"Tab {label}: {there / warm_start:.2f} warm starts there (aim 0.33), and {back / warm_start:.2f} back")
    app.edit()


def births(player: Player) -> None:
    """A herd in which half of the broods have a new body, from the first birth to the sixth, with autosaves."""
    timer, router = FrameTimer(player.app), player.app.ecosystem_router
    idle, world = timer.idle(), Sandbox(Setup(), Rules(forage=1, new_bodies=0), 0, router.document.job_queue, 2)
    world.release(load_catalogue().creature("strider"), 60, *MEADOW)
    world.advance(60)
    world.set_rules(world.rules.changed(new_bodies=0.5))
    router.document.adopt(world)
    router.sandbox()
    scene = player.arrive(SandboxScene)
    scene.view.choose(int(world.living["id"][0]), follow=True)
    player.bench.worker.on = True
    timer.frames(RUN_UP)
    with patch("game.scenes.sandbox.document.AUTOSAVE_SECONDS", 5):
        times = timer.play(iter(lambda: len(scene.picture.animal_renderer.models.made) > 6, True))
    print(f"the sandbox through 6 new bodies, {len(times.own)} frames: {times.against(idle)}")
    player.app.edit()


def sandbox_in_a_new_game() -> float:
    with tempfile.TemporaryDirectory() as home:  # With no autosave, it opens the ready-made world.
        command = [sys.executable, "-m", "benchmarks.driving", "sandbox"]
        return float(subprocess.check_output(command, env={**os.environ, "OE_HOME": home}))


def main() -> None:
    _, warm_start = warm_starts()
    print(f"a warm start takes {warm_start:.2f} s")
    sandbox_in_a_new_game()
    print(f"the ready-made sandbox in a new game: {sandbox_in_a_new_game() / warm_start:.1f} warm starts (aim 2)")
    player = settled_player()
    tabs(player, warm_start)
    for _ in range(2):
        player.app.edit()
        seconds = seconds_to(player.app, "Sandbox", SandboxScene)
    print(f"the sandbox again in the same game: {seconds / warm_start:.2f} warm starts (aim 2)")
    player.app.edit()
    births(player)
    driving(player)
    player.app.close()


if __name__ == "__main__" and sys.argv[1:] == ["sandbox"]:
    game = settled_player().app
    print(seconds_to(game, "Sandbox", SandboxScene))
    game.close()
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
