"""Walking, for any number of legs. It controls the feet, and lets the joints follow.

A planted foot moves against the motion that the body should make. A lifted one arcs to where it will catch the
body. All that comes out is a speed for each motor.
"""

import math

from oe.control.components import BACK, TAIL, WALKING
from oe.control.ground import HeightGrid
from oe.control.ground import ground_height
from oe.control.ground import ground_slope
from oe.control.ground import ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.avoidance import plan_swerve
from oe.control.walk.falling import notice_fall
from oe.control.walk.footholds import feel_roughness
from oe.control.walk.footsteps import feel_foot, headroom, move_foot, plan_step
from oe.control.walk.intent import Intent, intend
from oe.control.walk.leap import CROUCHED
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    ZERO,
    Row,
    Vec,
    add_to,
    carried,
    clamp,
    cross,
    minus,
    norm,
    of,
    on_heading,
    plus,
    store,
)
from oe.habitat.conditions import EARTH_GRAVITY

SETTLED_FOOT = 0.14  # It stops stepping when every foot is this near its place, as a share of leg length.
TOUCHING = 0.05  # A foot this near the ground, in hip heights, may be on it.
SETTLING = 0.2  # How fast a standing body stops adjusting its stance, in sqrt(g / h).
GENTLEST_RISE = 0.02  # A standing body acts as if it were at most this many hip heights too low.
DEEPEST_DIP = 0.25  # How far it will sink so that a foot can reach the ground, in hip heights.
ROUGH_DIP = 0.7  # The share of that which it gives up among rocks, where its legs need the room.
STRADDLE_MARGIN = 2.5  # How much more its balance may stray, for each metre of straddle.


@system
def walk(
    obstacles: Table,
    movers: Movers,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    gravity = mediums[0].felt_gravity
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.controls.manual:
            continue
        mover.walk.planted, mover.energy.exertion = 0, 0.0
        if mover.status.mode == WALKING and not (mover.status.fallen or mover.controls.limp):
            notice_fall(mover)
        own = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count)
        if mover.status.fallen or mover.status.mode != WALKING or not mover.build.leg_count:
            continue
        ground = ground_under(layers, mover)
        for row in own:
            feel_foot(mover, legs[row], steps[row], links, obstacles, ground)
        _follow_the_back(mover, steps, links, axes, habits)
        too_low, slope = _feel_ground(mover, steps, ground)
        was_stepping = mover.status.stepping
        tempo, mover.walk.straddle = math.sqrt(gravity / mover.build.hip_height), _straddle(mover, slope)
        stray = _decide_to_step(mover, steps, tempo, dt)
        feel_roughness(mover, steps, obstacles, ground, tempo * dt)
        plan_swerve(mover, obstacles, ground, tempo * dt)
        intent = intend(mover, stray, slope, ground, gravity, dt)
        if not (mover.walk.jump_time or mover.walk.effort or mover.now.wet):
            mover.energy.exertion = max(gravity / EARTH_GRAVITY, 1.0)
        if mover.build.leg_count == 2 and mover.status.stepping and not was_stepping:
            _lead_with_free_foot(mover, steps, intent)
        mover.status.phase += intent.cadence * dt

        share = CROUCHED if mover.walk.jump_time else intent.gait.height if mover.status.stepping else 1.0
        too_low += mover.walk.lifting[BACK - TAIL] * mover.build.hip_height - (1 - share) * mover.build.stand_height
        deepest = too_low - DEEPEST_DIP * (1 - ROUGH_DIP * mover.walk.roughness) * mover.build.hip_height
        for row in own:  # The body vaults over straight legs, and dips as they spread.
            plan_step(mover, steps[row], intent, obstacles, ground, dt)
            if steps[row].swinging and steps[row].blocked and mover.build.leg_count > 2:
                mover.walk.caution = min(mover.walk.caution + tempo * dt, 1.0)
            too_low = min(too_low, headroom(mover, legs[row], steps[row], intent))
        if not mover.status.stepping:  # Or it would hop as it straightened.
            too_low = min(too_low, GENTLEST_RISE * mover.build.hip_height)
        for row in own:
            move_foot(mover, legs[row], steps[row], intent, max(too_low, deepest), links, axes, habits, dt)
            if (
                not (mover.status.stepping or mover.walk.jump_time or mover.controls.limp or steps[row].swinging)
                and row - own.start < 63
            ):
                mover.walk.planted |= int(steps[row].clearance < TOUCHING * mover.build.hip_height) << (row - own.start)


@kernel
def _follow_the_back(mover: Mover, steps: Table, links: Table, axes: Table, habits: Table) -> None:
    """As the back bends, each foot's place moves with its hip, and each leg must make up for that hip's motion."""
    own, share = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count), 1 / mover.build.leg_count
    for row in own:
        store(steps[row].carried, ZERO)
    for k in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        if habits[k].stretch == BACK:
            axis, ahead = axes[k], 0.0
            for row in own:
                ahead += share * (steps[row].girdle >= axis.link)
            for row in own:
                step = steps[row]
                lever = cross(of(axis.direction), minus(of(step.tip), of(axis.pivot)))
                add_to(step.carried, lever, axis.command * ((step.girdle >= axis.link) - ahead))
    middle, drift, yaw = ZERO, ZERO, mover.now.heading + mover.walk.sidling
    for row in own:
        step = steps[row]
        x, y, _ = minus(carried(links[step.girdle], of(step.mark)), of(mover.now.centre))
        step.station[0], step.station[1], _ = on_heading(-yaw, x, y)
        middle = plus(middle, (step.station[0] - step.neutral[0], step.station[1] - step.neutral[1], 0.0), share)
        drift = plus(drift, of(step.carried), share)
    for row in own:
        step = steps[row]
        step.station[0], step.station[1] = step.station[0] - middle[0], step.station[1] - middle[1]
        add_to(step.carried, drift, -1.0)


