"""Flight control: estimate the motion, work out the force and torque that are needed, and find the stroke for them."""

import math
from typing import NamedTuple

import numpy as np

from oe.body.flight import CRUISING_LIFT, QUICKEST_BEAT
from oe.control.components import REMEMBERED_TICKS, STROKE_FIELDS
from oe.control.flight_gains import AMPLITUDE
from oe.control.fly.intent import Aim, gains_of, intend
from oe.control.fly.pacing import FAILING
from oe.control.fly.wingbeat import HIGHEST, Airflow, induced_share, refine_strokes, usual_stroke
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, eased, minus, norm, of, plus, scaled, store, unit
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY

HOVER_SPEED, BUZZING_SPEED = 1.08, 0.96  # The wings' peak speed in a hover, against their cruising speed.
HIGHEST_BANDWIDTH = 50.0  # hertz. The gains grow with the wingbeat, up to this.
# The errors that count alike: of force, in weights, and of torque, in weights at the wings' radius.
FORCE_TOLERANCE, TORQUE_TOLERANCE = (0.5, 0.08, 0.04), (0.007, 0.01, 0.01)
BUZZING_TOLERANCE = 0.2  # of FORCE_TOLERANCE. A buzzing wing's mean force is exact, so its pilot can be strict.
PERCHING_TOLERANCE = 0.5  # of that on its forward force
FLARE_EASING = 0.12  # The share by which it slows its wingbeat half way through a flare.
FIRST_STEPS, FIRST_STEP, LARGEST_STEP = 8, 0.5, 0.6  # Solver steps at take-off, and the share of a step that is taken.
LEAST_LIFT = 0.6  # in g. It banks as if the wings had at least this to give upwards.
SLOW_SPIN_GAIN = 0.65  # of the usual. In slow flight the stroke answers less surely.
HOVER_RATE_ONSET = 1.8  # The wingbeat is that of a hover from one over this much slowness.
# Dense air upsets a body sooner, so it beats faster by this power of the density: in a cruise, and in a hover.
DENSE_AIR_HURRY = (0.5, 0.75)
CLIMBING_HURRY = 0.1  # The share by which a climb quickens the wingbeat.
VELOCITY, SPIN, RIGHT, AHEAD, FORCE, TORQUE = range(6)  # The running sums in a flight's `memory`.


class Estimate(NamedTuple):
    """The body's motion: means over the last wingbeat, extrapolated to now, in the world's axes."""

    ticks: int  # in that wingbeat
    velocity: Vec
    acceleration: Vec
    spin: Vec
    right: Vec
    ahead: Vec
    up: Vec


