"""What food an animal can bring its mouth to, by how low and how high its own body reached in Bullet."""

from game.ecosystem.kernels.compiling import kernel
from oe.core.elements import LAND
from oe.core.vectors import Row

CROWN_BASE = 1 / 3  # A plant's leaves start at this share of its height.
CARCASS_TOP = 0.5  # A carcass lies this high, against the height of its centre when it stood.


@kernel
def reaches_down_to(animal: Row, body: Row, height: float) -> bool:
    """Whether an animal can bite this near to the ground. A swimmer or a flyer always can."""
    return bool(animal.element != LAND or body.lowest_bite * animal.scale <= height)


@kernel
def leaves_in_reach(animal: Row, body: Row, plant: Row) -> tuple[float, float]:
    """The heights between which it can bite a plant's crown. The second is no higher than the first if it cannot."""
    top = plant.grown * plant.height
    return max(CROWN_BASE * top, body.lowest_bite * animal.scale), min(top, animal.adult_highest_bite * animal.stature)


@kernel
def crown_share(animal: Row, body: Row, plant: Row) -> float:
    """The share of a plant's crown that an animal can reach. A swimmer or a flyer reaches it all."""
    low, high = leaves_in_reach(animal, body, plant)
    return float(
        max(high - low, 0.0) / ((1 - CROWN_BASE) * plant.grown * plant.height) if animal.element == LAND else 1.0
    )


@kernel
def fruit_in_reach(animal: Row, body: Row, plant: Row, kind: Row) -> float:
    """The joules of a plant's fruit that an animal can pick from the crown, or up from the ground."""
    within = reaches_down_to(animal, body, 0.0) or crown_share(animal, body, plant) > 0
    return float(plant.fruit * kind.fruits * within)


@kernel
def is_at_food(animal: Row, body: Row) -> bool:
    """On land, an animal gets nothing until it has brought its mouth to its food."""
    return bool(animal.chewing or animal.element != LAND or not body.gestures)
