"""One foot of a walker: when it lifts, where it lands, and how it moves meanwhile."""

import math

from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.control.walk.footholds import HIGHEST_STEP, choose_foothold, time_left
from oe.control.walk.intent import Intent
from oe.control.walk.reach import FIRM_TICK, GENTLE_TICK, brace, move_tip, turn_foot
from oe.control.walk.rocks import rock_top
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, eased, minus, of, plus, scaled, store, unit

FOOT_GAIN, CONTACT_GAIN = 6.0, 1.7  # To turn a lifted foot, and to regain the ground, in sqrt(g / h).
HURDLE_GAIN = 10.0  # How closely a foot keeps to its path over a rock, in the same units.
STRAIGHTEST = 0.995  # The share of its length to which a leg may be stretched.
DIPPING = 0.42  # How fast the body can sink for a step, in sqrt(g h).
LEAVING = 0.025  # How far a foot may come off the ground before its time, in hip heights.
RECOVERY_WIDTH, ROUGH_WIDTH = 0.2, 0.1  # How much wider it steps after getting up, and among rocks, in hip heights.
STOPPING_TRACK, STRADDLING_TRACK = 0.6, 0.3  # Shares of its track's usual narrowing, as it stops, and on a slope.
LONGEST_STEP = 0.6  # in leg lengths
ROCK_CLEARANCE, BACKING_OFF = 0.1, 0.13  # in hip heights, and how fast a blocked foot backs off, in sqrt(g h)
SETTLED_CLEARANCE = 0.05  # A foot higher than this, in hip heights, goes on reaching for the ground.
HEEL_STRIKE, TOE_OFF = 0.12, 0.4  # How far a rolling foot is tipped as it lands and as it leaves, in radians.
FLAT_FROM, FLAT_UNTIL = 0.15, 0.8  # shares of its time on the ground
FULL_ROLL = 0.35  # The speed from which a foot rolls fully, in sqrt(g h).
DIFFERENCE = 0.02  # The step in progress over which a foot's rate of roll is measured.
# Shares of a swing.
LATEST_LIFT, TOES_UP_BY = 0.3, 0.8  # A foot that misses the first waits for the next stride.
LEVEL_CHANGE = 0.35  # From then, and for half of the swing, its path goes from the height left to the height landed on.
HURDLE_RISE, HURDLE_FALL = 0.15, 0.2
PERCH_GAIN = 3.0  # How fast a planted foot learns the height of its rock, in sqrt(g / h).
CONTACT_TICK = 0.4  # A cap on CONTACT_GAIN, like GENTLE_TICK.
WIDEST_TRACK = 0.5  # With four legs or more, a gait's width scales only this much of a foot's offset, in hip heights.
FULL_SHIFT = 0.25  # The throttle from which the gait's `ahead` applies in full.


@kernel
def feel_foot(mover: Mover, leg: Row, step: Row, links: Table, obstacles: Table, ground: HeightGrid) -> None:
    """Where the foot is, and how far its lowest pad is over the ground or the rock beneath it."""
    tip = carried(links[leg.tip_link], of(leg.tip))
    store(step.tip, tip)
    store(step.hip, carried(links[step.girdle], of(leg.hip)))
    step.clearance = step.altitude = math.inf
    for k in range(2 if leg.ankle_axes else 1):
        pad = of(step.toe if k else step.heel)
        x, y, z = plus(tip, turned(links[leg.foot_link], pad), 1.0) if leg.ankle_axes else tip
        step.altitude = min(step.altitude, z - step.pads[k] - ground_height(ground, x, y))
        if mover.now.obstacle_count:
            top = rock_top(mover, obstacles, x, y, 0.0, z + step.pads[k] + HIGHEST_STEP * mover.build.hip_height)
            if top < z + step.pads[k]:
                step.clearance = min(step.clearance, z - step.pads[k] - top)
    step.clearance = min(step.clearance, step.altitude)


