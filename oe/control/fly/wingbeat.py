"""The force on a wing, the shape of its stroke, and the stroke that gives a wanted force and torque.

The same blade elements push on the real wings and make the pilot's predictions, so a new body needs no tuning.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.control import flight_gains
from oe.control.components import STRIPS, STROKE_FIELDS
from oe.control.flight_gains import AMPLITUDE, ATTACK_DOWN, ATTACK_UP, FLAP, SWEEP, TILT, Stroke
from oe.control.fluid import foil, skin_friction
from oe.control.foils import SPAN_EFFICIENCY, STALL
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.vectors import ZERO, Row, Vec, clamp, cross, dot, of, plus, scaled

LOWEST = tuple(Stroke(amplitude=0.0, tilt=-0.3, sweep=-0.7, flap=-0.4, attack_down=-0.1, attack_up=-0.75))
HIGHEST = tuple(Stroke(amplitude=1.25, tilt=1.5, sweep=0.7, flap=0.6, attack_down=0.7, attack_up=0.4))
YIELDING = 0.75  # A wing twists along its span, which evens out this share of the differences in angle of attack.
PROFILE_DRAG = 0.016  # of a wing's thickness and roughness, besides friction
VORTEX = 0.4  # In a hover, a vortex on the front edge puts off the stall by this share.
FURLED_ANGLE = 1.4  # A wing's span shrinks as the cosine of this times its furl.
HOVER_SPREAD = 0.6  # In a hover the upstroke lifts too, so the wing furls less by this share.
THRIFT = 1.1  # How far it departs from its usual stroke to save power.
SAMPLES = 8  # in a stroke
SLOPE_TICKS = 6  # Slopes are dear and change slowly, so each is measured on one tick in this many.
NUDGE, LARGEST_CHANGE = 0.02, 0.4  # radians: to measure a slope, and in one step of the solver


class Airflow(NamedTuple):
    """What the wings meet, in the body's own axes."""

    velocity: Vec  # of the centre of mass, through the air
    spin: Vec
    density: float
    viscosity: float
    phase_rate: float  # of the wingbeat, in rad/s
    slowness: float
    induced: float  # The share of a foil's induced drag that counts.


@kernel
def induced_share(flight: Row) -> float:
    """In slow flight the downwash stands for a wing's induced drag, and near the ground there is less of both."""
    return float((1 - flight.slowness) * (1 - flight.ground_effect))


@kernel
def wing_force(
    wing: Row, velocity: Vec, spin: Vec, out: Vec, ahead: Vec, up: Vec, furl: float, flow_past: Airflow
) -> tuple[Vec, Vec]:
    """The force, and the torque about the shoulder, whose `velocity` through the air is given."""
    density, viscosity, stall = flow_past.density, flow_past.viscosity, STALL * (1 + VORTEX * flow_past.slowness)
    extent, sweeping = math.cos(FURLED_ANGLE * furl), cross(spin, out)
    flow = plus(velocity, sweeping, wing.radius * extent)
    u, w = dot(flow, ahead), dot(flow, up)
    typical = math.atan2(-w, u)
    friction = PROFILE_DRAG + 2 * skin_friction(density, viscosity, math.hypot(u, w), wing.chord)
    force, torque = ZERO, ZERO
    for k in range(STRIPS):
        outwards, forwards, area = wing.strips[k]
        flow = plus(velocity, sweeping, outwards * extent)
        u, w = dot(flow, ahead), dot(flow, up)
        attack = math.atan2(-w, u)
        attack += YIELDING * math.sin(typical - attack)
        lift, drag = foil(attack, wing.aspect * extent, stall)
        drag -= (1 - flow_past.induced) * min(lift * lift / (math.pi * SPAN_EFFICIENCY * wing.aspect * extent), drag)
        pressure = density / 2 * area * extent * math.hypot(u, w)
        backwards, upwards = lift * w + (drag + friction) * u, lift * u - (drag + friction) * w
        push = plus(scaled(ahead, -pressure * backwards), up, pressure * upwards)
        force = plus(force, push, 1.0)
        torque = plus(torque, cross(plus(scaled(out, outwards * extent), ahead, forwards), push), 1.0)
    return force, torque


