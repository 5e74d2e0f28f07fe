"""Walking, for any number of legs. The controller places the feet, and lets the joints follow.

A planted foot moves against the motion that the body should make. A lifted one arcs to where it will catch the
body. All that comes out is a speed for each motor.
"""

import math

from oe.control.components import BACK, TAIL, WALKING
from oe.control.ground import ROOF, HeightGrid, ground_height, ground_layer, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.avoidance import plan_swerve
from oe.control.walk.falling import notice_fall
from oe.control.walk.footholds import feel_roughness
from oe.control.walk.footsteps import feel_foot, headroom, move_foot, plan_step
from oe.control.walk.intent import Intent, plan_trunk
from oe.control.walk.leap import CROUCHED, SINKING
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, on_heading
from oe.core.vectors import ZERO, Row, Vec, add_to, clamp, cross, minus, norm, of, plus, store
from oe.habitat.conditions import EARTH_GRAVITY

# h is hip height.
TOUCHING = 0.05  # A foot this near the ground may be on it, in h.
GENTLEST_RISE = 0.02  # A standing body acts as if it were at most this much too low, in h.
SQUATTING = 0.06  # One that is lower than this, in h, does not settle, or its legs would hold their angles.
DEEPEST_DIP = 0.25  # How far the body sinks so that a foot can reach the ground, in h.
ROUGH_DIP = 0.7  # The share of that dip which it gives up among rocks, where its legs need the room.
SHORTEST_BASE = 0.3  # The slope of the rocks underfoot is measured over at least this length, in h.
RUNNING_EXERTION = 2.2  # A runner's legs use at most this many times the strength that they walk with.
PLANTED_BITS = 63  # in the mask of planted feet
# When to step. A foot's distance from its station is in leg lengths, and toppling is in the build's margins.
SETTLED_FOOT, STRAYED_FOOT = 0.14, 0.35  # It stops with all feet within the first, and starts with one past the second.
STEADY, MAY_STOP, UNSTEADY, MUST_STEP = 0.5, 0.8, 0.9, 1.3  # degrees of toppling
COASTING = 0.02  # It keeps stepping while its target speed is above this, in sqrt(g h).
SETTLING = 0.2  # How fast a steady body stops adjusting its stance, in sqrt(g / h).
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
        mover.walk.planted = 0
        mover.energy.exertion = RUNNING_EXERTION * max(gravity / EARTH_GRAVITY, 1.0) * mover.status.running
        if mover.status.mode == WALKING and not (mover.status.fallen or mover.controls.limp):
            notice_fall(mover)
        if mover.status.mode == WALKING and mover.build.leg_count and not (mover.status.fallen or mover.status.running):
            _walk_one(mover, obstacles, legs, steps, links, axes, habits, layers, gravity, dt)


