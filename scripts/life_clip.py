"""Film the README's clip of a graze, a hunt and a night's rest: `python -m scripts.life_clip`.

It is one run of the sandbox, with every animal in Bullet and moved by its own mind. The script only releases them, makes
them hungry or fed, dims the light, and points the camera.
"""

import math
import os
import tempfile
from collections import deque
from collections.abc import Callable

import numpy as np
from PIL import Image

from game.app.application import App
from game.crater.setup import Setup
from game.ecosystem import rates
from game.ecosystem.nearby import Focus
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.scenes.cameras import FIELD_OF_VIEW
from game.scenes.sandbox.animal_renderer import interpolated
from game.scenes.sandbox.scene import SandboxScene
from oe.control.gesture.kinds import GRAZING, SLEEPING
from oe.core import folders, images
from oe.core.arrays import Array
from oe.mods.catalogue import load_catalogue
from oe.render.cameras import Orbit
from oe.render.quality import Quality
from scenarios.player import Player
from scenarios.worlds import MEADOW
from scripts.pictures import FOLDER

SIZE, FRAMES_A_TICK, SEED = (640, 360), 2, 0
HERD, SUN_BEHIND = 5, 2.2  # striders, and the yaw from which they are lit
NIGHT, LONGEST_WAIT, CROSS_FADE = 0.12, 60.0, 5  # daylight, seconds and frames
PAN = 3.0  # How fast the camera closes on its subject, each second.


class Film:
    def __init__(self, scene: SandboxScene, app: App) -> None:
        self.world, self._picture, self._canvas = scene.sandbox, scene.picture, app.router.stage.canvas
        self.frames: list[Image.Image] = []
        self._canvas.resize((2 * SIZE[0], 2 * SIZE[1]))

    def wait_until(self, happened: Callable[[], object]) -> None:
        end = self.world.time + LONGEST_WAIT
        while not happened():
            if self.world.time > end:
                raise SystemExit("The animals did something else. Try another SEED.")
            self.world.tick()

    def shoot(self, seconds: float, subject: Callable[[Array], Array], camera: Orbit, each_tick: Callable[[float], None] = lambda _: None) -> None:
        """`subject` gives the point to look at, from the animals' places. `each_tick` is told the share that is done."""
        shots, ticks = deque[Image.Image](), round(seconds / rates.TICK)
        camera.target, camera.size = subject(self.world.animals["place"]), SIZE
        for tick in range(ticks):
            each_tick(tick / ticks)
            self.world.tick()
            for share in np.arange(1, FRAMES_A_TICK + 1) / FRAMES_A_TICK:
                lag = subject(interpolated(self.world, share)[0]) - camera.target
                camera.target = camera.target + lag * PAN * rates.TICK / FRAMES_A_TICK
                self._picture.show(self.world, share, camera, 2.0)
                shots.append(self._canvas.snapshot().resize(SIZE, Image.Resampling.LANCZOS))
        for k in range(-min(CROSS_FADE, len(self.frames)), 0):
            self.frames[k] = Image.blend(shots.popleft(), self.frames[k], -k / (CROSS_FADE + 1))
        self.frames += shots


def view(distance: float, yaw: float, pitch: float) -> Orbit:
    return Orbit(np.zeros(3), distance, yaw, pitch, FIELD_OF_VIEW)


def graze(film: Film) -> None:
    world = film.world
    world.animals["fat"], world.animals["gut"] = 0.3 * world.animals["fat"], 0
    film.wait_until(lambda: (world.animals["gesture"] == GRAZING).sum() >= HERD - 1)
    first = int((world.animals["gesture"] == GRAZING).argmax())
    camera = view(3.6, world.animals["heading"][first] + SUN_BEHIND, -0.12)
    film.shoot(3.5, lambda places: places[first] - (0, 0, 0.1), camera, lambda _: setattr(camera, "yaw", camera.yaw - 0.01))


def hunt(film: Film) -> None:
    world, courser = film.world, load_catalogue().creature(str(folders.shipped("models/base/worlds/courser.creature")))
    x, y, _ = world.animals["place"].mean(0)
    world.release(courser, 1, x - 16, y)
    for body_type in world.registry.bodies:
        film._picture.animal_renderer.models.make(body_type)
    world.animals["fat"][-1], world.animals["gut"][-1] = 0.3 * world.animals["fat"][-1], 0

    def pair(places: Array) -> Array:
        return np.array((places[HERD] + places[world.animals["target"][HERD]]) / 2)

    def gap() -> float:
        return float(np.linalg.norm(world.animals["place"][:HERD] - world.animals["place"][HERD], axis=1).min())

    film.wait_until(lambda: gap() < 7)
    film.shoot(7.0, pair, view(6.0, world.animals["heading"][HERD] + math.pi / 2, -0.16))


def rest(film: Film) -> None:
    world, day = film.world, film.world.setup.conditions
    world.remove(1)
    world.animals["fat"] = world.animals["fat_capacity"]
    world.advance(6)

    def dusk(share: float) -> None:
        world.set_conditions(day.changed(daylight=max(0.35 - share, NIGHT)))

    first = int((world.animals["death"] == 0).argmax())
    film.shoot(6.0, lambda places: places[first], view(4.2, world.animals["heading"][first] + SUN_BEHIND, -0.22), dusk)


def main() -> None:
    strider = load_catalogue().creature("strider")
    player = Player(app := App(strider, quality=Quality.HIGH, offscreen=True))
    world = Sandbox(Setup(), Rules(new_bodies=0), SEED)
    world.release(strider, HERD, *MEADOW, caste=0)
    app.ecosystem_router.document.adopt(world)
    app.ecosystem_router.sandbox()
    player.wait_for_workers(lambda: isinstance(app.scene, SandboxScene))
    app.scene.picture.animal_renderer.models.make(world.registry.bodies[0])
    world.nearby.focus = Focus(room=HERD + 1, reach=math.inf)
    film = Film(app.scene, app)
    for act in (graze, hunt, rest):
        act(film)
    ends = [(k + 1) * rates.TICK / FRAMES_A_TICK for k in range(len(film.frames))]
    (FOLDER / "life.webp").write_bytes(images.animated(film.frames, ends, "webp"))
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
