"""Swimming and crawling. Waves run down the spine, fins and tentacles, and limbs row."""

import math

from oe.control.components import CRAWLING, SWIMMING
from oe.control.ground import HeightGrid, ground_slope, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import drive, move_tip
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    UP,
    Row,
    Vec,
    carried,
    clamp,
    cross,
    dot,
    minus,
    norm,
    of,
    on_heading,
    plus,
    position,
    scaled,
    turned,
    unit,
)
from oe.habitat.conditions import WATER_DENSITY

CRUISE, ROWING_CRUISE, CRAWLING_CRUISE = 0.4, 0.7, 0.6  # shares of the sprinting rate
STEEPEST = 0.8  # radians of dive or climb
PITCH_GAIN, ROLL_GAIN, DAMPING, DEPTH_GAIN = 1.1, 1.5, 0.7, 0.1
ROLLING_LEAD = 0.7  # radians
STRIDE, NARROWING = 0.6, 0.5  # body lengths a beat, and how much narrower its stroke is by then
LAND_BEND = 1.4  # against that of a full turn in water
PITCH_DAMPING = 2.0  # More, unless it would fight the tail's own beat.
POWER_STROKE = 0.4  # of an oar's cycle
OAR_SWING, OAR_LEAD = 1.6, 0.15  # The tangent of its sweep either way, and how far forward that is centred.
OAR_MIDDLE, OAR_TUCK = 0.75, 0.27  # Its mean reach and the change in that, as shares of its length.
OAR_YAW, OAR_TILT, OAR_KICK, OAR_TREAD = 1.1, 0.6, -0.5, 0.4  # How hard it steers, and how hard it kicks.
BED_CLEARANCE = 0.3  # of its length, as it comes forward
HAUL_SWING, HAUL_LIFT, HAUL_PRESS = 0.33, 0.42, 0.27


@system
def swim(movers: Movers, links: Table, axes: Table, habits: Table, oars: Table, dt: float) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.status.mode != SWIMMING or mover.controls.limp or mover.controls.manual:
            mover.swim.volume_change *= 1 - min(dt, 1.0)
            continue
        cruise = ROWING_CRUISE if mover.build.oar_count else CRUISE
        rate = _keep_time(
            mover, mover.build.stroke_rate * mover.energy.stroke_scale, cruise, math.fabs(mover.delayed.rise), dt
        )
        _steer_in_water(mover, rate, dt)
        _undulate(mover, axes, habits, False, rate, dt)
        thrust = plus(
            plus(scaled(of(mover.now.ahead), mover.delayed.forward), of(mover.now.right), mover.delayed.sideways),
            UP,
            mover.delayed.rise,
        )
        for row in range(mover.build.first_oar, mover.build.first_oar + mover.build.oar_count):
            _row(mover, oars[row], links, axes, habits, thrust, rate, dt)


@system
def crawl(
    movers: Movers, links: Table, axes: Table, habits: Table, oars: Table, mediums: Table, layers: Array, dt: float
) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if mover.status.mode != CRAWLING or mover.controls.manual:
            continue
        rate = _keep_time(mover, mover.build.crawl_rate, CRAWLING_CRUISE, 0.0, dt)
        mover.swim.steering[0] = mover.swim.steering[1] = 0.0
        bend = mover.build.turn_scale[CRAWLING] * (1.0 if mover.build.oar_count else LAND_BEND)
        mover.swim.steering[2] += (_course_turn(mover) * bend - mover.swim.steering[2]) * min(3 * rate * dt, 1.0)
        if not mover.status.fallen and mover.now.up[2] < 0:
            mover.status.falls += 1
        mover.status.fallen = mover.now.up[2] < (0.85 if mover.status.fallen else 0.0)
        if (
            mover.status.fallen and not mover.build.oar_count
        ):  # It arches a little out of the level, and its weight rolls it as the arch falls flat.
            rolled = math.atan2(mover.now.right[2], mover.now.up[2])
            rolled -= math.copysign(ROLLING_LEAD, rolled)
            mover.swim.steering[0], mover.swim.steering[2] = math.sin(rolled), math.cos(rolled)
        ground = ground_under(layers, mover)
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            if habits[row].drapes:
                link = links[axes[row].link]
                curve = _ground_pitch(link, ground, mover) - _ground_pitch(links[link.parent], ground, mover)
                habits[row].draped = habits[row].drapes * curve
        _undulate(mover, axes, habits, True, rate, dt)
        for row in range(mover.build.first_oar, mover.build.first_oar + mover.build.oar_count):
            _haul(mover, oars[row], links, axes, habits, rate, dt)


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
def _keep_time(mover: Mover, fastest: float, cruise: float, also_asked: float, dt: float) -> float:
    """Ease the throttle and advance the phase. Returns the rate in hertz."""
    asked = min(
        max(
            math.fabs(mover.delayed.forward),
            0.7 * math.fabs(mover.delayed.turn),
            math.fabs(mover.delayed.sideways),
            also_asked,
        ),
        1.0,
    )
    mover.walk.effort += clamp(
        mover.controls.effort * mover.energy.throttle_limit - mover.walk.effort, -dt * fastest / 3, dt * fastest / 3
    )
    rate = (
        fastest
        * (cruise + (mover.build.sprint_scale - cruise) * mover.walk.effort)
        * (0.3 + 0.7 * mover.energy.throttle_limit)
    )
    mover.swim.throttle += (asked - mover.swim.throttle) * min(1.5 * rate * dt, 1.0)
    backwards = mover.delayed.forward < 0 and not mover.build.oar_count
    mover.status.phase += (
        (-1 if backwards else 1) * rate * dt * (mover.swim.throttle if mover.status.mode == CRAWLING else 1.0)
    )
    mover.status.stepping = mover.swim.throttle > 0.05
    return float(rate)


