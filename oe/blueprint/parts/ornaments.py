"""Horns, teeth and ears: rigid things that stand out of the skin and are aimed by their tip."""

import math
from typing import Annotated, ClassVar, Self

import numpy as np

from oe.blueprint.parameters import angle, colour, number, rgb, size
from oe.blueprint.parts.base import Handle, Part, Seated
from oe.blueprint.parts.skeleton.block import Jaw
from oe.blueprint.parts.traits import Thumbnail, WeaponKind
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.sketch import Shape, Sketch
from oe.core.arrays import Array
from oe.geometry.frames import about_x, about_y, length, unit, vec

# An ear's outline: places along it, and its radius at each.
LEAF_EAR, ROUND_EAR = ((0, 0.42, 0.68, 1), (0.5, 1, 0.8, 0.22)), ((0, 0.45, 0.52, 0.6), (0.5, 0.97, 1, 0.97))
EAR_THINNESS = 0.42
SHARP_TOOTH = 3.0  # A tooth is sharp if it is this many times as long as its radius.


class Ornament(Seated, frozen=True, kw_only=True):
    length: Annotated[float, size("Length", "From its root to its tip.", "length")] = 0.14
    girth: Annotated[float, size("Girth", "Its greatest radius.", "girth")] = 0.025
    lean: Annotated[float, angle("Lean", "Backwards from standing straight up.", math.pi / 2)] = 0.3
    spread: Annotated[float, angle("Spread", "Outwards from standing straight up.")] = 0.0

    carries = False

    @property
    def frame(self) -> Array:
        frame: Array = about_y(self.spread) @ about_x(math.pi / 2 + self.lean)
        return frame

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed = super().seated(parent, rail, point)
        outward = rail.site(placed.at).frame @ placed.offset
        return placed.changed(spread=math.atan2(outward[0], outward[2] + 0.4))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        side = site.position + self.frame[:, 2] * 1.5 * self.girth
        tip = Handle("tip", rail.points[-1], "Drag: stretch and aim   Wheel: bulk", anchor=site.position)
        return [] if focus is None else [tip, Handle("girth", side, "Drag: girth", anchor=site.position, sliding=True)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "girth":
            return self.changed(girth=max(handle.reach_to(target) / 1.5, 0.01 * self.length))
        return self.aimed(target - site.position).changed(length=length(target - site.position))

    def rotated(self, rotation: Array) -> Self:
        return self.aimed(rotation @ self.frame[:, 1])

    def aimed(self, direction: Array) -> Self:
        x, y, z = unit(direction)
        return self.changed(lean=math.atan2(-y, math.hypot(x, z)), spread=math.atan2(x, z))

    def axis(self, site: Site) -> Rail:
        points = np.array((site.position, site.position + self.frame[:, 1] * self.length))
        return straight_rail(points, self.frame, np.full((2, 3), self.girth), site.bone, site.lobe)


class Horn(Ornament, frozen=True, kw_only=True, tag="horn"):
    curve: Annotated[float, number("Curve", "", -1, 1, "How far it sweeps backwards.")] = 0.35
    width: Annotated[float, number("Width", "", 0.1, 2, "Its width against its girth. Small makes a plate.")] = 1.0
    tint: Annotated[str, colour("Colour", "The horn's colour.")] = "#e6dbbd"

    label = "Horn"
    weapon: ClassVar[WeaponKind] = "horns"
    takes_mesh = True
    mutates_shape = True
    sprouts_as_ornament = True

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        # Shear one way and bend back the other, so that the tip stays where it was dragged.
        bend = self.frame[:, 2] * self.curve * self.length
        sheared = self.frame.copy()
        sheared[:, 1] -= bend / self.length
        extent = vec(self.girth * self.width, self.length, self.girth)
        sketch.fitting(site.bone, Shape.SPIKE, site.position, sheared, extent, rgb(self.tint), bend)
        rail, radius = self.axis(site), 0.8 * self.girth * min(self.width, 1) ** 0.5
        sketch.keratin(site.bone, site.lobe, site.position, rail.site(0.9).position, (radius, 0.2 * radius))
        return rail

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        middle = rail.site(0.5).position
        arch = Handle("curve", middle - self.frame[:, 2] * self.curve * self.length / 4, "Drag: curve", anchor=middle)
        return [] if focus is None else [*super().handles(site, rail, focus), arch]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "curve":
            return self.changed(curve=-4 * (target - site.position) @ self.frame[:, 2] / self.length)
        return super().dragged(handle, target, site)


class Tooth(Horn, frozen=True, kw_only=True, tag="tooth"):
    """A tooth. A row of teeth is one tooth with repeated symmetry."""

    label = "Tooth"
    weapon = "teeth"
    thumbnail = Thumbnail("jaw")

    @property
    def has_meat_teeth(self) -> bool:
        """Whether this is a row of sharp teeth. A lone pair is not, since tusks and gnawing teeth are long too."""
        return self.symmetry != "bilateral" and self.length > SHARP_TOOTH * self.girth

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed, on_jaw = super().seated(parent, rail, point), isinstance(parent, Jaw)
        upwards = on_jaw or placed.offset_z > 0.3  # Towards the other jaw, unless that would bury it.
        return placed.aimed(rail.site(placed.at).frame[:, 2] * (1 if upwards else -1))


class Ear(Ornament, frozen=True, kw_only=True, tag="ear"):
    facing: Annotated[float, angle("Facing", "Turns its opening, about its own length.")] = 0.0
    lining: Annotated[str, colour("Lining", "The colour inside it.")] = "#6b4038"
    roundness: Annotated[float, number("Roundness", "", 0, 1, "From a pointed leaf (0) to a thin disc (1).")] = 0.0

    label = "Ear"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame = self.frame @ about_y(self.facing - 0.7 * math.sin(self.spread))  # forwards and a little outwards
        leaf, disc, share = np.array(LEAF_EAR), np.array(ROUND_EAR), self.roundness
        along, radii = leaf + (disc - leaf) * share
        thinness = EAR_THINNESS * (1 - 0.62 * share)
        lobe = sketch.lobe(site.lobe, 1.2 * thinness * self.girth)
        points = site.position + np.outer(along, frame[:, 1]) * self.length
        sketch.flesh(site.bone, lobe, points, radii * self.girth, frame[:, 0], (1.0, thinness))
        middle = site.position + frame[:, 1] * 0.53 * self.length - frame[:, 2] * 0.6 * thinness * self.girth
        lining_length = max(0.36 * self.length, 0.8 * share * self.girth)
        lining = vec((0.58 + 0.2 * share) * self.girth, lining_length, 0.62 * thinness * self.girth)
        sketch.fitting(site.bone, Shape.BALL, middle, frame, lining, rgb(self.lining))
        return self.axis(site)
