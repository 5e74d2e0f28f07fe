"""Drawing a sandbox on the crater's stage: its scenery, its plants, its animals and their eggs."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.crater.instancing import InstancedModel
from game.crater.models import SceneryModel, plant_model
from game.crater.stage import Stage, origin_near
from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.animal_renderer import AnimalRenderer
from game.scenes.sandbox.egg_renderer import EggRenderer
from game.scenes.sandbox.gestures import meals
from game.scenes.sandbox.model_store import ModelStore
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array
from oe.render.cameras import Orbit

TRIANGLES = (130, 3000)  # of a plant, from afar and from near
BROWSED = 0.55  # How brown a plant with no leaves is.


@dataclass
class PlantGroup:
    stand: InstancedModel
    rows: Array
    height: float


@lru_cache(maxsize=16)
def model_of(plant: Blueprint) -> SceneryModel:
    return plant_model(plant, TRIANGLES, solid_crown=False)


class SandboxPicture:
    def __init__(self, stage: Stage, models: ModelStore) -> None:
        self.stage, self.animal_renderer = stage, AnimalRenderer(stage.canvas, models)
        self.egg_renderer = EggRenderer(stage.canvas)
        self._groups: dict[Blueprint, PlantGroup] = {}
        stage.cast([])
        stage.plant(())

    def show(self, sandbox: Sandbox, share: float, camera: Orbit, size: float) -> None:
        """Draw it `share` of the way through the last tick. `size` is that of what the camera is looking at."""
        origin, plants, time = origin_near(camera), sandbox.plants, sandbox.time - (1 - share) * rates.TICK
        founders = [species.founder for species in sandbox.registry.species]
        rooted = dict.fromkeys(founder for founder in founders if founder.is_rooted)
        for plant in self._groups.keys() - rooted:
            self._groups.pop(plant).stand.root.remove_node()
        for plant in rooted:
            numbers = [k for k, founder in enumerate(founders) if founder == plant]  # ashore, and in water
            if plant not in self._groups:
                height = float(sandbox.registry.plant_types["height"][numbers[0]])
                self._groups[plant] = PlantGroup(self.stage.scenery.add_stand(model_of(plant)), np.zeros(0), height)
            group, own = self._groups[plant], np.isin(plants["species"], numbers)
            brown = np.maximum(plants["withered"], BROWSED * (1 - plants["leaves"]))
            sizes = group.height * plants["grown"] * (0.8 + 0.2 * plants["leaves"])
            group.rows = np.column_stack([plants["place"], sizes, plants["rotation"], brown])[own]
        self.stage.scenery.planted = [(group.stand, group) for group in self._groups.values()]
        drawn = self.animal_renderer.show(sandbox, share, camera, origin)
        self.stage.morsels.show(meals(sandbox, share, drawn, camera.eye, origin), camera)
        self.egg_renderer.show(sandbox, time, camera, origin)
        near, shadowed = replace(camera, target=camera.target - origin), 2.0 ** np.ceil(np.log2(1.2 * camera.distance))
        self.stage.surround(near, origin, sandbox.setup.conditions, time, camera.target, shadowed, size, 0.4 * size)

    def close(self) -> None:
        self.animal_renderer.close()
        self.egg_renderer.close()
        self.stage.scenery.planted = []
        for group in self._groups.values():
            group.stand.root.remove_node()
