"""Swimming and crawling. Waves run down the spine, fins and tentacles, and limbs row."""

import math

from oe.control.components import CRAWLING, SWIMMING
from oe.control.ground import HeightGrid, ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import drive, move_tip
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, on_heading, position, turned
from oe.core.vectors import UP, Row, Vec, clamp, cross, dot, eased, minus, norm, of, plus, scaled, unit
from oe.habitat.conditions import WATER_DENSITY

CRUISE, ROWING_CRUISE, CRAWLING_CRUISE = 0.4, 0.7, 0.6  # shares of the sprinting rate
SPENT_RATE, TURNING_THROTTLE = 0.3, 0.7  # The share of its rate that a spent body keeps, and the throttle for a turn.
THROTTLE_EASING, STEERING_EASING, CRAWL_STEERING_EASING = 1.5, 6, 3  # rates, in stroke rates
STEEPEST, WIDEST_TRIM, WALKER_PITCH = 0.8, 0.4, 0.4  # radians of dive or climb, and the share that a walker uses
PITCH_GAIN, ROLL_GAIN, DAMPING, DEPTH_GAIN = 1.1, 1.5, 0.7, 0.1
PITCH_DAMPING = 2.0  # in place of DAMPING, unless it would fight a tail that beats up and down
ROLLING_LEAD, RIGHTED = 0.7, 0.85  # An upturned crawler's arch leads by these radians, until this cosine of tilt.
STRIDE, NARROWING = 0.6, 0.5  # body lengths a stroke, and how much narrower the stroke is at that speed
LAND_BEND = 1.4  # against that of a full turn in water
POWER_STROKE = 0.4  # of an oar's cycle
OAR_SWING, OAR_LEAD = 1.6, 0.15  # The tangent of an oar's sweep either way, and how far forward that is centred.
OAR_MIDDLE, OAR_TUCK = 0.75, 0.27  # An oar's mean reach and the change in that, as shares of its length.
OAR_YAW, OAR_TILT, OAR_KICK, OAR_TREAD = 1.1, 0.6, -0.5, 0.4  # How hard an oar steers, and how hard it kicks.
BED_CLEARANCE = 0.3  # of an oar's length, as it comes forward
HAUL_SWING, HAUL_LIFT, HAUL_PRESS = 0.33, 0.42, 0.27  # of a hauling limb's length
FASTEST_TRACKING = 0.7  # The largest share of an error that is closed in one tick.
PITCH, ROLL, YAW = range(3)  # The places in `steering`.


@system
def swim(movers: Movers, links: Table, axes: Table, habits: Table, oars: Table, dt: float) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.status.mode != SWIMMING or mover.controls.limp or mover.controls.manual:
            mover.swim.volume_change *= 1 - min(dt, 1.0)
            continue
        build, rise = mover.build, mover.delayed.rise
        cruise = ROWING_CRUISE if build.oar_count else CRUISE
        rate = _advance_phase(mover, build.stroke_rate * mover.energy.stroke_scale, cruise, math.fabs(rise), dt)
        _steer_in_water(mover, rate, dt)
        _adjust_buoyancy(mover, dt)
        _undulate(mover, axes, habits, False, rate, dt)
        for row in range(build.first_oar, build.first_oar + build.oar_count):
            _row(mover, oars[row], links, axes, habits, plus(_asked_way(mover), UP, rise), rate, dt)


@system
def crawl(
    movers: Movers, links: Table, axes: Table, habits: Table, oars: Table, mediums: Table, layers: Array, dt: float
) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        build, now, status, steering = mover.build, mover.now, mover.status, mover.swim.steering
        if status.mode != CRAWLING or mover.controls.manual:
            continue
        rate = _advance_phase(mover, build.crawl_rate, CRAWLING_CRUISE, 0.0, dt)
        steering[PITCH] = steering[ROLL] = 0.0
        bend = build.turn_scale[CRAWLING] * (1.0 if build.oar_count else LAND_BEND)
        steering[YAW] = eased(steering[YAW], _course_turn(mover) * bend, CRAWL_STEERING_EASING * rate * dt)
        if not status.fallen and now.up[2] < 0:
            status.falls += 1
        status.fallen = now.up[2] < (RIGHTED if status.fallen else 0.0)
        if status.fallen and not build.oar_count:  # It arches out of the level, and rolls as the arch falls flat.
            rolled = math.atan2(now.right[2], now.up[2])
            rolled -= math.copysign(ROLLING_LEAD, rolled)
            steering[PITCH], steering[YAW] = math.sin(rolled), math.cos(rolled)
        ground = ground_under(layers, mover)
        for row in range(build.first_axis, build.first_axis + build.axis_count):
            if habits[row].drapes:
                link = links[axes[row].link]
                curve = _ground_pitch(link, ground, mover) - _ground_pitch(links[link.parent], ground, mover)
                habits[row].draped = habits[row].drapes * curve
        _undulate(mover, axes, habits, True, rate, dt)
        for row in range(build.first_oar, build.first_oar + build.oar_count):
            _haul(mover, oars[row], links, axes, habits, rate, dt)


