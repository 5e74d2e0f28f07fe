"""The pilot feels how it is flying, works out the force and torque that it needs, and finds the stroke for them."""

import math
from typing import NamedTuple

import numpy as np

from oe.body.flight import CRUISING_LIFT, QUICKEST_BEAT
from oe.control.components import REMEMBERED_TICKS, STROKE_FIELDS
from oe.control.fly.intent import Aim, intend
from oe.control.fly.wingbeat import (
    HIGHEST,
    Airflow,
    refine_strokes,
    usual_stroke,
)
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import (
    UP,
    ZERO,
    Row,
    Vec,
    clamp,
    cross,
    dot,
    minus,
    norm,
    of,
    plus,
    scaled,
    store,
    turned,
    unit,
)
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY

HOVER_SPEED, BUZZING_SPEED = 1.2, 0.96  # The wings' peak speed in a hover, against their cruising speed.
HIGHEST_BANDWIDTH = 50.0  # hertz. Its gains go with its wingbeat, up to this.
# The errors that count alike: of force, in weights, and of torque, in weights at the wings' radius.
FORCE_TOLERANCE, TORQUE_TOLERANCE = (0.5, 0.08, 0.04), (0.007, 0.01, 0.01)
VELOCITY, SPIN, RIGHT, AHEAD, FORCE, TORQUE = range(6)  # What it remembers.


class Feeling(NamedTuple):
    """Means over the last beat, carried forward to now, in the world's axes."""

    ticks: int  # in that beat
    velocity: Vec
    speeding: Vec
    spin: Vec
    right: Vec
    ahead: Vec
    up: Vec


@kernel
def pilot(
    mover: Mover, flight: Row, wings: Table, trunk: Row, medium: Row, density: float, wind: Vec, dt: float
) -> Airflow:
    """Updates each wing's stroke, and returns the flow that it is meant for."""
    starting, (attitude, spinning, learning, restroking, elevator) = flight.ticks == 0, flight.gains[:5]
    if starting:
        flight.memory[0], flight.disturbance[:], flight.gliding = 0.0, 0.0, 0.0
        mover.status.phase = math.floor(mover.status.phase)
    felt = _feel(mover, flight, trunk, dt)
    through_air = minus(felt.velocity, wind)
    _keep_time(mover, flight, medium, density, norm(through_air))
    bandwidth = min(flight.rate, HIGHEST_BANDWIDTH, 0.1 / dt)
    if flight.ticks > 2 * felt.ticks + 2 and mover.now.height > 1.2 * mover.build.stand_height:
        _learn(mover, flight, felt, medium.gravity, learning * bandwidth * dt, dt)

    heading = math.atan2(felt.right[1], felt.right[0])
    aim = intend(mover, flight, medium, felt.velocity, through_air, heading, bandwidth, dt)
    wanted_spin = plus(
        scaled(_misalignment(felt, aim, medium.felt_gravity), attitude * bandwidth), UP, mover.walk.turn_rate
    )
    force, spin_error = _inside(scaled(aim.push, mover.build.mass), felt), _inside(minus(wanted_spin, felt.spin), felt)
    # A beat shakes it in pitch but not in yaw, where the lateness of a mean would set it fishtailing.
    spin_error = (spin_error[0], spin_error[1], dot(minus(wanted_spin, of(trunk.spin)), felt.up))
    wanted, tolerance, weight = np.zeros(6), np.zeros(6), mover.build.mass * medium.felt_gravity
    for k in range(3):
        wanted[k] = force[k] - flight.disturbance[k]
        wanted[3 + k] = (
            flight.inertia[k] * spinning * bandwidth * spin_error[k] * (not starting) - flight.disturbance[3 + k]
        )
        tolerance[k] = weight * (FORCE_TOLERANCE[k] + flight.gliding * (k == 1))
        tolerance[3 + k] = weight * flight.radius * TORQUE_TOLERANCE[k]
    tolerance[:3] *= 0.2 if flight.buzzes else 1.0  # Its mean force is exact, so it can afford to be strict.
    mover.swim.steering[0] = clamp(elevator * spin_error[0] / bandwidth, -1.0, 1.0)

    inflow, beat = _inside(minus(through_air, of(flight.downwash)), felt), 2 * math.pi * flight.rate
    flow = Airflow(inflow, _inside(wanted_spin, felt), density, medium.viscosity, beat, flight.slowness)
    widest = HIGHEST[0] * (1 - flight.gliding) * min(2.5 * mover.energy.throttle_limit, 1.0)
    if starting:
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
            for k in range(STROKE_FIELDS):
                wings[row].stroke[k] = usual_stroke(flight, k)
    # Until it has felt a whole beat, it cannot tell the beat's own shaking from an error.
    share = (
        0.5 if starting else min(restroking * bandwidth * dt, 0.6) * clamp(2 * flight.ticks / felt.ticks - 1, 0.0, 1.0)
    )
    for _ in range(8 if starting else 1):
        refine_strokes(flight, wings, flow, wanted, tolerance, widest, share)
    return flow


