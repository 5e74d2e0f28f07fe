"""Which way of moving suits where a body is now."""

from oe.control.components import AFLOAT, CRAWLING, FLYING, SWIMMING, WADING, WALKING
from oe.control.ground import ground_height, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import of

AGROUND = 0.6  # standing heights of water
LEAP_LAUNCH = 2.6  # How far into a jump it has surely left the ground, in sqrt(h / g).


@system
def choose_mode(movers: Movers, mediums: Table, layers: Array, dt: float) -> None:
    medium = mediums[0]
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        centre = of(mover.now.centre)
        ground = ground_height(ground_under(layers, mover), centre[0], centre[1])
        mover.now.height = centre[2] - ground - mover.walk.rock_height
        mode = _suited_mode(mover, (medium.water_level - ground) / mover.build.stand_height)
        mover.status.mode_time += dt
        if mode != mover.status.mode:
            unwilling = mover.delayed.rise >= 0 and mover.delayed.forward > 0
            if mover.status.mode == FLYING and not mover.controls.limp and (unwilling or mover.now.up[2] < 0.3):
                mover.status.falls += 1
            (
                mover.status.mode,
                mover.status.mode_time,
                mover.status.fallen,
                mover.walk.jump_time,
                mover.walk.target_heading,
            ) = mode, 0.0, False, 0.0, mover.now.heading
            mover.walk.target_velocity[0] = mover.walk.target_velocity[1] = mover.walk.turn_rate = mover.walk.effort = (
                mover.swim.pitch_trim
            ) = 0.0
            mover.walk.sidling = mover.walk.rock_height = 0.0
            mover.status.stepping = True


@kernel
def _suited_mode(mover: Mover, depth: float) -> int:
    """`depth` is of the water, in standing heights."""
    on_land, height = WALKING if mover.build.leg_count else CRAWLING, mover.now.height / mover.build.stand_height
    afloat = depth > (WADING if mover.status.mode == SWIMMING else AFLOAT) and mover.now.wet > (
        0.7 if mover.build.leg_count else 0.3
    )
    if mover.status.mode == FLYING:
        settling = mover.status.mode_time > 0.5 or mover.delayed.rise <= 0
        if mover.controls.limp or (
            settling and (mover.now.wet > 0.3 or height < (0.6 if mover.delayed.rise > 0 else 1.03))
        ):
            return SWIMMING if afloat else on_land
        return FLYING
    if mover.build.winged and not mover.controls.limp:
        launched = (
            mover.walk.jump_time > LEAP_LAUNCH
            if mover.status.mode == WALKING
            else mover.now.wet < 0.9 and mover.status.mode_time > 0.5
        )
        if (mover.delayed.rise > 0 and launched) or (height > 4 and not mover.now.wet and depth < height - 3):
            return FLYING
    # A walker that is off its feet floats until it is upright, or nearly aground.
    adrift = (
        mover.build.leg_count > 0
        and depth > AGROUND
        and mover.now.wet > 0.5
        and (mover.status.fallen or mover.now.up[2] < 0.75)
    )
    if mover.status.mode == SWIMMING:
        heavy = (
            mover.now.wet > 0.99
            and mover.delayed.rise <= 0
            and mover.swim.volume_change > 0.9 * mover.build.buoyancy_range
        )
        standing = mover.build.leg_count > 0 and height < 1.05 and (heavy or mover.now.wet < 0.5)
        return SWIMMING if adrift or (depth > WADING and not standing) else on_land
    if (
        mover.status.mode == WALKING
        and mover.now.wet > 0.99
        and height < 1.1
        and mover.delayed.rise <= 0
        and not adrift
    ):
        return WALKING  # on the bed
    return SWIMMING if afloat or adrift or (depth > AFLOAT and height > 1.1 and mover.now.wet > 0.3) else on_land
