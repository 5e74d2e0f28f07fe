"""Reading sensors: measure each one's stimulus, and apply its kind's `reading` to that."""

import math
from collections.abc import Callable, Sequence

from oe.blueprint import sensor_kinds
from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import Row, Vec, clamp, dot, minus, of, plus, store, unit

RAY_STEPS = 24  # samples of the ground along a ray
Stimulus = sensor_kinds.Stimulus
STIMULI = tuple(kind.stimulus.value for kind in sensor_kinds.KIND_BY_NUMBER)


def _by_number(kinds: Sequence[sensor_kinds.SensorKind]) -> Callable[[int, float, float, float], float]:
    """One kernel that applies the reading of the kind with a given number. numba cannot index a list of functions."""
    first = kernel(kinds[0].reading)
    if len(kinds) == 1:
        return kernel(lambda number, value, reach, field: first(value, reach, field))
    rest = _by_number(kinds[1:])
    return kernel(
        lambda number, value, reach, field: (
            rest(number - 1, value, reach, field) if number else first(value, reach, field)
        )
    )


reading = _by_number(sensor_kinds.KIND_BY_NUMBER)


@kernel
def read_sensor(sensor: Row, mover: Mover, links: Table, axes: Table, ground: HeightGrid) -> float:
    place, aim = carried(links[sensor.link], of(sensor.start)), turned(links[sensor.link], of(sensor.normal))
    store(sensor.place, place)
    store(sensor.aim, aim)
    stimulus = STIMULI[sensor.sense]
    if stimulus == Stimulus.CONTACT.value:
        value = sensor.nearest
    elif stimulus == Stimulus.JOINT.value:
        value = _joint_share(axes[sensor.axis]) if sensor.axis >= 0 else 0.0
    elif stimulus == Stimulus.TARGET.value:
        value = _angle_to_target(mover, place, aim)
    elif stimulus == Stimulus.RAY.value:
        value = min(sensor.nearest, _distance_to_ground(ground, place, aim, sensor.reach))
    else:
        raise ValueError("Nothing measures this sensor's stimulus.")
    return reading(sensor.sense, value, sensor.reach, sensor.field)


@kernel
def _joint_share(axis: Row) -> float:
    return clamp(axis.sense * axis.angle / max(axis.high, -axis.low), -1.0, 1.0)


@kernel
def _angle_to_target(mover: Mover, place: Vec, aim: Vec) -> float:
    """With no target, the direction of steering stands in for one."""
    way = minus(of(mover.controls.target), place)
    if not mover.controls.has_target:
        way = on_heading(mover.now.heading, -mover.controls.turn, mover.controls.forward)
    return math.acos(clamp(dot(unit(way), aim), -1.0, 1.0)) if dot(way, way) else math.inf


@kernel
def _distance_to_ground(ground: HeightGrid, place: Vec, aim: Vec, reach: float) -> float:
    """The distance along a ray to the ground, or `reach` if the ground is farther."""
    before = 0.0
    for k in range(RAY_STEPS + 1):
        x, y, z = plus(place, aim, reach * k / RAY_STEPS)
        over = z - ground_height(ground, x, y)
        if over < 0:
            return min(max(k - over / (over - before), 0.0) * reach / RAY_STEPS, reach)
        before = over
    return reach