@kernel
def _steer_in_water(mover: Mover, rate: float, dt: float) -> None:
    ahead, right, spin, velocity = of(mover.now.ahead), of(mover.now.right), of(mover.now.spin), of(mover.now.velocity)
    up, tempo = cross(right, ahead), rate * 1.5
    path = velocity[2] / max(norm(velocity), 0.1 * rate * mover.build.length)
    wanted = STEEPEST * mover.delayed.rise * (1.0 if mover.delayed.rise < 0 else clamp(5 * mover.now.wet - 4, 0.0, 1.0))
    mover.swim.pitch_trim = clamp(
        mover.swim.pitch_trim + DEPTH_GAIN * rate * mover.swim.throttle * (wanted - path) * dt, -0.4, 0.4
    )
    pitch = clamp(wanted + mover.swim.pitch_trim, -STEEPEST, STEEPEST) * (0.4 if mover.build.leg_count else 1.0)
    aim = plus(scaled(on_heading(mover.now.heading, 0.0, 1.0), math.cos(pitch)), UP, math.sin(pitch))
    off = plus(scaled(cross(ahead, aim), PITCH_GAIN), UP, _course_turn(mover))
    rolled = math.atan2(right[2], up[2]) * math.hypot(right[2], up[2])
    demands = (
        dot(off, right) - (DAMPING if mover.build.beats_upwards else PITCH_DAMPING) * dot(spin, right) / tempo,
        ROLL_GAIN * rolled - DAMPING * dot(spin, ahead) / tempo,
        mover.build.turn_scale[SWIMMING] * dot(off, up) - DAMPING * dot(spin, up) / tempo,
    )
    for k in range(3):
        mover.swim.steering[k] += (clamp(demands[k], -1.0, 1.0) - mover.swim.steering[k]) * min(6 * rate * dt, 1.0)
    # Its lungs or swim bladder bring it as near to neutral as they can. At the surface it stays afloat.
    afloat = mover.now.wet < 0.99 and mover.delayed.rise == 0
    lighter = (
        mover.build.buoyancy_range * (mover.delayed.rise + afloat) / (2 + 2 * mover.build.length)
    )  # A giant would shoot up on less.
    neutral = mover.build.mass / (WATER_DENSITY * mover.build.volume) - 1 + lighter
    if mover.build.leg_count and mover.delayed.rise >= 0:  # A walker keeps its lungs full, and so its head up.
        neutral = mover.build.buoyancy_range
    mover.swim.volume_change += (
        clamp(neutral, -mover.build.buoyancy_range, mover.build.buoyancy_range) - mover.swim.volume_change
    ) * min(2 * dt, 1.0)


