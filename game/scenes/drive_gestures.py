"""Gestures in the test drive: what the driven creature is asked for, what it eats, and what it looks at."""

import math
from functools import cache

import numpy as np

from game.crater import flora, morsels
from game.crater.models import SceneryModel
from game.crater.stage import Stage
from game.scenes.gesture_bar import NO_WATER, GestureBar
from oe.control.components import CRAWLING, WALKING
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import BROWSING, CALLING, DRINKING, GESTURE_NAMES, GRAZING, NO_GESTURE
from oe.control.gesture.measures import PATIENCE
from oe.control.mover import Mover
from oe.core.arrays import Array, Table
from oe.core.quantities import format_quantity
from oe.geometry.frames import about_z
from oe.render.cameras import Orbit
from oe.sim import Keys, LandscapeSimulation, gesturer_of
from oe.ui.widgets import Ui

LEAFY = ("palm", "tree", "pine", "fern", "reed", "lupin")
AT_HAND = 0.3  # Leaves this near to its mouth, on the level, are within a bite. In its size.
HIGHEST_TRY, LOWEST_LEAVES = 1.7, 0.15  # It tries for leaves between these heights, against that of its mouth.
FOLIAGE_POINTS = 400  # of a plant
NOTICING, BEHIND = 4.0, 1.9  # It looks at a thing within this many sizes, unless that is this many radians off ahead.
NOTICEABLE = 0.2  # lameness
WATCHING = 0.45  # The share of the time for which an idle creature watches the camera.


class DriveGestures:
    def __init__(self, ui: Ui, stage: Stage) -> None:
        self.bar, self._stage = GestureBar(ui), stage
        self._leaves: float | None = None  # How far over the ground it is browsing.
        self._was_eating, self._too_high = False, False

    def steer(self, simulation: LandscapeSimulation, driven: int, keys: Keys, camera: Orbit) -> Keys:
        """Ask each creature for its gestures. Returns the keys, less a bite that has become a meal."""
        self.bar.steered(keys)
        for entity in range(len(simulation.creatures)):
            if (own := gesturer_of(simulation.world, entity)) is not None:
                own["gesture"] = NO_GESTURE
                _attend(own, simulation, entity, camera)
        mover, own = simulation.movers.of(driven), gesturer_of(simulation.world, driven)
        if own is None:
            self.bar.remark = "A machine has no such ways." if self.bar.asked else ""
            return keys
        if self.bar.asked == CALLING == own["shown"] and own["shown_time"] > rhythms.CALL:
            self.bar.asked = NO_GESTURE
        ashore = mover.status["mode"] in (WALKING, CRAWLING) and mover.now["wet"] < 0.5
        bites = bool(keys.bite) and not (simulation.gripping[driven].thing or mover.status["running"])
        eating = ashore and (bites or self.bar.asked == GRAZING)
        own["gesture"] = self._meal(own, mover, simulation) if eating else self.bar.asked
        self._was_eating, self.bar.remark = eating, self._remark(own, mover, simulation)
        if self.bar.asked == GRAZING and not ashore:  # In water, it snaps up small fry.
            return keys._replace(bite=1.0)
        return keys._replace(bite=0.0) if eating and (own["feeding_time"] or not keys.forward) else keys

    def show(self, simulation: LandscapeSimulation, camera: Orbit) -> None:
        """Draw the food that each creature is at."""
        shown = []
        for entity in range(len(simulation.creatures)):
            own = gesturer_of(simulation.world, entity)
            if own is not None and own["feeding_time"] and own["shown"] != DRINKING:
                kind, mouth = morsels.LEAVES if own["shown"] == BROWSING else morsels.GRASS, own["morsel"].copy()
                heading, floor = simulation.movers.now["heading"][entity], simulation.land.ground.height_at(*mouth[:2])
                radius, time = float(own["muzzle_radius"]), float(own["feeding_time"])
                shown += morsels.meal(kind, mouth, radius, float(heading), time, float(floor))
        self._stage.morsels.show(shown, camera)

    def _meal(self, own: Table, mover: Mover, simulation: LandscapeSimulation) -> int:
        """Leaves if there are any at hand, or else what is on the ground. It keeps to its choice while it stands."""
        if not self._was_eating or (mover.controls["forward"] and not own["feeding_time"]):
            self._leaves, self._too_high = self._leaves_at_hand(own, mover, simulation), False
        elif self._leaves is not None and own["straining"] > PATIENCE and own["stoop"] < 0:
            self._leaves, self._too_high = None, True
        own["food_height"] = self._leaves or 0.0
        return BROWSING if self._leaves is not None else DRINKING if _is_over_water(own, simulation) else GRAZING

    def _leaves_at_hand(self, own: Table, mover: Mover, simulation: LandscapeSimulation) -> float | None:
        """The height over the ground of the leaves that are nearest to its mouth."""
        mouth, within = own["mouth"], AT_HAND * mover.build["size"]
        wild = [(_wild_foliage(name), self._stage.crater.flora[name]) for name in LEAFY]
        found = [np.zeros((0, 3))]
        for foliage, rows in (*wild, *((_foliage(plot.model), plot.rows) for plot in self._stage.garden.plots)):
            for x, y, z, size, turn in rows[np.linalg.norm(rows[:, :2] - mouth[:2], axis=1) < rows[:, 3] + within, :5]:
                found.append(foliage @ about_z(turn).T * size + (x, y, z))
        floor = float(simulation.land.ground.height_at(*mouth[:2]))
        offsets, usual = np.vstack(found) - mouth, max(mouth[2] - floor, mover.build["stand_height"])
        heights = offsets[:, 2] + mouth[2] - floor
        near = np.linalg.norm(offsets[:, :2], axis=1) < within
        near &= (heights > LOWEST_LEAVES * usual) & (heights < HIGHEST_TRY * usual)
        return float(heights[near][np.linalg.norm(offsets[near], axis=1).argmin()]) if near.any() else None

    def _remark(self, own: Table, mover: Mover, simulation: LandscapeSimulation) -> str:
        gesture, life = int(own["gesture"]), simulation.vitals[own["entity"]]
        if (
            gesture
            and gesture != own["shown"]
            and not (mover.status["mode"] in (WALKING, CRAWLING) or gesture == GRAZING)
        ):
            return "It must be on the ground for that."
        if gesture == DRINKING and not own["feeding_time"] and not _is_over_water(own, simulation):
            return NO_WATER
        if own["straining"] > PATIENCE:
            short = format_quantity(round(max(float(own["reached"][0] - own["food_height"]), 0.001), 3), "m")
            food = {GRAZING: "the ground", BROWSING: "those leaves", DRINKING: "the water"}[int(own["shown"])]
            return f"It cannot reach {food}, and goes without. It stops {short} short: try a longer or suppler neck."
        if gesture == GRAZING and self._too_high:
            return "It cannot reach the leaves above it, so it grazes."
        if own["feeding_time"] and gesture != DRINKING and life["needy"] and not life["gut_capacity"]:
            return "It has no gut that works, so this does it no good."
        return ""


