"""What wings can do, by rule of thumb. The physics has the last word."""

import math

from oe.arrays import Array
from oe.blueprint.sketch import Role
from oe.body.components import BONES, SURFACES, WEBS
from oe.body.legs import bone_spans
from oe.ecs.world import World
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY

HEAVIEST_LOADING = 25.0  # kg/m2, near the most that any bird carries in Earth's air
QUICKEST_BEAT = 1.6  # that its muscles can manage, against its usual beat on Earth
CRUISING_LIFT = 0.55  # The lift coefficient of an easy cruise.


def wing_area(world: World) -> float:
    surfaces = world[SURFACES]
    return float(surfaces["area"][world[BONES]["role"][surfaces["bone"]] == Role.WING.value].sum())


def wing_span(world: World) -> float:
    """From tip to tip, with the wings held level."""
    bones, webs = world[BONES], world[WEBS]
    reaches = [0.0]
    for row in shoulders(world):
        corners = webs["corners"][(webs["part"] == bones["part"][row]) & (webs["copy"] == bones["copy"][row])]
        start, outward = bones["start"][row], bones["frame"][row, :, 1]
        reaches.append(abs(start[0]) + ((corners - start) @ outward).max())
    return 2 * float(max(reaches))


def shoulders(world: World) -> Array:
    """The first bone of each wing."""
    bones = world[BONES]
    is_wing = bones["role"] == Role.WING.value
    rows: Array = (is_wing & ~is_wing[bones["parent"]]).nonzero()[0]
    return rows


def flapping_shoulders(world: World) -> Array:
    """Those of the wings that face ahead and can beat."""
    rows = shoulders(world)
    flapping: Array = rows[bone_spans(world)[rows, 0].any(1) & (world[BONES]["frame"][rows, 1, 0] < -0.5)]
    return flapping


def loading_allowed(air_density: float, gravity: float) -> float:
    """The power for each kilogram goes as g times the speed, and the speed as sqrt(g loading / density)."""
    return HEAVIEST_LOADING * air_density / EARTH_AIR * (EARTH_GRAVITY / max(gravity, 1e-3)) ** 3


def wingbeat(mass: float, span: float, area: float) -> float:
    """Pennycuick's formula, in hertz, on Earth."""
    return math.sqrt(EARTH_GRAVITY) * math.prod(
        map(math.pow, (mass, span, area, EARTH_AIR), (3 / 8, -23 / 24, -1 / 3, -3 / 8))
    )
