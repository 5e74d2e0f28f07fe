"""What gestures do to joints directly, after the other controllers: picking food, and resting a sleeper's legs."""

import math

from oe.control.components import CRAWLING, WALKING
from oe.control.gesture.feeding import is_feeding, lower_head, pick
from oe.control.gesture.kinds import SLEEPING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import GENTLE_TICK, drive
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, eased

SETTLED_CROUCH = 0.01  # A biped has settled when its crouch is this near to the one that it was asked for.
FOLDING_GAIN, UNCURLING_GAIN = 4.0, 0.1  # in sqrt(g / h)
LEVELLING, ROLL_SHARE = (
    4.0,
    0.4,
)  # The depth that a rising leg waits by for each radian of pitch; and of that, for roll.
SLACK = 0.1  # A sleeper that has rolled over uses this share of its walking strength.


@system
def move_limbs(
    gesturers: Table,
    folds: Table,
    postures: Table,
    movers: Movers,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    dt: float,
) -> None:
    for own in gesturers:
        if not (own.lying or is_feeding(own.shown)):
            continue
        mover, posture = mover_at(movers, own.entity), postures[own.entity]
        tempo, on_foot = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height), mover.status.mode == WALKING
        if is_feeding(own.shown) and not own.lying:
            if on_foot and own.picker >= 0:
                pick(own, mover, links, axes, habits, mediums[0].water_level, tempo, dt)
            elif mover.status.mode == CRAWLING and not mover.status.stepping:
                lower_head(own, mover, links, axes, habits, tempo, dt)
        elif on_foot and own.shown == SLEEPING and (mover.status.fallen or (own.topples and own.lying == 1)):
            _lie_slack(mover, axes, habits, tempo)
        elif on_foot and own.fold_count:
            _fold_legs(own, mover, posture, folds, steps, axes, habits, tempo, dt)
        elif on_foot and own.lying == 1 and own.resting[0] and own.resting[0] - posture.crouched < SETTLED_CROUCH:
            _keep_feet_down(mover, steps)
            for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
                axes[row].command *= axes[row].leg < 0


@kernel
def _fold_legs(
    own: Row,
    mover: Mover,
    posture: Row,
    folds: Table,
    steps: Table,
    axes: Table,
    habits: Table,
    tempo: float,
    dt: float,
) -> None:
    """The walker crouches, and then the feet slide out until the belly is down. It rises back through both poses."""
    gain, crouching = min(FOLDING_GAIN * tempo, GENTLE_TICK / dt), own.shown == SLEEPING and not own.folding
    for fold in folds[own.first_fold : own.first_fold + own.fold_count]:
        axis, habit = axes[fold.axis], habits[fold.axis]
        if crouching:
            fold.crouched = habit.stance + (axis.angle - habit.stance) / own.lying
        else:
            depth = own.lying + own.folding + _too_high(mover, steps[axis.leg]) * (own.shown != SLEEPING)
            angle = eased(eased(habit.stance, fold.crouched, max(depth, 0.0)), fold.folded, max(depth - 1, 0.0))
            drive(axis, habit, gain * (angle - axis.angle), tempo, dt)
            habit.braced = axis.angle
    if not crouching:
        _keep_feet_down(mover, steps)
        mover.walk.planted = 0
        if posture.crouched:  # The walker's stance keeps up, or it would take the body to have sunk.
            posture.crouched = posture.gesture_crouch


@kernel
def _too_high(mover: Mover, step: Row) -> float:
    """How much a rising leg should wait, because its corner of the body is ahead of the others."""
    right, ahead = step.neutral[0] / (mover.build.spread[0] + 1e-9), step.neutral[1] / (mover.build.spread[1] + 1e-9)
    return float(LEVELLING * (mover.walk.pitch_error * ahead + ROLL_SHARE * mover.now.right[2] * right))


@kernel
def _keep_feet_down(mover: Mover, steps: Table) -> None:
    mover.status.stepping = False
    for step in steps[mover.build.first_leg : mover.build.first_leg + mover.build.leg_count]:
        step.swinging = False


@kernel
def _lie_slack(mover: Mover, axes: Table, habits: Table, tempo: float) -> None:
    """It lets itself roll over, and slowly stretches out. On waking it gets up as from a fall."""
    mover.status.fallen, mover.get_up.down_time, mover.energy.exertion = True, 0.0, SLACK
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        axes[row].command = UNCURLING_GAIN * tempo * (habits[row].stance - axes[row].angle)
