"""Draw the manual's strips of a climb, a hang and a fetch: `python -m scripts.grip_pictures`."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from game.crater.climbs import foot_of_tree
from game.crater.crater import Crater, load_crater
from game.crater.things import Litter
from game.scenes.video import CraterView
from oe.blueprint.blueprint import Blueprint
from oe.core.panda_config import configure
from oe.geometry.frames import about_z
from oe.habitat.conditions import EARTH
from oe.render.quality import Quality
from oe.sim import LandscapeSimulation, Placement, rigged
from scenarios import climbs
from scenarios.bodies import animal

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "gripping.png"
FRAME, FRAMES = (235, 260), 6  # pixels, and frames in a strip
Scene = Callable[[Blueprint, Crater], tuple[LandscapeSimulation, Iterator[None]]]


def _cliff(blueprint: Blueprint, crater: Crater) -> tuple[LandscapeSimulation, Iterator[None]]:
    simulation = climbs.at_crater_cliff(blueprint, crater, 3)

    def moments() -> Iterator[None]:
        climbs.climb(simulation, 8)
        for _ in range(FRAMES):
            yield simulation.advance(0.03)

    return simulation, moments()


def _tree(blueprint: Blueprint, crater: Crater) -> tuple[LandscapeSimulation, Iterator[None]]:
    foot = foot_of_tree(crater, crater.places["Meadow"], 0.75, 0.0)
    assert foot
    simulation = LandscapeSimulation([(rigged(blueprint), Placement(*foot[:3]))], crater.land, EARTH)

    def moments() -> Iterator[None]:
        simulation.gripping[0].set_climbing(True)
        simulation.creatures[0].controls.forward = 1
        for seconds in (1.8, 0.7, 0.6, 0.5, 0.5):
            yield simulation.advance(seconds)
        climbs.hang(simulation, 0.5)
        yield

    return simulation, moments()


def _apple(blueprint: Blueprint, crater: Crater) -> tuple[LandscapeSimulation, Iterator[None]]:
    meadow = crater.places["Meadow"]
    simulation = LandscapeSimulation([(rigged(blueprint), Placement(*meadow[:3]))], crater.land, EARTH)
    Litter(simulation, 0, 0)
    apple = simulation.things[0]
    apple.position = simulation.movers.now["centre"][0] + 0.8 * about_z(meadow.heading)[:, 1]
    apple.put_down(crater.land, 0.0)

    def moments() -> Iterator[None]:
        simulation.advance(1)
        simulation.pick_up(0, apple)
        yield
        while simulation.creatures[0].gait != "grip":
            simulation.advance(0.05)
        yield simulation.advance(0.5)
        while not simulation.gripping[0].carried and simulation.time < 20:
            simulation.advance(0.02)
        yield
        yield simulation.advance(0.7)
        simulation.creatures[0].controls.forward = 1
        yield simulation.advance(2)
        simulation.gripping[0].drop()
        yield simulation.advance(0.17)

    return simulation, moments()


def _strip(name: str, scene: Scene, yaw: float, distance: float, crater: Crater) -> Image.Image:
    """`yaw` is round from behind the creature as it starts, and `distance` is against the usual."""
    simulation, moments = scene(animal(name), crater)
    view = CraterView(simulation, crater, [animal(name)], (2 * FRAME[0], 2 * FRAME[1]), Quality.MEDIUM)
    orbit, frames = view.camera.orbit, []
    orbit.yaw, orbit.distance = float(simulation.movers.now["heading"][0]) + yaw, distance * orbit.distance
    for _ in moments:
        orbit.target = simulation.movers.now["centre"][0].copy()
        frames.append(np.asarray(view.shoot().reduce(2)))
    return Image.fromarray(np.hstack(frames))


def main() -> None:
    configure()
    crater = load_crater()
    strips = [
        _strip("gecko", _cliff, 0.3, 1.0, crater),
        _strip("monkey", _tree, 1.1, 1.3, crater),
        _strip("monkey", _apple, math.pi / 2 + 0.5, 1.1, crater),
    ]
    Image.fromarray(np.vstack(strips)).quantize(255).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
