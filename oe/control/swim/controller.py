"""Swimming and crawling. Waves run down the spine, fins and tentacles, and limbs row."""

import math

from oe.control.components import CRAWLING, JETTING, KICKING, PADDLING, SWIMMING, WAVING
from oe.control.ground import HeightGrid, ground_slope, ground_under
from oe.control.modes import is_squat, wading_height
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.swim.tables import PITCH, ROLL, YAW
from oe.control.walk.reach import drive, move_tip
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, on_heading, position, turned
from oe.core.vectors import UP, Row, Vec, add_to, clamp, cross, dot, eased, minus, norm, of, plus, scaled, unit
from oe.habitat.conditions import EARTH_GRAVITY, WATER_DENSITY

CRAWLING_CRUISE = 0.6  # of the sprinting rate
SPENT_RATE, TURNING_THROTTLE = 0.3, 0.7  # The share of its rate that a spent body keeps, and the throttle for a turn.
THROTTLE_EASING, STEERING_EASING, CRAWL_STEERING_EASING = 1.5, 6, 3  # rates, in stroke rates
WIDEST_TRIM, DEPTH_GAIN = 0.4, 0.1  # radians, and for each stroke
WALKER_PITCH = 0.4  # The share of a swimmer's dive or climb that a paddling walker uses.
SHALLOWS = (1.5, 2.2)  # A walker stretches out to swim between these depths of water, in wading heights.
STRETCHING, LEANING, TRIMMING = 0.8, 0.35, 1.5  # How fast it does so, leans and moves its air, in sqrt(g / length).
ERECT = 1.0  # radians. A body that leans farther to swim is either level or upright, and never between.
STANDING_UP = (1.1, 1.28)  # It stands up in less water than the first, and sets off in more than the second.
COASTING = 1.3  # A squat body glides on as it stands up, so it starts this much deeper for each unit of Froude number.
JET_BUOYING = 0.1  # A body with no lungs or bladder changes its buoyancy this much less, to climb or dive.
AWASH = 0.995  # With less of it under water than this, a body is at the surface.
GASPING_PITCH, GASPING_LEAN = 0.45, 0.5  # To breathe it noses up by these radians, and gives up this share of its lean.
RESTING = 0.3  # Meanwhile it strokes this much more slowly.
BREACHING, BREACH_CLIMB = 0.35, 1.1  # The least Froude number on its size for a breach, and the radians of its climb.
ROLLING_LEAD, RIGHTED = 0.7, 0.85  # An upturned crawler's arch leads by these radians, until this cosine of tilt.
STRIDE, NARROWING = 0.45, 0.45  # body lengths a stroke, and how much narrower the stroke is at that speed
LAND_BEND = 1.4  # against that of a full turn in water
POWER_STROKE = 0.4  # of an oar's cycle
OAR_SWING, OAR_LEAD = 1.6, 0.15  # The tangent of an oar's sweep either way, and how far forward that is centred.
OAR_MIDDLE, OAR_TUCK = 0.75, 0.27  # An oar's mean reach and the change in that, as shares of its length.
OAR_YAW, OAR_TILT, OAR_KICK, OAR_TREAD = 1.1, 0.6, -0.5, 0.4  # How hard an oar steers, and how hard it kicks.
BED_CLEARANCE = (0.25, 0.35)  # of an oar's length, as it pulls and as it comes forward
HANGING = 0.5  # The share of the body's lean that its rowing limbs do not follow.
HAUL_SWING, HAUL_LIFT, HAUL_PRESS = 0.33, 0.42, 0.27  # of a hauling limb's length
FASTEST_TRACKING = 0.7  # The largest share of an error that is closed in one tick.
KICK, GLIDE = 0.08, 0.2  # The shares of a frog's stroke at which its kick and its glide end.
# Where a foot is, outwards and backwards from its hip in leg lengths: drawn up for a kick, and trailing.
DRAWN_UP, TRAILED = (0.05, 0.03), (0.06, 0.95)
KICK_DROP, KICK_TRACKING = 0.12, 3  # A kick's aim below the hips in leg lengths, and how much faster it is than an oar.
BRAKING, WIDE_KICK = 0.6, 0.5  # In a full turn: how far out the inner leg stands and the outer kicks, in leg lengths.


