"""The last step to food or water: where an animal's mouth goes, and how it comes near enough."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import OPEN, barrier_at, bearing, floor_at, wrapped
from game.ecosystem.kernels.reach import CARCASS_TOP, fruit_in_reach, leaves_in_reach, reaches_down_to
from game.ecosystem.kernels.senses import WORTH_PICKING, browse
from oe.control.gesture.kinds import BROWSING, GRAZING
from oe.core.arrays import Array, Table
from oe.core.vectors import Row

CREEPING, TURNING, TO_WATER = 0.45, 0.02, 0.6  # throttles
FACING, SLACK = 0.7, 1.6  # It faces its food within these radians. Once it is chewing, both limits grow by this factor.
CARCASS_MARGIN = 1.3  # It is at a carcass within this many times the radii of their rooms.
GLEANING = 0.35  # The share of meals at a plant in fruit that are taken from the ground under it.
WATER_RANGE, WATER_PROBES = 3.0, 16  # It goes to water that is within this many body sizes.
SHALLOWEST = 0.03  # Water to drink is at least this deep, in its standing height.


@kernel
def is_feeding(gesture: int) -> bool:
    return gesture in (GRAZING, BROWSING)


@kernel
def food_height(animal: Row, body: Row, animals: Table, plants: Table, plant_types: Table) -> float:
    """How far over the ground it bites its target. A crown is eaten from the bottom up."""
    lowest = body.lowest_bite * animal.scale
    if animal.target_kind == c.ANIMAL:
        return float(max(0.9 * CARCASS_TOP * animals[animal.target].stand_height, lowest))
    if animal.target_kind != c.PLANT:
        return float(lowest) if body.lowest_bite < rates.TURF_HEIGHT else 0.0
    plant = plants[animal.target]
    kind = plant_types[plant.species]
    low, high = leaves_in_reach(animal, body, plant)
    whim = 0.618 * (animal.id + animal.target) % 1
    fallen = whim < GLEANING and fruit_in_reach(animal, body, plant, kind) > WORTH_PICKING * plant.food
    if high <= low or (not lowest and (fallen or not browse(animal, body, plant))):
        return 0.0
    return float(low + (high - low) * min(1.3 - plant.leaves + 0.5 * whim, 0.95))


@kernel
def close_in(animal: Row, animals: Table, bodies: Table, plants: Table, plant_types: Table) -> bool:
    """Whether its mouth is over its target. If not, it creeps up, or turns to face it."""
    body, target, width = bodies[animal.body_type], animal.target_place, math.inf
    ahead, heading = body.mouth_ahead * animal.scale, bearing(animal.place, target)
    if animal.target_kind == c.ANIMAL:  # It can come no nearer than their two rooms allow.
        carcass = animals[animal.target]
        rear, front, radius = bodies[carcass.body_type].room
        along = math.cos(heading - carcass.heading)
        width = (max(rear * -along, front * -along) + CARCASS_MARGIN * radius) * carcass.scale
        ahead = max(ahead, (body.room[1] + CARCASS_MARGIN * body.room[2]) * animal.scale)
    elif animal.target_kind == c.PLANT:
        width = plant_types[plants[animal.target].species].radius * plants[animal.target].grown
    away, slack = math.hypot(target[0] - animal.place[0], target[1] - animal.place[1]), SLACK if animal.chewing else 1.0
    near = away < ahead + width * slack
    facing = abs(wrapped(heading - animal.heading)) < FACING * slack or away < width or body.planar
    if not animal.driven:
        if near and facing:
            animal.throttle = 0.0
        else:
            _make_for(animal, target, TURNING if near else CREEPING)
    return bool(near and facing)


@kernel
def _make_for(animal: Row, place: Array, throttle: float) -> None:
    heading = bearing(animal.place, place)
    animal.aim[0] = animal.place[0] - 4 * animal.size * math.sin(heading)
    animal.aim[1] = animal.place[1] + 4 * animal.size * math.cos(heading)
    animal.throttle, animal.effort = throttle * (not animal.winded), 0.0


@kernel
def seek_water(animal: Row, body: Row, ground: GroundGrids, level: float) -> bool:
    """Whether an animal that has not drunk lately has water at hand. If so, its `watering_place` is set."""
    x, y = animal.place[0], animal.place[1]
    near_level = floor_at(ground, x, y) < level + animal.size
    if animal.refreshed or not (near_level and reaches_down_to(animal, body, 0.0)):
        return False
    for k in range(WATER_PROBES):  # In a widening spiral.
        away, heading = WATER_RANGE * animal.size * (k + 1) / WATER_PROBES, animal.heading + 2.4 * k
        east, north = x - away * math.sin(heading), y + away * math.cos(heading)
        wet = floor_at(ground, east, north) < level - 2 * SHALLOWEST * animal.stand_height
        if wet and barrier_at(animal, body, ground, level, (x + east) / 2, (y + north) / 2) == OPEN:
            animal.watering_place[0], animal.watering_place[1] = east, north
            return True
    return False


@kernel
def water_at_mouth(animal: Row, body: Row, ground: GroundGrids, level: float) -> bool:
    ahead = body.mouth_ahead * animal.scale
    x, y = animal.place[0] - ahead * math.sin(animal.heading), animal.place[1] + ahead * math.cos(animal.heading)
    return bool(floor_at(ground, x, y) < level - SHALLOWEST * animal.stand_height * (not animal.chewing))


@kernel
def go_to_water(animal: Row, there: bool) -> None:
    if not animal.driven:
        _make_for(animal, animal.watering_place, 0.0 if there else TO_WATER)