@kernel
def _walk_one(
    mover: Mover,
    obstacles: Table,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    layers: Array,
    gravity: float,
    dt: float,
) -> None:
    """One tick: sense the ground, decide what the trunk should do, plan each step, and move each foot."""
    ground = ground_under(layers, mover)
    build, status, state, h = mover.build, mover.status, mover.walk, mover.build.hip_height
    own, tempo = range(build.first_leg, build.first_leg + build.leg_count), math.sqrt(gravity / h)
    for row in own:
        feel_foot(mover, legs[row], steps[row], links, obstacles, ground)
    follow_the_back(mover, steps, links, axes, habits)
    too_low, slope = _feel_ground(mover, steps, ground)
    was_stepping, state.straddle = status.stepping, _straddle(mover, slope)
    balance_error = _decide_to_step(mover, steps, tempo, dt)
    feel_roughness(mover, steps, obstacles, ground, tempo, dt)
    plan_swerve(mover, obstacles, ground_layer(layers, mover, ROOF), tempo * dt)
    intent = plan_trunk(mover, balance_error, slope, ground, gravity, dt)
    if not (state.jump_time or state.effort or mover.now.wet):
        mover.energy.exertion = max(gravity / EARTH_GRAVITY, 1.0)
    if build.leg_count == 2 and status.stepping and not was_stepping:
        _lead_with_free_foot(mover, steps, intent)
    status.phase += intent.cadence * dt

    share = intent.gait.height if status.stepping else 1.0
    if state.jump_time:  # Feet that are stepping cannot follow a sudden drop.
        share = max(share - SINKING * state.jump_time, CROUCHED) if status.stepping else CROUCHED
    too_low += state.lifting[BACK - TAIL] * h - (1 - share) * build.stand_height
    deepest = too_low - DEEPEST_DIP * (1 - ROUGH_DIP * state.roughness) * h
    for row in own:  # The body vaults over straight legs, and dips as they spread.
        plan_step(mover, steps[row], intent, obstacles, ground, dt)
        if steps[row].swinging and steps[row].blocked and build.leg_count > 2:
            state.caution = min(state.caution + tempo * dt, 1.0)
        too_low = min(too_low, headroom(mover, legs[row], steps[row], intent))
    if not status.stepping:  # Or it would hop as it straightened.
        state.settled *= too_low < SQUATTING * h
        too_low = min(too_low, GENTLEST_RISE * h)
    standing = not (status.stepping or state.jump_time or mover.controls.limp)
    for row in own:
        move_foot(mover, legs[row], steps[row], intent, max(too_low, deepest), links, axes, habits, dt)
        if standing and not steps[row].swinging and row - own.start < PLANTED_BITS:
            state.planted |= int(steps[row].clearance < TOUCHING * h) << (row - own.start)


@kernel
def follow_the_back(mover: Mover, steps: Table, links: Table, axes: Table, habits: Table) -> None:
    """As the back bends, each foot's station moves with its hip, and each leg must make up for that hip's motion."""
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
    """How far the hips are below their standing height, and the slope of the ground at the feet."""
    yaw, centre = mover.now.heading + mover.walk.sidling, of(mover.now.centre)
    too_low, perch, share = 0.0, 0.0, 1 / mover.build.leg_count
    rock_slope, spread = 0.0, (SHORTEST_BASE * mover.build.hip_height) ** 2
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
    """Stand still when nothing is asked and the feet can hold the body. Returns the feet's mean offset from station."""
    build, status, state, asked, velocity = mover.build, mover.status, mover.walk, mover.delayed, mover.now.velocity
    own, offset, farthest, mid_step = range(build.first_leg, build.first_leg + build.leg_count), ZERO, 0.0, False
    for row in own:
        offset = plus(offset, _off_station(mover, steps[row]), 1 / build.leg_count)
    if asked.forward or asked.sideways or asked.turn or state.sidling:
        status.stepping, state.settled = True, 0.0
        return offset
    straddled = state.straddle  # How much of the straddle its feet have taken up so far.
    for row in own:
        mid_step |= steps[row].swinging and build.leg_count == 2
        x, y, _ = minus(_off_station(mover, steps[row]), offset)
        farthest = max(farthest, math.hypot(x, y) / build.leg_length)
        straddled += on_heading(-mover.now.heading, x, y)[0] * math.copysign(1 / build.leg_count, steps[row].neutral[0])
    margin = build.margin[0] + STRADDLE_MARGIN * clamp(straddled, 0.0, state.straddle)
    # The capture point, from the middle of the feet.
    right, ahead, _ = on_heading(-mover.now.heading, velocity[0] / tempo - offset[0], velocity[1] / tempo - offset[1])
    toppling = math.hypot(right / margin, ahead / build.margin[1])
    coasting = math.hypot(state.target_velocity[0], state.target_velocity[1]) > COASTING * tempo * build.hip_height
    if state.jump_time:
        status.stepping = False
    elif coasting or toppling > MUST_STEP or farthest > STRAYED_FOOT:
        status.stepping = True
    elif toppling < MAY_STOP and farthest < SETTLED_FOOT and not mid_step:
        status.stepping = False
    unsettled = status.stepping or state.jump_time or toppling > UNSTEADY
    settling = -1.0 if unsettled else SETTLING if toppling < STEADY else 0.0
    state.settled = clamp(state.settled + settling * tempo * dt, 0.0, 1.0)
    return offset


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