@system
def swim(
    movers: Movers, swimmers: Table, links: Table, axes: Table, habits: Table, oars: Table, mediums: Table, dt: float
) -> None:
    for entity in range(len(movers.build)):
        mover, swimmer = mover_at(movers, entity), swimmers[entity]
        build, state, rise = mover.build, mover.swim, mover.delayed.rise
        if not is_swimming(mover):
            kept = 1 - min(dt, 1.0)
            state.volume_change, state.streamlined, state.gasping = state.volume_change * kept, 0.0, 0.0
            state.lean *= kept * (mover.status.mode == SWIMMING)
            _shift_buoyancy(mover, swimmer, 0.0, dt)
            continue
        state.reversing = swimmer.reverses and mover.delayed.forward < 0
        fastest = build.stroke_rate * swimmer.quickness * mover.energy.stroke_scale * (1 - RESTING * state.gasping)
        rate = state.rate = _advance_phase(mover, fastest, swimmer.cruise, math.fabs(rise), dt)
        _take_posture(mover, swimmer, mediums[0].water_level, dt)
        _steer_in_water(mover, swimmer, rate, dt)
        _adjust_buoyancy(mover, dt)
        _undulate(mover, axes, habits, False, rate, dt)
        is_standing_up = build.leg_count and swimmer.prone > ERECT and state.lean > 0 and state.streamlined < 0.3
        rows = not (build.swim_style == JETTING or is_standing_up)
        for row in range(build.first_oar, build.first_oar + build.oar_count * rows):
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
def is_swimming(mover: Mover) -> bool:
    return bool(mover.status.mode == SWIMMING and not (mover.controls.limp or mover.controls.manual))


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
    backwards = delayed.forward < 0 and not mover.build.oar_count and mover.build.swim_style != JETTING
    status.phase += (-1 if backwards else 1) * rate * dt * (state.throttle if status.mode == CRAWLING else 1.0)
    status.stepping = state.throttle > 0.05
    return float(rate)


@kernel
def swimming_axes(mover: Mover, way: Vec) -> Vec:
    """A direction in the world, from its parts to a swimmer's right, ahead and up."""
    now = mover.now
    return plus(plus(scaled(of(now.right), way[0]), of(now.ahead), way[1]), of(now.up), way[2])


@kernel
def _take_posture(mover: Mover, swimmer: Row, water_level: float, dt: float) -> None:
    """Stretch out level to get along. It comes upright to rest or to wade, and lifts its head when it needs air."""
    build, now, state, delayed = mover.build, mover.now, mover.swim, mover.delayed
    tempo, going = math.sqrt(EARTH_GRAVITY / swimmer.length), min(2 * state.throttle, 1.0)
    if build.leg_count:
        depth = (water_level - now.centre[2] + now.height) / wading_height(build)
        deep = clamp((depth - SHALLOWS[0]) / (SHALLOWS[1] - SHALLOWS[0]), 0.0, 1.0)
        if swimmer.prone > ERECT or build.swim_style == KICKING:  # It rows badly, so it swims in until it can stand.
            if is_squat(build):
                depth -= COASTING * math.hypot(now.velocity[0], now.velocity[1]) / (tempo * swimmer.length)
            deep = 1.0 * (depth > STANDING_UP[0 if state.streamlined > 0.9 * going else 1])
        going *= deep * (delayed.forward >= 0) * (1 - math.fabs(delayed.sideways))
    at_surface = now.wet < AWASH and delayed.rise >= 0 and not _is_breaching(mover)
    state.gasping = eased(state.gasping, 1.0 * (at_surface and state.short_of_air), STRETCHING * tempo * dt)
    state.streamlined = eased(state.streamlined, going, STRETCHING * tempo * dt)
    wanted, step = swimmer.prone * going * (1 - GASPING_LEAN * state.gasping), LEANING * tempo * dt
    state.lean += clamp(wanted - state.lean, -step, step)


@kernel
def _shift_buoyancy(mover: Mover, swimmer: Row, pitch: float, dt: float) -> None:
    """Move the air in its lungs, as a crocodile does, so that it floats as it means to lie."""
    state, share = mover.swim, min(TRIMMING * math.sqrt(EARTH_GRAVITY / swimmer.length) * dt, 1.0)
    wanted = scaled(of(swimmer.trim), state.lean / swimmer.prone if state.lean else 0.0)
    add_to(state.buoyancy_shift, minus(plus(wanted, of(swimmer.diving_trim), pitch), of(state.buoyancy_shift)), share)


