"""Blocks, of which skulls, girdles and shoulder blades are built, and jaws, which are blocks that open."""

import math
from typing import Annotated, ClassVar, NamedTuple, Self

import numpy as np

from oe.blueprint.parameters import angle, colour, number, option, rgb, size
from oe.blueprint.parts.base import Handle, Headed, Seated, Symmetry, box_corners
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import BONY, IVORY, Role, Shape, Sketch, Skinning
from oe.core.arrays import Array
from oe.geometry import frames
from oe.geometry.frames import about_x, about_y, vec

BEHIND = 0.25  # The share of its length that lies behind its seat.
SQUAREST = 0.8
BONE_SHARE = 0.86  # of the block, inside its skin
ROUND_END, SQUARE_END = 0.42, 0.16  # The depth of each end's curve, as a share of the length.


class _Pose(NamedTuple):
    """The position, axes and width with which a block is grown."""

    seat: Array
    frame: Array
    width: float


class Block(Headed, Seated, frozen=True, kw_only=True, tag="block"):
    length: Annotated[float, size("Length", "From back to front.", "girth")] = 0.3
    height: Annotated[float, size("Height", "From bottom to top, at the back.", "girth")] = 0.22
    width: Annotated[float, size("Width", "From side to side, at the back.", "girth")] = 0.22
    taper: Annotated[float, number("Taper", "", 0.1, 2, "Its size at the front, against that at the back.")] = 0.8
    twist: Annotated[float, angle("Twist", "Of the front against the back.", math.pi / 2)] = 0.0
    morph: Annotated[float, number("Morph", "", 0, 1, "From round (0) to square (1).")] = 0.4
    heading: Annotated[float, angle("Heading", "Outwards from facing straight ahead.")] = 0.0
    pitch: Annotated[float, angle("Pitch", "Upwards from level.")] = 0.0
    roll: Annotated[float, angle("Roll", "About its own length.")] = 0.0
    bare: Annotated[bool, option("Bare", "Leave it without skin, like a beak or a shield.")] = False
    tint: Annotated[str, colour("Bare colour", "Its colour when it is bare.")] = "#e0b050"
    ranges: Ranges = even_ranges(30, 15, 35).changed(fused=True)

    label = "Block"
    is_skull = True
    mutates_shape = True
    thumbnail = Thumbnail("front", pair=True)
    depth = 0.7
    end_snap = 0.1
    role: ClassVar[Role] = Role.HEAD

    @property
    def is_bare(self) -> bool:
        return self.bare

    def pose(self, site: Site) -> _Pose:
        return _Pose(site.position, self.frame, self.width)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        seat, frame, width = self.pose(site)
        bone = sketch.bone(site.bone, self.role, seat, frame, (1 - BEHIND) * self.length, -frame[:, 2])
        self.hinge(sketch, bone)
        cap = self.length * (ROUND_END + (SQUARE_END - ROUND_END) * self.morph) * 2 / (1 + self.taper)
        cap = min(cap, 0.5 * max(width, self.height), 0.45 * self.length / max(self.taper, 1))
        caps = np.array((cap, cap * self.taper))
        reach = np.array((cap - BEHIND * self.length, (1 - BEHIND) * self.length - caps[1]))
        shell = Skinning.HARD if self.bare else Skinning.OWN if self.role == Role.JAW else Skinning.PARENTS
        lobe = sketch.lobe(site.lobe, 0.22 * min(width, self.height), shell=shell)
        squash, warp = (width / 2 / cap, self.height / 2 / cap), (0.0, SQUAREST * self.morph, self.twist, 0.0)
        sketch.flesh(bone, lobe, seat + np.outer(reach, frame[:, 1]), caps, frame[:, 0], squash, warp, BONY)

        share = 1.0 if self.bare else BONE_SHARE
        box = vec(width / 2, self.length, self.height / 2) * share
        start = seat + frame[:, 1] * self.length * ((1 - share) / 2 - BEHIND)
        form = (round(self.morph, 2), round(self.twist, 2), round(self.taper, 2))
        tint = rgb(self.tint) if self.bare else IVORY
        sketch.fitting(bone, Shape.BLOCK, start, frame, box, tint, inner=not self.bare, form=form)

        at = np.linspace(0, 1, 3)
        points = seat + np.outer(np.interp(at, (0, 1), reach), frame[:, 1])
        radii = np.outer(1 + (self.taper - 1) * at, (width / 2, cap, self.height / 2))
        return Rail(at, points, np.array([frame @ about_y(self.twist * t) for t in at]), radii, (bone, bone), lobe)

    def hinge(self, sketch: Sketch, bone: int) -> None:
        sketch.joint(bone, self.ranges)

    def selection_box(self, site: Site) -> Array:
        seat, frame, width = self.pose(site)
        low = vec(-width / 2, -BEHIND * self.length, -self.height / 2)
        return box_corners(seat, frame, low, low + vec(width, self.length, self.height))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        if focus is None:
            return []
        seat, frame, width = self.pose(site)
        (out, ahead, up), front = frame.T, seat + frame[:, 1] * (1 - BEHIND) * self.length
        back, corner = seat - ahead * BEHIND * self.length, (out * width + up * self.height) / 2
        return [
            Handle("tip", front, "Drag: stretch and angle it   Wheel: size"),
            Handle("height", seat + up * self.height / 2, "Drag: height", anchor=seat, sliding=True),
            Handle("width", seat + out * width / 2, "Drag: width", anchor=seat, sliding=True),
            Handle("taper", front + up * self.taper * self.height / 2, "Drag: taper", anchor=front, sliding=True),
            Handle(
                "morph",
                back + corner * (0.7 + 0.5 * self.morph),
                "Drag: morph, from round to square",
                anchor=back,
                sliding=True,
            ),
            Handle("twist", front - frame @ about_y(self.twist)[:, 2] * 0.7 * self.height, "Drag: twist", anchor=front),
        ]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        seat, frame, width = self.pose(site)
        match handle.name:
            case "height":
                return self.changed(height=max(2 * handle.reach_to(target), 0.03 * self.length))
            case "width":
                return self.changed(width=max(2 * handle.reach_to(target) * self.width / width, 0.03 * self.length))
            case "taper":
                return self.changed(taper=2 * handle.reach_to(target) / self.height)
            case "morph":
                return self.changed(morph=(2 * handle.reach_to(target) / math.hypot(width, self.height) - 0.7) / 0.5)
            case "twist":
                x, _, z = frame.T @ (target - handle.anchor)
                return self.changed(twist=math.atan2(-x, -z))
        reach = target - seat
        turn = frames.turned_to(frame, frames.unit(reach)) @ frame.T
        return self.rotated(turn).changed(length=max(frames.length(reach) / (1 - BEHIND), 0.1 * self.height))


