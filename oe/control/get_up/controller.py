"""Getting up, by the same motors: roll onto the belly, gather the feet under the weight, and push."""

import math

from oe.control.components import CROUCHING, GATHERING, RISING, ROLLING
from oe.control.get_up.pose_search import Attitude, BodyTables, improve_aim, improve_crouch, random_share
from oe.control.get_up.rising import STALLED, balance_error_of, can_walk_on, is_crouched, is_toppling, push_up
from oe.control.ground import ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import drive
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import on_heading, unturned
from oe.core.vectors import UP, Row, Vec, clamp, cross, dot, minus, of, plus, scaled, unit

# Times are in beats of sqrt(h / g), and rates are for each beat.
AIM_GAIN = 2.5
ROLLING_RATE, CROUCHING_RATE, GATHERING_RATE = 1.4, 1.25, 0.7  # radians at each joint
STRAIGHTENING_RATE = 0.15  # The same as a biped rises, which anything quicker would unbalance.
FEW_LEGS = 4  # A body with more never needs to crouch.
ON_ITS_BELLY, BELLY_DOWN, ROLLED_BACK = 0.35, 0.95, 1.25  # radians from lying flat
NEARLY_UPRIGHT = 0.8  # The cosine of a lean from which it needs no roll.
UPRIGHT_BUILD = 0.9  # A biped whose length rises more steeply than this sine cannot lie level, and crouches at once.
TRIES, CROUCH_SEARCHES, CROUCH_TRIES = 400, 8, 1500  # poses in each beat, searches for a crouch, and poses in each
PATIENCE = 6.0  # for a roll that gains nothing
GATHERING_TIME, LONGEST_CROUCH, LONGEST_RISE = 1.2, 8.0, 8.0
FIRST_PUSH, RESTART_TIME = 0.5, 1.5  # Before a push can be given up, and before a roll from a random pose can end.
FIRST_CARE, BIPED_GATHERING = 0.3, 1.5  # `care` in the first try, and a biped's GATHERING_TIME with the most care.
STALLED_HEIGHT = 0.7  # A stalled push below this share of the standing height is given up.
SLOPE_SPAN = 0.25  # The ground's slope is measured this far to each side, in body lengths.
# In radians.
LEAST_ROLL, LEAST_GAIN, OVER_ROLLED = 0.01, 0.15, 1.75 * math.pi
ROCKING_LEAD = 0.1  # A crouching body aims to tip at most this much farther forwards than it lies.
SWITCH_FROM, SWITCH_RANGE = 1.0, 2.5  # The chance that a stuck roll changes sides grows over this range of roll left.


