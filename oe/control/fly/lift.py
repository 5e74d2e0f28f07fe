"""The air's push on wings that beat."""

import math

import numpy as np

from oe.control.components import FLYING
from oe.control.fluid import STIFFEST, air_round, mobility
from oe.control.fly.pilot import HIGHEST_BANDWIDTH
from oe.control.fly.wingbeat import Airflow, induced_share, mean_push, wing_force
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, position, turned, unturned
from oe.core.vectors import ZERO, Row, Vec, add_to, cross, minus, norm, of, plus, scaled, store, unit


@system
def lift(
    movers: Movers, flights: Table, wings: Table, links: Table, mediums: Table, thermals: Array, dt: float
) -> None:
    medium = mediums[0]
    for flight in flights:
        mover, total = mover_at(movers, flight.entity), ZERO
        density, wind = air_round(mover, medium, thermals)
        air, trunk = plus(wind, of(flight.downwash), 1.0), links[mover.build.trunk]
        velocity, spin = unturned(trunk, minus(of(mover.now.velocity), air)), unturned(trunk, of(trunk.spin))
        phase_rate = 2 * math.pi * flight.rate
        flow = Airflow(velocity, spin, density, medium.viscosity, phase_rate, flight.slowness, induced_share(flight))
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
            if not flight.buzzes:
                total = plus(total, _push_wing(wings[row], links[wings[row].link], air, flow, dt), 1.0)
            elif mover.status.mode == FLYING:
                total = plus(total, _buzz(mover, wings[row], trunk, flow, dt), 1.0)
        # Wings drive the air down, by Glauert's formula. At speed, the foil's induced drag counts that instead.
        share = min(0.5 * min(flight.wingbeat, HIGHEST_BANDWIDTH) * dt, 1.0)
        add_to(flight.lift, minus(total, of(flight.lift)), share)
        hovering = norm(of(flight.lift)) / (2 * density * 0.5 * flight.span**2 + 1e-12)  # The square of its downwash.
        passing = norm(minus(of(mover.now.velocity), wind)) ** 2 / 2
        driven = math.sqrt(math.hypot(passing, hovering) - passing) * flight.slowness * (1 - flight.ground_effect)
        store(flight.downwash, scaled(unit(of(flight.lift)), -driven * (density > 0)))


@kernel
def _push_wing(wing: Row, link: Row, air: Vec, flow: Airflow, dt: float) -> Vec:
    """Apply the air's force and torque to a wing's link, from its measured motion. Returns the force."""
    arm, spin = minus(carried(link, of(link.pivot)), position(link)), of(link.spin)
    velocity = minus(plus(of(link.velocity), cross(spin, arm), 1.0), air)
    out, ahead, up = turned(link, of(wing.outward)), turned(link, of(wing.forward)), turned(link, of(wing.upward))
    force, torque = wing_force(wing, velocity, spin, out, ahead, up, link.furl, flow)
    damping = math.pi * flow.density * norm(plus(velocity, cross(spin, out), wing.radius)) * wing.strips[:, 2].sum()
    # Its motors hold it, so it bears twice what a free link would.
    share = min(2 * STIFFEST / (damping * mobility(link, scaled(out, wing.radius / 2)) * dt + 1e-12), 1.0)
    add_to(link.force, force, share)
    add_to(link.torque, plus(torque, cross(arm, force), 1.0), share)
    return force


@kernel
def _buzz(mover: Mover, wing: Row, trunk: Row, flow: Airflow, dt: float) -> Vec:
    """Apply a buzzing wing's mean force and torque over a stroke to the trunk. Returns the force."""
    pushed = np.zeros(6)
    power = mean_push(wing, wing.stroke, flow, pushed)
    mover.energy.power += power
    mover.energy.work += power * dt
    force, arm = turned(trunk, of(pushed[:3])), minus(of(mover.now.centre), position(trunk))
    add_to(trunk.force, force, 1.0)
    add_to(trunk.torque, plus(turned(trunk, of(pushed[3:])), cross(arm, force), 1.0), 1.0)
    return force
