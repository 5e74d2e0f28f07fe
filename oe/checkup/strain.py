"""A running record of how hard one creature's joints are pressed, from which a failure's cause is read."""

import math

import numpy as np

from oe.body.components import AXES
from oe.control.components import STEPS
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.components import MUSCLES
from oe.sim.landscape import LandscapeSimulation

MEMORY = 8.0  # in sqrt(h / g)
FULL_STRENGTH = 0.97  # A motor that gives this share of its muscle's strength is saturated.
NEAR_STOP = 0.05  # radians
LOWEST_ROCK = 0.1  # in hip heights. Anything lower trips nobody.


class StrainRecord:
    """Call `record` several times a second. Each array has a row for each of the creature's axes."""

    def __init__(self, body: World, simulation: LandscapeSimulation, entity: int = 0) -> None:
        """`body` is the creature alone and at rest, as it was given to the simulation."""
        self.body, self.simulation, self.mover = body, simulation, simulation.movers.of(entity)
        rows = simulation.world.rows_of(AXES, entity)
        self.axes, self.muscles = simulation.world[AXES][rows], simulation.world[MUSCLES][rows]
        self.saturated = np.zeros(len(self.axes))  # The share of the time lately that it gave all its strength,
        self.stopped = np.zeros(len(self.axes))  # and that it was turned as far as it goes.
        self.on_rocks = 0.0  # The share of the time lately that a foot was on or over a rock.
        self._steps = simulation.world[STEPS][simulation.world.rows_of(STEPS, entity)]
        self._memory, self._weight = MEMORY * math.sqrt(self.mover.build["hip_height"] / EARTH_GRAVITY), 0.0

    def record(self, seconds: float) -> None:
        """While the creature is down, the record stays as it was when it fell."""
        if self.mover.status["fallen"] or self.mover.controls["limp"] or not seconds:
            return
        axes, kept = self.axes, math.exp(-seconds / self._memory)
        self._weight = self._weight * kept + 1 - kept
        share = (1 - kept) / self._weight
        most = FULL_STRENGTH * (1 - self.muscles["torn"]) * axes["strength"] * self.simulation.substep
        room = np.minimum(axes["angle"] - axes["low"], axes["high"] - axes["angle"])
        self.saturated += share * ((np.abs(axes["impulse"]) > most) - self.saturated)
        self.stopped += share * ((room < NEAR_STOP) - self.stopped)
        rocks = np.maximum(self._steps["perch"], self._steps["hurdle"] * self._steps["swinging"]).max(initial=0)
        self.on_rocks += share * (float(rocks > LOWEST_ROCK * self.mover.build["hip_height"]) - self.on_rocks)
