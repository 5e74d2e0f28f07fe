"""A sting and a club. They go anywhere, and are swung hardest on the end of a tail."""

import math
from typing import Annotated, ClassVar, Self

import numpy as np

from oe.blueprint.parameters import colour, number, rgb
from oe.blueprint.parts.base import Part
from oe.blueprint.parts.ornaments import Ornament
from oe.blueprint.parts.traits import Thumbnail, WeaponKind
from oe.blueprint.rails import Rail, Site
from oe.blueprint.sketch import Shape, Sketch
from oe.core.arrays import Array
from oe.geometry.frames import about_x, about_y, length, vec

NEAR_END = 0.12  # A drop this near either end of its parent lands on that end, and points along it.
BULB = 0.55  # The share of a sting's length that is its venom sac.


class TailWeapon(Ornament, frozen=True, kw_only=True):
    thumbnail = Thumbnail("back")
    mutates_shape = True

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed = super().seated(parent, rail, point)
        if NEAR_END < placed.at < 1 - NEAR_END:
            return placed
        end = float(round(placed.at))
        outward = rail.site(end).position - rail.site(abs(end - NEAR_END)).position
        return self.seated_at(parent, end, np.zeros(3)).aimed(outward) if length(outward) else placed

    def _core(self, site: Site, sketch: Sketch, span: tuple[float, float], radii: tuple[float, float]) -> None:
        """Its mass, which also collides, between two shares of its length."""
        root, tip = (site.position + self.frame[:, 1] * share * self.length for share in span)
        sketch.keratin(site.bone, site.lobe, root, tip, radii)
        sketch.cones[-1] = sketch.cones[-1]._replace(solid=True)


class Sting(TailWeapon, frozen=True, kw_only=True, tag="sting"):
    curve: Annotated[float, number("Curve", "", -1, 1, "How far its needle hooks.")] = 0.5
    tint: Annotated[str, colour("Colour", "The colour of its venom sac.")] = "#c8862c"
    needle: Annotated[str, colour("Needle", "The colour of its point.")] = "#2a1614"

    label = "Sting"
    weapon: ClassVar[WeaponKind] = "sting"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, along = self.frame, self.frame[:, 1] * self.length
        collar, sac = vec(0.7, 0.45, 0.7) * self.girth, vec(self.girth, BULB * self.length / 2, self.girth)
        sketch.fitting(site.bone, Shape.BALL, site.position, frame, collar, rgb(self.needle))
        sketch.fitting(site.bone, Shape.BALL, site.position + along * BULB / 2, frame, sac, rgb(self.tint))
        point, hook = vec(0.55 * self.girth, (1.1 - BULB) * self.length, 0.55 * self.girth), -frame[:, 2] * self.curve
        root, bend = site.position + along * (BULB - 0.1), hook * 0.5 * self.length
        sketch.fitting(site.bone, Shape.SPIKE, root, frame, point, rgb(self.needle), bend)
        self._core(site, sketch, (BULB / 2, 0.9), (0.8 * self.girth, 0.25 * self.girth))
        return self.axis(site)


class Club(TailWeapon, frozen=True, kw_only=True, tag="club"):
    knobs: Annotated[int, number("Knobs", "", 1, 12, "How many blunt spikes stand round it.")] = 6
    tint: Annotated[str, colour("Colour", "The colour of its bone.")] = "#9a8a6a"
    knob_tint: Annotated[str, colour("Knob colour", "The colour of its spikes.")] = "#e6dbbd"

    label = "Club"
    weapon: ClassVar[WeaponKind] = "club"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, middle = self.frame, site.position + self.frame[:, 1] * 0.35 * self.length
        sketch.fitting(
            site.bone, Shape.BALL, middle, frame, vec(self.girth, self.length / 2, self.girth), rgb(self.tint)
        )
        knob = vec(0.4, 0.9, 0.4) * self.girth
        for k in range(self.knobs):
            outward = frame @ about_y(math.tau * (k + 0.5) / self.knobs) @ about_x(1.3)
            root = middle + outward[:, 1] * 0.75 * self.girth
            sketch.fitting(site.bone, Shape.SPIKE, root, outward, knob, rgb(self.knob_tint))
        end = vec(0.4 * self.girth, 0.3 * self.length, 0.4 * self.girth)
        sketch.fitting(
            site.bone, Shape.SPIKE, middle + frame[:, 1] * 0.35 * self.length, frame, end, rgb(self.knob_tint)
        )
        self._core(site, sketch, (0.25, 0.45), (0.9 * self.girth, 0.9 * self.girth))
        return self.axis(site)
