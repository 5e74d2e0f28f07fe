"""How a body carries its spine, head, tail and arms. Every joint is held this way, unless a later kernel takes it."""

import math

from oe.control.components import BACK, DRAGGED, FREE_LIMB, NECK, TAIL, WALKING
from oe.control.ground import HeightGrid, ground_height, ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.falling import fall
from oe.control.walk.reach import drive
from oe.control.walk.rocks import rock_top
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, position
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, eased, of, plus

POSTURE_GAIN, LIFT_GAIN = 6.0, 1.0  # in sqrt(g / h)
STRAIGHTENING = 0.25  # How fast a joint may turn when the body has just got up, in sqrt(g / h).
BITE_GAIN = 12.0  # a second
HIGHEST_LIFT = (0.5, 0.2, 0.5)  # radians at each joint of the tail, hip heights for the belly, and radians in the neck
HIGHEST_LIMB_LIFT, LIMB_LIFT_GAIN = 1.2, 4.0  # radians at the root of a free limb, and in sqrt(g / h)
FULL_TURN, FULL_STRIDE = 0.25, 0.3  # Bending is full at this turn, in sqrt(g / h), and sway at this speed, in sqrt(g h)
PROPPING = 0.05  # radians of unwanted pitch
TOUCHING, LONGEST_DRAG = 0.01, 2.0  # in hip heights, and in sqrt(h / g)