@kernel
def _feel(mover: Mover, flight: Row, trunk: Row, dt: float) -> Feeling:
    beat = 1
    if flight.ticks and not flight.buzzes:
        beat = int(clamp(1 / (flight.rate * dt) + 0.5, 1, REMEMBERED_TICKS // 2 - 1))
    flight.ticks += 1
    _remember(flight, VELOCITY, of(mover.now.velocity))
    _remember(flight, SPIN, of(trunk.spin))
    _remember(flight, RIGHT, turned(trunk, (1.0, 0.0, 0.0)))
    _remember(flight, AHEAD, turned(trunk, (0.0, 1.0, 0.0)))
    _remember(flight, FORCE, of(flight.expected[:3]))
    _remember(flight, TORQUE, of(flight.expected[3:]))
    velocity, spin = _recall(flight, VELOCITY, 0, beat), _recall(flight, SPIN, 0, beat)
    right, ahead = _recall(flight, RIGHT, 0, beat), _recall(flight, AHEAD, 0, beat)
    right = unit(plus(right, cross(spin, right), (beat - 1) * dt / 2))
    up = unit(cross(right, plus(ahead, cross(spin, ahead), (beat - 1) * dt / 2)))
    speeding = ZERO
    if flight.ticks > 2 * beat + 2:
        speeding = scaled(minus(velocity, _recall(flight, VELOCITY, beat, beat)), 1 / (beat * dt))
    velocity = plus(velocity, speeding, (beat - 1) * dt / 2)
    store(flight.attitude[0], right)
    store(flight.attitude[1], cross(up, right))
    return Feeling(beat, velocity, speeding, spin, right, cross(up, right), up)


@kernel
def _learn(mover: Mover, flight: Row, felt: Feeling, gravity: float, share: float, dt: float) -> None:
    """Whatever its own stroke does not account for, it puts down to its body and tail."""
    beat = felt.ticks
    force = _inside(scaled(plus(felt.speeding, UP, gravity), mover.build.mass), felt)
    turning = _inside(scaled(minus(felt.spin, _recall(flight, SPIN, beat, beat)), 1 / (beat * dt)), felt)
    meant, twisted = _recall(flight, FORCE, beat // 2, beat), _recall(flight, TORQUE, beat // 2, beat)
    for k in range(3):
        flight.disturbance[k] += (force[k] - meant[k] - flight.disturbance[k]) * share
        flight.disturbance[3 + k] += (flight.inertia[k] * turning[k] - twisted[k] - flight.disturbance[3 + k]) * share


@kernel
def _misalignment(felt: Feeling, aim: Aim, gravity: float) -> Vec:
    """The turn that would bank its back towards the push, and give it the heading and pitch."""
    right = unit(cross(aim.facing, plus(aim.push, UP, max(0.6 * gravity - aim.push[2], 0.0))))
    up = unit(cross(right, plus(scaled(aim.facing, math.cos(aim.pitch)), UP, math.sin(aim.pitch))))
    off = plus(plus(cross(felt.right, right), cross(felt.ahead, cross(up, right)), 1.0), cross(felt.up, up), 1.0)
    return scaled(off, 0.5)


@kernel
def _inside(vector: Vec, felt: Feeling) -> Vec:
    return (dot(vector, felt.right), dot(vector, felt.ahead), dot(vector, felt.up))


@kernel
def _recall(flight: Row, what: int, ago: int, ticks: int) -> Vec:
    """The mean of something over `ticks`, which ended `ago` ticks back."""
    end = max(flight.ticks - ago, 1)
    start = max(end - ticks, 0)
    sums = flight.memory
    return scaled(
        minus(of(sums[end % REMEMBERED_TICKS, what]), of(sums[start % REMEMBERED_TICKS, what])), 1 / (end - start)
    )


@kernel
def _remember(flight: Row, what: int, value: Vec) -> None:
    before = of(flight.memory[(flight.ticks - 1) % REMEMBERED_TICKS, what])
    store(flight.memory[flight.ticks % REMEMBERED_TICKS, what], plus(before, value, 1.0))


@kernel
def _keep_time(mover: Mover, flight: Row, medium: Row, density: float, airspeed: float) -> None:
    """Set the cruising speed and the wingbeat for this air."""
    density = max(density, 1e-3)
    flight.cruise = math.sqrt(2 * mover.build.mass * medium.felt_gravity / (density * flight.area * CRUISING_LIFT))
    flight.slowness = clamp(1.15 - 1.35 * airspeed / flight.cruise, 0.0, 1.0)
    cruising = flight.beat * math.sqrt(medium.felt_gravity / EARTH_GRAVITY) * (EARTH_AIR / density) ** (3 / 8)
    if flight.buzzes:
        on_earth = math.sqrt(2 * mover.build.mass * EARTH_GRAVITY / (EARTH_AIR * flight.area * CRUISING_LIFT))
        flight.rate = BUZZING_SPEED * min(flight.cruise, QUICKEST_BEAT * on_earth) / (2 * math.pi * flight.radius)
        return
    hovering = HOVER_SPEED * flight.cruise / (2 * math.pi * flight.radius)
    hurry = max(1.0, airspeed / flight.cruise) * (1 + 0.1 * max(mover.delayed.rise, 0.0))
    needed = cruising * hurry + max(hovering - cruising, 0.0) * min(1.5 * flight.slowness, 1.0)
    flight.rate = min(needed, QUICKEST_BEAT * flight.beat)
