"""How a body carries its spine, head, tail and arms. Every joint is held this way, unless a later kernel takes it."""

import math

from oe.control.components import BACK, DRAGGED, NECK, TAIL, WALKING
from oe.control.medium import footing, ground_height, ground_slope
from oe.control.walk.falling import fall
from oe.control.walk.reach import drive
from oe.control.walk.rocks import rock_top
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import UP, ZERO, Row, Vec, carried, clamp, cross, dot, of, plus, position

POSTURE_GAIN, LIFT_GAIN = 6.0, 1.0  # in sqrt(g / h)
STRAIGHTENING = 0.25  # How fast a joint may turn when the body has just got up, in sqrt(g / h).
BITE_GAIN = 12.0  # a second
HIGHEST_LIFT = (0.5, 0.2, 0.5)  # radians at each joint of the tail, hip heights for the belly, and radians in the neck
PROPPING = 0.05  # radians of unwanted pitch
TOUCHING, LONGEST_DRAG = 0.01, 2.0  # in hip heights, and in sqrt(h / g)


@system
def carry(
    movers: Table,
    outline: Table,
    obstacles: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    cell = mediums[0].cell
    for mover in movers:
        tempo, heights = math.sqrt(mediums[0].felt_gravity / mover.hip_height), footing(layers, cell, of(mover.centre))
        gain, on_foot = min(POSTURE_GAIN * tempo, 0.5 / dt), mover.mode == WALKING
        mover.clock += tempo * dt
        mover.biting += (mover.bite - mover.biting) * min(BITE_GAIN * dt, 1.0)
        tipping = ZERO if mover.fallen else cross(UP, of(mover.up))
        walking, rocking = on_foot and not (mover.fallen or mover.limp), ZERO
        if walking:
            _keep_off_the_ground(mover, outline, obstacles, links, heights, cell, tempo, dt)
            astray = math.sin(mover.heading - mover.facing)
            rocking = plus((tipping[0], tipping[1], astray - mover.turning / gain), of(mover.spin), 1 / gain)
        turning = clamp(mover.turning / (0.25 * tempo * min(mover.hip_height / mover.footprint, 1.0)), -1.0, 1.0)
        striding = min(math.fabs(mover.wanted[1]) / (0.3 * tempo * mover.hip_height), 1.0)
        for row in range(mover.first_axis, mover.first_axis + mover.axis_count):
            axis, habit = axes[row], habits[row]
            target = (habit.stance if on_foot else habit.rest) + habit.steer * turning
            if habit.sway:
                target += habit.sway * striding * math.sin(2 * math.pi * (mover.phase - habit.delay))
            if habit.wave:
                swing = math.sin(habit.wave_rate * mover.clock - 2 * math.pi * habit.delay) ** int(habit.snap)
                target += habit.wave * swing * (1 - habit.driven * (1 - math.fabs(mover.will_forward)))
            target += habit.gape * mover.biting + habit.counter * dot(tipping, of(axis.direction))
            if walking and habit.stretch:
                target += habit.raises * mover.lifting[habit.stretch - TAIL]
                target -= habit.steadies * dot(rocking, of(axis.direction))
                if habit.stretch == BACK and mover.leg_count > 4:
                    target += dot(_ground_bend(mover, axis, links, heights, cell), of(axis.direction))
            fastest = STRAIGHTENING * tempo / (mover.recovery * walking + 1e-9)
            drive(axis, habit, clamp(gain * (target - axis.angle), -fastest, fastest), tempo, dt)


@kernel
def _ground_bend(mover: Row, axis: Row, links: Table, heights: Array, cell: float) -> Vec:
    """How the ground turns from under the link behind a joint to under the link ahead of it."""
    link, span = links[axis.link], mover.leg_length
    ahead = ground_slope(heights, cell, position(link), span)
    behind = ground_slope(heights, cell, position(links[link.parent]), span)
    return cross(plus(ahead, behind, -1.0), UP)


@kernel
def _keep_off_the_ground(
    mover: Row, outline: Table, obstacles: Table, links: Table, heights: Array, cell: float, tempo: float, dt: float
) -> None:
    """Raise the tail, belly or neck as it nears the ground. A head or chest that drags for long is a fall."""
    tail = belly = neck = math.inf  # the least room that each has to spare
    dragged, h = -1, mover.hip_height
    for row in range(mover.first_outline, mover.first_outline + mover.outline_count):
        sphere = outline[row]
        x, y, z = carried(links[sphere.link], of(sphere.point))
        gap = z - sphere.radius - ground_height(heights, cell, x, y)
        if gap < TOUCHING * h and sphere.stretch != TAIL and not mover.lies_low:
            dragged = sphere.link
        if mover.obstacle_count:
            gap = min(gap, z - sphere.radius - rock_top(mover, obstacles, x, y, 0.3 * h, z))
        if sphere.stretch == TAIL:
            tail = min(tail, gap - sphere.margin)
        elif sphere.stretch == NECK:
            neck = min(neck, gap - sphere.margin)
        else:
            belly = min(belly, gap - sphere.margin)
    for k, room in enumerate((tail, belly, neck)):
        # An end that is too heavy to hold up, and tips the body, is put down as a prop instead.
        tipped = mover.rearing if k == 0 else -mover.rearing if k == 2 and mover.lies_low else 0.0
        lifted, step = mover.lifting[k], LIFT_GAIN * tempo * dt
        if mover.leg_count > 3 and room < 0.1 * h and tipped > PROPPING:
            lifted -= min(tipped - PROPPING, 0.2) * step
        else:
            lifted = max(lifted + clamp(-room / h, -0.05, 0.3) * step, min(lifted + 0.01 * step, 0.0))
        mover.lifting[k] = clamp(lifted, -HIGHEST_LIFT[k], HIGHEST_LIFT[k])
    mover.dragging = max(mover.dragging + (dt if dragged >= 0 and not mover.wet else -dt / 2), 0.0)
    if mover.dragging * tempo > LONGEST_DRAG:
        fall(mover, DRAGGED, dragged)