@kernel
def _asked_way(mover: Mover) -> Vec:
    return plus(scaled(of(mover.now.ahead), mover.delayed.forward), of(mover.now.right), mover.delayed.sideways)


@kernel
def _ground_pitch(link: Row, ground: HeightGrid, mover: Mover) -> float:
    return dot(ground_slope(ground, position(link), mover.build.length / 12), turned(link, of(link.along)))


@kernel
def _course_turn(mover: Mover) -> float:
    """The turn that is asked for, or with none, the turn that holds its heading."""
    if mover.delayed.turn or not mover.status.stepping:
        mover.walk.target_heading = mover.now.heading + 0.2 * mover.delayed.turn
        return float(mover.delayed.turn)
    return math.sin(mover.walk.target_heading - mover.now.heading)


@kernel
def _advance_phase(mover: Mover, fastest: float, cruise: float, also_asked: float, dt: float) -> float:
    """Ease the throttle and advance the phase. Returns the stroke rate in hertz."""
    delayed, status, state, limit = mover.delayed, mover.status, mover.swim, mover.energy.throttle_limit
    turning = TURNING_THROTTLE * math.fabs(delayed.turn)
    asked = min(max(math.fabs(delayed.forward), turning, math.fabs(delayed.sideways), also_asked), 1.0)
    mover.walk.effort += clamp(mover.controls.effort * limit - mover.walk.effort, -dt * fastest / 3, dt * fastest / 3)
    pace = cruise + (mover.build.sprint_scale - cruise) * mover.walk.effort
    rate = fastest * pace * (SPENT_RATE + (1 - SPENT_RATE) * limit)
    state.throttle = eased(state.throttle, asked, THROTTLE_EASING * rate * dt)
    backwards = delayed.forward < 0 and not mover.build.oar_count
    status.phase += (-1 if backwards else 1) * rate * dt * (state.throttle if status.mode == CRAWLING else 1.0)
    status.stepping = state.throttle > 0.05
    return float(rate)


@kernel
def _steer_in_water(mover: Mover, rate: float, dt: float) -> None:
    """PD control of pitch, roll and yaw, with an integral term that holds the depth."""
    build, now, state, rise = mover.build, mover.now, mover.swim, mover.delayed.rise
    ahead, right, spin = of(now.ahead), of(now.right), of(now.spin)
    up, tempo = cross(right, ahead), rate * 1.5
    path = now.velocity[2] / max(norm(of(now.velocity)), 0.1 * rate * build.length)
    wanted = STEEPEST * rise * (1.0 if rise < 0 else clamp(5 * now.wet - 4, 0.0, 1.0))  # It levels off at the surface.
    trim = state.pitch_trim + DEPTH_GAIN * rate * state.throttle * (wanted - path) * dt
    state.pitch_trim = clamp(trim, -WIDEST_TRIM, WIDEST_TRIM)
    pitch = clamp(wanted + state.pitch_trim, -STEEPEST, STEEPEST) * (WALKER_PITCH if build.leg_count else 1.0)
    aim = plus(scaled(on_heading(now.heading, 0.0, 1.0), math.cos(pitch)), UP, math.sin(pitch))
    off = plus(scaled(cross(ahead, aim), PITCH_GAIN), UP, _course_turn(mover))
    rolled = math.atan2(right[2], up[2]) * math.hypot(right[2], up[2])
    demands = (
        dot(off, right) - (DAMPING if build.beats_upwards else PITCH_DAMPING) * dot(spin, right) / tempo,
        ROLL_GAIN * rolled - DAMPING * dot(spin, ahead) / tempo,
        build.turn_scale[SWIMMING] * dot(off, up) - DAMPING * dot(spin, up) / tempo,
    )
    for k in range(3):
        state.steering[k] = eased(state.steering[k], clamp(demands[k], -1.0, 1.0), STEERING_EASING * rate * dt)


@kernel
def _adjust_buoyancy(mover: Mover, dt: float) -> None:
    """Lungs or a swim bladder bring the body as near to neutral as they can. At the surface it stays afloat."""
    build, rise, most = mover.build, mover.delayed.rise, mover.build.buoyancy_range
    afloat = mover.now.wet < 0.99 and rise == 0
    lighter = most * (rise + afloat) / (2 + 2 * build.length)  # A giant would shoot up on less.
    wanted = build.mass / (WATER_DENSITY * build.volume) - 1 + lighter
    if build.leg_count and rise >= 0:  # A walker keeps its lungs full, and so its head up.
        wanted = most
    mover.swim.volume_change = eased(mover.swim.volume_change, clamp(wanted, -most, most), 2 * dt)