def gesture_doing(simulation: LandscapeSimulation, entity: int) -> str:
    """A word for the readout, or nothing if it is making no gesture."""
    if (own := gesturer_of(simulation.world, entity)) is None:
        return ""
    if own["shown"] in (GRAZING, BROWSING, DRINKING) and not own["feeding_time"]:
        return "reaching"
    status = simulation.movers.status[entity]
    limping = own["lameness"] > NOTICEABLE and status["stepping"] and not (status["running"] or status["fallen"])
    return GESTURE_NAMES[own["shown"]] or "limping" * bool(limping)


def _is_over_water(own: Table, simulation: LandscapeSimulation) -> bool:
    return bool(simulation.land.ground.height_at(*own["morsel"][:2]) < simulation.conditions.water_level)


def _attend(own: Table, simulation: LandscapeSimulation, entity: int, camera: Orbit) -> None:
    """It looks at what it is fetching, or at the nearest creature or thing ahead, or now and then at the player."""
    mover, others = simulation.movers.of(entity), np.delete(simulation.movers.now["centre"], entity, axis=0)
    places = np.vstack([others, *(thing.position for thing in simulation.things)])
    right, ahead, _ = ((places - mover.now["centre"]) @ about_z(float(mover.now["heading"]))).T
    away = np.where(np.abs(np.arctan2(right, ahead)) < BEHIND, np.hypot(right, ahead), np.inf)
    moving, interest = bool(mover.status["stepping"]), math.sin(0.4 * own["clock"])
    own["attending"] = False
    if simulation.gripping[entity].thing or mover.controls["turn"]:
        return
    if len(away) and away.min() < NOTICING * mover.build["size"] / (1 + moving) and (moving or interest > WATCHING):
        own["attending"], own["attention"] = True, places[away.argmin()]
    elif not moving and interest < -WATCHING:
        own["attending"], own["attention"] = True, camera.eye


@cache
def _wild_foliage(name: str) -> Array:
    return _foliage(flora.model(name))


def _foliage(model: SceneryModel) -> Array:
    """Some points of a plant's leaves, with a height of 1. A plant with none is eaten whole."""
    vertices = model.levels[-1].vertices
    leafy = vertices["leaf"][:, 2] >= 0
    points: Array = vertices["vertex"][leafy if leafy.any() else slice(None)]
    return points[:: len(points) // FOLIAGE_POINTS + 1]
