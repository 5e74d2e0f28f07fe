"""When a walker counts as fallen."""

import math

from oe.control.components import SANK, TIPPED_BACKWARDS, TIPPED_FORWARDS, TIPPED_SIDEWAYS
from oe.core.compiler import kernel
from oe.core.vectors import Row

FALLEN_TILT = 0.5  # The cosine of the lean at which a body counts as fallen.
FALLEN_HEIGHT = 0.45  # And the share of its standing height.
TIPPED = 0.8  # One that is down with more lean than this has tipped over, and not sunk.


@kernel
def notice_fall(mover: Row) -> None:
    if mover.up[2] > FALLEN_TILT and mover.height > FALLEN_HEIGHT * mover.stand_height:
        return
    if mover.up[2] > TIPPED:
        fall(mover, SANK, -1)
    elif math.fabs(mover.right[2]) > math.fabs(mover.ahead[2]):
        fall(mover, TIPPED_SIDEWAYS, -1)
    else:
        fall(mover, TIPPED_FORWARDS if mover.ahead[2] < 0 else TIPPED_BACKWARDS, -1)


@kernel
def fall(mover: Row, kind: int, link: int) -> None:
    mover.fallen, mover.fall_kind, mover.fall_link = True, kind, link
    mover.falls += 1
    mover.struggle = mover.settled = mover.dragging = mover.sidling = mover.perch = 0.0
