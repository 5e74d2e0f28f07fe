"""Draw gestures for the manual, in Bullet and as the sandbox replays them: `python -m scripts.gesture_pictures`."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from PIL import Image

from game.crater.stage import Stage
from game.ecosystem.nearby import Focus
from game.ecosystem.rates import TICK
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.model_store import ModelStore
from game.scenes.sandbox.picture import SandboxPicture
from oe.control.gesture.kinds import BROWSING, CALLING, DISPLAYING, GRAZING, NO_GESTURE, SLEEPING
from oe.core.arrays import Array
from oe.geometry.frames import vec
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from oe.sim import Keys
from scenarios.bodies import animal
from scenarios.gestures import BERRY_BUSH, steered_world
from scenarios.worlds import empty_world

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
SIZE = (300, 220)
# Each gesture, and the seconds into it at which it is drawn.
SHOWN = ((GRAZING, 4.0), (BROWSING, 4.0), (CALLING, 0.8), (DISPLAYING, 1.7), (SLEEPING, 4.5))
ROWS = (("strider", True), ("strider", False), ("horse", True))  # Each animal, and whether it is in Bullet.


def shoot(picture: SandboxPicture, world: Sandbox) -> Array:
    own = world.animals[0]
    floor = float(world.crater.land.ground.height_at(*own["place"][:2]))
    target, size = vec(own["place"][0], own["place"][1], floor + 0.95 * own["stand_height"]), float(own["size"])
    picture.show(world, 1.0, Orbit(target, 1.45 * size, float(own["heading"]) + 2.0, -0.1, 0.7, SIZE), size)
    return np.asarray(picture.stage.canvas.snapshot())


def stand(world: Sandbox, seconds: float) -> None:
    """Outside Bullet the player's animal has no keys to stop it."""
    for _ in range(round(seconds / TICK)):
        world.animals["throttle"] *= world.animals["near"]
        world.tick()


def strip(stage: Stage, models: ModelStore, name: str, near: bool) -> Array:
    frames = []
    for gesture, seconds in SHOWN:
        world = steered_world(animal(name), BERRY_BUSH if gesture == BROWSING else None)
        world.nearby.focus = Focus(world.animals["place"][0], int(near), keys=Keys())
        stand(world, 1)
        world.animals["biting"] = eats = gesture in (GRAZING, BROWSING)
        world.animals["gesture"], world.animals["gesture_time"] = NO_GESTURE if eats else gesture, 0
        stand(world, seconds)
        picture = SandboxPicture(stage, models)
        frames.append(shoot(picture, world))
        picture.close()
    return np.hstack(frames)


def main() -> None:
    no_worker: Any = SimpleNamespace(on=False)
    stage, models = (
        Stage(offscreen_host(), SIZE, Quality.HIGH, empty_world().crater),
        ModelStore(no_worker, Quality.HIGH),
    )
    sheet = Image.fromarray(np.vstack([strip(stage, models, *row) for row in ROWS]))
    sheet.quantize(256, dither=Image.Dither.NONE).save(PICTURES / "acting.png", optimize=True)


if __name__ == "__main__":
    main()
