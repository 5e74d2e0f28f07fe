"""What a part puts down when it grows: bones, joints, flesh and small rigid shapes, as plain rows.

A part grows once, as it stands on the creature's right. Mirror images are made from the rows afterwards.
"""

from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from oe.blueprint.ranges import WIDEST, Ranges
from oe.core.arrays import Array
from oe.geometry.frames import frame_along, length, vec

Colour = tuple[float, float, float]
NONE = -1
IVORY = (0.9, 0.86, 0.75)
ROUND, PLAIN = (1.0, 1.0), (0.0, 0.0, 0.0)
STRAIGHT, UP = vec(0, 0, 0), vec(0, 0, 1)
Triple = tuple[float, float, float]
Warp = tuple[float, float, float, float]
# Densities in kg/m3. Muscle's and fat's are measured. The others are estimates: a trunk holds air, and a skull bone.
MUSCLE, TRUNK, BONY, KERATIN, FAT = 1060.0, 980.0, 1200.0, 1300.0, 900.0


class Role(IntEnum):
    SPINE = 0
    HEAD = 1
    LIMB = 2
    FOOT = 3
    HAND = 4
    JAW = 5
    TENTACLE = 6
    WING = 7
    FIN = 8


class Tissue(IntEnum):
    """How a bone has muscle."""

    BARE = 0
    WRAPPED = 1
    FILLED = 2  # A wormacle is muscle all through.
    SHELLED = 3  # An arthropod's is inside its segment.


class Web(IntEnum):
    """What a thin sheet is made of."""

    FEATHER = 0
    COVERT = 1  # A small feather over the roots of the large ones.
    SKIN = 2
    FILM = 3
    RAYED = 4
    FLESH = 5


class Skinning(IntEnum):
    """Which skin mesh a lobe of flesh belongs to."""

    PARENTS = 0
    OWN = 1  # A skin of its own, so that it can move away: a jaw.
    HARD = 2  # No skin. A fitting, or fractal flesh, draws it.


class Shape(IntEnum):
    """The rigid shapes that a fitting can have. Each runs along Y from 0 to 1, or is centred if it is round."""

    BALL = 0
    SPIKE = 1
    EYEBALL = 2  # Its form is its pupil, and whether it has lids.
    LONG_BONE = 3
    VERTEBRA = 4
    SKULL = 5
    RIB = 6  # Its form is how far it wraps.
    RING = 7
    CUP = 8
    HOOF = 9
    BLOCK = 10  # Its form is its squareness, twist and taper.
    SEGMENT = 11  # Its form is its place in the palette.
    DETAIL = 12  # Its form is its place among the details, and 0 for its body or 1 for its accents.
    LINK = 13  # Its form is its place among the links' forms plus half its length, its width and its height, up to 1.
    MODEL = 14  # A mod's mesh. This is its placeholder.


class BoneRow(NamedTuple):
    part: int
    parent: int
    role: Role
    start: Array
    frame: Array
    length: float
    belly: Array
    along: float
    grasps: bool = False
    gape: float = 0.0
    wag: int = 0
    wag_at: float = 0.0
    friction: float = 1.0
    fold: float = 0.0
    tissue: Tissue = Tissue.BARE
    brawn: float = 0.0
    core: float = 0.0
    tendon: float = 1.0


class JointRow(NamedTuple):
    part: int
    owner: int
    number: int
    bone: int
    start: Array
    frame: Array
    spans: Array
    stiffness: float
    lever: float = 1.0


class LobeRow(NamedTuple):
    part: int
    parent: int
    blend: float
    seam: bool
    shell: Skinning


class ConeRow(NamedTuple):
    part: int
    bone: int
    lobe: int
    start: Array
    frame: Array
    length: float
    radii: tuple[float, float]
    squash: tuple[float, float]
    warp: Warp
    density: float
    solid: bool = False


class FleshRow(NamedTuple):
    part: int
    bone: int
    start: Array
    frame: Array
    length: float
    radii: tuple[float, float]
    squash: tuple[float, float]
    roughness: float
    seed: int
    own: int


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
    form: Triple
    coated: bool = False


