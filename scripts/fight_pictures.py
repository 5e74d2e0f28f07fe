"""Draw a seizing bite, a kick, a sting and a club's blow, for the manual: `python -m scripts.fight_pictures`."""

import math

import numpy as np
from PIL import Image

from game.crater.crater import load_crater
from game.crater.setup import Setup
from game.crater.stage import Actor, Stage
from game.ecosystem.components import MOST_MARKS
from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from oe.tasks.steering import Orders
from scenarios.fights import Bout, body
from scripts.pictures import FOLDER

SIZE, APART = (280, 180), 3.5  # pixels and metres


def frames(stage: Stage, names: tuple[str, str], hunts: bool, waits: tuple[float, ...]) -> list[Array]:
    """The first comes up behind the second, and attacks it if it `hunts`. Time runs from the start of a strike."""
    x, y, *_ = stage.crater.places["Meadow"]
    bodies = [body(name) for name in names]
    bout = Bout(*bodies, APART, facing=False, land=stage.crater.land, place=(x, y))
    stage.cast([Actor.prepare(one, Quality.HIGH) for one in bodies])
    orders = bout.attack if hunts else Orders((x, y + APART, 0), 0.5), Orders((x, y, 0), foe=int(not hunts))
    bout.run(10, *orders, until=lambda: bout.combat.fighter(1 if hunts else 2).strike)
    shots = []
    for wait in waits:
        bout.run(wait, *orders)
        simulation, middle = bout.simulation, bout.simulation.movers.now["centre"].mean(0)
        camera = Orbit(middle, yaw=math.pi / 2 + 0.5 * hunts, pitch=-0.2, distance=5.0 if hunts else 4.4, size=SIZE)
        stage.wounds = np.zeros((2, MOST_MARKS, 4))
        for k, wound in enumerate(bout.wounds[:MOST_MARKS]):
            stage.wounds[wound.victim - 1, k] = (*wound.point, 1.0)
        stage.show(simulation, simulation.world[LINKS]["pose"], camera)
        shots.append(np.array(stage.canvas.snapshot().convert("RGB")))
    return shots


def main() -> None:
    stage = Stage(offscreen_host(), SIZE, Quality.HIGH, load_crater(Setup().seed))
    hunt = frames(stage, ("raptor", "strider"), True, (0.0, 0.23, 0.17, 0.3, 0.5, 0.6))
    defences = [
        frames(stage, ("gorilla", name), False, (0.22, 0.16)) for name in ("horse", "strider+sting", "crocodile+club")
    ]
    rows = np.hstack(hunt), np.hstack([shot for shots in defences for shot in shots])
    Image.fromarray(np.vstack(rows)).save(FOLDER / "fighting.png", optimize=True)


if __name__ == "__main__":
    main()
