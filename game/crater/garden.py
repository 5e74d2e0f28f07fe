"""The plants that the player has planted in the crater, which thrive or wither and may spread."""

import math
from dataclasses import replace

import numpy as np

from game.crater.crater import Crater, Place
from game.crater.flora import KINDS, solids_of
from game.crater.models import SceneryModel, plant_model
from game.crater.setup import Bed
from oe.blueprint.parts import Ground
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.arrays import Array
from oe.core.world import World
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Stand
from oe.physiology import plant_budget
from oe.physiology.rates import CAVE_LIGHT

SEASON, TICK = 15.0, 0.5  # seconds of play: to grow up, to wither or to seed, and between looks
TRIANGLES, MOST_GROWING = (600, 9000), 400
SEEDLING = 0.15  # of the full size
SPORE_FLIGHT, SPORE_SECONDS = 5.0, 1.5  # A spore's mean flight: metres in still air, and seconds in the wind.
TURF_LITTER = 0.1  # Against that under a tree.
X, Y, Z, SIZE, TURN, WITHERED = range(6)


class Plot:
    """All the plants of one species. The first of its `rows` are those that the player planted."""

    def __init__(self, bed: Bed, crater: Crater, like: "Plot | None") -> None:
        self.bed, self.world = bed, grow(bed.plant)
        self.model: SceneryModel = like.model if like else plant_model(bed.plant, TRIANGLES, solid_crown=False)
        self.height, self.upkeep = float(self.world[BODIES]["high"][0, 2]), plant_budget.upkeep(self.world)
        self.rows = np.array([self.row_at(crater, x, y, 1.0) for x, y in bed.spots])

    def row_at(self, crater: Crater, x: float, y: float, grown: float) -> Array:
        own = math.sin(12.9898 * x + 78.233 * y) * 437.585 % 1
        return np.array((x, y, crater.land.ground.height_at(x, y), grown * self.height, math.tau * own, 0))


class Garden:
    def __init__(self, crater: Crater) -> None:
        self.crater, self.land, self.plots = crater, crater.land, list[Plot]()
        self._rng, self._owed = np.random.default_rng(crater.seed), 0.0
        self._trees = self._wild = np.vstack([crater.flora[name] for name, kind in KINDS.items() if kind.shade])

    def plant(self, beds: tuple[Bed, ...]) -> bool:
        """Set what is planted, and return whether that changed. An unchanged bed keeps its seedlings."""
        if beds == tuple(plot.bed for plot in self.plots):
            return False
        old = {plot.bed.plant: plot for plot in self.plots}
        like = [old.get(bed.plant) for bed in beds]
        self.plots = [
            was if was and was.bed == bed else Plot(bed, self.crater, was) for bed, was in zip(beds, like, strict=True)
        ]
        planted = [(plot, plot.rows[: len(plot.bed.spots), :5]) for plot in self.plots]
        solids = [solids for plot, rows in planted for solids in solids_of(plot.model, rows)]
        wild = self.crater.land
        stands = (*wild.stands, *(Stand(plot.model.wood, rows.copy()) for plot, rows in planted))
        self.land = replace(wild, solids=np.concatenate([wild.solids, *solids]), stands=stands)
        self._trees = np.vstack([self._wild, *(rows for plot, rows in planted if plot.model.outlines)])
        return True

    def clear_of_stems(self, place: Place, size: float) -> Place:
        """The place, moved ahead until a creature of this size is clear of planted stems."""
        planted = self.land.solids[len(self.crater.land.solids) :]
        room = size / 2 + np.linalg.norm(planted["points"][..., :2], axis=2).max(1, initial=0)
        while (np.linalg.norm(planted["centre"][:, :2] - place[:2], axis=1) < room).any():
            step = room.max() / 2
            place = place._replace(
                x=place.x - step * math.sin(place.heading), y=place.y + step * math.cos(place.heading)
            )
        return place

    def income(self, world: World, conditions: Conditions, x: float, y: float) -> float:
        """The power that a grown plant or fungus would take in at a spot. Dead matter gathers under leafy plants."""
        land, height = self.crater.land, float(world[BODIES]["high"][0, 2])
        z = float(land.ground.height_at(x, y))
        light = 1.0 if height > 3 else max(self.crater.maps.light_at(x, y)[0], 0.3)
        if land.tops.height_at(x, y) > z + height:
            light = CAVE_LIGHT
        away = np.linalg.norm(self._trees[:, :2] - (x, y), axis=1) / self._trees[:, SIZE]
        litter = min(TURF_LITTER + float(np.exp(-(away**2)).sum()), 1.0) * (z > conditions.water_level)
        return plant_budget.income(world, conditions, z + 0.7 * height, light, litter)

    def tick(self, seconds: float, conditions: Conditions) -> None:
        ticks, self._owed = divmod(self._owed + seconds, TICK)
        if ticks:
            for plot in self.plots:
                self._live(plot, ticks * TICK / SEASON, conditions)

    def _live(self, plot: Plot, seasons: float, conditions: Conditions) -> None:
        """Grow, wither and seed a random sample of a plot's plants, so that a whole wood costs little."""
        rows, young = plot.rows, []
        looked = self._rng.permutation(len(rows))[:20]
        seasons *= len(rows) / len(looked)
        for k in looked:
            surplus = min(self.income(plot.world, conditions, *rows[k, :2]) / plot.upkeep - 1, 1)
            rows[k, WITHERED] = np.clip(rows[k, WITHERED] - surplus * seasons, 0, 1)
            if rows[k, SIZE] < plot.height:
                rows[k, SIZE] = min(rows[k, SIZE] + max(surplus, 0) * seasons * plot.height, plot.height)
            elif self._rng.random() < surplus * seasons:
                young += self._offspring(plot, rows[k], conditions)
        dead = (rows[:, WITHERED] == 1) & (np.arange(len(rows)) >= len(plot.bed.spots))
        plot.rows = np.vstack([rows[~dead], *young])[:MOST_GROWING]

    def _offspring(self, plot: Plot, parent: Array, conditions: Conditions) -> list[Array]:
        ground, turn, found = plot.bed.plant.root, self._rng.random() * math.tau, []
        assert isinstance(ground, Ground)
        way = np.array((math.cos(turn), math.sin(turn)))
        moves = [way * ground.spread * (1 + self._rng.random())] * ground.suckers
        if ground.threads == "mycelium":
            moves.append((way * SPORE_FLIGHT + conditions.wind_vector[:2] * SPORE_SECONDS) * self._rng.exponential())
        for x, y in (parent[:2] + move for move in moves):
            room = np.linalg.norm(plot.rows[:, :2] - (x, y), axis=1).min() > 0.8 * ground.spread
            if room and self.income(plot.world, conditions, x, y) > plot.upkeep:
                found.append(plot.row_at(self.crater, x, y, SEEDLING))
        return found
