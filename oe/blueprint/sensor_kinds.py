"""The table of sensors. The parameter's choices, the look, the queries to Bullet and the readings follow from it."""

from collections.abc import Callable
from enum import IntEnum
from typing import Literal, NamedTuple


class Stimulus(IntEnum):
    """A quantity that the simulation can measure at a sensor."""

    CONTACT = 0  # The distance to the nearest contact in metres, or infinity.
    JOINT = 1  # The angle of the joint of the sensor's link, from -1 to 1 of its range.
    TARGET = 2  # The angle between the sensor's aim and the target in radians, or infinity.
    RAY = 3  # The distance along the aim to the nearest solid in metres, up to the sensor's reach.


class SensorKind(NamedTuple):
    about: str
    stimulus: Stimulus
    reading: Callable[[float, float, float], float]  # Of the stimulus, `reach` and `field`. numba compiles it.
    uses: tuple[Literal["reach", "field"], ...]  # The parameters that the inspector offers.
    tint: tuple[float, float, float]
    senses: tuple[Literal["sight", "smell", "touch"], ...] = ()  # What it gives a behaviour map.


SENSOR_KINDS = {
    "touch": SensorKind(
        about="contact",
        stimulus=Stimulus.CONTACT,
        reading=lambda distance, reach, field: 1.0 if distance < reach else 0.0,
        uses=("reach",),
        tint=(0.95, 0.5, 0.25),
        senses=("touch",),
    ),
    "angle": SensorKind(
        about="its joint's angle",
        stimulus=Stimulus.JOINT,
        reading=lambda share, reach, field: share,
        uses=(),
        tint=(0.5, 0.85, 0.45),
    ),
    "eye": SensorKind(
        about="the target",
        stimulus=Stimulus.TARGET,
        reading=lambda angle, reach, field: max(1 - angle / field, 0.0),
        uses=("field",),
        tint=(0.35, 0.7, 1.0),
        senses=("sight",),
    ),
    "range": SensorKind(
        about="what is in its way",
        stimulus=Stimulus.RAY,
        reading=lambda distance, reach, field: 1 - distance / reach,
        uses=("reach",),
        tint=(0.85, 0.5, 0.95),
    ),
}
KIND_BY_NUMBER = tuple(SENSOR_KINDS.values())  # By the `sense` column of the table of sensors.
