"""From what a mind or a player wants to the controls of a body in Bullet."""

from typing import NamedTuple

import numpy as np

from oe.control.components import FLYING, SWIMMING
from oe.sim.engine import Simulation
from oe.sim.keys import Keys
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


class Steerer:
    def __init__(self, simulation: Simulation, entity: int) -> None:
        self.simulation, self._entity, self.mover = simulation, entity, simulation.movers[entity]
        self._pilot = Autopilot(self.mover, Course(Placement(z=0.0), np.zeros((1, 3)), 0.0), 0.0)

    def steer(self, orders: Orders) -> None:
        mover = self.mover
        mover["limp"], mover["bite"], mover["sideways"] = orders.limp, orders.bite, 0
        if keys := orders.keys:
            mover["forward"], mover["sideways"] = keys.forward * orders.throttle, keys.sideways * orders.throttle
            mover["turn"], mover["rise"], mover["effort"], mover["lured"] = keys.turn, keys.rise, orders.effort, False
            return
        self._pilot.course.waypoints[0], self._pilot.effort = orders.aim, orders.effort
        self._pilot.steer()
        if mover["mode"] == FLYING:
            if not orders.aloft:
                mover["rise"], mover["forward"] = -1, -1 if mover["height"] < 4 * mover["size"] else 0
            return
        mover["forward"] *= orders.throttle
        mover["turn"] *= orders.throttle > 0
        mover["rise"] = 1 if orders.aloft else mover["rise"] * (mover["mode"] == SWIMMING)

    def take_effect(self) -> None:
        """As if its nerves had long been carrying these controls."""
        orders = [self.mover[name] for name in ("forward", "sideways", "turn", "rise")]
        self.simulation.vitals["orders"][self._entity] = orders
