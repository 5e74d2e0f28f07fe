"""Getting up, by the same motors: roll onto the belly, gather the feet under the weight, and push."""

import math

from oe.control.components import CROUCHING, GATHERING, RISING, ROLLING
from oe.control.get_up.pose_search import Anatomy, Lie, chance, improve_aim, improve_crouch
from oe.control.get_up.rising import STALLED, can_walk_on, is_crouched, is_toppling, push_up, stray_of
from oe.control.ground import ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import drive
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    UP,
    Row,
    Vec,
    clamp,
    cross,
    dot,
    minus,
    of,
    on_heading,
    plus,
    scaled,
    unit,
    unturned,
)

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
    anatomy = (legs, steps, links, axes, habits, colliders)
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.controls.manual:
            continue
        if not (mover.status.fallen and mover.build.leg_count and mover.build.axis_count) or mover.controls.limp:
            continue
        tempo, ground = math.sqrt(gravity / mover.build.hip_height), ground_under(layers, mover)
        normal = unit(minus(UP, ground_slope(ground, of(mover.now.centre), 0.25 * mover.build.length)))
        if not mover.get_up.down_time:
            _begin(mover, ROLLING, axes, habits)
        mover.get_up.down_time += dt
        mover.get_up.stage_time += tempo * dt
        lie = _feel_lie(mover, links[mover.build.trunk], normal)
        if mover.get_up.stage == ROLLING:
            lie = _mind_roll(mover, lie, axes, habits)
        else:
            _mind_time(mover, lie, axes, habits)
        _refine_crouch(mover, normal, anatomy)
        if (
            mover.get_up.stage == CROUCHING
        ):  # From its face it must rock back. From its tail, the crouch itself will do.
            pitch = min(mover.get_up.crouch_pitch, math.atan2(lie.down[1], -lie.down[2]) + 0.1)
            lie = _rocking(lie, (0.0, math.sin(pitch), -math.cos(pitch)))
        if mover.get_up.stage in (ROLLING, CROUCHING):
            improve_aim(mover, lie, anatomy, int(TRIES * tempo * dt) + 1)
        _move_to_aim(mover, axes, habits, tempo, dt)
        if mover.get_up.stage in (GATHERING, RISING):
            stray = stray_of(mover, legs, steps, links)
            push_up(mover, normal, stray, legs, steps, links, axes, habits, ground, tempo, dt)
            if mover.get_up.stage == RISING and can_walk_on(mover, normal, stray):
                _walk_on(mover)
            elif mover.get_up.stage == RISING and mover.get_up.stage_time > 0.5 and is_toppling(mover, stray):
                _begin(mover, CROUCHING, axes, habits)
        elif mover.get_up.stage == CROUCHING and is_crouched(mover, legs, links, ground, tempo):
            _begin(mover, RISING, axes, habits)


@kernel
def _mind_time(mover: Mover, lie: Lie, axes: Table, habits: Table) -> None:
    """After the roll: go on to the next stage when its time comes, or back if this one has failed."""
    biped, toppled = mover.build.leg_count == 2, lie.remaining > ROLLED_BACK and mover.now.up[2] < NEARLY_UPRIGHT
    if toppled or mover.get_up.stage_time > (LONGEST_RISE if mover.get_up.stage == RISING else LONGEST_CROUCH):
        _begin(mover, ROLLING, axes, habits)
        _thrash(mover, habits, not toppled)
    elif mover.get_up.stage == GATHERING and mover.get_up.stage_time > GATHERING_TIME * (
        1.5 * mover.get_up.care if biped else 1.0
    ):
        _begin(mover, CROUCHING if biped else RISING, axes, habits)
    elif (
        mover.get_up.stage == RISING
        and mover.get_up.stage_time > STALLED
        and mover.now.height < 0.7 * mover.build.stand_height
    ):
        _begin(mover, CROUCHING if mover.build.leg_count <= FEW_LEGS else GATHERING, axes, habits)


@kernel
def _refine_crouch(mover: Mover, normal: Vec, anatomy: Anatomy) -> None:
    """It searches widely in the first ticks of its first fall. Before each crouch, it fits the best to the slope."""
    afresh = mover.build.leg_count <= FEW_LEGS and mover.get_up.crouch_searches < CROUCH_SEARCHES
    if afresh or (mover.get_up.stage == CROUCHING and not mover.get_up.stage_time):
        slope = 0.0 if afresh else math.asin(-dot(normal, on_heading(mover.now.heading, 0.0, 1.0)))
        improve_crouch(mover, slope, afresh, anatomy, CROUCH_TRIES)
        mover.get_up.crouch_searches += 1