@kernel
def _swung(wing: Row, flap: float, sweep: float) -> tuple[Vec, Vec, Vec, Vec]:
    """A wing's outward, forward and upward directions before it is twisted, and the axis that it sweeps about."""
    raised = plus(scaled(of(wing.outward), math.cos(flap)), of(wing.upward), math.sin(flap))
    up = plus(scaled(of(wing.upward), math.cos(flap)), of(wing.outward), -math.sin(flap))
    out = plus(scaled(raised, math.cos(sweep)), of(wing.forward), math.sin(sweep))
    ahead = plus(scaled(of(wing.forward), math.cos(sweep)), raised, -math.sin(sweep))
    return out, ahead, up, cross(raised, of(wing.forward))


@kernel
def feathering(wing: Row, stroke: Array, flow: Airflow) -> tuple[float, float]:
    """The twists that give the stroke's angles of attack, in the middle of the way down and of the way up."""
    tilt, sweep = stroke[TILT], wing.balance + stroke[SWEEP]
    out, ahead, up, _ = _swung(wing, wing.level + stroke[FLAP], sweep)
    velocity = plus(flow.velocity, cross(flow.spin, plus(of(wing.shoulder), out, wing.radius)), 1.0)
    speed = wing.radius * stroke[AMPLITUDE] * flow.phase_rate
    u, w = dot(velocity, ahead), dot(velocity, up)
    forwards, downwards = speed * math.sin(tilt), speed * math.cos(tilt) * math.cos(sweep)
    going_up = math.pi / 2 - math.atan2(u - forwards, w + downwards)
    return math.atan2(w - downwards, u + forwards) + stroke[ATTACK_DOWN], going_up + stroke[ATTACK_UP]


@kernel
def wing_pose(
    wing: Row, stroke: Array, twists: tuple[float, float], slowness: float, phase: float
) -> tuple[Vec, float]:
    """A wing's flap, sweep and twist, and its furl. The downstroke is the first half of `phase`, in radians."""
    swing, down = stroke[AMPLITUDE] * math.cos(phase), math.sin(phase)
    squared = down * math.sqrt((1 + 3 * slowness + 0.5) / (1 + (3 * slowness + 0.5) * down * down))
    flap = clamp(wing.level + stroke[FLAP] + swing * math.cos(stroke[TILT]), wing.stops[0, 0], wing.stops[0, 1])
    sweep = clamp(wing.balance + stroke[SWEEP] - swing * math.sin(stroke[TILT]), wing.stops[1, 0], wing.stops[1, 1])
    twist = (twists[0] + twists[1]) / 2 + (twists[0] - twists[1]) / 2 * squared
    furl = wing.fold * max(-down, 0.0) * min(2.5 * stroke[AMPLITUDE], 1.0) * (1 - HOVER_SPREAD * slowness)
    return (flap, sweep, clamp(twist, wing.stops[2, 0], wing.stops[2, 1])), furl


@kernel
def mean_push(wing: Row, stroke: Array, flow: Airflow, into: Array) -> float:
    """Writes the mean force, and torque about the centre of mass, over a stroke. Returns the power that it takes."""
    twists, force, torque, power = feathering(wing, stroke, flow), ZERO, ZERO, 0.0
    velocity = plus(flow.velocity, cross(flow.spin, of(wing.shoulder)), 1.0)
    flaps_about = cross(of(wing.outward), of(wing.upward))
    for k in range(SAMPLES):
        phase = 2 * math.pi * (k + 0.5) / SAMPLES
        (flap, sweep, twist), furl = wing_pose(wing, stroke, twists, flow.slowness, phase)
        out, ahead, up, sweeps_about = _swung(wing, flap, sweep)
        speed = stroke[AMPLITUDE] * flow.phase_rate * math.sin(phase)
        flapping = -speed * math.cos(stroke[TILT]) * (wing.stops[0, 0] < flap < wing.stops[0, 1])
        sweeping = speed * math.sin(stroke[TILT]) * (wing.stops[1, 0] < sweep < wing.stops[1, 1])
        spin = plus(scaled(flaps_about, flapping), sweeps_about, sweeping)
        c, s = math.cos(twist), math.sin(twist)
        chord, normal = plus(scaled(ahead, c), up, s), plus(scaled(up, c), ahead, -s)
        push, turn = wing_force(wing, velocity, plus(spin, flow.spin, 1.0), out, chord, normal, furl, flow)
        force, torque = plus(force, push, 1 / SAMPLES), plus(torque, turn, 1 / SAMPLES)
        power += max(-dot(turn, spin), 0.0) / SAMPLES
    torque = plus(torque, cross(of(wing.shoulder), force), 1.0)
    for k in range(3):
        into[k], into[3 + k] = force[k], torque[k]
    return power


