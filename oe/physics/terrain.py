"""What a simulation needs of the place that its creatures are in. `land` and `host` each have a kind of it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from oe.core.arrays import Array, Table
from oe.core.schedule import System
from oe.core.world import World
from oe.physics.bullet_rig import BulletRig
from oe.physics.space import Space

HeightAt = Callable[[Array, Array], Array]  # The ground's heights, from X and Y.


class Terrain(Protocol):
    thermals: Array  # as a Landscape's
    iterations: int  # of Bullet's solver

    @property
    def spaces(self) -> Sequence[Space]: ...

    def heights_round(self, place: Array, creature: World) -> HeightAt:
        """The ground that a creature would find with its feet at `place`."""

    def prepare(self, creature: World) -> None:
        """Give a creature the rows that it needs here, before it joins the shared World."""

    def attach(self, world: World, entities: range, step: float) -> list[BulletRig]:
        """Put the newest creatures of the World into Bullet."""

    def detach(self, entity: int) -> None:
        """Remove whatever was kept for a creature besides its rig."""

    def refresh(self, entity: int) -> None:
        """Catch up with a creature that has been put somewhere else."""

    def bind(self, world: World, medium: Table) -> tuple[Array, list[System]]:
        """The height grids that kernels read, and the systems that keep the ground up with the creatures."""

    def stepping(self, rigs: Sequence[BulletRig], step: float) -> dict[str, list[System]]:
        """The systems that hand Bullet the forces of water and air, and step it: for "apply", and for "physics"."""

    def ray(self, entity: int, start: Array, way: Array, reach: float) -> float:
        """How far off a creature's range sensor finds the first solid, up to `reach` metres."""
