"""When each foot is really on the ground, from Bullet's contacts, and the pattern that this makes over a stride."""

from collections import deque
from typing import NamedTuple

import numpy as np

from oe.analysis.naming import leg_name
from oe.body.components import LEGS
from oe.core.arrays import Array
from oe.core.world import World
from oe.sim.feet import Feet
from oe.sim.landscape import LandscapeSimulation

BINS, STRIDES_KEPT = 96, 3  # A pattern cuts the stride into this many parts, and is the mean of this many strides.


class FootContacts:
    """`down` says which of the first creature's feet the ground pressed on, at the end of the last `period` seconds."""

    def __init__(self, simulation: LandscapeSimulation, period: float = 0.0) -> None:
        self._feet = Feet(simulation.world, simulation.rigs[0])
        self.down = [False] * self._feet.count
        if self._feet.count:
            simulation.add_system("physics", self._read, period, last=True)

    def _read(self) -> None:
        touches = self._feet.touches()
        self.down = [leg in touches for leg in range(self._feet.count)]


class StridePattern(NamedTuple):
    down: Array  # (legs, BINS): whether each foot is usually down in each part of the stride
    duty: float  # The share of the time that a foot is down, on average.
    airborne: float  # The share of the time that no foot is.
    cadence: float  # strides a second

    def stances(self, leg: int) -> list[tuple[float, float]]:
        """When a foot lands and lifts, in strides. A stance that spans the end of the stride is cut in two."""
        edges = np.flatnonzero(np.diff(self.down[leg], prepend=False, append=False)) / BINS
        return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


class FootfallRecord(FootContacts):
    """The first creature's contacts over its last few strides."""

    def __init__(self, simulation: LandscapeSimulation) -> None:
        super().__init__(simulation)
        self._medium = simulation.medium
        self.samples = deque[
            tuple[float, ...]
        ]()  # Each is the stride's phase, the time, and whether each foot is down.

    def pattern(self) -> StridePattern | None:
        """None until it has taken a whole stride."""
        if not self.samples or (strides := int(self.samples[-1][0] - self.samples[0][0])) < 1:
            return None
        samples = np.array(self.samples)
        phases, times, last = samples[:, 0], samples[:, 1], samples[-1, 0]
        parts = np.floor(last * BINS) - np.arange(strides * BINS)
        seen = samples[np.searchsorted(phases, parts / BINS).clip(max=len(phases) - 1), 2:]
        shares = np.roll(seen[::-1].reshape(strides, BINS, -1).mean(0), int(parts[-1]), axis=0)
        seconds = times[-1] - np.interp(last - strides, phases, times)
        return StridePattern(shares.T >= 0.5, float(seen.mean()), float(1 - seen.any(1).mean()), strides / seconds)

    def _read(self) -> None:
        super()._read()
        phase, samples = float(self._feet.rig.mover.status["phase"]), self.samples
        if samples and phase == samples[-1][0]:
            samples.pop()
        elif samples and phase < samples[-1][0]:
            samples.clear()
        samples.append((phase, float(self._medium["time"][0]), *self.down))
        while len(samples) > 1 and phase - samples[1][0] > STRIDES_KEPT:
            samples.popleft()


def diagram_rows(body: World) -> dict[int, str]:
    """Each leg's name, by its row in the legs table. The left side comes first, from front to back."""
    legs = body[LEGS]
    order = np.argsort(legs["side"], kind="stable").tolist()
    return {leg: leg_name(body, legs[leg], "").strip().capitalize() or "Middle" for leg in order}