@kernel
def pilot(
    mover: Mover, flight: Row, wings: Table, trunk: Row, medium: Row, density: float, wind: Vec, dt: float
) -> Airflow:
    """Updates each wing's stroke, and returns the flow that it is meant for."""
    build, gains, starting = mover.build, gains_of(flight), flight.ticks == 0
    if starting:
        flight.memory[0], flight.disturbance[:], flight.gliding, flight.speed_trim = 0.0, 0.0, 0.0, 0.0
        mover.status.phase = math.floor(mover.status.phase)
    felt = _estimate(mover, flight, trunk, dt)
    through_air = minus(felt.velocity, wind)
    _set_wingbeat(mover, flight, medium, density, norm(through_air))
    bandwidth = min(flight.rate, HIGHEST_BANDWIDTH, 0.1 / dt)
    if flight.ticks > 2 * felt.ticks + 2 and flight.altitude > 0.2 * build.stand_height:
        _observe_disturbance(mover, flight, felt, medium.gravity, gains.observer * bandwidth * dt, dt)

    heading = math.atan2(felt.right[1], felt.right[0])
    aim = intend(mover, flight, medium, felt.velocity, through_air, heading, bandwidth, dt)
    righting = scaled(_misalignment(felt, aim, medium.felt_gravity), gains.attitude * bandwidth)
    wanted_spin = plus(righting, UP, mover.walk.turn_rate)
    force, spin_error = _local(scaled(aim.push, build.mass), felt), _local(minus(wanted_spin, felt.spin), felt)
    # A wingbeat shakes the body in pitch but not in yaw, where the lag of a mean would set it fishtailing.
    spin_error = (spin_error[0], spin_error[1], dot(minus(wanted_spin, of(trunk.spin)), felt.up))
    wanted, tolerance, weight = np.zeros(6), np.zeros(6), build.mass * medium.felt_gravity
    for k in range(3):
        torque = flight.inertia[k] * gains.spin * bandwidth * spin_error[k] * (not starting)
        torque *= eased(1.0, SLOW_SPIN_GAIN, 0.0 if flight.buzzes else 2 * flight.slowness)
        wanted[k], wanted[3 + k] = force[k] - flight.disturbance[k], torque - flight.disturbance[3 + k]
        tolerance[k] = weight * (FORCE_TOLERANCE[k] + flight.gliding * (k == 1))
        tolerance[3 + k] = weight * flight.radius * TORQUE_TOLERANCE[k]
    tolerance[1] *= PERCHING_TOLERANCE if flight.has_perch else 1.0
    tolerance[:3] *= BUZZING_TOLERANCE if flight.buzzes else 1.0
    mover.swim.steering[0] = clamp(gains.elevator * spin_error[0] / bandwidth, -1.0, 1.0)

    inflow, phase_rate = _local(minus(through_air, of(flight.downwash)), felt), 2 * math.pi * flight.rate
    spin = _local(wanted_spin, felt)
    flow = Airflow(inflow, spin, density, medium.viscosity, phase_rate, flight.slowness, induced_share(flight))
    spared = 1.0 if mover.delayed.rise < 0 else min(mover.energy.throttle_limit / FAILING, 1.0)  # Not in a landing.
    widest = HIGHEST[AMPLITUDE] * (1 - flight.gliding) * spared
    if starting:
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
            for k in range(STROKE_FIELDS):
                wings[row].stroke[k] = usual_stroke(flight, k)
    # Until a whole wingbeat has been measured, the wingbeat's own shaking cannot be told from an error.
    trust = clamp(2 * flight.ticks / felt.ticks - 1, 0.0, 1.0)
    share = FIRST_STEP if starting else min(gains.stroke_update * bandwidth * dt, LARGEST_STEP) * trust
    for _ in range(FIRST_STEPS if starting else 1):
        refine_strokes(flight, wings, flow, wanted, tolerance, widest, share)
    return flow