@kernel
def _feel_ground(mover: Mover, steps: Table, ground: HeightGrid) -> tuple[float, Vec]:
    """How far its hips are below their standing height, and the slope of the ground at its feet."""
    yaw, centre = mover.now.heading + mover.walk.sidling, of(mover.now.centre)
    too_low, perch, share = 0.0, 0.0, 1 / mover.build.leg_count
    rock_slope, spread = 0.0, (0.3 * mover.build.hip_height) ** 2
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        step = steps[row]
        offset = on_heading(yaw, step.station[0], step.station[1])
        floor = ground_height(ground, centre[0] + offset[0], centre[1] + offset[1]) + step.perch
        too_low += share * (floor + mover.build.stand_height + step.hip_offset[2] - step.hip[2])
        perch += share * step.perch
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        rock_slope += (steps[row].perch - perch) * steps[row].neutral[1]
        spread += steps[row].neutral[1] ** 2
    slope = on_heading(yaw, 0.0, rock_slope / spread * (mover.build.leg_count > 2))
    for k in range(2):
        span, way = max(mover.build.spread[k], mover.build.leg_length) / 2, on_heading(yaw, 1.0 - k, float(k))
        (x, y, _), (u, v, _) = plus(centre, way, span), plus(centre, way, -span)
        slope = plus(slope, way, (ground_height(ground, x, y) - ground_height(ground, u, v)) / (2 * span))
    mover.walk.rock_height = perch
    return too_low, slope


@kernel
def _straddle(mover: Mover, slope: Vec) -> float:
    """A narrow biped that stops on a slope sets its feet apart, or it would totter downhill."""
    build, asked = mover.build, mover.delayed
    if build.leg_count != 2 or asked.forward or asked.sideways or asked.turn:
        return 0.0
    return float(max(norm(slope) * build.stand_height - build.spread[0] / 2, 0.0))


@kernel
def _decide_to_step(mover: Mover, steps: Table, tempo: float, dt: float) -> Vec:
    """Stand still when nothing is asked and the feet can hold the body. Returns how far the feet are off centre."""
    stray, farthest, mid_step = ZERO, 0.0, False
    own = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count)
    for row in own:
        stray = plus(stray, _off_station(mover, steps[row]), 1 / mover.build.leg_count)
    asked = (
        mover.delayed.forward != 0 or mover.delayed.sideways != 0 or mover.delayed.turn != 0 or mover.walk.sidling != 0
    )
    if asked:
        mover.status.stepping, mover.walk.settled = True, 0.0
        return stray
    for row in own:
        mid_step |= steps[row].swinging and mover.build.leg_count == 2
        x, y, _ = minus(_off_station(mover, steps[row]), stray)
        farthest = max(farthest, math.hypot(x, y) / mover.build.leg_length)
    right, ahead, _ = on_heading(
        -mover.now.heading, mover.now.velocity[0] / tempo - stray[0], mover.now.velocity[1] / tempo - stray[1]
    )
    toppling = math.hypot(
        right / (mover.build.margin[0] + STRADDLE_MARGIN * mover.walk.straddle), ahead / mover.build.margin[1]
    )
    coasting = (
        math.hypot(mover.walk.target_velocity[0], mover.walk.target_velocity[1]) > 0.02 * tempo * mover.build.hip_height
    )
    if mover.walk.jump_time:
        mover.status.stepping = False
    elif coasting or toppling > 1.3 or farthest > 2.5 * SETTLED_FOOT:
        mover.status.stepping = True
    elif toppling < 0.8 and farthest < SETTLED_FOOT and not mid_step:
        mover.status.stepping = False
    settling = (
        -1.0 if mover.status.stepping or mover.walk.jump_time or toppling > 0.9 else SETTLING if toppling < 0.5 else 0.0
    )
    mover.walk.settled = clamp(mover.walk.settled + settling * tempo * dt, 0.0, 1.0)
    return stray


@kernel
def _lead_with_free_foot(mover: Mover, steps: Table, intent: Intent) -> None:
    """A biped sets off at once, with the foot that is farther from where its weight is going."""
    going, farthest, phase = plus(of(mover.now.centre), of(mover.now.velocity), 1 / intent.tempo), -1.0, 0.0
    for step in steps[mover.build.first_leg : mover.build.first_leg + 2]:
        away = math.hypot(step.tip[0] - going[0], step.tip[1] - going[1])
        if step.swinging:
            return
        if away > farthest:
            farthest, phase = away, intent.gait.duty - step.offset
    mover.status.phase += (phase - mover.status.phase + 0.5) % 1 - 0.5


@kernel
def _off_station(mover: Mover, step: Row) -> Vec:
    right = step.station[0] + math.copysign(mover.walk.straddle, step.neutral[0])
    station = on_heading(mover.now.heading + mover.walk.sidling, right, step.station[1])
    x, y, _ = minus(minus(of(step.tip), of(mover.now.centre)), station)
    return (x, y, 0.0)
