"""How an animal moves when Bullet is not moving it: at the speeds and costs measured for its body and its genes."""

import math

from game.ecosystem import rates
from game.ecosystem.components import CRUISING, JOGGING, SPRINTING, GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import barrier_at, bearing, floor_at, wrapped
from oe.control.components import AFLOAT
from oe.core.arrays import Array
from oe.core.elements import AIR, LAND, WATER
from oe.core.vectors import Row, clamp
from oe.habitat.conditions import EARTH_GRAVITY
from oe.sim import EASY_RUN

STEERING_GAIN, SLOWEST = 2.0, 0.25  # As the autopilot's: turn for each radian off course, and throttle in a sharp turn.
SPEED_SCALING, POWER_SCALING, CYCLE_SCALING = 0.5, 3.5, -0.5  # How each goes with stature, by Froude's rule.
EASING = 4.0  # The time that a change of speed takes, in sqrt(h / g).
STILL = 0.02  # Below this share of its full speed an animal does not move.
STEEPEST = 0.45  # The steepest climb or dive.
CLIMB_DISTANCE = 4  # The body sizes ahead at which it aims to level out.
LEAST_DRIFT = 0.3  # body sizes a second. It rises and sinks as if it went at least this fast.
SINKING, FALL_RATE = 1.5, 3  # An unsupported body falls its height, or at least this many sizes, this often a second.
FLOATING = 0.1  # A swimmer's centre stays this far under the surface, in its standing height.
PITCH_EASING = 0.2  # of the difference, each tick


@kernel
def at_effort(animal: Row, figures: Array, effort: float, scaling: float) -> float:
    """One of an adult's figures, between the paces on either side, scaled to the animal's stature."""
    paces = figures[animal.element]
    figure = paces[CRUISING] + (paces[JOGGING] - paces[CRUISING]) * min(effort / EASY_RUN, 1.0)
    figure += (paces[SPRINTING] - paces[JOGGING]) * max(effort - EASY_RUN, 0.0) / (1 - EASY_RUN)
    return float(figure if animal.stature >= 1 else figure * animal.stature**scaling)


@kernel
def travel(animal: Row, body: Row, ground: GroundGrids, level: float) -> None:
    """Move an animal for one tick, by its orders."""
    x, y, z = animal.place[0], animal.place[1], animal.place[2]
    animal.previous[0], animal.previous[1], animal.previous[2], animal.previous[3] = x, y, z, animal.heading
    throttle = 1.0 if animal.element == AIR and not animal.death else animal.throttle
    grip = rates.GRIP if animal.element == LAND else math.inf
    if throttle:
        error = wrapped(bearing(animal.place, animal.aim) - animal.heading)
        rate = clamp(STEERING_GAIN * error, -1.0, 1.0) * body.turning[animal.element] / math.sqrt(animal.stature)
        rate = clamp(rate, -grip / (abs(animal.speed) + 1e-9), grip / (abs(animal.speed) + 1e-9))
        animal.heading += 0.0 if body.planar else clamp(rate * rates.TICK, -abs(error), abs(error))
        if body.planar:
            throttle *= math.copysign(1, math.cos(error))
        elif animal.element == LAND:
            throttle *= SLOWEST + (1 - SLOWEST) * max(math.cos(error), 0.0)
    full = at_effort(animal, animal.adult_speeds, animal.effort, SPEED_SCALING)
    easing = rates.TICK / (EASING * math.sqrt(animal.stand_height / EARTH_GRAVITY))
    animal.speed += clamp((throttle * full - animal.speed) * min(easing, 1.0), -grip * rates.TICK, grip * rates.TICK)
    animal.power = at_effort(animal, animal.adult_powers, animal.effort, POWER_SCALING) * abs(throttle)
    if abs(animal.speed) > STILL * full:
        cycles = at_effort(animal, animal.adult_cycles, animal.effort, CYCLE_SCALING)
        animal.phase += math.copysign(cycles, animal.speed) * rates.TICK
        step = animal.speed * math.cos(animal.pitch) * rates.TICK
        east, north = x - step * math.sin(animal.heading), y + step * math.cos(animal.heading)
        free = animal.element == AIR or not barrier_at(animal, body, ground, level, east, north)
        if free or barrier_at(animal, body, ground, level, x, y):  # One that is stranded may go anywhere.
            x, y = east, north
        elif not barrier_at(animal, body, ground, level, east, y):  # It slides along what is in its way.
            x = east
        elif not barrier_at(animal, body, ground, level, x, north):
            y = north
    elif not throttle:
        animal.speed = 0.0
    animal.place[0], animal.place[1], animal.place[2] = x, y, _climb(animal, floor_at(ground, x, y), level)


@kernel
def _climb(animal: Row, floor: float, level: float) -> float:
    """Set an animal's element and pitch, and return its new height."""
    z, standing = animal.place[2], floor + animal.stand_height
    step = max(abs(animal.speed), LEAST_DRIFT * animal.size) * rates.TICK
    swims = animal.adult_speeds[WATER, CRUISING] > 0 and level - floor > AFLOAT * animal.stand_height
    if not animal.death and (animal.aloft or (animal.element == AIR and z > max(standing, level) + step)):
        animal.element, wanted = AIR, animal.aim[2] if animal.aloft else floor
    elif swims and z < level + animal.stand_height:
        animal.element, wanted = WATER, floor if animal.death else animal.aim[2]
    else:
        animal.element, animal.pitch = LAND, 0.0
        return float(max(standing, z - max(SINKING * animal.size, z - max(standing, level)) * rates.TICK * FALL_RATE))
    slope = clamp((wanted - z) / (CLIMB_DISTANCE * animal.size), -STEEPEST, STEEPEST)
    z += step * slope
    if animal.element == WATER and z > level - FLOATING * animal.stand_height:
        z, slope = level - FLOATING * animal.stand_height, 0.0
    animal.pitch += (slope * (animal.speed > 0) - animal.pitch) * PITCH_EASING
    return float(max(z, standing))