@kernel
def _undulate(mover: Mover, axes: Table, habits: Table, on_land: bool, rate: float, dt: float) -> None:
    """Drive the travelling waves. A crawler keeps its curves when it stops, so that it neither rolls nor slides."""
    build, status, throttle = mover.build, mover.status, mover.swim.throttle
    phase_rate, steering = 2 * math.pi * rate, of(mover.swim.steering)
    # A swimmer sets off with wide strokes, and narrows them as it gathers speed.
    speed = clamp(dot(of(mover.now.velocity), of(mover.now.ahead)) / (STRIDE * rate * build.length), 0.0, 1.0)
    size = 1.0 - status.fallen if on_land else throttle * (1 - NARROWING * speed)
    gain = min(4 * phase_rate, FASTEST_TRACKING / dt)
    for row in range(build.first_axis, build.first_axis + build.axis_count):
        axis, habit = axes[row], habits[row]
        swing, lag = habit.slither if on_land else habit.stroke
        if swing or habit.stretch or habit.straight or norm(of(habit.rudder)):
            wave = size * swing * math.sin(2 * math.pi * (status.phase - lag) + phase_rate / gain * throttle)
            rest = habit.straight + habit.draped * on_land
            target = rest + wave + dot(of(habit.rudder), steering) + habit.gape * status.jaw
            drive(axis, habit, gain * (target - axis.angle), phase_rate, dt)


@kernel
def _cycle(phase: float) -> tuple[float, float]:
    """From 1 to -1 in the power stroke and back, and how far into the power stroke (1) or the recovery (-1) it is."""
    phase %= 1
    turn = phase / POWER_STROKE if phase < POWER_STROKE else 1 + (phase - POWER_STROKE) / (1 - POWER_STROKE)
    return math.cos(math.pi * turn), clamp(1.6 * math.sin(math.pi * turn), -1.0, 1.0)


@kernel
def _row(mover: Mover, oar: Row, links: Table, axes: Table, habits: Table, thrust: Vec, rate: float, dt: float) -> None:
    """Row with one limb, which sweeps back stretched out and comes forward tucked in."""
    root, home = carried(links[oar.base], of(oar.root)), carried(links[oar.base], of(oar.tip))
    out = unit(minus(home, root))
    way, lever = thrust, minus(home, of(mover.now.centre))
    for k, about in enumerate((of(mover.now.right), of(mover.now.ahead), of(mover.now.up))):
        way = plus(way, unit(cross(about, lever)), mover.swim.steering[k] * (OAR_YAW if k == YAW else OAR_TILT))
    # A quick stretch and a slow tuck drive it along the limb, as in treading water.
    kick = clamp(OAR_KICK - OAR_TREAD * dot(way, out), -1.0, 1.0)
    way = plus(way, out, -dot(way, out))
    hard, (ahead, pulling) = min(norm(way), 1.0), _cycle(mover.status.phase - oar.lag)
    stretch = clamp(hard * pulling - kick * ahead * mover.swim.throttle, -1.0, 1.0)
    swung = unit(plus(out, unit(way), mover.build.amplitude_scale[SWIMMING] * OAR_SWING * hard * (ahead + OAR_LEAD)))
    target = plus(root, swung, oar.reach * (OAR_MIDDLE + OAR_TUCK * stretch))
    if mover.build.leg_count:  # In the shallows it punts: it touches the bed as it pulls, and clears it coming back.
        clearance = BED_CLEARANCE * oar.reach * (1 - pulling) / 2
        target = (target[0], target[1], max(target[2], mover.now.centre[2] - mover.now.height + clearance))
    _reach_for(oar, links, axes, habits, target, rate, dt)


@kernel
def _haul(mover: Mover, oar: Row, links: Table, axes: Table, habits: Table, rate: float, dt: float) -> None:
    """Crawl with one limb, which grips the ground and pulls, then lifts and reaches forward."""
    base = links[oar.base]
    home, up = carried(base, of(oar.grip)), of(mover.now.up)
    way = plus(_asked_way(mover), cross(up, unit(minus(home, of(mover.now.centre)))), mover.swim.steering[YAW])
    ahead, pulling = _cycle(mover.status.phase - oar.lag)
    swing = mover.build.amplitude_scale[CRAWLING] * HAUL_SWING * oar.reach
    target = plus(home, way, swing * ahead * mover.swim.throttle / max(norm(way), 1.0))
    height = oar.reach * mover.swim.throttle * (HAUL_LIFT * max(-pulling, 0.0) - HAUL_PRESS)
    _reach_for(oar, links, axes, habits, plus(target, up, height), rate, dt)


@kernel
def _reach_for(oar: Row, links: Table, axes: Table, habits: Table, target: Vec, rate: float, dt: float) -> None:
    tip = carried(links[oar.tip_link], of(oar.tip))
    velocity = scaled(minus(target, tip), min(14 * rate, FASTEST_TRACKING / dt))
    move_tip(oar, axes, habits, tip, velocity, False, 3 * rate, dt)