@system
def get_up(
    colliders: Table,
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
    tables = (legs, steps, links, axes, habits, colliders)
    for entity in range(len(movers.build)):
        mover, state = mover_at(movers, entity), movers.get_up[entity]
        if mover.controls.manual:
            continue
        if not (mover.status.fallen and mover.build.leg_count and mover.build.axis_count) or mover.controls.limp:
            continue
        tempo, ground = math.sqrt(gravity / mover.build.hip_height), ground_under(layers, mover)
        normal = unit(minus(UP, ground_slope(ground, of(mover.now.centre), SLOPE_SPAN * mover.build.length)))
        if not state.down_time:
            _begin(mover, ROLLING, axes, habits)
        state.down_time += dt
        state.stage_time += tempo * dt
        attitude = _measure_attitude(mover, links[mover.build.trunk], normal)
        if state.stage == ROLLING:
            attitude = _update_roll(mover, attitude, axes, habits)
        else:
            _update_stage(mover, attitude, axes, habits)
        _refine_crouch(mover, normal, tables)
        if state.stage == CROUCHING:  # From its face it must rock back. From its tail, the crouch will do.
            pitch = min(state.crouch_pitch, math.atan2(attitude.down[1], -attitude.down[2]) + ROCKING_LEAD)
            attitude = _rocking(attitude, (0.0, math.sin(pitch), -math.cos(pitch)))
        if state.stage in (ROLLING, CROUCHING):
            improve_aim(mover, attitude, tables, int(TRIES * tempo * dt) + 1)
        _move_to_aim(mover, axes, habits, tempo, dt)
        if state.stage in (GATHERING, RISING):
            balance_error = balance_error_of(mover, legs, steps, links)
            push_up(mover, normal, balance_error, legs, steps, links, axes, habits, ground, tempo, dt)
            if state.stage == RISING and can_walk_on(mover, normal, balance_error):
                _resume_walking(mover)
            elif state.stage == RISING and state.stage_time > FIRST_PUSH and is_toppling(mover, balance_error):
                _begin(mover, CROUCHING, axes, habits)
        elif state.stage == CROUCHING and is_crouched(mover, legs, links, ground, tempo):
            _begin(mover, RISING, axes, habits)


@kernel
def _update_stage(mover: Mover, attitude: Attitude, axes: Table, habits: Table) -> None:
    """After the roll: go on to the next stage when its time comes, or back if this one has failed."""
    biped, stage, time = mover.build.leg_count == 2, mover.get_up.stage, mover.get_up.stage_time
    toppled = attitude.remaining > ROLLED_BACK and mover.now.up[2] < NEARLY_UPRIGHT
    if toppled or time > (LONGEST_RISE if stage == RISING else LONGEST_CROUCH):
        _begin(mover, ROLLING, axes, habits)
        _restart_pose(mover, habits, not toppled)
    elif stage == GATHERING and time > GATHERING_TIME * (BIPED_GATHERING * mover.get_up.care if biped else 1.0):
        _begin(mover, CROUCHING if biped else RISING, axes, habits)
    elif stage == RISING and time > STALLED and mover.now.height < STALLED_HEIGHT * mover.build.stand_height:
        _begin(mover, CROUCHING if mover.build.leg_count <= FEW_LEGS else GATHERING, axes, habits)


@kernel
def _refine_crouch(mover: Mover, normal: Vec, tables: BodyTables) -> None:
    """Search widely for a crouch as the first fall begins. Before each crouch, fit the best one to the slope."""
    afresh = mover.build.leg_count <= FEW_LEGS and mover.get_up.crouch_searches < CROUCH_SEARCHES
    if afresh or (mover.get_up.stage == CROUCHING and not mover.get_up.stage_time):
        slope = 0.0 if afresh else math.asin(-dot(normal, on_heading(mover.now.heading, 0.0, 1.0)))
        improve_crouch(mover, slope, afresh, tables, CROUCH_TRIES)
        mover.get_up.crouch_searches += 1


@kernel
def _resume_walking(mover: Mover) -> None:
    walk = mover.walk
    mover.status.fallen, mover.status.stepping, walk.target_heading = False, False, mover.now.heading
    walk.recovery = walk.caution = 1.0
    walk.effort = walk.turn_rate = walk.target_velocity[0] = walk.target_velocity[1] = walk.trim[0] = walk.trim[1] = 0.0


@kernel
def _begin(mover: Mover, stage: int, axes: Table, habits: Table) -> None:
    state = mover.get_up
    state.stage, state.stage_time, state.roll_side, state.nearest_roll = stage, 0.0, 0.0, math.inf
    if stage == ROLLING:  # No one pace suits every body, so each try after the first has its own.
        state.care = random_share(mover) if state.down_time else FIRST_CARE
    crouched = stage == CROUCHING or (stage == GATHERING and mover.build.leg_count == 2)
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        habit = habits[row]
        habit.aim = axes[row].angle if stage == ROLLING else habit.crouch if crouched else habit.stance


@kernel
def _measure_attitude(mover: Mover, trunk: Row, normal: Vec) -> Attitude:
    """How the body lies. It rolls about its length, the shorter way unless it has chosen a side."""
    down, length = unturned(trunk, scaled(normal, -1.0)), of(mover.build.long_axis)
    rolled = math.atan2(down[0], down[1] * length[2] - down[2] * length[1])  # Positive on its right side.
    side = mover.get_up.roll_side or math.copysign(1.0, rolled)
    remaining = (side * rolled) % (2 * math.pi)
    if remaining > OVER_ROLLED:  # It has rolled past its belly.
        side, remaining = -side, 2 * math.pi - remaining
    gravity, way = unturned(trunk, scaled(UP, -1.0)), scaled(unit(cross(length, down)), side)
    return Attitude(down, gravity, way, max(remaining, LEAST_ROLL), remaining < BELLY_DOWN)


@kernel
def _update_roll(mover: Mover, attitude: Attitude, axes: Table, habits: Table) -> Attitude:
    """End the roll once the body is level. A roll that gains nothing restarts from another pose, or changes sides."""
    state = mover.get_up
    side = math.copysign(1.0, dot(attitude.way, cross(of(mover.build.long_axis), attitude.down)))
    stance = of(mover.build.stance_up)
    tipped, on_belly = math.acos(clamp(-dot(attitude.down, stance), -1.0, 1.0)), attitude.remaining < ON_ITS_BELLY
    upright_build = mover.build.leg_count == 2 and dot(of(mover.build.long_axis), stance) > UPRIGHT_BUILD
    to_go = attitude.remaining + tipped / 2
    if to_go < state.nearest_roll - LEAST_GAIN:
        state.nearest_roll, state.stage_time = to_go, 0.0
    stuck, calm = state.stage_time > PATIENCE, not state.thrashing or state.stage_time > RESTART_TIME
    if calm and on_belly and (upright_build or (stuck and mover.build.leg_count <= FEW_LEGS)):
        _begin(mover, CROUCHING, axes, habits)
    elif calm and tipped < ON_ITS_BELLY:
        _begin(mover, GATHERING, axes, habits)
    elif stuck:
        state.nearest_roll, state.stage_time = math.inf, 0.0
        state.roll_side = -side if random_share(mover) < (attitude.remaining - SWITCH_FROM) / SWITCH_RANGE else side
        _restart_pose(mover, habits, True)
    elif attitude.on_belly:
        state.roll_side = 0.0
    if upright_build or not attitude.on_belly:
        return attitude
    return _rocking(attitude, scaled(stance, -1.0))


@kernel
def _rocking(attitude: Attitude, goal: Vec) -> Attitude:
    """The same attitude, with a roll that goes the shortest way until `goal` points down."""
    cosine = clamp(dot(goal, attitude.down), -1.0, 1.0)
    way = unit(plus(goal, attitude.down, -cosine))
    return Attitude(attitude.down, attitude.gravity, way, math.acos(cosine) + LEAST_ROLL, True)


@kernel
def _restart_pose(mover: Mover, habits: Table, thrashing: bool) -> None:
    """If `thrashing`, aim every joint at a random angle, so that the search starts from somewhere new."""
    mover.get_up.thrashing = thrashing
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count * thrashing):
        habits[row].aim = habits[row].low + random_share(mover) * (habits[row].high - habits[row].low)


@kernel
def _move_to_aim(mover: Mover, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    rising = STRAIGHTENING_RATE if mover.build.leg_count == 2 else GATHERING_RATE
    fastest = (ROLLING_RATE, GATHERING_RATE, CROUCHING_RATE * (1 - mover.get_up.care / 2), rising)[mover.get_up.stage]
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        rate = clamp(AIM_GAIN * (habits[row].aim - axes[row].angle), -fastest, fastest)
        drive(axes[row], habits[row], rate * tempo, tempo, dt)