class Jaw(Block, frozen=True, kw_only=True, tag="jaw"):
    """A block that hinges at its seat, and opens about X as far as the low stop of its range."""

    pieces: Annotated[
        int, number("Pieces", "", 1, 8, "1 is whole, 2 is split down the middle, and more make a ring.")
    ] = 1
    gape: Annotated[float, number("Open", "rad", 0, 1.2, "How far it hangs open at rest.")] = 0.0
    ranges: Ranges = Ranges(x=(-0.6, 0.0))

    label = "Jaw"
    can_bite = True
    end_snap = 0.0
    role = Role.JAW

    @property
    def pattern(self) -> tuple[Symmetry, int]:
        return ("radial", self.pieces) if self.pieces > 2 else super().pattern

    def pose(self, site: Site) -> _Pose:
        frame = self.frame
        if self.pieces == 2:  # One half, beside the centre line, which opens outwards as well as down.
            position = site.position + frame[:, 0] * 0.27 * self.width
            return _Pose(position, frame @ about_y(-0.5) @ about_x(-self.gape), 0.5 * self.width)
        return _Pose(site.position, frame @ about_x(-self.gape), self.width * min(1, 2.6 / self.pieces))

    def hinge(self, sketch: Sketch, bone: int) -> None:
        super().hinge(sketch, bone)
        sketch.update_bone(bone, gape=self.ranges.spans[0][0])

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        if focus is None:
            return []
        seat, frame, _ = self.pose(site)
        chin = seat + frame[:, 1] * 0.5 * self.length
        gape = Handle("gape", chin, "Drag: open or close the jaw", planar=True, anchor=seat)
        return [*super().handles(site, rail, focus), gape]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name != "gape":
            return super().dragged(handle, target, site)
        _, y, z = self.frame.T @ (target - site.position)
        return self.changed(gape=math.atan2(-z, y))
