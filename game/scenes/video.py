"""The follow camera's view of a simulation, as an animated picture."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from game.crater.crater import Crater
from game.crater.stage import Actor, Stage
from game.scenes.cameras import FollowCamera
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.control.components import FLYING, SWIMMING
from oe.core import files, images
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.render.display import offscreen_host
from oe.render.follow import FollowRenderer
from oe.render.quality import Quality
from oe.sim import LandscapeSimulation, rigged

FRAMES_A_SECOND = 15
MOST_PIXELS = 450_000_000  # in all frames together, which are held in memory until they are written
SURROUNDINGS: dict[int, Element] = {SWIMMING: "water", FLYING: "air"}


class CraterView:
    def __init__(
        self,
        simulation: LandscapeSimulation,
        crater: Crater,
        blueprints: Sequence[Blueprint],
        size: tuple[int, int],
        quality: Quality,
    ) -> None:
        self._simulation, self._stage = simulation, Stage(offscreen_host(), size, quality, crater)
        actors = [Actor.prepare(blueprint, quality) for blueprint in blueprints]
        self._stage.cast(actors)
        self.camera = FollowCamera(actors[0].size, simulation.movers.of(0))

    def follow(self, seconds: float) -> None:
        mover = self._simulation.movers.of(0)
        self.camera.follow(mover, mover.now["centre"], seconds)

    def shoot(self) -> Image.Image:
        simulation = self._simulation
        camera = self.camera.clear_of(simulation.land, simulation.conditions.water_level)
        self._stage.show(simulation, simulation.world[LINKS]["pose"], camera)
        return self._stage.canvas.snapshot()


class FloorView:
    """The first creature of a simulation on level ground, over a tiled floor."""

    def __init__(self, simulation: LandscapeSimulation, blueprint: Blueprint, size: tuple[int, int]) -> None:
        self._rig, self._seconds = simulation.rigs[0], 0.0
        element = SURROUNDINGS.get(int(self._rig.mover.status["mode"]), "land")
        self._renderer = FollowRenderer(blueprint, rigged(blueprint), size, element)

    def follow(self, seconds: float) -> None:
        self._seconds += seconds

    def shoot(self) -> Image.Image:
        links, seconds, self._seconds = self._rig.links, self._seconds, 0.0
        return Image.fromarray(self._renderer.render(links["pose"], seconds, links["furl"]))


def check_video_length(size: tuple[int, int], seconds: float) -> None:
    longest = MOST_PIXELS / (size[0] * size[1] * FRAMES_A_SECOND)
    if seconds > longest:
        raise InputError(f"--video: at {size[0]}x{size[1]} a video can be {longest:.1f} s long at most.")


class VideoRecorder:
    def __init__(self, view: CraterView | FloorView) -> None:
        self._view, self._time = view, 0.0
        self.frames: list[Image.Image] = []

    def tick(self, seconds: float) -> None:
        self._view.follow(seconds)
        self._time += seconds
        if self._time * FRAMES_A_SECOND > len(self.frames) + 1e-6:
            self.frames.append(self._view.shoot())

    def save(self, path: Path) -> None:
        ends = [(k + 1) / FRAMES_A_SECOND for k in range(len(self.frames))]
        files.write_atomically(path, images.animated(self.frames, ends, path.suffix[1:]))
