"""Stepping OE's own Bullet worlds, with both steps of a tick in one call where nothing comes between them.

Panda3D copies every pose to its node after each call, which is a seventh of a step's cost, and poses are read only once
a tick. Bullet reports a pose late by the part of a step that its clock has yet to gather, so the clock is kept all
but full.
"""

from collections.abc import Callable, Sequence

from oe.core.schedule import System
from oe.physics.bullet_rig import BulletRig
from oe.physics.space import Space

NEARLY_A_STEP = 0.999


class PairedSteps:
    def __init__(self) -> None:
        self._owed = False  # Whether the first step of this tick was put off.

    def systems(
        self, spaces: Sequence[Space], rigs: Sequence[BulletRig], step: float, is_watched: Callable[[], bool]
    ) -> list[System]:
        """For the physics stage. While `is_watched`, something acts or looks at every step, so each is taken alone."""
        worlds = [space.physics for space in spaces]
        for physics in worlds:
            physics.do_physics(0, 0)
            physics.do_physics(NEARLY_A_STEP * step, 1, step)

        def take(count: int) -> None:
            for rig in rigs:
                rig.apply_fluid_forces()
            for physics in worlds:
                physics.do_physics(count * step, count, step)

        def first() -> None:
            self._owed = not is_watched()
            if not self._owed:
                take(1)

        return [System(first, 2), System(lambda: take(1 + self._owed), 2, last=True)]
