"""When a walker counts as fallen."""

import math

from oe.control.components import SANK, TIPPED_BACKWARDS, TIPPED_FORWARDS, TIPPED_SIDEWAYS
from oe.control.mover import Mover
from oe.core.compiler import kernel

FALLEN_TILT = 0.5  # The cosine of the lean at which a body counts as fallen.
FALLEN_HEIGHT = 0.45  # And the share of its standing height.
TIPPED = 0.8  # One that is down with more lean than this has tipped over, and not sunk.


@kernel
def is_upright(mover: Mover) -> bool:
    return bool(mover.now.up[2] > FALLEN_TILT and mover.now.height > FALLEN_HEIGHT * mover.build.stand_height)


@kernel
def notice_fall(mover: Mover) -> None:
    if is_upright(mover):
        return
    if mover.now.up[2] > TIPPED:
        fall(mover, SANK, -1)
    elif math.fabs(mover.now.right[2]) > math.fabs(mover.now.ahead[2]):
        fall(mover, TIPPED_SIDEWAYS, -1)
    else:
        fall(mover, TIPPED_FORWARDS if mover.now.ahead[2] < 0 else TIPPED_BACKWARDS, -1)


@kernel
def fall(mover: Mover, kind: int, link: int) -> None:
    mover.status.fallen, mover.status.fall_kind, mover.status.fall_link = True, kind, link
    mover.status.falls += 1
    walk = mover.walk
    mover.get_up.down_time = walk.settled = walk.dragging = walk.sidling = walk.rock_height = walk.swerve = 0.0