class WebRow(NamedTuple):
    part: int
    bone: int
    other: int
    corners: Array
    normal: Array
    kind: Web
    colours: tuple[Colour, Colour]
    lifts: bool


class SpotRow(NamedTuple):
    part: int
    bone: int
    start: Array


class OrganRow(NamedTuple):
    part: int
    bone: int
    start: Array
    frame: Array
    room: Array
    normal: Array


class DepotRow(NamedTuple):
    part: int
    bone: int
    start: Array
    radius: float
    thickness: float
    brood: bool


class BlockRow(NamedTuple):
    part: int
    bone: int
    form: int
    start: Array
    frame: Array
    half_size: Array
    mass: float
    volume: float


class SensorRow(NamedTuple):
    part: int
    bone: int
    sense: int
    start: Array
    normal: Array
    reach: float
    field: float


class Sketch:
    def __init__(self) -> None:
        self.part = 0  # The part that is growing now.
        self.bones: list[BoneRow] = []
        self.joints: list[JointRow] = []
        self.lobes: list[LobeRow] = []
        self.cones: list[ConeRow] = []
        self.fleshes: list[FleshRow] = []
        self.fittings: list[FittingRow] = []
        self.webs: list[WebRow] = []
        self.spots: list[SpotRow] = []
        self.organs: list[OrganRow] = []
        self.depots: list[DepotRow] = []
        self.blocks: list[BlockRow] = []
        self.sensors: list[SensorRow] = []
        self.drawn_at: dict[int, Array] = {}  # Where a bone is drawn, if that is not at its start.
        self._tables: tuple[list[Any], ...] = (
            *(self.bones, self.lobes, self.joints, self.cones, self.fleshes, self.fittings),
            *(self.webs, self.spots, self.organs, self.depots, self.blocks, self.sensors),
        )

    def row_counts(self) -> tuple[int, ...]:
        """How many rows there are of each kind, starting with bones and lobes."""
        return tuple(map(len, self._tables))

    def take_rows(self, other: "Sketch", firsts: tuple[int, ...], ends: tuple[int, ...]) -> None:
        """Add the rows that another sketch gained between two of its `row_counts`."""
        for own, rows, first, end in zip(self._tables, other._tables, firsts, ends, strict=True):
            if first < end:
                own += rows[first:end]
        for bone in range(firsts[0], ends[0]):
            if bone in other.drawn_at:
                self.drawn_at[bone] = other.drawn_at[bone]

    def bone(
        self, parent: int, role: Role, start: Array, frame: Array, size: float, belly: Array, **columns: Any
    ) -> int:
        """Add a bone, and return its row. `belly` is the direction in which the skin over the bone is pale."""
        along = 0.0
        if parent != NONE:
            above = self.bones[parent]
            along = above.along + float((start - above.start).dot(above.frame[:, 1]))
        self.bones.append(BoneRow(self.part, parent, role, start, frame, size, belly, along, **columns))
        return len(self.bones) - 1

    def update_bone(self, bone: int, **columns: Any) -> None:
        self.bones[bone] = self.bones[bone]._replace(**columns)

    def joint(self, bone: int, ranges: Ranges, owner: int = 0, number: int = 0, stiffer: float = 0.0) -> None:
        """Add the joint at a bone's start. `owner` is the part that holds its ranges, if that is another part."""
        row, stiffness = self.bones[bone], min(max(ranges.stiffness + stiffer, -1.0), 1.0)
        owner, spans = owner or self.part, _spans(ranges, float(stiffness))
        joint = JointRow(self.part, owner, number, bone, row.start, row.frame, spans, stiffness, ranges.lever)
        self.joints.append(joint)

    def bare_joint(self, position: Array, frame: Array, ranges: Ranges) -> None:
        self.joints.append(JointRow(self.part, self.part, 0, NONE, position, frame, _spans(ranges, 0.0), 0.0))

    def lobe(self, parent: int, blend: float, seam: bool = False, shell: Skinning = Skinning.PARENTS) -> int:
        """Add a lobe: a mass of flesh that blends into its parent lobe over `blend` metres, and into no other."""
        self.lobes.append(LobeRow(self.part, parent, blend, seam, shell))
        return len(self.lobes) - 1

    def flesh(
        self,
        bone: int,
        lobe: int,
        points: Array,
        radii: Array,
        across: Array,
        squash: tuple[float, float] = ROUND,
        warp: Warp = (0.0, 0.0, 0.0, 0.0),
        density: float = MUSCLE,
    ) -> None:
        """Add a run of round cones through `points`. Their X axes, the first of `squash`, lie towards `across`."""
        for start, chord, ends in zip(points, points[1:] - points[:-1], pairwise(radii.tolist()), strict=False):
            frame = frame_along(chord, across)
            cone = ConeRow(self.part, bone, lobe, start, frame, length(chord), ends, squash, warp, density)
            self.cones.append(cone)

    def keratin(self, bone: int, lobe: int, root: Array, tip: Array, radii: tuple[float, float]) -> None:
        """Add the mass and volume of a hard thing that a fitting draws, such as a claw."""
        hard = self.lobe(lobe, 0.0, shell=Skinning.HARD)
        self.flesh(bone, hard, np.array((root, tip)), np.array(radii), vec(1, 0, 0), density=KERATIN)

    def fitting(
        self,
        bone: int,
        shape: Shape,
        start: Array,
        frame: Array,
        size: Array,
        colour: Colour = IVORY,
        bend: Array | None = None,
        inner: bool = False,
        form: Triple = PLAIN,
    ) -> None:
        """Add a rigid shape to a bone. `bend` displaces its tip. An `inner` one shows only in the skeleton view."""
        curve = STRAIGHT if bend is None else bend
        self.fittings.append(FittingRow(self.part, bone, shape, start, frame, size, curve, colour, inner, form))

    def web(
        self,
        bone: int,
        other: int,
        corners: Array,
        normal: Array,
        kind: Web,
        colours: tuple[Colour, Colour],
        lifts: bool,
    ) -> None:
        """Add a thin sheet between a ray on `bone` and one on `other`. `corners` is each ray's root and tip."""
        self.webs.append(WebRow(self.part, bone, other, corners, normal, kind, colours, lifts))

    def muscle_origin(self, bone: int, position: Array) -> None:
        """Record where an added muscle starts."""
        self.spots.append(SpotRow(self.part, bone, position))

    def organ(self, bone: int, position: Array, frame: Array, room: Array, outward: Array) -> None:
        """Add an organ's place. `room` is the radius of the flesh round the organ, along each axis of `frame`."""
        self.organs.append(OrganRow(self.part, bone, position, frame, room, outward))

    def depot(self, bone: int, position: Array, radius: float, thickness: float, brood: bool = False) -> None:
        """Add a patch of skin that swells, with fat or over a brood."""
        self.depots.append(DepotRow(self.part, bone, position, radius, thickness, brood))

    def block(self, bone: int, form: int, centre: Array, frame: Array, half: Array, mass: float, volume: float) -> None:
        """Record the exact shape and mass of a bone that is a rigid link."""
        self.blocks.append(BlockRow(self.part, bone, form, centre, frame, half, mass, volume))

    def sensor(self, bone: int, sense: int, position: Array, aim: Array, reach: float, field: float) -> None:
        self.sensors.append(SensorRow(self.part, bone, sense, position, aim, reach, field))

    def skeleton_piece(self, bone: int, shape: Shape, start: Array, frame: Array, size: float, radius: float) -> None:
        """Add a piece of the drawn skeleton."""
        self.fitting(bone, shape, start, frame, vec(radius, size, radius), inner=True)

    def strut(self, bone: int, start: Array, end: Array, radius: float) -> None:
        """Add a drawn long bone between two points."""
        reach = end - start
        self.skeleton_piece(bone, Shape.LONG_BONE, start, frame_along(reach, UP), length(reach), radius)


@lru_cache(maxsize=256)
def _spans(ranges: Ranges, stiffness: float) -> Array:
    """A joint's stops, which are narrower if it is stiff."""
    spans = np.array(ranges.spans)
    if stiffness:
        spans *= np.minimum(1 - stiffness, WIDEST / np.maximum(spans[:, 1:] - spans[:, :1], 1e-9))
    return spans
