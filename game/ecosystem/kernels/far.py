"""How an animal moves when Bullet is not moving it: at the speeds and costs of its form's own trials."""

import math

from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.kernels.places import bearing, floor_at, going, wrapped
from oe.control.modes import AFLOAT
from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.elements import AIR, LAND, WATER
from oe.core.vectors import Row, clamp

STEERING_GAIN, SLOWEST = 2.0, 0.25  # as the autopilot's
EASING, STEEPEST, SINKING = 4.0, 0.45, 1.5  # in sqrt(h / g), to change speed; radians; and sizes a second


@kernel
def pace(animal: Row, figures: Array, effort: float, scaling: float) -> float:
    """One of its form's figures, between cruising and sprinting. The young follow Froude's rule."""
    figure = figures[animal.way, 0] + (figures[animal.way, 1] - figures[animal.way, 0]) * effort
    return float(figure if animal.stature >= 1 else figure * animal.stature**scaling)


@kernel
def travel(animal: Row, form: Row, ground: Ground, level: float) -> None:
    x, y, z = animal.place[0], animal.place[1], animal.place[2]
    animal.was[0], animal.was[1], animal.was[2], animal.was[3] = x, y, z, animal.heading
    throttle = 1.0 if animal.way == AIR and not animal.death else animal.throttle
    if throttle:
        error = wrapped(bearing(animal.place, animal.aim) - animal.heading)
        turn = (
            clamp(STEERING_GAIN * error, -1.0, 1.0) * form.turning[animal.way] / math.sqrt(animal.stature) * rates.TICK
        )
        animal.heading += 0.0 if form.planar else clamp(turn, -abs(error), abs(error))
        if form.planar:
            throttle *= math.copysign(1, math.cos(error))
        elif animal.way == LAND:
            throttle *= SLOWEST + (1 - SLOWEST) * max(math.cos(error), 0.0)
    full, easing = pace(animal, form.speeds, animal.effort, 0.5), rates.TICK / (EASING * math.sqrt(animal.stand / 9.81))
    animal.speed += (throttle * full - animal.speed) * min(easing, 1.0)
    animal.power = pace(animal, form.powers, animal.effort, 3.5) * abs(throttle)
    if abs(animal.speed) > 0.02 * full:
        animal.phase += math.copysign(pace(animal, form.cycles, animal.effort, -0.5), animal.speed) * rates.TICK
        step = animal.speed * math.cos(animal.pitch) * rates.TICK
        east, north = x - step * math.sin(animal.heading), y + step * math.cos(animal.heading)
        if (
            animal.way == AIR
            or not going(animal, form, ground, level, east, north)
            or going(animal, form, ground, level, x, y)
        ):
            x, y = east, north
        elif not going(animal, form, ground, level, east, y):  # It slides along what is in its way.
            x = east
        elif not going(animal, form, ground, level, x, north):
            y = north
    elif not throttle:
        animal.speed = 0.0
    animal.place[0], animal.place[1], animal.place[2] = x, y, _height(animal, form, floor_at(ground, x, y), level)


@kernel
def _height(animal: Row, form: Row, floor: float, level: float) -> float:
    z, standing, step = animal.place[2], floor + animal.stand, max(abs(animal.speed), 0.3 * animal.size) * rates.TICK
    swims = form.speeds[WATER, 0] > 0 and level - floor > AFLOAT * animal.stand
    if not animal.death and (animal.aloft or (animal.way == AIR and z > max(standing, level) + step)):
        animal.way, wanted = AIR, animal.aim[2] if animal.aloft else floor
    elif swims and z < level + animal.stand:
        animal.way, wanted = WATER, floor if animal.death else animal.aim[2]
    else:
        animal.way, animal.pitch = LAND, 0.0
        return float(max(standing, z - max(SINKING * animal.size, z - max(standing, level)) * rates.TICK * 3))
    slope = clamp((wanted - z) / (4 * animal.size), -STEEPEST, STEEPEST)
    z += step * slope
    if animal.way == WATER and z > level - 0.1 * animal.stand:
        z, slope = level - 0.1 * animal.stand, 0.0
    animal.pitch += (slope * (animal.speed > 0) - animal.pitch) * 0.2
    return float(max(z, standing))