@kernel
def _is_breaching(mover: Mover) -> bool:
    """Whether it is sprinting upwards, fast enough to clear the water."""
    fast = dot(of(mover.now.velocity), of(mover.now.velocity)) > BREACHING * EARTH_GRAVITY * mover.build.size
    return bool(fast and mover.delayed.rise > 0.5 and mover.controls.effort > 0.5)


@kernel
def _wanted_climb(mover: Mover, swimmer: Row) -> float:
    """In radians. It levels off at the surface, unless it is breaching or lifting its head for a breath."""
    now, rise = mover.now, mover.delayed.rise
    if _is_breaching(mover):
        return float(BREACH_CLIMB * rise)
    climb = swimmer.steepest * rise * (1.0 if rise < 0 else clamp(5 * now.wet - 4, 0.0, 1.0))
    return float(climb + (GASPING_PITCH - climb) * mover.swim.gasping)


@kernel
def _steer_in_water(mover: Mover, swimmer: Row, rate: float, dt: float) -> None:
    """PD control of pitch, roll and yaw, with an integral term that holds the depth."""
    build, now, state = mover.build, mover.now, mover.swim
    ahead, right, spin = of(now.ahead), of(now.right), of(now.spin)
    up, tempo, wanted = cross(right, ahead), rate * 1.5, _wanted_climb(mover, swimmer)
    path = now.velocity[2] / max(norm(of(now.velocity)), 0.1 * rate * swimmer.length)
    trim = state.pitch_trim + DEPTH_GAIN * rate * state.throttle * (wanted - path) * (1 - state.gasping) * dt
    state.pitch_trim = clamp(trim, -WIDEST_TRIM, WIDEST_TRIM)
    steepest = max(swimmer.steepest, wanted)
    pitch = clamp(wanted + state.pitch_trim, -steepest, steepest) * (-1.0 if state.reversing else 1.0)
    pitch *= WALKER_PITCH if build.leg_count and build.swim_style == PADDLING else 1.0
    _shift_buoyancy(mover, swimmer, pitch, dt)
    aim = plus(scaled(on_heading(now.heading, 0.0, 1.0), math.cos(pitch)), UP, math.sin(pitch))
    off = plus(scaled(cross(ahead, aim), swimmer.stiffness[PITCH]), UP, _course_turn(mover))
    rolled = math.atan2(right[2], up[2]) * math.hypot(right[2], up[2])
    demands = (
        dot(off, right) - swimmer.damping[PITCH] * dot(spin, right) / tempo,
        swimmer.stiffness[ROLL] * rolled - swimmer.damping[ROLL] * dot(spin, ahead) / tempo,
        swimmer.stiffness[YAW] * build.turn_scale[SWIMMING] * dot(off, up)
        - swimmer.damping[YAW] * dot(spin, up) / tempo,
    )
    for k in range(3):
        state.steering[k] = eased(state.steering[k], clamp(demands[k], -1.0, 1.0), STEERING_EASING * rate * dt)


@kernel
def _adjust_buoyancy(mover: Mover, dt: float) -> None:
    """Lungs or a swim bladder bring the body as near to neutral as they can. At the surface it stays afloat."""
    build, state, rise, most = mover.build, mover.swim, mover.delayed.rise, mover.build.buoyancy_range
    afloat = mover.now.wet < 0.99 and rise == 0 and build.swim_style != JETTING
    lighter = most * (rise + afloat) / (2 + 2 * build.length)  # A giant would shoot up on less.
    lighter *= JET_BUOYING if build.swim_style == JETTING else 1.0
    wanted = build.mass / (WATER_DENSITY * build.volume) - 1 + lighter
    # A walker keeps its lungs full, and so its head up, unless it is built to swim under water and is doing so.
    diving = build.swim_style != PADDLING and mover.now.wet >= AWASH and state.streamlined > 0.5
    if rise >= 0 and ((build.leg_count and not diving) or (state.short_of_air and (rise or state.gasping > 0.1))):
        wanted = most
    state.volume_change = eased(state.volume_change, clamp(wanted, -most, most), 2 * dt)


