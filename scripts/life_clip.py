"""Film the README's clip of a graze, a hunt and a night's rest: `python -m scripts.life_clip`.

It is one run of the sandbox, with every animal in Bullet and moved by its own mind. The script only releases them,
makes them hungry or fed, dims the light, and points the camera.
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
from oe.blueprint.blueprint import Blueprint
from oe.control.gesture.kinds import GRAZING, SLEEPING
from oe.core import folders, images
from oe.core.arrays import Array
from oe.mods.catalogue import load_catalogue
from oe.render.cameras import Orbit
from oe.render.quality import Quality
from scenarios.player import Player
from scenarios.worlds import MEADOW
from scripts.pictures import FOLDER

SIZE, QUALITY, FRAMES_A_TICK, SEED = (576, 324), 45, 2, 0
STRIDER = load_catalogue().creature("strider")
COURSER = load_catalogue().creature(str(folders.shipped("models") / "base" / "worlds" / "courser.creature"))
HERD, HUNGRY, ASKEW = 5, 0.3, 2.0  # striders, the share of its fat that a hungry one has, and the camera's yaw from it
NIGHT, LONGEST_WAIT, CROSS_FADE = 0.18, 60.0, 5  # daylight, seconds and frames
PAN, DRIFT = 3.0, -0.06  # In a second: how fast the camera closes on its subject, and the radians that it goes round.


class Film:
    def __init__(self, scene: SandboxScene, app: App) -> None:
        self.world, self._picture, self._canvas = scene.sandbox, scene.picture, app.router.stage.canvas
        self.frames: list[Image.Image] = []
        self._canvas.resize((3 * SIZE[0] // 2, 3 * SIZE[1] // 2))

    def wait_until(self, happened: Callable[[], object]) -> None:
        end = self.world.time + LONGEST_WAIT
        while not happened():
            if self.world.time > end:
                raise SystemExit("The animals did something else. Try another SEED.")
            self.world.tick()

    def release(self, blueprint: Blueprint, count: int, x: float, y: float) -> None:
        self.world.release(blueprint, count, x, y, caste=0)
        for body_type in self.world.registry.bodies:
            self._picture.animal_renderer.models.make(body_type)

    def shoot(self, seconds: float, subject: Callable[[Array], Array], camera: Orbit) -> None:
        """`subject` gives the point to look at, from the animals' places. The camera drifts round it."""
        shots, interval = deque[Image.Image](), rates.TICK / FRAMES_A_TICK
        camera.target, camera.size = subject(self.world.animals["place"]).copy(), SIZE
        for _ in range(round(seconds / rates.TICK)):
            self.world.tick()
            for share in np.arange(1, FRAMES_A_TICK + 1) / FRAMES_A_TICK:
                lag = subject(interpolated(self.world, share)[0]) - camera.target
                camera.target, camera.yaw = camera.target + lag * PAN * interval, camera.yaw + DRIFT * interval
                self._picture.show(self.world, share, camera, 2.0)
                shots.append(self._canvas.snapshot().resize(SIZE, Image.Resampling.LANCZOS))
        for k in range(-min(CROSS_FADE, len(self.frames)), 0):
            self.frames[k] = Image.blend(shots.popleft(), self.frames[k], -k / (CROSS_FADE + 1))
        self.frames += shots


def view(distance: float, yaw: float, pitch: float) -> Orbit:
    return Orbit(np.zeros(3), distance, yaw, pitch, FIELD_OF_VIEW)


def graze(film: Film) -> None:
    world = film.world
    film.release(STRIDER, HERD, *MEADOW)
    world.animals["fat"], world.animals["gut"] = HUNGRY * world.animals["fat"], 0
    film.wait_until(lambda: (world.animals["gesture"] == GRAZING).sum() >= HERD - 1)
    first = int((world.animals["gesture"] == GRAZING).argmax())
    film.shoot(
        3.5, lambda places: places[first] - (0, 0, 0.1), view(3.6, world.animals["heading"][first] + ASKEW, -0.12)
    )


def hunt(film: Film) -> None:
    world, (x, y, _) = film.world, film.world.animals["place"].mean(0)
    film.release(COURSER, 1, x - 16, y)
    world.animals["fat"][HERD], world.animals["gut"][HERD] = HUNGRY * world.animals["fat"][HERD], 0

    def between_them(places: Array) -> Array:
        return np.array((places[HERD] + places[world.animals["target"][HERD]]) / 2)

    def gap() -> float:
        return float(np.linalg.norm(world.animals["place"][:HERD] - world.animals["place"][HERD], axis=1).min())

    film.wait_until(lambda: gap() < 6.5)
    film.shoot(6.5, between_them, view(4.8, world.animals["heading"][HERD] + math.pi / 2, -0.16))


def rest(film: Film) -> None:
    world = film.world
    for species in range(2):
        world.remove(species)
    film.release(STRIDER, HERD, *MEADOW)
    world.set_conditions(world.setup.conditions.changed(daylight=NIGHT))
    film.wait_until(lambda: (world.animals["gesture"] == SLEEPING).any())
    first = int((world.animals["gesture"] == SLEEPING).argmax())
    film.shoot(5.0, lambda places: places[first], view(4.0, world.animals["heading"][first] + ASKEW, -0.25))


def main() -> None:
    player = Player(app := App(STRIDER, quality=Quality.HIGH, offscreen=True))
    world = Sandbox(Setup(), Rules(new_bodies=0), SEED)
    app.ecosystem_router.document.adopt(world)
    app.ecosystem_router.sandbox()
    player.wait_for_workers(lambda: isinstance(app.scene, SandboxScene))
    world.nearby.focus = Focus(room=HERD + 1, reach=math.inf)
    film = Film(app.scene, app)
    for act in (graze, hunt, rest):
        act(film)
    ends = [(k + 1) * rates.TICK / FRAMES_A_TICK for k in range(len(film.frames))]
    (FOLDER / "life.webp").write_bytes(images.animated(film.frames, ends, "webp", QUALITY))
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
