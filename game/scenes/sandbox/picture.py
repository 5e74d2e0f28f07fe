"""Drawing a sandbox on the crater's stage: its scenery and weather, its plants, its animals and their eggs."""

from dataclasses import replace

import numpy as np

from game.crater.eruptions import LASTS, Eruption
from game.crater.stage import Stage, origin_near
from game.ecosystem import climate, rates
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.animal_renderer import AnimalRenderer
from game.scenes.sandbox.egg_renderer import EggRenderer
from game.scenes.sandbox.gestures import meals
from game.scenes.sandbox.model_store import ModelStore
from game.scenes.sandbox.plant_renderer import PlantRenderer
from oe.core.arrays import Array
from oe.render.cameras import Orbit


class SandboxPicture:
    def __init__(self, stage: Stage, models: ModelStore) -> None:
        self.stage, self.animal_renderer = stage, AnimalRenderer(stage.canvas, models)
        self.egg_renderer, self._plant_renderer = EggRenderer(stage.canvas), PlantRenderer(stage.scenery)
        stage.cast([])
        stage.plant(())

    def show(self, sandbox: Sandbox, share: float, camera: Orbit, size: float) -> None:
        """Draw it `share` of the way through the last tick. `size` is that of what the camera is looking at."""
        origin, time, scenery = origin_near(camera), sandbox.time - (1 - share) * rates.TICK, self.stage.scenery
        scenery.eruptions = _eruptions(sandbox, time)
        scenery.cover_ground(_ground_cover(sandbox, scenery.eruptions), rates.FORAGE_CELL)
        self._plant_renderer.show(sandbox)
        drawn = self.animal_renderer.show(sandbox, share, camera, origin)
        self.stage.morsels.show(meals(sandbox, share, drawn, camera.eye, origin), camera)
        self.egg_renderer.show(sandbox, time, camera, origin)
        near, shadowed = replace(camera, target=camera.target - origin), 2.0 ** np.ceil(np.log2(1.2 * camera.distance))
        self.stage.surround(near, origin, sandbox.setup.conditions, time, camera.target, shadowed, size, 0.4 * size)

    def close(self) -> None:
        self.animal_renderer.close()
        self.egg_renderer.close()
        self._plant_renderer.close()
        self.stage.scenery.uncover_ground()


def _eruptions(sandbox: Sandbox, time: float) -> list[Eruption]:
    ground = sandbox.crater.land.ground
    return [
        Eruption(np.array([*event.place, ground.height_at(*event.place)]), time - event.time)
        for event in sandbox.records.events
        if event.kind == "eruption" and event.place and time - event.time < LASTS
    ]


def _ground_cover(sandbox: Sandbox, eruptions: list[Eruption]) -> Array:
    """For each cell of forage: its new lava, that lava's heat, and its snow."""
    ground = sandbox.pasture.ground
    axis = (np.arange(len(ground.lava)) - (len(ground.lava) - 1) / 2) * rates.FORAGE_CELL
    heat = sum(eruption.glow_at(axis[:, None], axis) for eruption in eruptions) * ground.lava
    snow = (sandbox.state["air_temperature"][0] + ground.warmth) / climate.SNOW_LIES
    return np.dstack([ground.lava, heat, snow * (1 - heat)])
