"""What a part puts down when it grows: bones, joints, flesh and small rigid shapes, as plain rows.

A part grows once, as it stands on the creature's right. Mirror images are made from the rows afterwards.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from oe.arrays import Array
from oe.blueprint.ranges import Ranges, Span
from oe.geometry.frames import frame_along, length, vec

Colour = tuple[float, float, float]
NONE = -1
IVORY = (0.9, 0.86, 0.75)
ROUND = (1.0, 1.0)


class Role(IntEnum):
    SPINE = 0
    HEAD = 1
    LIMB = 2
    FOOT = 3


class Shape(IntEnum):
    """The rigid shapes that a fitting can have. Each runs along Y from 0 to 1, or is centred if it is round."""

    BALL = 0
    SPIKE = 1
    EYEBALL = 2
    LONG_BONE = 3
    VERTEBRA = 4
    SKULL = 5


class BoneRow(NamedTuple):
    part: int
    parent: int
    role: Role
    start: Array
    frame: Array
    length: float
    belly: Array
    along: float


class JointRow(NamedTuple):
    part: int
    owner: int
    number: int
    bone: int
    start: Array
    frame: Array
    spans: tuple[Span, Span, Span]


class LobeRow(NamedTuple):
    part: int
    parent: int
    blend: float
    seam: bool


class ConeRow(NamedTuple):
    part: int
    bone: int
    lobe: int
    start: Array
    frame: Array
    length: float
    radii: tuple[float, float]
    squash: tuple[float, float]


class PadRow(NamedTuple):
    part: int
    bone: int
    start: Array
    radius: float


class FittingRow(NamedTuple):
    part: int
    bone: int
    shape: Shape
    start: Array
    frame: Array
    size: Array
    bend: Array
    colour: Colour
    inner: bool


class Sketch:
    def __init__(self) -> None:
        self.part = 0  # The part that is growing now.
        self.bones: list[BoneRow] = []
        self.joints: list[JointRow] = []
        self.lobes: list[LobeRow] = []
        self.cones: list[ConeRow] = []
        self.pads: list[PadRow] = []
        self.fittings: list[FittingRow] = []

    def bone(self, parent: int, role: Role, start: Array, frame: Array, size: float, belly: Array) -> int:
        """`belly` is the direction in which the skin over this bone is pale."""
        along = 0.0
        if parent != NONE:
            above = self.bones[parent]
            along = above.along + float((start - above.start) @ above.frame[:, 1])
        self.bones.append(BoneRow(self.part, parent, role, start, frame, size, belly, along))
        return len(self.bones) - 1

    def joint(self, bone: int, ranges: Ranges, owner: int = 0, number: int = 0) -> None:
        """The joint at a bone's start. `owner` is the part that holds its ranges, if that is another."""
        row = self.bones[bone]
        self.joints.append(JointRow(self.part, owner or self.part, number, bone, row.start, row.frame, ranges.spans))

    def bare_joint(self, position: Array, frame: Array, ranges: Ranges) -> None:
        self.joints.append(JointRow(self.part, self.part, 0, NONE, position, frame, ranges.spans))

    def lobe(self, parent: int, blend: float, seam: bool = False) -> int:
        """A mass of flesh that is filleted into its parent lobe, over `blend` metres, and into no other."""
        self.lobes.append(LobeRow(self.part, parent, blend, seam))
        return len(self.lobes) - 1

    def flesh(
        self, bone: int, lobe: int, points: Array, radii: Array, across: Array, squash: tuple[float, float] = ROUND
    ) -> None:
        """A run of round cones through `points`. Their X axes, the first of `squash`, lie towards `across`."""
        for k in range(len(points) - 1):
            chord = points[k + 1] - points[k]
            ends = (radii[k], radii[k + 1])
            self.cones.append(
                ConeRow(self.part, bone, lobe, points[k], frame_along(chord, across), length(chord), ends, squash)
            )

    def pad(self, bone: int, centre: Array, radius: float) -> None:
        """A sphere that meets the ground in place of the bone's flesh."""
        self.pads.append(PadRow(self.part, bone, centre, radius))

    def fitting(
        self,
        bone: int,
        shape: Shape,
        start: Array,
        frame: Array,
        size: Array,
        colour: Colour,
        bend: Array | None = None,
        inner: bool = False,
    ) -> None:
        """A rigid shape on a bone. `bend` displaces its tip. An `inner` one shows only in the skeleton view."""
        curve = np.zeros(3) if bend is None else bend
        self.fittings.append(FittingRow(self.part, bone, shape, start, frame, size, curve, colour, inner))

    def ivory(self, bone: int, shape: Shape, start: Array, frame: Array, size: float, radius: float) -> None:
        """A piece of the drawn skeleton."""
        self.fitting(bone, shape, start, frame, vec(radius, size, radius), IVORY, inner=True)

    def strut(self, bone: int, start: Array, end: Array, radius: float) -> None:
        """A drawn long bone between two points."""
        self.ivory(bone, Shape.LONG_BONE, start, frame_along(end - start, vec(0, 0, 1)), length(end - start), radius)