@kernel
def _undulate(mover: Mover, axes: Table, habits: Table, on_land: bool, rate: float, dt: float) -> None:
    """Drive the travelling waves. A crawler keeps its curves when it stops, so that it neither rolls nor slides."""
    build, status, throttle = mover.build, mover.status, mover.swim.throttle
    phase_rate, steering = 2 * math.pi * rate, scaled(of(mover.swim.steering), -1.0 if mover.swim.reversing else 1.0)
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
    out, right, lean = unit(minus(home, root)), of(mover.now.right), HANGING * mover.swim.lean
    along = scaled(right, dot(out, right))  # However it leans, its limbs hang under it, where they can row.
    out = plus(plus(along, minus(out, along), math.cos(lean)), cross(right, out), math.sin(lean))
    style, stretched = mover.build.swim_style, mover.swim.streamlined
    way, lever = scaled(thrust, 1 - stretched * (style == KICKING)), minus(home, of(mover.now.centre))
    for k, about in enumerate((of(mover.now.right), of(mover.now.ahead), of(mover.now.up))):
        way = plus(way, unit(cross(about, lever)), mover.swim.steering[k] * (OAR_YAW if k == YAW else OAR_TILT))
    # A quick stretch and a slow tuck drive it along the limb, as in treading water.
    kick = clamp(OAR_KICK - OAR_TREAD * dot(way, out), -1.0, 1.0)
    way = plus(way, out, -dot(way, out))
    hard, (ahead, pulling) = min(norm(way), 1.0), _cycle(mover.status.phase - oar.lag)
    stretch = clamp(hard * pulling - kick * ahead * mover.swim.throttle, -1.0, 1.0)
    swung = unit(plus(out, unit(way), mover.build.amplitude_scale[SWIMMING] * OAR_SWING * hard * (ahead + OAR_LEAD)))
    target = plus(root, swung, oar.reach * (OAR_MIDDLE + OAR_TUCK * stretch))
    if mover.build.leg_count:
        # In the shallows a low body punts: it touches the bed as it pulls. Long legs would fling their body about.
        least = 0.0 if mover.build.lies_low else BED_CLEARANCE[0]
        clearance = oar.reach * (least + (BED_CLEARANCE[1] - least) * (1 - pulling) / 2)
        target = (target[0], target[1], max(target[2], mover.now.centre[2] - mover.now.height + clearance))
    if oar.kicks:
        trailed = _trailed(mover, oar, root, kick_cycle(mover.status.phase)[0] * mover.swim.throttle)
        _reach_for(oar, links, axes, habits, plus(target, minus(trailed, target), stretched), KICK_TRACKING * rate, dt)
        return
    if style != PADDLING:  # A frog's arms come out only to steer.
        stretched *= 1 - hard * (style == KICKING)
        target = plus(target, minus(_trailed(mover, oar, root, 0.0), target), stretched)
    _reach_for(oar, links, axes, habits, target, rate, dt)


@kernel
def kick_cycle(phase: float) -> tuple[float, float]:
    """How far a frog's legs are drawn up, and how far its feet are turned out to push. Both are from 0 to 1."""
    phase %= 1
    if phase < KICK:
        return (1 + math.cos(math.pi * phase / KICK)) / 2, min(4 * (1 - phase / KICK), 1.0)
    recovery = max(phase - GLIDE, 0.0) / (1 - GLIDE)
    return (1 - math.cos(math.pi * recovery)) / 2, clamp(4 * recovery - 3, 0.0, 1.0)


@kernel
def _trailed(mover: Mover, oar: Row, root: Vec, drawn_up: float) -> Vec:
    """Where the tip of a limb goes as it trails behind and steers, or is drawn up for a kick."""
    side, steering = math.copysign(1.0, oar.root[0]), mover.swim.steering
    inside, outside = max(-side * steering[YAW], 0.0), max(side * steering[YAW], 0.0)
    drawn_up *= max(1 - 2 * inside, 0.0)
    out, back = (TRAILED[0] + (DRAWN_UP[0] - TRAILED[0]) * drawn_up, TRAILED[1] + (DRAWN_UP[1] - TRAILED[1]) * drawn_up)
    rudder = oar.rudder * back
    if mover.build.swim_style != WAVING:  # The inner leg stands out as a brake.
        out, back = out + BRAKING * inside**2, back * math.sqrt(1 - (BRAKING * inside**2) ** 2)
    out += rudder * inside + (WIDE_KICK if oar.kicks else -rudder) * outside
    way = (side * out, -back, rudder * (steering[PITCH] + side * steering[ROLL]) - KICK_DROP * oar.kicks)
    return plus(root, swimming_axes(mover, way), oar.reach / max(norm(way), 1.0))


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
