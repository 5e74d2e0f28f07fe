"""The shapes of leaves and of flowers, without their sizes."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from oe.blueprint.parameters import Record, colour, number, option

MOST_CORNERS, LEAST_AREA = 160, 0.004
Corner = tuple[Annotated[float, Meta(ge=-1, le=1)], Annotated[float, Meta(ge=0, le=1)]]
Fruit = Literal["berry", "cherry", "apple", "hip", "pod", "capsule", "nut", "gourd", "grapes", "seed head", "cone"]
Cluster = Literal["single", "spike", "ball", "umbel", "hanging"]
OVAL = (
    (0.0, 0.0), (0.16, 0.12), (0.26, 0.3), (0.28, 0.48), (0.22, 0.7), (0.1, 0.88),
    (0.0, 1.0), (-0.1, 0.88), (-0.22, 0.7), (-0.28, 0.48), (-0.26, 0.3), (-0.16, 0.12),
)  # fmt: skip


class Leaf(Record, frozen=True, kw_only=True):
    # Across and along, in its length. Its stalk is at (0, 0).
    outline: Annotated[tuple[Corner, ...], Meta(min_length=3, max_length=MOST_CORNERS)] = OVAL
    tint: Annotated[str, colour("Colour", "Most leaves' colour.")] = "#4f8f34"
    fringe: Annotated[str, colour("Second", "The colour of their tips, and of some whole leaves.")] = "#86b440"
    fold: Annotated[float, number("Fold", "%", 0, 1, "How far it is folded along its rib.")] = 0.3
    arch: Annotated[float, number("Arch", "%", 0, 1, "How far it curves over towards its tip.")] = 0.25

    def __post_init__(self) -> None:
        if self.area < LEAST_AREA:
            raise ValueError("The leaf's outline encloses no area, or crosses itself")

    @property
    def area(self) -> float:
        """The area of a leaf of length 1."""
        x, y = np.array(self.outline).T
        return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)

    @property
    def half_width(self) -> float:
        return max(abs(x) for x, _ in self.outline)


class Bloom(Record, frozen=True, kw_only=True):
    petals: Annotated[int, number("Petals", "", 3, 24, "In each ring.")] = 5
    rings: Annotated[int, number("Rings", "", 1, 4, "Of petals, each within the last.")] = 1
    breadth: Annotated[float, number("Breadth", "%", 0.05, 1, "Of a petal, against its length.")] = 0.6
    point: Annotated[float, number("Point", "%", 0, 1, "From round petals to pointed ones.")] = 0.2
    opening: Annotated[float, number("Opening", "rad", 0.05, 2.2, "From a bud, to flat at 90°, to swept back.")] = 1.2
    curl: Annotated[float, number("Curl", "rad", -2, 2.6, "How far petals turn inwards or outwards.")] = 0.2
    fused: Annotated[bool, option("Fused", "Join the petals into a bell or a trumpet.")] = False
    lip: Annotated[float, number("Lip", "%", 0, 1, "How much larger the lowest petal is, as in an orchid.")] = 0.0
    eye: Annotated[float, number("Eye", "%", 0, 0.7, "The disc in its middle.")] = 0.15
    stamens: Annotated[int, number("Stamens", "", 0, 12, "How many stand out of it.")] = 0
    cluster: Annotated[Cluster, option("Cluster", "One flower, or many small ones.")] = "single"
    tint: Annotated[str, colour("Colour", "The petals' colour.")] = "#f4b8cc"
    throat: Annotated[str, colour("Throat", "Their colour near the middle.")] = "#e87898"
    heart: Annotated[str, colour("Heart", "The colour of its eye and stamens.")] = "#f0c838"
    fruits: Annotated[tuple[Fruit, ...], Meta(min_length=1, max_length=6)] = ("cherry", "apple")  # that suit it
    fruit: Annotated[int, Meta(ge=0, le=5)] = 0  # Which of those it bears.
    ripe: Annotated[float, number("Ripe", "%", 0, 1, "The share of its flowers that have ripened into fruit.")] = 0.0
    peel: Annotated[str, colour("Peel", "The fruit's colour.")] = "#c02830"

    @property
    def bears(self) -> Fruit:
        return self.fruits[self.fruit % len(self.fruits)]
