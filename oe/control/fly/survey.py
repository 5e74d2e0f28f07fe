"""What a flyer makes of the land below and ahead: how high it is, how steeply it must climb, and where air rises."""

import math

from oe.control.components import FLYING
from oe.control.ground import ROOF, HeightGrid, ground_height, ground_layer, ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.rocks import rock_top
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import ZERO, Row, Vec, dot, minus, norm, of, plus, store

SLOPE_SPAN, SLOPE_LAYER = 20.0, 90.0  # metres: over which a slope is measured, and up to which it lifts the air
WARM_SLOPE, STEEP = 6.0, 0.3  # Sunlit rock lifts the air by this many m/s for each unit of slope past the second.
GLANCES, GLANCE_SECONDS = 6, 0.75  # It looks at the ground at this many places ahead, this far apart.
SKIMMING = 0.5  # It keeps its feet this many spans above the ground.
SHOULDER_ROOM = 0.35  # radians that a wing gains, since its shoulder is high and it is swept as it reaches its lowest
PERCH_REACH = 1.5  # It settles on a solid that is within this many spans of its way down.


@system
def survey(movers: Movers, flights: Table, steps: Table, obstacles: Table, mediums: Table, layers: Array) -> None:
    medium = mediums[0]
    for flight in flights:
        mover = mover_at(movers, flight.entity)
        mover.now.updraught = 0.0
        if mover.status.mode != FLYING:
            continue
        ground, (x, y, z) = ground_under(layers, mover), of(mover.now.centre)
        floor = ground_height(ground, x, y)
        mover.walk.rock_height = max(rock_top(mover, obstacles, x, y, 0.0, z) - floor, 0.0)
        for step in steps[mover.build.first_leg : mover.build.first_leg + mover.build.leg_count]:
            step.perch = step.left_from = step.lands_on = mover.walk.rock_height
        floor += mover.walk.rock_height
        flight.over_water = floor < medium.water_level - mover.build.stand_height
        flight.altitude = z - (medium.water_level if flight.over_water else floor + mover.build.stand_height)
        height = max(z - max(floor, medium.water_level), 0.0)
        flight.ground_effect = math.exp(-2.48 * (2 * height / flight.span) ** 0.768)  # Wieselsberger's formula
        flight.wing_room = 2 * height / flight.span + SHOULDER_ROOM
        flight.needed_climb = _needed_climb(mover, flight, ground, medium.water_level)
        mover.now.updraught = _slope_lift(ground_layer(layers, mover, ROOF), (x, y, z), z - floor, medium)
        _find_perch(mover, flight, obstacles)


@kernel
def _needed_climb(mover: Mover, flight: Row, ground: HeightGrid, water_level: float) -> float:
    """The least rate of climb that clears the ground and the water on its present course."""
    needed, room = -math.inf, mover.build.stand_height + SKIMMING * flight.span
    for glance in range(1, GLANCES + 1):
        seconds = glance * GLANCE_SECONDS
        x, y, _ = plus(of(mover.now.centre), of(mover.now.velocity), seconds)
        needed = max(needed, (max(ground_height(ground, x, y), water_level) + room - mover.now.centre[2]) / seconds)
    return float(needed)


@kernel
def _slope_lift(ground: HeightGrid, at: Vec, height: float, medium: Row) -> float:
    """Air rises where the wind blows up a slope, and along a cliff that the sun has warmed. It sinks in the lee."""
    if ground_height(ground, at[0], at[1]) < medium.water_level:
        return 0.0
    slope = ground_slope(ground, at, SLOPE_SPAN)
    warmed = WARM_SLOPE * medium.daylight * max(norm(slope) - STEEP, 0.0)
    layer = height / (height + 0.2 * SLOPE_SPAN) * math.exp(-((height / SLOPE_LAYER) ** 2))
    return float((dot(of(medium.wind), slope) + warmed) * layer)


@kernel
def _find_perch(mover: Mover, flight: Row, obstacles: Table) -> None:
    """A light flyer that is asked to land chooses the nearest solid below it that is in reach and wide enough."""
    nearest, flight.has_perch, centre = PERCH_REACH * flight.span, False, of(mover.now.centre)
    store(flight.perch, ZERO)
    if mover.delayed.rise >= 0 or flight.heaviness == 1 or flight.slowness < 0.5:
        return
    for obstacle in obstacles[mover.build.first_obstacle : mover.build.first_obstacle + mover.now.obstacle_count]:
        x, y, _ = minus(of(obstacle.centre), centre)
        top = rock_top(mover, obstacles, obstacle.centre[0], obstacle.centre[1], 0.0, centre[2])
        gap, altitude = math.hypot(x, y) - obstacle.girth, centre[2] - top - mover.build.stand_height
        if gap < nearest and top > -math.inf and obstacle.girth > mover.build.footprint:
            nearest, flight.has_perch, flight.altitude = gap, True, altitude
            store(flight.perch, (x, y, 0.0))