@system
def carry(
    movers: Movers,
    outline: Table,
    obstacles: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.controls.manual:
            continue
        build, status, walk = mover.build, mover.status, mover.walk
        tempo, ground = math.sqrt(mediums[0].felt_gravity / build.hip_height), ground_under(layers, mover)
        gain, on_foot = min(POSTURE_GAIN * tempo, 0.5 / dt), status.mode == WALKING
        status.clock += tempo * dt
        status.jaw = eased(status.jaw, mover.controls.bite, BITE_GAIN * dt)
        tipping = ZERO if status.fallen else cross(UP, of(mover.now.up))
        walking, rocking = on_foot and not (status.fallen or mover.controls.limp), ZERO
        if walking:
            _keep_off_the_ground(mover, outline, obstacles, links, ground, tempo, dt)
            astray = math.sin(mover.now.heading - walk.target_heading)
            rocking = plus((tipping[0], tipping[1], astray - walk.turn_rate / gain), of(mover.now.spin), 1 / gain)
        turning = clamp(walk.turn_rate / (FULL_TURN * tempo * min(build.hip_height / build.footprint, 1.0)), -1.0, 1.0)
        striding = min(math.fabs(walk.target_velocity[1]) / (FULL_STRIDE * tempo * build.hip_height), 1.0)
        striding *= 1 - walk.racing
        for row in range(build.first_axis, build.first_axis + build.axis_count):
            axis, habit = axes[row], habits[row]
            target = (habit.stance if on_foot else habit.rest) + habit.steer * turning
            if habit.sway:
                target += habit.sway * striding * math.sin(2 * math.pi * (status.phase - habit.delay))
            if habit.wave:
                swing = math.sin(habit.wave_rate * status.clock - 2 * math.pi * habit.delay) ** int(habit.snap)
                target += habit.wave * swing * (1 - habit.driven * (1 - math.fabs(mover.delayed.forward)))
            target += habit.gape * status.jaw + habit.counter * dot(tipping, of(axis.direction))
            if walking and habit.lifts:
                target += habit.lifts * walk.lifting[FREE_LIMB - TAIL]
            if walking and habit.stretch:
                target += habit.raises * walk.lifting[habit.stretch - TAIL]
                target -= habit.steadies * dot(rocking, of(axis.direction))
                if habit.stretch == BACK and build.leg_count > 4:
                    target += dot(_ground_bend(mover, axis, links, ground), of(axis.direction))
            fastest, rate = STRAIGHTENING * tempo / (walk.recovery * walking + 1e-9), 0.0
            if walking and walk.racing:
                turn, rate = _running_carriage(mover, habit)
                target += turn
            drive(axis, habit, clamp(gain * (target - axis.angle) + rate, -fastest, fastest), tempo, dt)


@kernel
def _running_carriage(mover: Mover, habit: Row) -> tuple[float, float]:
    """How far a run turns a joint from its place at a walk, and how fast it is turning it."""
    walk = mover.walk
    turn, rate = habit.running * walk.racing, 0.0
    for swing, share in ((habit.pump, walk.racing * (1 - walk.bounding)), (habit.flex, walk.racing * walk.bounding)):
        if swing[0]:
            angle = math.tau * (mover.status.phase - swing[1])
            turn += swing[0] * share * math.sin(angle)
            rate += swing[0] * share * math.cos(angle) * math.tau * walk.cadence
    return turn, rate


@kernel
def _ground_bend(mover: Mover, axis: Row, links: Table, ground: HeightGrid) -> Vec:
    """How the ground turns from under the link behind a joint to under the link ahead of it."""
    link, span = links[axis.link], mover.build.leg_length
    ahead = ground_slope(ground, position(link), span)
    behind = ground_slope(ground, position(links[link.parent]), span)
    return cross(plus(ahead, behind, -1.0), UP)


@kernel
def _keep_off_the_ground(
    mover: Mover, outline: Table, obstacles: Table, links: Table, ground: HeightGrid, tempo: float, dt: float
) -> None:
    """Raise the tail, belly, neck or a free limb as it nears the ground. A head or chest that drags is a fall."""
    build, walk = mover.build, mover.walk
    tail = belly = neck = limbs = math.inf  # the least room that each has to spare
    dragged, h = -1, build.hip_height
    for row in range(build.first_outline, build.first_outline + build.outline_count):
        sphere = outline[row]
        x, y, z = carried(links[sphere.link], of(sphere.point))
        gap = z - sphere.radius - ground_height(ground, x, y)
        if gap < TOUCHING * h and sphere.stretch in (BACK, NECK) and not build.lies_low:
            dragged = sphere.link
        if mover.now.obstacle_count:
            gap = min(gap, z - sphere.radius - rock_top(mover, obstacles, x, y, 0.3 * h, z))
        if sphere.stretch == TAIL:
            tail = min(tail, gap - sphere.margin)
        elif sphere.stretch == FREE_LIMB:
            limbs = min(limbs, gap - sphere.margin)
        elif sphere.stretch == NECK:
            neck = min(neck, gap - sphere.margin)
        else:
            belly = min(belly, gap - sphere.margin)
    lifting, limb_rate = walk.lifting, LIMB_LIFT_GAIN * tempo * clamp(-limbs / h, -0.03, 0.3)
    lifting[FREE_LIMB - TAIL] = clamp(lifting[FREE_LIMB - TAIL] + limb_rate * dt, 0.0, HIGHEST_LIMB_LIFT)
    for k, room in enumerate((tail, belly, neck)):
        # An end that is too heavy to hold up, and tips the body, is put down as a prop instead.
        tipped = walk.pitch_error if k == 0 else -walk.pitch_error if k == 2 and build.lies_low else 0.0
        lifted, step = lifting[k], LIFT_GAIN * tempo * dt
        if build.leg_count > 3 and room < 0.1 * h and tipped > PROPPING:
            lifted -= min(tipped - PROPPING, 0.2) * step
        else:
            lifted = max(lifted + clamp(-room / h, -0.05, 0.3) * step, min(lifted + 0.01 * step, 0.0))
        lifting[k] = clamp(lifted, -HIGHEST_LIFT[k], HIGHEST_LIFT[k])
    walk.dragging = max(walk.dragging + (dt if dragged >= 0 and not mover.now.wet else -dt / 2), 0.0)
    if walk.dragging * tempo > LONGEST_DRAG:
        fall(mover, DRAGGED, dragged)
