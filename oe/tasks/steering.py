"""From what a mind or a player wants to the controls of a body in Bullet."""

from typing import NamedTuple

import numpy as np

from oe.control.components import FLYING, SWIMMING
from oe.sim.controls import Keys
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


class Steerer:
    def __init__(self, simulation: LandscapeSimulation, entity: int) -> None:
        self.simulation, self._entity, self.mover = simulation, entity, simulation.movers.of(entity)
        self._pilot = Autopilot(self.mover, Course(Placement(z=0.0), np.zeros((1, 3)), 0.0), 0.0)

    def steer(self, orders: Orders) -> None:
        mover = self.mover
        mover.controls["limp"], mover.controls["bite"], mover.controls["sideways"] = orders.limp, orders.bite, 0
        if keys := orders.keys:
            mover.controls["forward"], mover.controls["sideways"] = (
                keys.forward * orders.throttle,
                keys.sideways * orders.throttle,
            )
            mover.controls["turn"], mover.controls["rise"], mover.controls["effort"], mover.controls["has_target"] = (
                keys.turn,
                keys.rise,
                orders.effort,
                False,
            )
            return
        self._pilot.course.waypoints[0], self._pilot.effort = orders.aim, orders.effort
        self._pilot.steer()
        if mover.status["mode"] == FLYING:
            if not orders.aloft:
                mover.controls["rise"], mover.controls["forward"] = (
                    -1,
                    -1 if mover.now["height"] < 4 * mover.build["size"] else 0,
                )
            return
        mover.controls["forward"] *= orders.throttle
        mover.controls["turn"] *= orders.throttle > 0
        mover.controls["rise"] = 1 if orders.aloft else mover.controls["rise"] * (mover.status["mode"] == SWIMMING)

    def take_effect(self) -> None:
        """Fill the nerves' delay line with the present controls, so that they act at once."""
        orders = [self.mover.controls[name] for name in ("forward", "sideways", "turn", "rise")]
        self.simulation.vitals["orders"][self._entity] = orders
