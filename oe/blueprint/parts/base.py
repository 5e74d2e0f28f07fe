"""What every kind of part provides. A new kind is one module beside this, and one name in `AnyPart`."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Meta

from oe.arrays import Array
from oe.blueprint.parameters import Record, number, option, parameters
from oe.blueprint.rails import Rail, Site
from oe.blueprint.ranges import Override, Ranges
from oe.blueprint.sketch import Sketch
from oe.geometry.frames import length, vec

NO_PARENT = 0
MAX_ID = 2**31 - 1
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


class Part(Record, frozen=True, kw_only=True, tag_field="kind"):
    id: Annotated[int, Meta(ge=1, le=MAX_ID)]
    parent: Annotated[int, Meta(ge=NO_PARENT, le=MAX_ID)] = NO_PARENT

    label: ClassVar[str]
    carries: ClassVar[bool] = True  # Whether other parts may sit on it.
    needs_joint: ClassVar[bool] = False  # Whether its parent must be a joint.

    def __post_init__(self) -> None:
        joints = [override.joint for override in overrides_of(self) or ()]
        if len(set(joints)) < len(joints) or max(joints, default=0) > joint_count(self):
            raise ValueError(f"Overrides must name different joints from 1 to {joint_count(self)}")

    def changed(self, **values: Any) -> Self:
        if "bones" in values and (overrides := overrides_of(self)):
            # Each override keeps its place along a chain whose number of bones changes.
            bones = parameters(self.__class__)["bones"].conform(values["bones"])
            stretch = bones / (joint_count(self) + 1)
            moved = {min(max(round(o.joint * stretch), 1), bones - 1): o.ranges for o in overrides}
            values = {"overrides": tuple(Override(joint=k, ranges=moved[k]) for k in sorted(moved)), **values}
        return super().changed(**values)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        raise NotImplementedError

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        """`focus` is the number of the handle that the player last took, if the part is selected."""
        return []

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        raise NotImplementedError

    def bulked(self, factor: float, at: float) -> Self:
        """Thicker or thinner, around `at` if the part is long enough for that to matter."""
        return self.scaled(1, factor)


class Attached(Part, frozen=True, kw_only=True):
    """A part that sits on another."""

    sides: Annotated[
        Literal["both", "right", "left"], option("Sides", "Off the centre line, grow a mirrored pair or just one.")
    ] = "both"


class Seated(Attached, frozen=True, kw_only=True):
    """A part with a place of its own in its parent's flesh."""

    at: Annotated[float, number("Along", "", 0, 1, "Where it sits, from its parent's start (0) to its end (1).")] = 1.0
    offset_x: Annotated[float, number("Offset X", "", -1, 1, "From the parent's axis (0) to its skin (1).")] = 0.0
    offset_y: Annotated[float, number("Offset Y", "", -1, 1, "Along the parent, in its radii.")] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -1, 1, "From the parent's axis (0) to its skin (1).")] = 0.0

    depth: ClassVar[float] = 0.85  # How far out it sits when dropped: 0 on the axis, 1 on the skin.
    end_snap: ClassVar[float] = 0.0  # A drop this near the parent's end, in `at`, lands on the end.

    @property
    def offset(self) -> Array:
        return vec(self.offset_x, self.offset_y, self.offset_z)

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        """This part, dropped at `point` on `parent`."""
        at, offset = rail.locate(point)
        offset = offset / max(length(offset), 1)
        if rail.is_central:
            across = rail.frames[0, 0].round()
            if abs(offset @ across) < CENTRE_SNAP:
                offset = offset - across * (offset @ across)
        if self.end_snap and at > 1 - self.end_snap:
            at, offset = 1.0, offset * 0
        x, y, z = offset * self.depth
        return self.changed(parent=parent.id, at=at, offset_x=x, offset_y=y, offset_z=z)


def ranges_of(part: Part, joint: int = 0) -> Ranges | None:
    """The ranges of a part's joint, if it has any. In an E system, joint 0 is the shared setting."""
    shared: Ranges | None = getattr(part, "ranges", None)
    return next((o.ranges for o in overrides_of(part) or () if o.joint == joint), shared)


def overrides_of(part: Part) -> tuple[Override, ...] | None:
    """None unless the part is an E system: one with `bones`, shared `ranges` and `overrides`."""
    return getattr(part, "overrides", None)


def joint_count(part: Part) -> int:
    """How many numbered joints a part has. Only an E system has any."""
    return getattr(part, "bones", 1) - 1
