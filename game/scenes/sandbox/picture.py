"""A world on the crater's stage: its scenery, its plants and its animals."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.crater.instancing import InstancedModel
from game.crater.models import SceneryModel, plant_model
from game.crater.stage import Stage, origin_near
from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.herds import Herds
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array
from oe.render.cameras import Orbit

TRIANGLES, BROWSED = (130, 3000), 0.55  # of a plant, from afar and from near; and how brown a stripped one is


@dataclass
class Thicket:
    stand: InstancedModel
    rows: Array
    height: float


@lru_cache(maxsize=16)
def model_of(plant: Blueprint) -> SceneryModel:
    return plant_model(plant, TRIANGLES, solid_crown=False)


class Picture:
    def __init__(self, stage: Stage) -> None:
        self._stage, self.herds, self._thickets = stage, Herds(stage.canvas), dict[Blueprint, Thicket]()
        stage.cast([])
        stage.plant(())

    def show(self, world: Sandbox, share: float, camera: Orbit, size: float) -> None:
        """`size` is that of what the camera is looking at."""
        origin, crops, time = origin_near(camera), world.crops, world.time - (1 - share) * rates.TICK
        founders = [species.founder for species in world.stock.species]
        plants = {
            plant: [k for k, same in enumerate(founders) if same == plant] for plant in founders if plant.is_rooted
        }
        for plant in set(self._thickets) - set(plants):
            self._thickets.pop(plant).stand.root.remove_node()
        for plant, numbers in plants.items():
            if plant not in self._thickets:
                height = float(world.stock.sorts["height"][numbers[0]])
                self._thickets[plant] = Thicket(self._stage.scenery.add_stand(model_of(plant)), np.zeros(0), height)
            thicket, own = self._thickets[plant], np.isin(crops["species"], numbers)
            brown = np.maximum(crops["withered"], BROWSED * (1 - crops["leaves"]))
            sizes = thicket.height * crops["grown"] * (0.8 + 0.2 * crops["leaves"])
            thicket.rows = np.column_stack([crops["place"], sizes, crops["turn"], brown])[own]
        self._stage.scenery.planted = [(thicket.stand, thicket) for thicket in self._thickets.values()]
        self.herds.show(world, share, camera, origin)
        near, shadowed = replace(camera, target=camera.target - origin), 2.0 ** np.ceil(np.log2(1.2 * camera.distance))
        self._stage.surround(near, origin, world.setup.conditions, time, camera.target, shadowed, size, 0.4 * size)

    def close(self) -> None:
        self.herds.close()
        self._stage.scenery.planted = []
        for thicket in self._thickets.values():
            thicket.stand.root.remove_node()
