"""A preview of the wings: they fold, spread, and try each flap style in turn until the player picks one."""

import math

from oe.blueprint.blueprint import Flap
from oe.body import flight
from oe.body.pose import wing_motions
from oe.control.flight_gains import CRUISING
from oe.core.arrays import Array
from oe.core.world import World

OPENING_SECONDS = 2.4  # to fold and spread
SECONDS_PER_FLAP = 2.5  # for which each flap style is shown
WINGBEAT_SECONDS = 0.8  # for a steady beat


class WingPreview:
    def __init__(self) -> None:
        self._time = self._phase = 0.0
        self.wanted: Flap | None = None  # One that the player is pointing at.

    @property
    def flap(self) -> Flap | None:
        """The flap style being shown now."""
        turn = list(flight.FLAPS)[int((self._time - OPENING_SECONDS) / SECONDS_PER_FLAP) % len(flight.FLAPS)]
        return self.wanted or (turn if self._time > OPENING_SECONDS else None)

    def tick(self, seconds: float, world: World) -> bool:
        """Advance the animation. Returns False if the creature no longer has wings."""
        self._time += seconds
        if self.flap:
            self._time = max(self._time, OPENING_SECONDS)
            self._phase = self._phase + seconds * flight.FLAPS[self.flap].rate / WINGBEAT_SECONDS
        return bool(len(flight.shoulders(world)))

    def pose(self, world: World) -> Array:
        if self.flap is None:
            return wing_motions(world, min(1.3 * math.sin(math.pi * self._time / OPENING_SECONDS) ** 2, 1), 0, 0)
        style = flight.FLAPS[self.flap]
        swing = CRUISING.amplitude * style.amplitude * math.sin(math.tau * self._phase)
        return wing_motions(world, 0, swing * math.cos(style.tilt), -1.5 * swing * math.sin(style.tilt))
