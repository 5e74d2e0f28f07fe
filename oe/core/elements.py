"""Where a creature moves: on land, in water or in the air. Files store the names, and tables the numbers."""

from typing import Literal

Element = Literal["land", "water", "air"]
ELEMENTS: tuple[Element, ...] = ("land", "water", "air")
LAND, WATER, AIR = range(len(ELEMENTS))
