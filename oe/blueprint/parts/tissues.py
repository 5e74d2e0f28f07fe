"""Muscle that a player adds between two points, and places where fat gathers."""

import math
from typing import Annotated, Self

import numpy as np

from oe.blueprint.parameters import number, size
from oe.blueprint.parts.base import Part, Seated, Spanning
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.sketch import Sketch
from oe.core.arrays import Array

# The share of flesh that is muscle, until the player grows or shrinks it. A trunk's organs then take some of it.
LIMB_MUSCLE, TRUNK_MUSCLE, WORM_MUSCLE, SHELL_MUSCLE = 0.75, 0.65, 0.85, 0.65
STRAP_GIRTH = 0.45  # A new added muscle's, against the radius of the thinner part that it joins.
Muscle = Annotated[float, number("Muscle", "", 0.1, 3, "How much muscle it has, against the usual.")]
Tendon = Annotated[
    float, number("Tendon", "", 0, 4, "In a leg: its springy tendon, against the usual. More leaves less muscle.")
]


def muscle_swelling(amount: Array, usual_share: float) -> tuple[Array, Array]:
    """For an amount of muscle: the factor on the flesh's radius, and the share of that flesh which is muscle."""
    area = 1 + usual_share * (amount - 1)
    return np.sqrt(area), usual_share * amount / area


class Strap(Spanning, frozen=True, kw_only=True, tag="muscle"):
    girth: Annotated[float, size("Girth", "The radius of its belly.", "girth")] = 0.04

    label = "Muscle"
    depth = 0.8

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        sketch.muscle_origin(site.bone, site.position)
        return super().grow(site, sketch)

    def sized_for(self, radii: Array) -> Self:
        return self.changed(girth=STRAP_GIRTH * radii.min())

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        return self.bulked(factor**0.5, 0.5)


class Fat(Seated, frozen=True, kw_only=True, tag="fat"):
    """One dab of the fat brush. Its sizes are shares of the radius of the flesh under it."""

    spread: Annotated[float, number("Spread", "", 0.2, 1.6, "How far it reaches over the skin.")] = 1.3
    thickness: Annotated[float, number("Thickness", "", 0.01, 1, "How deep it is when full.")] = 0.2

    label = "Fat"
    moves_to_forks = False
    can_be_boxed = False
    carries = False
    has_surface = False
    depth = 1.0

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        return super().seated(parent, rail, rail.skin_near(point))

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        radius = math.sqrt(site.radii[0] * site.radii[2])
        sketch.depot(site.bone, site.position, self.spread * radius, self.thickness * radius)
        return point_rail(site, np.eye(3), radius)
