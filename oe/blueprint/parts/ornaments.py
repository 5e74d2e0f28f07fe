"""Horns and ears: rigid things that stand out of the skin and are aimed by their tip."""

import math
from typing import Annotated, ClassVar, Self

import numpy as np

from oe.arrays import Array
from oe.blueprint.parameters import angle, colour, number, rgb, size
from oe.blueprint.parts.base import Handle, Part, Seated
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.sketch import Shape, Sketch
from oe.geometry.frames import about_x, about_y, length, unit, vec

EAR_OUTLINE = (0.5, 1.0, 0.8, 0.22)
EAR_THINNESS = 0.42
EAR_LINING = (0.33, 0.19, 0.17)


class Ornament(Seated, frozen=True, kw_only=True):
    length: Annotated[float, size("Length", "From its root to its tip.", "length")] = 0.14
    girth: Annotated[float, size("Girth", "Its greatest radius.", "girth")] = 0.025
    lean: Annotated[float, angle("Lean", "Backwards from standing straight up.", math.pi / 2)] = 0.3
    spread: Annotated[float, angle("Spread", "Outwards from standing straight up.")] = 0.0

    carries: ClassVar[bool] = False

    @property
    def frame(self) -> Array:
        frame: Array = about_y(self.spread) @ about_x(math.pi / 2 + self.lean)
        return frame

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed = super().seated(parent, rail, point)
        outward = rail.site(placed.at).frame @ placed.offset
        return placed.changed(spread=math.atan2(outward[0], outward[2] + 0.4))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        hint = "Drag: stretch and aim   Wheel: bulk"
        return [] if focus is None else [Handle("tip", rail.points[-1], hint, anchor=site.position)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        x, y, z = unit(target - site.position)
        lean = math.atan2(-y, math.hypot(x, z))
        return self.changed(length=length(target - site.position), lean=lean, spread=math.atan2(x, z))

    def axis(self, site: Site) -> Rail:
        points = np.array((site.position, site.position + self.frame[:, 1] * self.length))
        return straight_rail(points, self.frame, np.full((2, 3), self.girth), site.bone, site.lobe)


class Horn(Ornament, frozen=True, kw_only=True, tag="horn"):
    curve: Annotated[float, number("Curve", "", -1, 1, "How far it sweeps backwards.")] = 0.35
    width: Annotated[float, number("Width", "", 0.1, 2, "Its width against its girth. Small makes a plate.")] = 1.0
    tint: Annotated[str, colour("Colour", "The horn's colour.")] = "#e6dbbd"

    label: ClassVar[str] = "Horn"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        # Shear one way and bend back the other, so that the tip stays where it was dragged.
        bend = self.frame[:, 2] * self.curve * self.length
        sheared = self.frame.copy()
        sheared[:, 1] -= bend / self.length
        extent = vec(self.girth * self.width, self.length, self.girth)
        sketch.fitting(site.bone, Shape.SPIKE, site.position, sheared, extent, rgb(self.tint), bend)
        return self.axis(site)


class Ear(Ornament, frozen=True, kw_only=True, tag="ear"):
    label: ClassVar[str] = "Ear"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame = self.frame @ about_y(-0.7 * math.sin(self.spread))  # It opens forwards and a little outwards.
        points = site.position + np.outer((0, 0.42, 0.68, 1), frame[:, 1]) * self.length
        lobe = sketch.lobe(site.lobe, 0.5 * self.girth)
        sketch.flesh(site.bone, lobe, points, np.array(EAR_OUTLINE) * self.girth, frame[:, 0], (1.0, EAR_THINNESS))
        middle = site.position + frame[:, 1] * 0.53 * self.length - frame[:, 2] * 0.25 * self.girth
        lining = vec(0.58 * self.girth, 0.36 * self.length, 0.26 * self.girth)
        sketch.fitting(site.bone, Shape.BALL, middle, frame, lining, EAR_LINING)
        return self.axis(site)
