"""Bells and mantles at work. Their thrust is the momentum of the water that they expel, and muscle pays for it."""

import math

from oe.control.components import JETTING, SWIMMING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.swim.tables import PITCH, ROLL, YAW
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, position, turned
from oe.core.vectors import Row, Vec, add_to, clamp, cross, dot, minus, norm, of, plus, scaled, store, unit
from oe.habitat.conditions import WATER_DENSITY
from oe.habitat.kernels import water_surface

SQUEEZING = 0.4  # of a pulse. It refills in the rest.
BURST_POWER = 400.0  # watts from each kilogram of muscle
DEFLECTION = (0.8, 3.0)  # The tangent of the angle by which a jet is turned, for each unit of a slight and a full turn.
IDLING = 0.3  # The share of a full pulse with which a bell keeps time while it drifts.


@system
def pulse(movers: Movers, jets: Table, bones: Table, links: Table, mediums: Table, dt: float) -> None:
    """Squeeze each jet in time with the stroke, and add the water's reaction to the other fluid forces."""
    for jet in jets:
        mover, link = mover_at(movers, jet.entity), links[jet.link]
        nozzle, axis = carried(link, of(jet.nozzle)), turned(link, of(jet.axis))
        wet = clamp(0.5 + (water_surface(mediums[0], nozzle) - nozzle[2]) / jet.radius, 0.0, 1.0)
        density, way = WATER_DENSITY * wet * mover.now.feels_fluid, _aim(mover, jet, nozzle, axis)
        flow = _squeeze(mover, jet, way, dt)
        speed = math.fabs(flow) / (jet.outlet if flow > 0 else jet.inlet)
        # Water leaves at the jet's speed, and that which comes in must be brought up to the body's.
        force = scaled(way, density * flow * speed) if flow > 0 else scaled(of(link.velocity), density * flow)
        store(jet.thrust, force)
        if density:
            add_to(link.force, force, 1.0)
            add_to(link.torque, cross(minus(nozzle, position(link)), force), 1.0 if flow > 0 else 0.0)
        power = density * math.fabs(flow) * speed * speed / 2
        mover.energy.power += power
        mover.energy.work += power * dt
        jet.work, jet.expelled = jet.work + power * dt, jet.expelled + max(flow, 0.0) * wet * dt
        for row in range(jet.first_bone, jet.first_bone + jet.bone_count):
            links[bones[row].link].furl = jet.squeeze


@kernel
def _asked_way(mover: Mover) -> Vec:
    return scaled(of(mover.now.ahead), -1.0 if mover.delayed.forward < 0 else 1.0)


@kernel
def _aim(mover: Mover, jet: Row, nozzle: Vec, axis: Vec) -> Vec:
    """The way that the jet pushes: as it is asked to go, turned to steer, and within what its opening allows."""
    now, steering = mover.now, mover.swim.steering
    lever, way = minus(nozzle, of(now.centre)), _asked_way(mover)
    turn = plus(plus(scaled(of(now.right), steering[PITCH]), of(now.ahead), steering[ROLL]), of(now.up), steering[YAW])
    deflection = DEFLECTION[0] + (DEFLECTION[1] - DEFLECTION[0]) * steering[YAW] ** 2
    way = unit(plus(way, cross(turn, lever), deflection * norm(lever) / max(norm(lever), jet.radius) ** 2))
    if dot(way, axis) >= math.cos(jet.swivel):
        return way
    aside = unit(plus(way, axis, -dot(way, axis)))
    return plus(scaled(axis, math.cos(jet.swivel)), aside, math.sin(jet.swivel))


@kernel
def _squeeze(mover: Mover, jet: Row, way: Vec, dt: float) -> float:
    """Follow the pulse as fast as the muscle can. Returns the flow out of the cavity, in m3/s."""
    controls, phase, depth = mover.controls, mover.status.phase % 1, 0.0
    if mover.status.mode == SWIMMING and not (controls.limp or controls.manual):
        helps = clamp(4 * dot(way, _asked_way(mover)), 0.0, 1.0)  # One that would push the wrong way rests.
        depth = min(mover.swim.throttle * helps * mover.build.amplitude_scale[SWIMMING], 1.0)
        if mover.build.swim_style == JETTING and jet.swivel < math.pi:
            depth = max(depth, IDLING)
    turn = phase / SQUEEZING if phase < SQUEEZING else (1 - phase) / (1 - SQUEEZING)
    flow = (depth * (1 - math.cos(math.pi * turn)) / 2 - jet.squeeze) * jet.stroke_volume / dt
    power = BURST_POWER * jet.muscle * clamp(mover.energy.throttle_limit, 0.05, 1.0)
    most = (2 * power * jet.outlet**2 / WATER_DENSITY) ** (1 / 3)
    flow = clamp(flow, -most, most)
    jet.squeeze += flow * dt / jet.stroke_volume
    return float(flow)
