"""The base classes of parts: their shared fields, and the methods by which each kind grows and is edited."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from msgspec import Meta

from oe.blueprint.marks import BrushMark
from oe.blueprint.origin import MeshMeasures, Origin
from oe.blueprint.parameters import number, option, parameters
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.blueprint.parts.traits import Traits
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.ranges import Override, Ranges
from oe.blueprint.sketch import Sketch
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import heading_angles, heading_frame, length, unit, vec

NO_PARENT = 0
MAX_ID = 2**31 - 1
MAX_COPIES = 24
Symmetry = Literal["bilateral", "radial", "repeated"]
FarPart = Annotated[int, Meta(ge=NO_PARENT, le=MAX_ID)]  # The id of the part at the far end, in a field `to`.
Offset = Annotated[float, Meta(ge=-1, le=1)]
CENTRE_SNAP = 0.22  # A drop this near the centre line, in the parent's radii, lands on it.


class Handle(NamedTuple):
    """Something to drag on a part."""

    name: str
    position: Array
    hint: str
    number: int = 0
    planar: bool = False  # It moves on a plane parallel to the centre plane, not across the view.
    anchor: Array | None = None  # A minor handle is drawn smaller, on a line from here.
    at: float = 1.0  # Where along the part the wheel acts.
    sliding: bool = False  # It moves only along the line from its anchor.

    @property
    def direction(self) -> Array:
        assert self.anchor is not None
        return unit(self.position - self.anchor)

    def reach_to(self, target: Array) -> float:
        """The distance from the anchor to a target, measured along the handle's line."""
        return float((target - self.anchor) @ self.direction)


class Part(Traits, frozen=True, kw_only=True, tag_field="kind"):
    id: Annotated[int, Meta(ge=1, le=MAX_ID)]
    parent: Annotated[int, Meta(ge=NO_PARENT, le=MAX_ID)] = NO_PARENT
    marks: tuple[BrushMark, ...] = ()
    flesh: Flesh | None = None
    locked: bool = False  # Whether mutation must leave it as it is.
    origin: Origin | None = None

    def __post_init__(self) -> None:
        joints = [override.joint for override in overrides_of(self) or ()]
        if len(set(joints)) < len(joints) or max(joints, default=0) > joint_count(self):
            raise ValueError(f"Overrides must name different joints from 1 to {joint_count(self)}")
        if len(getattr(self, "stiffer", ())) not in (0, joint_count(self)):
            raise ValueError(f"'stiffer' must be empty or hold {joint_count(self)} numbers, one for each joint")

    def changed(self, **values: Any) -> Self:
        if "bones" in values and (overrides := overrides_of(self)):
            # Each override keeps its place along a chain whose number of bones changes.
            bones = parameters(self.__class__)["bones"].conform(values["bones"])
            stretch = bones / (joint_count(self) + 1)
            moved = {min(max(round(o.joint * stretch), 1), bones - 1): o.ranges for o in overrides}
            values = {"overrides": tuple(Override(joint=k, ranges=moved[k]) for k in sorted(moved)), **values}
        if "bones" in values and (painted := getattr(self, "stiffer", ())):
            joints = parameters(self.__class__)["bones"].conform(values["bones"]) - 1
            resampled = np.interp(np.linspace(0, 1, joints), np.linspace(0, 1, len(painted)), painted)
            values = {"stiffer": tuple(resampled.round(2).tolist()), **values}
        return super().changed(**values)

    @property
    def is_bilateral(self) -> bool:
        """Whether this part leaves a symmetric body symmetric."""
        return True

    @property
    def unused(self) -> tuple[str, ...]:
        """The parameters that have no effect with the part's present settings."""
        return ()

    @property
    def fixed(self) -> set[str]:
        """The parameters that the inspector and mutation leave alone: the unused ones, and any that its mod fixes."""
        allowed = self.origin.adjustable if self.origin else None
        own = set() if allowed is None else {*parameters(self.__class__)} - {*parameters(Seated), *allowed}
        coloured = {"tint", "accent", "fringe", "coated", "form"} if self.origin and self.origin.mesh else set()
        return own | coloured | {*self.unused}  # A mesh has its own form and colours.

    @property
    def limb_axis(self) -> Array | None:
        """The direction in which it points, if it is a bone, a hand or a foot."""
        return None

    def can_sit_on(self, parent: "Part") -> bool:
        return parent.is_joint if self.needs_joint else parent.has_surface if self.sits_anywhere else parent.carries

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        """Add the part's bones, flesh and fittings to `sketch`. Returns the rail that other parts sit on."""
        return point_rail(site, np.eye(3), float(site.radii.min()))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        """The part's handles. `focus` is the number of the handle last taken, or None if the part is not selected."""
        return []

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        raise NotImplementedError

    def rotated(self, rotation: Array) -> Self:
        """A copy turned about its own seat, as far as its kind allows."""
        return self

    def selection_box(self, site: Site) -> Array | None:
        """The (2, 2, 2, 3) corners of the box that is drawn round the part while it is selected."""
        return None

    def bulked(self, factor: float, at: float) -> Self:
        """A copy that is `factor` times as thick. A long part changes only around `at`."""
        return self.scaled(1, factor)

    def stiffened(self, start: float, end: float, amount: float) -> Self:
        """A plant part made stiffer between two places along it. An animal's stiffness is in its joints' ranges."""
        return self

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        """A copy with its muscle multiplied between two places along it."""
        raise InputError(f"The {self.label.lower()} has no muscle of its own. It is worked from the limb or trunk.")

    def mesh_box(self, mesh: MeshMeasures, site: Site, sketch: Sketch) -> tuple[Array, Array, Array]:
        """The frame, size and bend of a mod's mesh on this part. By default, those of its own first fitting."""
        own = next(row for row in sketch.fittings if row.part == self.id and not row.inner)
        return own.frame, own.size, own.bend

    def mesh_start(self, site: Site, box: Array) -> Array:
        """Where the origin of a mod's mesh goes."""
        return site.position

    def in_proportions_of(self, mesh: MeshMeasures) -> Self:
        """A copy that is as slender as a mod's mesh."""
        declared = parameters(self.__class__)
        if "girth" not in declared:
            return self
        values = {"girth": getattr(self, "length", 0) / mesh.slender, "width": 1, "curve": 0}
        return self.changed(**{name: value for name, value in values.items() if name in declared})


