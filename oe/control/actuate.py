"""Running a creature's sensor network, and the actuators that take over its joints from the controllers."""

import math

from oe.control import cycles
from oe.control.components import NODE_MEMORY, NOISE_SAMPLES
from oe.control.ground import FLOOR, ground_layer
from oe.control.mover import Movers
from oe.control.rows import mover_at
from oe.control.sensors import read_sensor
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import unturned
from oe.core.vectors import Row, clamp, eased, of

NODE_LAG = 0.03  # seconds for a node to follow its wires, in a body of 1 m
IMPLICIT = 1.5  # A damper this strong, against the links' inertia in one step, is left to the solver.
OVERDRAFT = 0.05  # Actuators fade to nothing as the energy reserve falls this far below zero.
key_angle = kernel(cycles.key_angle)


@system
def think(
    movers: Movers,
    sensors: Table,
    nodes: Table,
    wires: Table,
    links: Table,
    axes: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    medium = mediums[0]
    for sensor in sensors:
        mover = mover_at(movers, sensor.entity)
        nodes[sensor.node].value = read_sensor(sensor, mover, links, axes, ground_layer(layers, mover, FLOOR))
    for wire in wires:
        source = nodes[wire.source]
        slot = max(source.slot, dt)
        at = (medium.time - wire.delay) / slot
        earlier, later = source.memory[math.floor(at) % NODE_MEMORY], source.memory[(math.floor(at) + 1) % NODE_MEMORY]
        late = source.value if wire.delay < slot + dt else earlier + (later - earlier) * (at % 1)
        wire.signal = wire.weight * late
        nodes[wire.target].total += wire.signal
    for node in nodes:
        if node.summed:
            lag = NODE_LAG * math.sqrt(movers.build[node.entity].size)
            node.value, node.total = eased(node.value, math.tanh(node.total), dt / lag), 0.0
        node.memory[math.ceil(medium.time / max(node.slot, dt) - 1e-6) % NODE_MEMORY] = node.value


@system
def actuate(
    movers: Movers, actuators: Table, nodes: Table, links: Table, axes: Table, mediums: Table, step: float, dt: float
) -> None:
    for actuator in actuators:
        mover, axis = mover_at(movers, actuator.entity), axes[actuator.axis]
        if mover.controls.manual:
            continue
        reading = nodes[actuator.sensor].value if actuator.sensor >= 0 else 0.0
        actuator.switched = actuator.sensor >= 0 and reading > actuator.threshold
        lane = 1 if actuator.switched else 0
        middle = actuator.time + dt / 2
        target = key_angle(actuator.keys[lane], actuator.counts[lane], actuator.cycle, actuator.smooth, middle)
        actuator.time += dt * (mover.delayed.forward if actuator.driven else 1.0)
        at = mediums[0].time * actuator.noise_rate
        earlier, later = actuator.noise[int(at) % NOISE_SAMPLES], actuator.noise[(int(at) + 1) % NOISE_SAMPLES]
        noise = earlier + (later - earlier) * (at % 1)
        target += noise + actuator.shift * reading + actuator.steer * mover.delayed.turn
        output = axis.sense * nodes[actuator.node].value
        wanted = clamp(axis.sense * target + output * (axis.high if output > 0 else -axis.low), axis.low, axis.high)
        axis.torque_scale *= clamp(1 + mover.energy.reserve / OVERDRAFT, 0.0, 1.0)
        _pull(actuator, axis, links, wanted, step)
        actuator.target = axis.sense * wanted


@kernel
def _pull(actuator: Row, axis: Row, links: Table, wanted: float, step: float) -> None:
    """The PD law, by a motor that is asked for a rate and has a cap on its torque.

    The law is `damping * (settling rate - rate)`. A gentle one is worked out here and given as the cap, so the motor
    is stable because it lets go at that rate. A stiff one would chatter, so the solver is told how soft to be.
    """
    link = links[axis.link]
    mobility = _mobility(link, axis) + _mobility(links[link.parent], axis)
    damping = actuator.damping + actuator.stiffness * step
    error, softness = wanted - axis.angle, 1 / (damping * step * mobility)
    if softness * IMPLICIT > 1:
        rate = axis.rate + 0.5 * (axis.rate - actuator.rate)  # The mean of the last tick is a little late.
        torque = actuator.stiffness * (error - 0.5 * step * rate) - actuator.damping * rate
        axis.command, axis.cfm = rate + torque / damping * max(1 / softness, 1.0), 0.0
        axis.torque_scale = min(axis.torque_scale, math.fabs(torque) / axis.strength)
    else:
        axis.command, axis.cfm = actuator.stiffness * error / (damping + actuator.stiffness * step / 2), softness
    actuator.rate = axis.rate


@kernel
def _mobility(link: Row, axis: Row) -> float:
    """How much a unit impulse about an axis spins a link, as Bullet's motor reckons it."""
    x, y, z = unturned(link, of(axis.direction))
    bare = x * x / link.inertia[0] + y * y / link.inertia[1] + z * z / link.inertia[2]
    return float(bare / (1 + link.carried / link.mass))