@kernel
def _estimate(mover: Mover, flight: Row, trunk: Row, dt: float) -> Estimate:
    window = 1
    if flight.ticks and not flight.buzzes:
        window = int(clamp(1 / (flight.rate * dt) + 0.5, 1, REMEMBERED_TICKS // 2 - 1))
    flight.ticks += 1
    _remember(flight, VELOCITY, of(mover.now.velocity))
    _remember(flight, SPIN, of(trunk.spin))
    _remember(flight, RIGHT, turned(trunk, (1.0, 0.0, 0.0)))
    _remember(flight, AHEAD, turned(trunk, (0.0, 1.0, 0.0)))
    _remember(flight, FORCE, of(flight.expected[:3]))
    _remember(flight, TORQUE, of(flight.expected[3:]))
    velocity, spin = _recall(flight, VELOCITY, 0, window), _recall(flight, SPIN, 0, window)
    right, ahead = _recall(flight, RIGHT, 0, window), _recall(flight, AHEAD, 0, window)
    lag, acceleration = (window - 1) * dt / 2, ZERO
    right = unit(plus(right, cross(spin, right), lag))
    up = unit(cross(right, plus(ahead, cross(spin, ahead), lag)))
    if flight.ticks > 2 * window + 2:
        acceleration = scaled(minus(velocity, _recall(flight, VELOCITY, window, window)), 1 / (window * dt))
    store(flight.attitude[0], right)
    store(flight.attitude[1], cross(up, right))
    return Estimate(window, plus(velocity, acceleration, lag), acceleration, spin, right, cross(up, right), up)


@kernel
def _observe_disturbance(mover: Mover, flight: Row, felt: Estimate, gravity: float, share: float, dt: float) -> None:
    """A disturbance observer: low-pass the measured force and torque, minus those predicted for the stroke."""
    window, disturbance = felt.ticks, flight.disturbance
    force = _local(scaled(plus(felt.acceleration, UP, gravity), mover.build.mass), felt)
    turning = _local(scaled(minus(felt.spin, _recall(flight, SPIN, window, window)), 1 / (window * dt)), felt)
    expected_force = _recall(flight, FORCE, window // 2, window)
    expected_torque = _recall(flight, TORQUE, window // 2, window)
    for k in range(3):
        disturbance[k] += (force[k] - expected_force[k] - disturbance[k]) * share
        disturbance[3 + k] += (flight.inertia[k] * turning[k] - expected_torque[k] - disturbance[3 + k]) * share


@kernel
def _misalignment(felt: Estimate, aim: Aim, gravity: float) -> Vec:
    """The attitude error: the turn that would bank the back towards the push, at the wanted heading and pitch."""
    right = unit(cross(aim.facing, plus(aim.push, UP, max(LEAST_LIFT * gravity - aim.push[2], 0.0))))
    up = unit(cross(right, plus(scaled(aim.facing, math.cos(aim.pitch)), UP, math.sin(aim.pitch))))
    off = plus(plus(cross(felt.right, right), cross(felt.ahead, cross(up, right)), 1.0), cross(felt.up, up), 1.0)
    return scaled(off, 0.5)


@kernel
def _local(vector: Vec, felt: Estimate) -> Vec:
    return (dot(vector, felt.right), dot(vector, felt.ahead), dot(vector, felt.up))


@kernel
def _recall(flight: Row, what: int, ago: int, ticks: int) -> Vec:
    """The mean of one of the remembered quantities, over a window of `ticks` that ended `ago` ticks back."""
    end = max(flight.ticks - ago, 1)
    start = max(end - ticks, 0)
    last, first = flight.memory[end % REMEMBERED_TICKS, what], flight.memory[start % REMEMBERED_TICKS, what]
    return scaled(minus(of(last), of(first)), 1 / (end - start))


@kernel
def _remember(flight: Row, what: int, value: Vec) -> None:
    before = of(flight.memory[(flight.ticks - 1) % REMEMBERED_TICKS, what])
    store(flight.memory[flight.ticks % REMEMBERED_TICKS, what], plus(before, value, 1.0))


@kernel
def _set_wingbeat(mover: Mover, flight: Row, medium: Row, density: float, airspeed: float) -> None:
    """Set the cruising speed and the wingbeat for this air."""
    density = max(density, 1e-3)
    flight.cruise = math.sqrt(2 * mover.build.mass * medium.felt_gravity / (density * flight.area * CRUISING_LIFT))
    flight.slowness = clamp(1.15 - 1.35 * airspeed / flight.cruise, 0.0, 1.0)
    cruising = flight.wingbeat * math.sqrt(medium.felt_gravity / EARTH_GRAVITY) * (EARTH_AIR / density) ** (3 / 8)
    if flight.buzzes:
        flight.quickening = 1.0
        on_earth = math.sqrt(2 * mover.build.mass * EARTH_GRAVITY / (EARTH_AIR * flight.area * CRUISING_LIFT))
        flight.rate = BUZZING_SPEED * min(flight.cruise, QUICKEST_BEAT * on_earth) / (2 * math.pi * flight.radius)
        return
    hovering = HOVER_SPEED * flight.cruise / (2 * math.pi * flight.radius)
    hurry = max(1.0, airspeed / flight.cruise) * (1 + CLIMBING_HURRY * max(mover.delayed.rise, 0.0))
    needed = cruising * hurry + max(hovering - cruising, 0.0) * min(HOVER_RATE_ONSET * flight.slowness, 1.0)
    needed *= 1 - FLARE_EASING * (mover.delayed.rise < 0) * 4 * flight.slowness * (1 - flight.slowness)
    flight.quickening = max(density / EARTH_AIR, 1.0) ** eased(*DENSE_AIR_HURRY, 2 * flight.slowness)
    flight.rate = min(needed * flight.quickening, QUICKEST_BEAT * flight.wingbeat)
    flight.quickening = max(flight.rate / needed, 1.0)
