"""Draw one stroke of each way of swimming, for the manual: `python -m scripts.swimming_pictures`."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.geometry.frames import vec
from oe.mesh.skin import make_skin
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.floor import TiledFloor
from oe.render.quality import Quality
from oe.render.studio import Studio
from scenarios.bodies import CATALOGUE, animal
from scenarios.swims import hold
from scenarios.trials import in_element

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "swimming.png"
PHASES, SIZE = (0.0, 0.1, 0.3, 0.5, 0.75), (282, 150)  # in strokes, and pixels
RUN_UP = 40  # sprinting strokes


def stroke(studio: Studio, floor: TiledFloor, blueprint: Blueprint, pitch: float, zoom: float) -> Array:
    """A row of frames, from the side and from `pitch` radians above."""
    simulation = in_element(blueprint, "water")
    world, mover = simulation.world, simulation.movers.of(0)
    studio.creature.show(blueprint, world, make_skin(world))
    hold(simulation, RUN_UP / mover.build["stroke_rate"], forward=1)
    first, size, frames = math.ceil(mover.status["phase"]), float(mover.build["size"]), []
    camera = Orbit(yaw=math.pi / 2, pitch=-pitch, fov=math.radians(20), size=SIZE, distance=2.1 * size / zoom)
    for phase in PHASES:
        while mover.status["phase"] < first + phase:
            simulation.advance(simulation.tick)
        poses = world[LINKS]["pose"].copy()
        places, camera.target = poses[:, 3, :3], vec(0, 0, 20 * size)
        places += camera.target - (places.min(0) + places.max(0)) / 2
        studio.creature.pose(bone_motions(world[BONES], world[LINKS], poses, np.zeros(1)))
        floor.look(camera, camera.target, 1.3 * size, size, size, "water")
        frames.append(np.asarray(studio.canvas.snapshot().reduce(2)))
    return np.hstack(frames)


def main() -> None:
    studio, starter = Studio(offscreen_host(), (2 * SIZE[0], 2 * SIZE[1]), Quality.MEDIUM), CATALOGUE.creature
    floor = TiledFloor(studio)
    subjects = (
        (starter("jellyfish"), 0.1, 0.95),
        (starter("squid"), 0.6, 1.0),
        (starter("penguin"), 0.35, 0.9),
        (starter("dolphin"), 0.1, 1.0),
        (animal("frog"), 1.4, 0.62),
    )
    sheet = Image.fromarray(np.vstack([stroke(studio, floor, *subject) for subject in subjects]))
    sheet.quantize(255, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
