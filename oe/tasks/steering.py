"""From what a mind or a player wants to the controls of a body in Bullet."""

from typing import NamedTuple

import numpy as np

from oe.control.components import FLYING, SWIMMING
from oe.control.gesture.posture_table import POSTURES
from oe.sim.controls import Keys
from oe.sim.gesturing import GestureOrders, ask_gesture
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.tasks.autopilot import Autopilot, Course


class Orders(NamedTuple):
    aim: tuple[float, float, float]
    throttle: float = 0.0
    effort: float = 0.0
    aloft: bool = False  # Whether it should be flying.
    bite: float = 0.0
    limp: bool = False
    keys: Keys | None = None  # The player's, in place of the aim. The throttle and the effort still limit them.
    crouch: float = 0.0  # The share of its standing height by which to lower its hips, while it stands or walks.
    foe: int = 0  # The number in a `Combat` of the creature that it strikes at, if any. `footwork.fight` sees to this,
    attacks: bool = False  # and to whether it goes for that foe, or only defends itself.
    gestures: GestureOrders = GestureOrders()  # Only a body that has been enlivened heeds these.


class Steerer:
    def __init__(self, simulation: LandscapeSimulation, entity: int) -> None:
        self.simulation, self._entity, self.mover = simulation, entity, simulation.movers.of(entity)
        self._pilot = Autopilot(self.mover, Course(Placement(z=0.0), np.zeros((1, 3)), 0.0), 0.0)

    def steer(self, orders: Orders) -> None:
        mover, controls, mode = self.mover, self.mover.controls, self.mover.status["mode"]
        controls["limp"], controls["bite"], controls["sideways"] = orders.limp, orders.bite, 0
        self.simulation.world[POSTURES]["crouch"][self._entity] = orders.crouch
        ask_gesture(self.simulation.world, self._entity, orders.gestures)
        if keys := orders.keys:
            controls["forward"], controls["sideways"] = keys.forward * orders.throttle, keys.sideways * orders.throttle
            controls["turn"], controls["rise"] = keys.turn, keys.rise
            controls["effort"], controls["has_target"] = orders.effort, False
            return
        self._pilot.course.waypoints[0], self._pilot.effort = orders.aim, orders.effort
        self._pilot.steer()
        if mode != FLYING:
            controls["forward"] *= orders.throttle
            controls["turn"] *= orders.throttle != 0
            controls["rise"] = 1 if orders.aloft else controls["rise"] * (mode == SWIMMING)
        elif not orders.aloft:  # It glides down, and brakes near the ground.
            controls["rise"], controls["forward"] = -1, -1 if mover.now["height"] < 4 * mover.build["size"] else 0

    def take_effect(self) -> None:
        """Fill the nerves' delay line with the present controls, so that they act at once."""
        orders = [self.mover.controls[name] for name in ("forward", "sideways", "turn", "rise")]
        self.simulation.vitals["orders"][self._entity] = orders
