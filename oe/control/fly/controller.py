"""Flying: beating the wings as the pilot asks, and folding them away."""

import math

from oe.blueprint.sketch import Role
from oe.control.components import FLYING, WING_TEMPO
from oe.control.flight_gains import STOWED_FLAP
from oe.control.fly.pilot import pilot
from oe.control.fly.wingbeat import (
    Airflow,
    feathering,
    wing_pose,
)
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.leap import hold_feet
from oe.control.walk.reach import drive
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    Row,
    Vec,
    add_to,
    carried,
    clamp,
    cross,
    dot,
    minus,
    of,
    plus,
    turned,
    unturned,
)
from oe.habitat.conditions import EARTH_GRAVITY
from oe.habitat.kernels import air_density, wind_at

FIN = Role.FIN.value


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
            _stow(mover, flight, wings, links, axes, habits, dt)
            continue
        density, wind = (
            air_density(medium, mover.now.centre[2]),
            wind_at(medium, thermals, of(mover.now.centre), mover.now.height),
        )
        flow = pilot(mover, flight, wings, links[mover.build.trunk], medium, density, wind, dt)
        flight.opened = 1.0
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):  # Tucked legs shift its weight.
            wing, link = wings[row], links[wings[row].link]
            shoulder = unturned(links[mover.build.trunk], minus(carried(link, of(link.pivot)), of(mover.now.centre)))
            add_to(wing.shoulder, minus(shoulder, of(wing.shoulder)), min(2 * flight.rate * dt, 1.0))
        _beat(mover, flight, wings, links, axes, habits, flow, medium.felt_gravity, dt)
        height = min(mover.now.height, mover.now.centre[2] - medium.water_level)
        lowered = clamp(2 - height / flight.span, 0.0, 1.0) * clamp(3 * flight.slowness - 1, 0.0, 1.0)
        hold_feet(mover, legs, links, axes, habits, lowered, math.sqrt(EARTH_GRAVITY / mover.build.hip_height), dt)


@kernel
def _beat(
    mover: Mover,
    flight: Row,
    wings: Table,
    links: Table,
    axes: Table,
    habits: Table,
    flow: Airflow,
    gravity: float,
    dt: float,
) -> None:
    """A buzzing wing's motors only hold it out. Its stroke is shown by furling it."""
    mover.status.phase += flight.rate * dt
    mover.status.stepping = flight.gliding < 0.5
    (damping, stiffness, follow), lever = flight.gains[8:], mover.build.mass * gravity * flight.radius
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        axis, habit = axes[row], habits[row]
        if links[axis.link].role == FIN or habit.stretch:  # Its tail is an elevator, and its spine stays straight.
            target = habit.rudder[0] * mover.swim.steering[0] * (not habit.stretch)
            drive(axis, habit, 0.5 / dt * (target - axis.angle), flight.rate, dt)
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing = wings[row]
        angles, furl = wing_pose(
            wing, wing.stroke, feathering(wing, wing.stroke, flow), flow.slowness, 2 * math.pi * mover.status.phase
        )
        if flight.buzzes:
            angles, furl = (wing.level + 0.2, 0.0, 0.0), 0.15 + 0.55 * math.sin(2 * math.pi * mover.status.phase)
        else:  # The body nods with each beat, and the wing is swept and turned against that at once.
            chest = turned(links[links[wing.link].parent], (0.0, 1.0, 0.0))
            nod = dot(cross(of(flight.attitude[1]), chest), of(flight.attitude[0]))
            nodding = dot(of(links[mover.build.trunk].spin), of(flight.attitude[0])) - flow.spin[0]
            steadying = flight.inertia[0] * flow.beat * (damping * nodding + stiffness * flow.beat * nod) / lever
            angles = (angles[0], angles[1] - clamp(steadying, -0.3, 0.3), angles[2] - follow * nod)
        links[wing.link].furl = furl
        _turn_wing(wing, axes, habits, angles, 0.3 / dt if flight.buzzes else 0.9 / dt, WING_TEMPO * flight.rate, dt)


@kernel
def _stow(mover: Mover, flight: Row, wings: Table, links: Table, axes: Table, habits: Table, dt: float) -> None:
    pace = min(flight.beat, 12.0)
    flight.ticks, opening = (
        0,
        mover.walk.jump_time > 0 or (mover.delayed.rise > 0 and not mover.build.leg_count and mover.now.wet < 0.9),
    )
    flight.opened = clamp(flight.opened + (1.3 if opening else -0.4) * pace * dt, 0.0, 1.0)
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing, shut = wings[row], 1 - flight.opened
        links[wing.link].furl = shut
        stowed = (wing.level + (0.1 if flight.buzzes else STOWED_FLAP), 0.0, 0.0)
        raised = wing_pose(wing, flight.strokes[1], (0.0, 1.2), 1.0, 0.0)[0]
        angles = stowed if flight.buzzes else plus(raised, minus(stowed, raised), shut * shut)
        if not (mover.status.fallen and mover.build.leg_count):  # Their weight helps it to get up.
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