@kernel
def plan_step(mover: Mover, step: Row, intent: Intent, obstacles: Table, ground: HeightGrid, dt: float) -> None:
    """Lift or plant the foot as its turn comes, and choose where a lifted one will land."""
    build, now, walk = mover.build, mover.now, mover.walk
    gait, actual = intent.gait, of(now.velocity)
    phase = (mover.status.phase + step.rank * gait.lag + step.offset) % 1
    step.progress = phase / gait.duty if phase < gait.duty else (phase - gait.duty) / (1 - gait.duty)
    if phase < gait.duty:
        step.swinging = False
    elif mover.status.stepping and not step.swinging and step.progress < LATEST_LIFT:
        step.swinging, step.dodge = True, 0.0
        step.lifted[0], step.lifted[1] = step.tip[0] - now.centre[0], step.tip[1] - now.centre[1]
        step.left_from = step.altitude - step.clearance
    if not step.swinging:
        step.progress = min(phase / gait.duty, 1.0)
        step.perch = eased(step.perch, step.altitude - step.clearance, PERCH_GAIN * intent.tempo * dt)
        return

    half_stance, h = gait.duty / intent.cadence / 2, build.hip_height
    fall_time = math.sqrt(max(build.stand_height / h, 1.0)) / intent.tempo  # A top-heavy body topples slowly.
    error = minus(actual, intent.velocity)
    lead = plus(scaled(actual, half_stance * gait.lead), error, gait.place * fall_time)
    lead = plus(lead, cross(of(now.spin), UP), gait.catch * fall_time * h)
    lead = scaled(lead, min(1.0, LONGEST_STEP * build.leg_length / (math.hypot(lead[0], lead[1]) + 1e-9)))
    narrowing = 1.0 if mover.delayed.forward else STRADDLING_TRACK if walk.straddle else STOPPING_TRACK
    across = step.neutral[0] if build.leg_count < 4 else clamp(step.neutral[0], -WIDEST_TRACK * h, WIDEST_TRACK * h)
    wider = RECOVERY_WIDTH * h * walk.recovery + ROUGH_WIDTH * h * walk.roughness + walk.straddle
    right = step.station[0] + across * (gait.width - 1) * narrowing + math.copysign(wider, across) + walk.trim[0]
    ahead = step.station[1] + walk.trim[1]
    landing = plus(on_heading(now.heading + walk.sidling + walk.turn_rate * half_stance, right, ahead), lead, 1.0)
    shift = gait.ahead * h * clamp(mover.delayed.forward / FULL_SHIFT, -1.0, 1.0)
    landing = plus(landing, on_heading(now.heading, 0.0, shift), 1.0)
    step.hurdle, step.lands_on, step.blocked = 0.0, 0.0, False
    if now.obstacle_count:
        landing = choose_foothold(mover, step, intent, landing, obstacles, ground)
    step.landing[0], step.landing[1] = landing[0], landing[1]
    step.perch = step.left_from + (step.lands_on - step.left_from) * step.progress
    x, y, _ = plus(plus(of(now.centre), landing, 1.0), actual, time_left(step, intent))
    step.foothold = ground_height(ground, x, y) + step.lands_on


@kernel
def headroom(mover: Mover, leg: Row, step: Row, intent: Intent) -> float:
    """How much higher the hip could be, with the foot still able to reach the ground a moment from now."""
    hip, left = of(step.hip), time_left(step, intent)
    soon, actual = 1 / (intent.gait.rise * intent.tempo), of(mover.now.velocity)
    if step.swinging:
        x, y, _ = minus(plus(of(mover.now.centre), (step.landing[0], step.landing[1], 0.0), 1.0), hip)
        later = max(left - soon, 0.0)
        drop = hip[2] + dot(intent.slope, actual) * left - step.foothold - leg.sole
        drop -= DIPPING * intent.tempo * mover.build.hip_height * later
    else:
        x, y, _ = minus(of(step.tip), plus(hip, actual, min(soon, left)))
        drop = hip[2] - step.tip[2] + step.clearance
    longest = step.longest * STRAIGHTEST
    room = math.sqrt(max(longest * longest - x * x - y * y, 0.0)) - drop
    if mover.status.stepping and not step.swinging:  # It need not dip for a foot that is about to leave.
        room += LEAVING * mover.build.hip_height * max(1 - left / soon, 0.0)
    return float(room + intent.gait.reach * mover.build.hip_height)


@kernel
def move_foot(
    mover: Mover,
    leg: Row,
    step: Row,
    intent: Intent,
    too_low: float,
    links: Table,
    axes: Table,
    habits: Table,
    dt: float,
) -> None:
    """Set the motors of one leg and its ankle. The hips should rise by `too_low`."""
    tempo, tip = intent.tempo, of(step.tip)
    velocity = _swing(mover, step, intent, dt) if step.swinging else _stance(mover, step, intent, too_low, dt)
    right, pitch, rolling = on_heading(mover.walk.target_heading + mover.walk.sidling, 1.0, 0.0), 0.0, ZERO
    if step.rolls and mover.status.stepping:
        stride = clamp(mover.walk.target_velocity[1] / (FULL_ROLL * tempo * mover.build.hip_height), 0.0, 1.0)
        pitch = stride * _foot_pitch(step.swinging, step.progress)
        change = stride * _foot_pitch(step.swinging, step.progress + DIFFERENCE) - pitch
        share = 1 - intent.gait.duty if step.swinging else intent.gait.duty
        rolling = scaled(right, change / DIFFERENCE * intent.cadence / share)
        if not step.swinging:
            pivot = turned(links[leg.foot_link], of(step.toe if pitch < 0 else step.heel))
            velocity = plus(velocity, cross(pivot, rolling), 1.0)
    shin_spin = move_tip(leg, axes, habits, tip, minus(velocity, of(step.carried)), True, tempo, dt)
    if leg.ankle_axes:
        foot, normal = links[leg.foot_link], unit(minus(UP, intent.slope))
        off_flat = plus(cross(turned(foot, UP), normal), right, pitch)
        if step.swinging:
            off_heading = cross(turned(foot, (1.0, 0.0, 0.0)), right)[2]
            spin = scaled((off_flat[0], off_flat[1], off_heading), min(FOOT_GAIN * tempo, GENTLE_TICK / dt))
        else:
            pressing = intent.gait.ankle * tempo if mover.status.stepping else min(FOOT_GAIN * tempo, GENTLE_TICK / dt)
            spin = minus(scaled(off_flat, pressing), intent.spin)
        turn_foot(leg, axes, habits, minus(plus(spin, rolling, 1.0), shin_spin), tempo, dt)
    if mover.walk.settled and step.clearance < SETTLED_CLEARANCE * mover.build.hip_height:
        for row in leg.axes[: leg.limb_axes + leg.ankle_axes]:
            axes[row].command *= 1 - mover.walk.settled
    brace(leg, axes, habits, not (mover.status.stepping or step.swinging), tempo, dt)