@kernel
def usual_stroke(flight: Row, field: int) -> float:
    cruising = flight.strokes[flight_gains.CRUISE_STROKE, field]
    hovering = flight.strokes[flight_gains.HOVER_STROKE, field]
    between = 4 * flight.slowness * (1 - flight.slowness) * flight.strokes[flight_gains.SLOW_SHIFT, field]
    usual = float(cruising + (hovering - cruising) * flight.slowness + between)
    return usual / float(flight.quickening) if field == AMPLITUDE else usual


@kernel
def refine_strokes(
    flight: Row, wings: Table, flow: Airflow, wanted: Array, tolerance: Array, widest: float, share: float
) -> None:
    """Take `share` of a step towards the most usual and cheapest strokes that give the `wanted` force and torque."""
    count = flight.wing_count * STROKE_FIELDS
    slopes, usual, low, high = np.zeros((count, 6)), np.zeros(count), np.zeros(count), np.zeros(count)
    freedom, now, nudged, change = np.zeros(count), np.zeros(6), np.zeros(6), np.zeros(count)
    flight.expected[:], thrift = 0, 0.0 if flight.buzzes else THRIFT * flight.wing_count / flight.power
    for number in range(flight.wing_count):
        wing = wings[flight.first_wing + number]
        stroke = wing.stroke
        power = mean_push(wing, stroke, flow, now)
        for field in range(STROKE_FIELDS):
            k = number * STROKE_FIELDS + field
            flight.expected[field] += now[field]
            if flight.ticks == 1 or (flight.ticks + field) % SLOPE_TICKS == 0:
                stroke[field] += NUDGE
                wing.costs[field] = (mean_push(wing, stroke, flow, nudged) - power) / NUDGE
                stroke[field] -= NUDGE
                for i in range(6):
                    wing.slopes[field, i] = (nudged[i] - now[i]) / NUDGE
            for i in range(6):
                slopes[k, i] = wing.slopes[field, i] / tolerance[i]
            low[k], high[k] = LOWEST[field] - stroke[field], (HIGHEST[field] if field else widest) - stroke[field]
            if field == FLAP:  # Near the ground it beats higher, to keep its wingtips clear.
                clear = min(stroke[AMPLITUDE] * math.cos(stroke[TILT]) - flight.wing_room, HIGHEST[FLAP])
                low[k] = max(low[k], clear - stroke[FLAP])
            freedom[k] = flight.strokes[flight_gains.STROKE_FREEDOM, field] ** 2
            saving = clamp(thrift * freedom[k] * wing.costs[field], -LARGEST_CHANGE, LARGEST_CHANGE)
            usual[k] = usual_stroke(flight, field) - stroke[field] - saving
    for _ in range(4):  # A number that passes its limit is held there, and the others make up for it.
        system = np.zeros((6, 7))
        for i in range(6):
            system[i, i], system[i, 6] = 1.0, (wanted[i] - flight.expected[i]) / tolerance[i]
            for k in range(count):
                system[i, 6] -= slopes[k, i] * usual[k]
                for j in range(6):
                    system[i, j] += slopes[k, i] * freedom[k] * slopes[k, j]
        _eliminate(system)
        for k in range(count):
            change[k] = usual[k]
            for i in range(6):
                change[k] += freedom[k] * slopes[k, i] * system[i, 6]
            if not low[k] <= change[k] <= high[k]:
                change[k] = usual[k] = clamp(change[k], low[k], high[k])
                freedom[k] = 0.0
    for k in range(count):
        wing = wings[flight.first_wing + k // STROKE_FIELDS]
        wing.stroke[k % STROKE_FIELDS] += share * clamp(change[k], -LARGEST_CHANGE, LARGEST_CHANGE)


@kernel
def _eliminate(system: Array) -> None:
    """Solve a positive definite system in place. Its last column is the right-hand side, and then the answer."""
    size = len(system)
    for i in range(size):
        pivot = system[i, i]
        for j in range(size + 1):
            system[i, j] /= pivot
        for k in range(size):
            factor = system[k, i] if k != i else 0.0
            for j in range(size + 1):
                system[k, j] -= factor * system[i, j]
