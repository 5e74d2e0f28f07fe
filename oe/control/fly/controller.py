"""Flying: beating the wings as the pilot asks, and folding them away."""

import math

from oe.blueprint.sketch import Role
from oe.control.components import FLYING, GROUNDED, RUNNING_UP, WING_TEMPO
from oe.control.flight_gains import HOVER_STROKE, STOWED_FLAP
from oe.control.fluid import air_round
from oe.control.fly.intent import gains_of
from oe.control.fly.pilot import pilot
from oe.control.fly.wingbeat import Airflow, feathering, wing_pose
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.leap import hold_feet
from oe.control.walk.reach import drive
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, turned, unturned
from oe.core.vectors import Row, Vec, add_to, clamp, cross, dot, minus, of, plus
from oe.habitat.conditions import EARTH_GRAVITY

FIN = Role.FIN.value
TAIL_GAIN, WING_GAIN, BUZZING_GAIN = 0.5, 0.9, 0.3  # The share of a joint's error that is closed in one tick.
BUZZING_FLAP, BUZZING_STOWED_FLAP = 0.2, 0.1  # radians above level
BUZZING_FURL, BUZZING_FURL_SWING = 0.15, 0.55  # the mean, and either way
OPENING, FOLDING, FASTEST_FOLD = 1.3, 0.4, 12.0  # The share of the way in one wingbeat, counted at up to this many Hz.
NECK_RATE = 0.2  # The share of the way that its neck stretches out in one wingbeat.
RAISED_TWISTS = (0.0, 1.2)  # radians, down and up, of a wing that is ready for its first stroke


@system
def fly(
    movers: Movers,
    flights: Table,
    wings: Table,
    legs: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    thermals: Array,
    dt: float,
) -> None:
    medium = mediums[0]
    for flight in flights:
        mover = mover_at(movers, flight.entity)
        if mover.controls.manual:
            continue
        if mover.status.mode != FLYING:
            _stow(mover, flight, wings, links, axes, habits, medium.felt_gravity, dt)
            continue
        now, trunk = mover.now, links[mover.build.trunk]
        density, wind = air_round(mover, medium, thermals)
        flow = pilot(mover, flight, wings, trunk, medium, density, wind, dt)
        flight.opened = 1.0
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):  # Tucked legs shift its weight.
            wing, link = wings[row], links[wings[row].link]
            shoulder = unturned(trunk, minus(carried(link, of(link.pivot)), of(now.centre)))
            add_to(wing.shoulder, minus(shoulder, of(wing.shoulder)), min(2 * flight.rate * dt, 1.0))
        _flap(mover, flight, wings, links, axes, habits, flow, dt)
        if mover.status.take_off == RUNNING_UP:
            continue
        # The legs come down in slow flight, within two spans of the ground.
        lowered = clamp(2 - flight.altitude / flight.span, 0.0, 1.0) * clamp(3 * flight.slowness - 1, 0.0, 1.0)
        hold_feet(mover, legs, links, axes, habits, lowered, math.sqrt(EARTH_GRAVITY / mover.build.hip_height), dt)


@kernel
def _flap(
    mover: Mover,
    flight: Row,
    wings: Table,
    links: Table,
    axes: Table,
    habits: Table,
    flow: Airflow,
    dt: float,
) -> None:
    """Drive the tail and wings. A buzzing wing's motors only hold it out, and its stroke is shown by furling it."""
    build, status, gains = mover.build, mover.status, gains_of(flight)
    status.phase += flight.rate * dt
    status.stepping = flight.gliding < 0.5
    alighting = mover.delayed.rise < 0 and flight.slowness > 0.5 and flight.altitude < 0.6 * flight.span
    stretching = NECK_RATE * flight.rate * dt
    flight.streamlining = clamp(flight.streamlining + (-stretching if alighting else stretching), 0.0, 1.0)
    for row in range(build.first_axis, build.first_axis + build.axis_count):
        axis, habit = axes[row], habits[row]
        if links[axis.link].role == FIN or habit.stretch:  # The tail is an elevator, and the spine stays straight.
            target = habit.rudder[0] * mover.swim.steering[0] * (not habit.stretch)
            target += habit.streamlined * flight.streamlining
            drive(axis, habit, TAIL_GAIN / dt * (target - axis.angle), flight.rate, dt)
    phase = 2 * math.pi * status.phase
    gain = (BUZZING_GAIN if flight.buzzes else WING_GAIN) / dt
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing = wings[row]
        angles, furl = wing_pose(wing, wing.stroke, feathering(wing, wing.stroke, flow), flow.slowness, phase)
        if flight.buzzes:
            angles, furl = (wing.level + BUZZING_FLAP, 0.0, 0.0), BUZZING_FURL + BUZZING_FURL_SWING * math.sin(phase)
        else:  # The body nods with each beat, and the wing is turned against that at once.
            chest = turned(links[links[wing.link].parent], (0.0, 1.0, 0.0))
            nod = dot(cross(of(flight.attitude[1]), chest), of(flight.attitude[0]))
            angles = (angles[0], angles[1], angles[2] - gains.nod_twist * nod)
        links[wing.link].furl = furl
        _turn_wing(wing, axes, habits, angles, gain, WING_TEMPO * flight.rate, dt)


@kernel
def _stow(
    mover: Mover, flight: Row, wings: Table, links: Table, axes: Table, habits: Table, gravity: float, dt: float
) -> None:
    """Fold the wings while the creature is not flying, or raise them if it is about to take off."""
    flight.streamlining = 0.0
    flight.ticks, pace = 0, min(flight.wingbeat * math.sqrt(min(gravity / EARTH_GRAVITY, 1.0)), FASTEST_FOLD)
    opening = mover.status.take_off != GROUNDED
    flight.opened = clamp(flight.opened + (OPENING if opening else -FOLDING) * pace * dt, 0.0, 1.0)
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing, shut = wings[row], 1 - flight.opened
        links[wing.link].furl = shut
        stowed = (wing.level + (BUZZING_STOWED_FLAP if flight.buzzes else STOWED_FLAP), 0.0, 0.0)
        raised = wing_pose(wing, flight.strokes[HOVER_STROKE], RAISED_TWISTS, 1.0, 0.0)[0]
        angles = stowed if flight.buzzes else plus(raised, minus(stowed, raised), shut * shut)
        if not (mover.status.fallen and mover.build.leg_count):  # A fallen walker uses its wings' weight to get up.
            _turn_wing(wing, axes, habits, angles, min(5 * pace, 0.5 / dt), pace, dt)


@kernel
def _turn_wing(wing: Row, axes: Table, habits: Table, angles: Vec, gain: float, tempo: float, dt: float) -> None:
    # Bullet's outer motors turn their axes faster as the middle one leaves zero.
    squeeze = math.cos(axes[wing.axes[1]].angle) if wing.axes[1] >= 0 else 1.0
    for k in range(3):
        row = wing.axes[k]
        if row >= 0:
            drive(axes[row], habits[row], gain * (wing.signs[k] * angles[k] - axes[row].angle), tempo, dt)
            axes[row].command *= 1.0 if k == 1 else squeeze
