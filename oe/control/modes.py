"""Which way of moving suits where a body is now."""

from oe.control.components import CRAWLING, FLYING, SWIMMING, WALKING
from oe.control.medium import footing, ground_height
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, of

WADING, AFLOAT = 1.15, 1.3  # It walks in water up to this many times its standing height, and swims past this.
AGROUND = 0.6  # standing heights of water
LEAP_LAUNCH = 2.6  # How far into a jump it has surely left the ground, in sqrt(h / g).


@system
def choose_mode(movers: Table, mediums: Table, layers: Array, dt: float) -> None:
    medium = mediums[0]
    for mover in movers:
        centre = of(mover.centre)
        ground = ground_height(footing(layers, medium.cell, centre), medium.cell, centre[0], centre[1])
        mover.height = centre[2] - ground - mover.perch
        mode = _suited_mode(mover, (medium.water_level - ground) / mover.stand_height)
        mover.since += dt
        if mode != mover.mode:
            unwilling = mover.will_rise >= 0 and mover.will_forward > 0
            if mover.mode == FLYING and not mover.limp and (unwilling or mover.up[2] < 0.3):
                mover.falls += 1
            mover.mode, mover.since, mover.fallen, mover.leap, mover.facing = mode, 0.0, False, 0.0, mover.heading
            mover.wanted[0] = mover.wanted[1] = mover.turning = mover.pace = mover.incline = 0.0
            mover.sidling = mover.perch = 0.0
            mover.stepping = True


@kernel
def _suited_mode(mover: Row, depth: float) -> int:
    """`depth` is of the water, in standing heights."""
    on_land, height = WALKING if mover.leg_count else CRAWLING, mover.height / mover.stand_height
    afloat = depth > (WADING if mover.mode == SWIMMING else AFLOAT) and mover.wet > (0.7 if mover.leg_count else 0.3)
    if mover.mode == FLYING:
        settling = mover.since > 0.5 or mover.will_rise <= 0
        if mover.limp or (settling and (mover.wet > 0.3 or height < (0.6 if mover.will_rise > 0 else 1.03))):
            return SWIMMING if afloat else on_land
        return FLYING
    if mover.winged and not mover.limp:
        launched = mover.leap > LEAP_LAUNCH if mover.mode == WALKING else mover.wet < 0.9 and mover.since > 0.5
        if (mover.will_rise > 0 and launched) or (height > 4 and not mover.wet and depth < height - 3):
            return FLYING
    # A walker that is off its feet floats until it is upright, or nearly aground.
    adrift = mover.leg_count > 0 and depth > AGROUND and mover.wet > 0.5 and (mover.fallen or mover.up[2] < 0.75)
    if mover.mode == SWIMMING:
        heavy = mover.wet > 0.99 and mover.will_rise <= 0 and mover.swell > 0.9 * mover.breath
        standing = mover.leg_count > 0 and height < 1.05 and (heavy or mover.wet < 0.5)
        return SWIMMING if adrift or (depth > WADING and not standing) else on_land
    if mover.mode == WALKING and mover.wet > 0.99 and height < 1.1 and mover.will_rise <= 0 and not adrift:
        return WALKING  # on the bed
    return SWIMMING if afloat or adrift or (depth > AFLOAT and height > 1.1 and mover.wet > 0.3) else on_land