@kernel
def _foot_pitch(swinging: bool, progress: float) -> float:
    """A rolling foot's pitch, toes up, in radians. It lands on its heel, lies flat, and leaves by its toes."""
    if swinging:
        eased = min(progress / TOES_UP_BY, 1.0)
        return -TOE_OFF + (TOE_OFF + HEEL_STRIKE) * eased * eased * (3 - 2 * eased)
    if progress < FLAT_FROM:
        return HEEL_STRIKE * (1 - progress / FLAT_FROM)
    return -TOE_OFF * clamp((progress - FLAT_UNTIL) / (1 - FLAT_UNTIL), 0.0, 1.0) ** 2


@kernel
def _stance(mover: Mover, step: Row, intent: Intent, too_low: float, dt: float) -> Vec:
    """The velocity of a planted foot against the body: the opposite of what the trunk should do."""
    actual = of(mover.now.velocity)
    x, y, _ = plus(actual, minus(intent.velocity, actual), intent.gait.push if mover.status.stepping else 1.0)
    gain = min(intent.gait.rise * intent.tempo, FIRM_TICK / dt)
    climb = dot(intent.slope, actual) + gain * (too_low + step.clearance)
    climb += min(CONTACT_GAIN * intent.tempo, CONTACT_TICK / dt) * max(step.clearance, 0.0)
    return minus(cross(minus(of(step.tip), of(mover.now.centre)), intent.spin), (x, y, climb))


@kernel
def _swing(mover: Mover, step: Row, intent: Intent, dt: float) -> Vec:
    """The velocity of a lifted foot against the body, which keeps the foot on its arc."""
    s, actual, seconds = step.progress, of(mover.now.velocity), (1 - intent.gait.duty) / intent.cadence
    tracking = HURDLE_GAIN if step.hurdle else intent.gait.tracking
    lifted, gain = (step.lifted[0], step.lifted[1], 0.0), min(tracking * intent.tempo, FIRM_TICK / dt)
    stride = minus((step.landing[0], step.landing[1], 0.0), lifted)
    # A cubic from the centre of mass. It leaves and lands moving backwards, so that the foot does not scuff.
    back = scaled(actual, -intent.gait.retraction * seconds)
    place = plus(plus(lifted, stride, s * s * (3 - 2 * s)), back, s * (1 - s) * (1 - 2 * s))
    rate = plus(scaled(stride, 6 * s * (1 - s)), back, 1 - 6 * s * (1 - s))
    x, y, _ = plus(scaled(rate, 1 / seconds), minus(place, minus(of(step.tip), of(mover.now.centre))), gain)

    if step.blocked:
        way = on_heading(mover.now.heading, 0.0, 1.0)
        too_fast = dot(plus(actual, (x, y, 0.0), 1.0), way) + BACKING_OFF * intent.tempo * mover.build.hip_height
        x, y, _ = plus((x, y, 0.0), way, -max(too_fast, 0.0))

    beneath = step.altitude - step.clearance  # It stops on a rock that it did not mean to land on.
    height = max(_arc(mover, step, intent, s), beneath)
    rising = (max(_arc(mover, step, intent, s + dt / seconds), beneath) - height) / dt
    rising += dot(intent.slope, plus(actual, (x, y, 0.0), 1.0)) - actual[2]
    return (x, y, rising + gain * (height - step.altitude))


@kernel
def _arc(mover: Mover, step: Row, intent: Intent, progress: float) -> float:
    """How high over the ground a swinging foot should be. It rises early over a rock, and comes down late."""
    level = step.left_from + (step.lands_on - step.left_from) * clamp(2 * (progress - LEVEL_CHANGE), 0.0, 1.0)
    height = level + intent.gait.lift * mover.build.hip_height * math.sin(math.pi * progress)
    if step.hurdle:
        over = step.hurdle + ROCK_CLEARANCE * mover.build.hip_height
        height = max(height, level + (over - level) * min(progress / HURDLE_RISE, (1 - progress) / HURDLE_FALL, 1.0))
    return float(height)