@kernel
def _undulate(mover: Mover, axes: Table, habits: Table, on_land: bool, rate: float, dt: float) -> None:
    """A crawler keeps its curves when it stops, so that it neither rolls nor slides."""
    turning, steering = 2 * math.pi * rate, of(mover.swim.steering)
    # A swimmer sets off with wide strokes, and narrows them as it gathers way.
    way = clamp(dot(of(mover.now.velocity), of(mover.now.ahead)) / (STRIDE * rate * mover.build.length), 0.0, 1.0)
    gain, size = (
        min(4 * turning, 0.7 / dt),
        1.0 - mover.status.fallen if on_land else mover.swim.throttle * (1 - NARROWING * way),
    )
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        axis, habit = axes[row], habits[row]
        swing, lag = habit.slither if on_land else habit.stroke
        if swing or habit.stretch or habit.straight or norm(of(habit.rudder)):
            wave = (
                size * swing * math.sin(2 * math.pi * (mover.status.phase - lag) + turning / gain * mover.swim.throttle)
            )
            target = (
                habit.straight
                + habit.draped * on_land
                + wave
                + dot(of(habit.rudder), steering)
                + habit.gape * mover.status.jaw
            )
            drive(axis, habit, gain * (target - axis.angle), turning, dt)


@kernel
def _cycle(phase: float) -> tuple[float, float]:
    """From 1 to -1 in the power stroke and back, and how far into the power stroke (1) or the recovery (-1) it is."""
    phase %= 1
    turn = phase / POWER_STROKE if phase < POWER_STROKE else 1 + (phase - POWER_STROKE) / (1 - POWER_STROKE)
    return math.cos(math.pi * turn), clamp(1.6 * math.sin(math.pi * turn), -1.0, 1.0)


@kernel
def _row(mover: Mover, oar: Row, links: Table, axes: Table, habits: Table, thrust: Vec, rate: float, dt: float) -> None:
    """It sweeps back stretched out, and comes forward tucked in."""
    root, home = carried(links[oar.base], of(oar.root)), carried(links[oar.base], of(oar.tip))
    out = unit(minus(home, root))
    way, lever = thrust, minus(home, of(mover.now.centre))
    for k, about in enumerate((of(mover.now.right), of(mover.now.ahead), of(mover.now.up))):
        way = plus(way, unit(cross(about, lever)), mover.swim.steering[k] * (OAR_YAW if k == 2 else OAR_TILT))
    # A quick stretch and a slow tuck drive it along the limb, as in treading water.
    kick = clamp(OAR_KICK - OAR_TREAD * dot(way, out), -1.0, 1.0)
    way = plus(way, out, -dot(way, out))
    hard, (ahead, pulling) = min(norm(way), 1.0), _cycle(mover.status.phase - oar.lag)
    stretch = clamp(hard * pulling - kick * ahead * mover.swim.throttle, -1.0, 1.0)
    swung = unit(plus(out, unit(way), mover.build.amplitude_scale[SWIMMING] * OAR_SWING * hard * (ahead + OAR_LEAD)))
    target = plus(root, swung, oar.reach * (OAR_MIDDLE + OAR_TUCK * stretch))
    if (
        mover.build.leg_count
    ):  # In the shallows it punts: it touches the bed as it pulls, and clears it on the way back.
        clearance = BED_CLEARANCE * oar.reach * (1 - pulling) / 2
        target = (target[0], target[1], max(target[2], mover.now.centre[2] - mover.now.height + clearance))
    _reach_for(oar, links, axes, habits, target, rate, dt)


@kernel
def _haul(mover: Mover, oar: Row, links: Table, axes: Table, habits: Table, rate: float, dt: float) -> None:
    """It grips the ground and pulls, then lifts and reaches forward."""
    base = links[oar.base]
    home, up = carried(base, of(oar.grip)), of(mover.now.up)
    way = plus(scaled(of(mover.now.ahead), mover.delayed.forward), of(mover.now.right), mover.delayed.sideways)
    way = plus(way, cross(up, unit(minus(home, of(mover.now.centre)))), mover.swim.steering[2])
    ahead, pulling = _cycle(mover.status.phase - oar.lag)
    swing = mover.build.amplitude_scale[CRAWLING] * HAUL_SWING * oar.reach
    target = plus(home, way, swing * ahead * mover.swim.throttle / max(norm(way), 1.0))
    height = oar.reach * mover.swim.throttle * (HAUL_LIFT * max(-pulling, 0.0) - HAUL_PRESS)
    _reach_for(oar, links, axes, habits, plus(target, up, height), rate, dt)


@kernel
def _reach_for(oar: Row, links: Table, axes: Table, habits: Table, target: Vec, rate: float, dt: float) -> None:
    tip = carried(links[oar.tip_link], of(oar.tip))
    move_tip(oar, axes, habits, tip, scaled(minus(target, tip), min(14 * rate, 0.7 / dt)), False, 3 * rate, dt)
