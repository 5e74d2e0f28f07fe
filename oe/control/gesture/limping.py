"""Sparing a hurt leg: a walker hurries through its time on that leg, and nods as the sound one takes the weight."""

import math

from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row

HURRY = 0.45  # The share by which its stride goes faster while the lame leg bears it, and slower while it does not.
NOD, DIP, LEAN = 0.3, 0.07, 0.06  # radians of the head, a share of the standing height, and radians of the trunk
BIPED_SHARE = 0.6  # of all but the nod, since two legs have less balance to spare
LONGEST_TICK = 0.2  # strides. A greater change of phase is a jump, and no step.


@kernel
def limp(own: Row, mover: Mover, posture: Row, steps: Table) -> float:
    """Returns how far the head should be raised, in radians."""
    status, build = mover.status, mover.build
    advance, own.last_phase = status.phase - own.last_phase, status.phase
    if not (own.lameness and (status.stepping or status.running)):
        return 0.0
    step, walk = steps[build.first_leg + own.lame_leg], mover.walk
    through = 0.5 * step.progress + 0.5 * step.swinging  # its own stride, with the first half on the ground
    bearing = math.sin(math.tau * through) * own.lameness
    if not (status.running or walk.jump_time or mover.controls.effort):
        share = BIPED_SHARE if build.leg_count == 2 else 1.0
        status.phase += HURRY * share * bearing * advance * (0 < advance < LONGEST_TICK)
        own.last_phase = status.phase
        posture.gesture_crouch += DIP * share * (own.lameness - bearing) / 2
        posture.gesture_lean -= LEAN * share * own.lameness * math.copysign(1.0, step.neutral[0])
    return float(NOD * (bearing - 0.5 * own.lameness) * (1 - 0.6 * walk.racing))
