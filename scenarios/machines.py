"""Block creatures for the tests and the benchmarks, and ways to measure them."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Actuator, JointAxis, Movement
from oe.blueprint.parts import FreeLink, Link, Pin, Sensor
from oe.blueprint.ranges import Ranges
from oe.body.components import AXES
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from oe.tasks.experiment import Experiment
from scenarios.bodies import FLAT

ROD, ARM, SIDE, BOB, DROOP = 4.0, 0.5, 0.08, 0.16, 1.0  # kg; metres; and radians below the level
STEP_AT, STEP = 3.0, 0.6  # The target jumps at this time, by this angle.


def pendulum(spring=100.0, damper=10.0, load=3.0, **values):
    """A rod with a ball on its end, hinged to the edge of a heavy block."""
    parts = (
        FreeLink(id=1, length=2.0, width=2.0, height=1.0, mass=100.0, z=0.5),
        Pin(id=2, parent=1, at=1.0, offset_z=1.0),
        Link(id=3, parent=2, length=ARM, width=SIDE, height=SIDE, mass=ROD, pitch=-DROOP, motor=0.8),
        Pin(id=4, parent=3, at=1.0, ranges=Ranges()),
        Link(id=5, parent=4, form="sphere", length=BOB, mass=load, hook=(0.0, 0.0, 0.0)),
    )
    values = {"cycle": 100.0, "keys": ((0.0, 0.0), (STEP_AT, STEP)), **values}
    actuator = Actuator(id=1, joint=JointAxis(part=3), spring=spring, damper=damper, **values)
    return Blueprint(name="Pendulum", parts=parts, movement=Movement(actuators=(actuator,)))


def swing(blueprint, seconds=2 * STEP_AT):
    """Its first axis's angle, 120 times a second."""
    simulation, angles = LandscapeSimulation([(rigged(blueprint), Placement())], FLAT), []
    for _ in range(round(120 * seconds)):
        simulation.advance(1 / 120)
        angles.append(float(simulation.world[AXES]["angle"][0]))
    return np.array(angles)


def pd_error(spring, damper, load):
    """The pendulum's worst miss of its equation of motion after the step, as a share of that step."""
    inertia = ROD * (ARM**2 / 3 + SIDE**2 / 12) + load * (ARM**2 + 0.1 * BOB**2)
    weight, angle, rate, wanted, step = 9.81 * ARM * (ROD / 2 + load), 0.0, 0.0, [], 1 / 4800
    for k in range(round(2 * STEP_AT / step)):
        torque = spring * (STEP * (k * step >= STEP_AT) - angle) - weight * math.cos(angle - DROOP)
        rate = (rate + step * torque / inertia) / (1 + step * damper / inertia)
        wanted.append(angle := angle + step * rate)
    misses = np.abs(swing(pendulum(spring, damper, load)) - wanted[39::40])
    return float(misses[len(misses) // 2 :].max() / STEP)


def inchworm(eyes=False):
    """Three links in a row, with a sensor of each joint's angle, and no movement yet."""
    size = {"length": 0.3, "width": 0.24, "height": 0.08, "mass": 3.0}
    parts = [
        FreeLink(id=1, z=0.04, **size),
        Pin(id=2, parent=1, at=1.0),
        Link(id=3, parent=2, tint="#3a86c8", **size),
        Pin(id=4, parent=1, at=0.0),
        Link(id=5, parent=4, hook=(0.0, 1.0, 0.0), tint="#e8b13a", **size),
        *(Sensor(id=link + 3, parent=link, sense="angle", at=0.5, offset_z=1.0) for link in (3, 5)),
    ]
    eye = Sensor(id=9, parent=1, sense="eye", at=0.8, offset_z=1.0, field=2.0)
    parts += [eye, eye.changed(id=10, at=0.2, heading=math.pi)] * eyes
    return Blueprint(name="Inchworm", parts=tuple(parts), movement=Movement(planar=True, hidden=2))


def following_error(blueprint):
    """Its mean distance from a target that goes to and fro three lengths each way, against that if it stood still."""
    run, misses = Experiment(blueprint), []
    run.pace = "chase"
    for second in range(120):
        run.held_target = np.array((0, 2.7 * math.sin(second * math.tau / 120), 0))
        run.advance(1)
        misses.append((abs(run.mover.now["centre"][1] - run.target[1]), abs(run.target[1])))
    return float(np.divide(*np.mean(misses, axis=0)))