class Attached(Part, frozen=True, kw_only=True):
    """A part that sits on another."""

    sides: Annotated[
        Literal["both", "right", "left"], option("Sides", "Off the centre line, grow a mirrored pair or just one.")
    ] = "both"

    @property
    def is_bilateral(self) -> bool:
        return self.sides == "both"


class Seated(Attached, frozen=True, kw_only=True):
    """A part with a place of its own in its parent's flesh."""

    at: Annotated[float, number("Along", "", 0, 1, "Where it sits, from its parent's start (0) to its end (1).")] = 1.0
    offset_x: Annotated[float, number("Offset X", "", -1, 1, "From the parent's axis (0) to its skin (1).")] = 0.0
    offset_y: Annotated[float, number("Offset Y", "", -1, 1, "Along the parent, in its radii.")] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -1, 1, "From the parent's axis (0) to its skin (1).")] = 0.0

    symmetry: Annotated[Symmetry, option("Symmetry", "Copies mirrored, round its parent, or along its parent.")] = (
        "bilateral"
    )
    count: Annotated[int, number("Count", "", 1, MAX_COPIES, "How many copies, if radial or repeated.")] = 5
    spacing: Annotated[float, number("Spacing", "", -0.5, 0.5, "Between repeats, as a share of the parent.")] = -0.1

    depth: ClassVar[float] = 0.85  # How far out it sits when dropped: 0 on the axis, 1 on the skin.
    can_leave_skin: ClassVar[bool] = False  # Whether its offset may take it past its parent's skin.
    end_snap: ClassVar[float] = 0.0  # A drop this near the parent's end, in `at`, lands on the end.

    @property
    def offset(self) -> Array:
        return vec(self.offset_x, self.offset_y, self.offset_z)

    @property
    def pattern(self) -> tuple[Symmetry, int]:
        """The part's symmetry, and its number of copies."""
        return self.symmetry, self.count

    @property
    def is_bilateral(self) -> bool:
        return self.is_plant or (self.sides == "both" and self.pattern[0] != "radial")

    def seated_at(self, parent: Part, at: float, offset: Array) -> Self:
        return self.changed(parent=parent.id, at=at, offset_x=offset[0], offset_y=offset[1], offset_z=offset[2])

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        """This part, dropped at `point` on `parent`."""
        at, offset = rail.locate(point)
        offset = rail.snapped_to_centre(offset / max(length(offset), 1), CENTRE_SNAP)
        if self.end_snap and at > 1 - self.end_snap:
            at, offset = 1.0, offset * 0
        return self.seated_at(parent, at, offset * self.depth)


class Headed(Part, frozen=True, kw_only=True):
    """A part that is turned by a heading, a pitch and a roll. Each kind declares those, with its own defaults."""

    if TYPE_CHECKING:
        heading: float
        pitch: float
        roll: float

    @property
    def frame(self) -> Array:
        return heading_frame(self.heading, self.pitch, self.roll)

    def rotated(self, rotation: Array) -> Self:
        heading, pitch, roll = heading_angles(rotation @ self.frame)
        return self.changed(heading=heading, pitch=pitch, roll=roll)


class Spanning(Seated, frozen=True, kw_only=True):
    """A part that runs from its seat to a place on the part `to`. It is shaped after symmetry has copied both."""

    to: FarPart = NO_PARENT
    to_at: Annotated[float, number("Ends at", "", 0, 1, "How far along the other part it ends.")] = 0.5
    to_offset: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    to_step: Annotated[int, Meta(ge=-1000, le=1000)] = 0  # If `to` is its own parent: to which further copy of that.

    carries = False
    has_surface = False
    moves_to_forks = False
    can_be_grabbed = False
    starts_on_centre: ClassVar[bool] = False  # On a central part, it starts on the centre plane.

    def can_sit_on(self, parent: Part) -> bool:
        return not parent.is_plant and super().can_sit_on(parent)

    def sized_for(self, radii: Array) -> Self:
        """A copy whose girth suits the radii of the flesh at its two ends."""
        return self

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        return [Handle("seat", site.position, "Drag: move this end")]


def ranges_of(part: Part, joint: int = 0) -> Ranges | None:
    """The ranges of a part's joint, if it has any. In a joint run, joint 0 is the shared setting."""
    shared: Ranges | None = getattr(part, "ranges", None)
    return next((o.ranges for o in overrides_of(part) or () if o.joint == joint), shared)


def far_part_of(part: Part) -> int:
    """The other part that a tube or a spanning part reaches, or 0."""
    return getattr(part, "to", NO_PARENT)


def overrides_of(part: Part) -> tuple[Override, ...] | None:
    """The joints of a joint run that have ranges of their own, or None if the part is not a joint run."""
    return getattr(part, "overrides", None)


def joint_count(part: Part) -> int:
    """The number of joints within a part. Only a joint run (a spine, a tentacle or a chain) has any."""
    return getattr(part, "bones", 1) - 1


def box_corners(start: Array, frame: Array, low: Array, high: Array) -> Array:
    corners: Array = start + (low + np.indices((2, 2, 2)).T * (high - low)) @ frame.T
    return corners
