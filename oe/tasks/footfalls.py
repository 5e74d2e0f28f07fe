"""When each foot is really on the ground, from Bullet's contacts, and the pattern that this makes over a stride."""

from collections import deque
from typing import NamedTuple

import numpy as np

from oe.analysis.naming import leg_name
from oe.body.components import LEGS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.sim.landscape import LandscapeSimulation

BINS, STRIDES_KEPT = 96, 3  # A pattern cuts the stride into this many parts, and is the mean of this many strides.


class FootContacts:
    """`down` says which of one creature's feet the ground pressed on, at the end of the last `period` seconds."""

    def __init__(self, simulation: LandscapeSimulation, entity: int = 0, period: float = 0.0) -> None:
        self._simulation, self._rig = simulation, simulation.rigs[entity]
        legs = simulation.world[LEGS][simulation.world.rows_of(LEGS, entity)]
        first, ends = int(self._rig.mover.build["first_link"]), legs[["tip_link", "foot_link"]].tolist()
        self._legs = {link - first: leg for leg, links in enumerate(ends) for link in links if link != NO_ROW}
        self.down = [False] * len(legs)
        if len(legs):  # Contacts are read straight after the step, since laying the ground again drops them.
            simulation.add_system("physics", self._read, period, last=True)

    def _read(self) -> None:
        touched = {self._legs.get(touch.link) for touch in self._rig.touches()}
        self.down = [leg in touched for leg in range(len(self.down))]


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
        phase, samples = float(self._rig.mover.status["phase"]), self.samples
        if samples and phase == samples[-1][0]:
            samples.pop()
        elif samples and phase < samples[-1][0]:
            samples.clear()
        samples.append((phase, float(self._simulation.medium["time"][0]), *self.down))
        while len(samples) > 1 and phase - samples[1][0] > STRIDES_KEPT:
            samples.popleft()


def diagram_rows(body: World) -> dict[int, str]:
    """Each leg's name, by its row in the legs table. The left side comes first, from front to back."""
    legs = body[LEGS]
    order = np.argsort(legs["side"], kind="stable").tolist()
    return {leg: leg_name(body, legs[leg]).capitalize() for leg in order}
