"""Which way of moving suits where a body is now."""

from oe.control.components import AFLOAT, CRAWLING, FLYING, GRIPPING, RUNNING_UP, SWIMMING, WADING, WALKING
from oe.control.ground import ground_height, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row

AGROUND = 0.6  # standing heights of water
LEAP_LAUNCH = 2.6  # How far into a jump a creature has surely left the ground, in sqrt(h / g).
# Heights of the centre of mass, in standing heights.
TOUCHDOWN, FORCED_TOUCHDOWN = 1.03, 0.6  # A flyer has landed below the first, or below the second if it is climbing.
STANDING, OFF_THE_BED = 1.05, 1.1  # In water, a swimmer stands below the first, and a walker swims above the second.
CROUCHED, CHEST_DEEP = 0.9, 1.25  # Below the first its feet are on the bed, and it can stand in the second's depth.
FALLING = 4  # A winged creature that finds itself this high begins to fly.
WET, HALF_WET, WALKER_AFLOAT, SUBMERGED = 0.3, 0.5, 0.7, 0.99  # shares of the volume under water
CRASHED, CAPSIZED = 0.3, 0.75  # The cosine of the body's tilt: in landing, and afloat.
LEANING = 0.2  # radians. A swimmer that leans farther has yet to bring its feet under it.
CHEST, UPRIGHT = 0.58, 0.9  # A share of the size of a body whose trunk rises at an angle with more than this sine.
SQUAT = 1.2  # A body is squat if its wading height is this many times its standing height.
SHORTEST_MODE = 0.5  # seconds between taking off and landing


@system
def choose_mode(movers: Movers, mediums: Table, layers: Array, dt: float) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        now, status, walk = mover.now, mover.status, mover.walk
        ground = ground_height(ground_under(layers, mover), now.centre[0], now.centre[1])
        now.height = now.centre[2] - ground - walk.rock_height
        mode = _suited_mode(mover, (mediums[0].water_level - ground) / wading_height(mover.build))
        status.mode_time += dt
        if status.mode in (mode, GRIPPING):
            continue
        unwilling = mover.delayed.rise >= 0 and mover.delayed.forward > 0
        if status.mode == FLYING and not mover.controls.limp and (unwilling or now.up[2] < CRASHED):
            status.falls += 1
        if status.mode == FLYING:  # It keeps the height of any perch, and steps wide until it has found its feet.
            walk.recovery = 1.0
        else:
            walk.rock_height = 0.0
        # One that runs aground before it is upright must get up, but has not had a fall.
        beached = status.mode == SWIMMING and mode == WALKING and (mover.swim.lean > LEANING or now.up[2] < CAPSIZED)
        status.mode, status.mode_time, status.fallen, status.stepping = mode, 0.0, beached, True
        mover.get_up.down_time = 0.0
        walk.target_heading = now.heading
        walk.target_velocity[0] = walk.target_velocity[1] = walk.turn_rate = walk.effort = 0.0
        walk.jump_time = walk.sidling = mover.swim.pitch_trim = 0.0


@kernel
def wading_height(build: Row) -> float:
    """The height by which water counts as deep: the standing height, or more for an upright body on short legs."""
    return float(max(build.stand_height, CHEST * build.size * (build.long_axis[2] > UPRIGHT)))


@kernel
def is_squat(build: Row) -> bool:
    """Whether its legs are too short to stand it up in water, as a penguin's are."""
    return bool(wading_height(build) > SQUAT * build.stand_height)


@kernel
def _suited_mode(mover: Mover, depth: float) -> int:
    """`depth` is of the water, in wading heights."""
    build, status, wet, rise = mover.build, mover.status, mover.now.wet, mover.delayed.rise
    legged, height = build.leg_count > 0, mover.now.height / build.stand_height
    on_land = WALKING if legged else CRAWLING
    afloat = depth > (WADING if status.mode == SWIMMING else AFLOAT) and wet > (WALKER_AFLOAT if legged else WET)
    if status.mode == FLYING:
        if status.take_off == RUNNING_UP and mover.now.up[2] > CRASHED and height > FORCED_TOUCHDOWN:
            return FLYING
        may_land = status.mode_time > SHORTEST_MODE or rise <= 0
        touching = wet > WET or height < (FORCED_TOUCHDOWN if rise > 0 else TOUCHDOWN)
        if mover.controls.limp or (may_land and touching):
            return SWIMMING if afloat else on_land
        return FLYING
    if build.winged and not mover.controls.limp:
        launched = status.take_off == RUNNING_UP or mover.walk.jump_time > LEAP_LAUNCH
        leaping = mover.walk.jump_time > 0 and mover.now.velocity[2] > -mover.walk.leap_speed
        falling = height > FALLING and not (wet or leaping) and depth < height - (FALLING - 1)
        if (rise > 0 and launched) or falling:
            return FLYING
    # A walker that is off its feet floats until it is upright, or nearly aground.
    off_its_feet = status.fallen or mover.now.up[2] < CAPSIZED or mover.swim.lean > LEANING
    adrift = legged and depth > AGROUND and wet > HALF_WET and off_its_feet
    sunk = wet > SUBMERGED and rise <= 0
    if status.mode == SWIMMING:
        heavy = sunk and mover.swim.volume_change > 0.9 * build.buoyancy_range
        grounded = height < CROUCHED and depth < CHEST_DEEP  # Its oars would only push it off the bed again.
        standing = legged and height < STANDING and (heavy or grounded or wet < HALF_WET)
        return SWIMMING if adrift or (depth > WADING and not standing) else on_land
    if status.mode == WALKING and sunk and height < OFF_THE_BED and not adrift:
        return WALKING  # on the bed
    return SWIMMING if afloat or adrift or (depth > AFLOAT and height > OFF_THE_BED and wet > WET) else on_land