@kernel
def _walk_on(mover: Mover) -> None:
    mover.status.fallen, mover.status.stepping, mover.walk.target_heading = False, False, mover.now.heading
    mover.walk.recovery = mover.walk.caution = 1.0
    mover.walk.effort = mover.walk.turn_rate = mover.walk.target_velocity[0] = mover.walk.target_velocity[
        1
    ] = mover.walk.trim[0] = mover.walk.trim[1] = 0.0


@kernel
def _begin(mover: Mover, stage: int, axes: Table, habits: Table) -> None:
    mover.get_up.stage, mover.get_up.stage_time, mover.get_up.roll_side, mover.get_up.nearest_roll = (
        stage,
        0.0,
        0.0,
        math.inf,
    )
    if stage == ROLLING:  # No one pace suits every body, so each try after the first has its own.
        mover.get_up.care = chance(mover) if mover.get_up.down_time else 0.3
    crouched = stage == CROUCHING or (stage == GATHERING and mover.build.leg_count == 2)
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        habits[row].aim = (
            axes[row].angle if stage == ROLLING else habits[row].crouch if crouched else habits[row].stance
        )


@kernel
def _feel_lie(mover: Mover, trunk: Row, normal: Vec) -> Lie:
    """It rolls about its length, the shorter way unless it has chosen a side."""
    down, length = unturned(trunk, scaled(normal, -1.0)), of(mover.build.long_axis)
    rolled = math.atan2(down[0], down[1] * length[2] - down[2] * length[1])  # Positive on its right side.
    side = mover.get_up.roll_side or math.copysign(1.0, rolled)
    remaining = (side * rolled) % (2 * math.pi)
    if remaining > 1.75 * math.pi:  # It has rolled past its belly.
        side, remaining = -side, 2 * math.pi - remaining
    return Lie(
        down,
        unturned(trunk, scaled(UP, -1.0)),
        scaled(unit(cross(length, down)), side),
        max(remaining, 0.01),
        remaining < BELLY_DOWN,
    )


@kernel
def _mind_roll(mover: Mover, lie: Lie, axes: Table, habits: Table) -> Lie:
    """On its belly, it goes on to rock level. If it gains nothing, it starts from another pose, or the other way."""
    side, stance = (
        math.copysign(1.0, dot(lie.way, cross(of(mover.build.long_axis), lie.down))),
        of(mover.build.stance_up),
    )
    tipped, on_belly = math.acos(clamp(-dot(lie.down, stance), -1.0, 1.0)), lie.remaining < ON_ITS_BELLY
    upright_build = mover.build.leg_count == 2 and dot(of(mover.build.long_axis), stance) > UPRIGHT_BUILD
    to_go = lie.remaining + tipped / 2
    if to_go < mover.get_up.nearest_roll - 0.15:
        mover.get_up.nearest_roll, mover.get_up.stage_time = to_go, 0.0
    stuck, calm = mover.get_up.stage_time > PATIENCE, not mover.get_up.thrashing or mover.get_up.stage_time > 1.5
    if calm and on_belly and (upright_build or (stuck and mover.build.leg_count <= FEW_LEGS)):
        _begin(mover, CROUCHING, axes, habits)
    elif calm and tipped < ON_ITS_BELLY:
        _begin(mover, GATHERING, axes, habits)
    elif stuck:
        mover.get_up.nearest_roll, mover.get_up.stage_time = math.inf, 0.0
        mover.get_up.roll_side = -side if chance(mover) < (lie.remaining - 1.0) / 2.5 else side
        _thrash(mover, habits, True)
    elif lie.on_belly:
        mover.get_up.roll_side = 0.0
    if upright_build or not lie.on_belly:
        return lie
    return _rocking(lie, scaled(stance, -1.0))


@kernel
def _rocking(lie: Lie, goal: Vec) -> Lie:
    """The shortest way until `goal` points down."""
    cosine = clamp(dot(goal, lie.down), -1.0, 1.0)
    return Lie(lie.down, lie.gravity, unit(plus(goal, lie.down, -cosine)), math.acos(cosine) + 0.01, True)


@kernel
def _thrash(mover: Mover, habits: Table, thrashing: bool) -> None:
    mover.get_up.thrashing = thrashing
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count * thrashing):
        habits[row].aim = habits[row].low + chance(mover) * (habits[row].high - habits[row].low)


@kernel
def _move_to_aim(mover: Mover, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    rising = STRAIGHTENING_RATE if mover.build.leg_count == 2 else GATHERING_RATE
    fastest = (ROLLING_RATE, GATHERING_RATE, CROUCHING_RATE * (1 - mover.get_up.care / 2), rising)[mover.get_up.stage]
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        rate = clamp(AIM_GAIN * (habits[row].aim - axes[row].angle), -fastest, fastest)
        drive(axes[row], habits[row], rate * tempo, tempo, dt)
