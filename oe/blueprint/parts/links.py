"""Block creatures: rigid links, and the pins on their corners and edges by which they are jointed."""

import math
from typing import Annotated, Literal, Self, get_args

import numpy as np

from oe.blueprint.parameters import angle, colour, number, option, rgb, size
from oe.blueprint.parts.base import NO_PARENT, Attached, Handle, Headed, Offset, Part, box_corners
from oe.blueprint.parts.skeleton.joint import Joint
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, point_rail, straight_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import NONE, Role, Shape, Sketch, Skinning, Tissue
from oe.core.arrays import Array
from oe.geometry import frames
from oe.geometry.frames import vec

Form = Literal["box", "sphere", "cylinder"]
FORMS: tuple[Form, ...] = get_args(Form)
FILLS = {"box": 1.0, "sphere": math.pi / 6, "cylinder": math.pi / 4}  # of its box
UNUSED = {"box": (), "sphere": ("width", "height"), "cylinder": ("height",)}
BRASS = (0.85, 0.66, 0.28)
AXLE = 1.1  # Its radius, against half of the thinnest way through its link.
_LATTICE = np.indices((3, 3, 3)).reshape(3, -1).T[np.arange(27) != 13] - 1.0


class Solid(Headed, Attached, frozen=True, kw_only=True):
    """What jointed links and free ones share."""

    form: Annotated[Form, option("Form", "Its shape.")] = "box"
    length: Annotated[float, size("Length", "From back to front.", "length")] = 0.5
    width: Annotated[float, size("Width", "From side to side.", "girth")] = 0.3
    height: Annotated[float, size("Height", "From bottom to top.", "girth")] = 0.12
    mass: Annotated[float, number("Mass", "kg", 1e-12, 1e9, "It follows the link's volume until you set it.")] = 9.0
    motor: Annotated[float, number("Motor", "%", 0.001, 0.8, "How much of its mass works as muscle does.")] = 0.3
    heading: Annotated[float, angle("Heading", "Outwards from facing straight ahead.")] = 0.0
    pitch: Annotated[float, angle("Pitch", "Upwards from level.")] = 0.0
    roll: Annotated[float, angle("Roll", "About its own length.")] = 0.0
    tint: Annotated[str, colour("Colour", "Its paint.")] = "#d2483a"

    is_block = True
    is_machine_part = True
    mutates_shape = True
    thumbnail = Thumbnail("block")

    @property
    def half(self) -> Array:
        """Half of the link's size along each of its own axes."""
        width = self.length if self.form == "sphere" else self.width
        return vec(width, self.length, self.height if self.form == "box" else width) / 2

    @property
    def volume(self) -> float:
        return 8 * float(self.half.prod()) * FILLS[self.form]

    @property
    def sockets(self) -> Array:
        """The places where a pin can go, in a box from -1 to 1: the corners, and the middles of edges and faces."""
        curved = _LATTICE * (self.form != "box", self.form == "sphere", self.form != "box")
        sockets: Array = _LATTICE + curved * (1 / np.maximum(np.linalg.norm(curved, axis=1, keepdims=True), 1) - 1)
        return sockets

    @property
    def unused(self) -> tuple[str, ...]:
        return UNUSED[self.form]

    def centre(self, site: Site) -> Array:
        raise NotImplementedError

    def changed(self, **values: object) -> Self:
        """A copy with new values. A new size or form keeps the link's density."""
        new = super().changed(**values)
        if "mass" in values or new.volume == self.volume:
            return new
        return new.changed(mass=self.mass * new.volume / self.volume)

    def bulked(self, factor: float, at: float) -> Self:
        return self.scaled(factor if self.form == "sphere" else 1, factor)

    def selection_box(self, site: Site) -> Array:
        return box_corners(self.centre(site), self.frame, -self.half, self.half)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        if focus is None:
            return []
        centre, (out, ahead, up) = self.centre(site), (self.frame * self.half).T
        faces = {name: reach for name, reach in (("width", out), ("height", up)) if name not in UNUSED[self.form]}
        return [
            Handle("tip", centre + ahead * self.free_end, "Drag: stretch and aim   Wheel: bulk", planar=True),
            *(Handle(name, centre + faces[name], f"Drag: {name}", anchor=centre, sliding=True) for name in faces),
        ]

    @property
    def free_end(self) -> float:
        """1 if the link's free end is its front, and -1 if it is its back."""
        return 1.0

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name != "tip":
            return self.changed(**{handle.name: max(2 * handle.reach_to(target), 0.02 * self.length)})
        pivot, tip = self.pivot(site), self.centre(site) + self.frame[:, 1] * self.half[1] * self.free_end
        was, wanted = tip - pivot, target - pivot
        before = frames.frame_along(was, self.frame[:, 0])
        turned = self.rotated(frames.turned_to(before, frames.unit(wanted)) @ before.T)
        along = abs(float(was @ self.frame[:, 1]))
        reach = math.sqrt(max(wanted @ wanted - was @ was + along**2, (0.1 * along) ** 2))
        return turned.changed(length=self.length * reach / along)

    def pivot(self, site: Site) -> Array:
        return self.centre(site)

    def grow_block(self, site: Site, sketch: Sketch, parent: int, role: Role) -> Rail:
        centre, frame, half, pivot = self.centre(site), self.frame, self.half, self.pivot(site)
        tip = centre + frame[:, 1] * half[1] * self.free_end
        bone = sketch.bone(parent, role, pivot, frame, frames.length(tip - pivot), vec(0, 0, -0.5))
        sketch.update_bone(bone, tissue=Tissue.SHELLED, brawn=self.motor, core=float(half[::2].max()))
        sketch.block(bone, FORMS.index(self.form), centre, frame, half, self.mass, self.volume)
        ratios = (half / half.max()).round(3).clip(0.001)
        form = (FORMS.index(self.form) + ratios[1] / 2, ratios[0], ratios[2])
        sketch.fitting(bone, Shape.LINK, centre, frame, vec(1, 1, 1) * half.max(), rgb(self.tint), form=form)
        # A round cone stands in for it wherever flesh is asked for: in drag, in framing, and as a leg.
        lobe, radius = sketch.lobe(NONE if parent == NONE else max(site.lobe, 0), 0.0, shell=Skinning.HARD), half.min()
        ends = centre + np.outer((-self.free_end, self.free_end), frame[:, 1]) * (half[1] - 0.99 * radius)
        squash = (float(half[0] / radius), float(half[2] / radius))
        sketch.flesh(bone, lobe, ends, np.full(2, radius), frame[:, 0], squash, density=self.mass / self.volume)
        axis = centre + np.outer((-1, 1), frame[:, 1]) * half[1]
        radii = np.tile((half[0], half[::2].mean(), half[2]), (2, 1))
        return straight_rail(axis, frame, radii, bone, lobe)._replace(reversible=True)


class Link(Solid, frozen=True, kw_only=True, tag="link"):
    """A rigid link that hangs from a pin or a joint, by the point `hook` of its own box."""

    hook: tuple[Offset, Offset, Offset] = (0.0, -1.0, 0.0)

    label = "Link"
    needs_joint = True

    @property
    def free_end(self) -> float:
        return -1.0 if self.hook[1] > 0 else 1.0

    def pivot(self, site: Site) -> Array:
        return site.position

    def centre(self, site: Site) -> Array:
        centre: Array = site.position - self.frame @ (self.half * self.hook)
        return centre

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        assert site.joint
        rail = self.grow_block(site, sketch, site.bone, Role.LIMB)
        sketch.joint(rail.bones[0], site.joint[1], owner=site.joint[0])
        if site.joint[1].joint_class != "fused":
            self._axle(site, sketch, rail.bones[0])
        return rail

    def _axle(self, site: Site, sketch: Sketch, bone: int) -> None:
        share = 0.25 if self.form == "sphere" else 1.0
        radius = min(share * AXLE * self.half.min(), 0.3 * self.half.max())
        across = frames.frame_along(self.frame[:, 0], self.frame[:, 1])
        reach = max(share * self.half[0] * (1 - abs(self.hook[0])) + 0.45 * radius, radius)
        thin = max(round(float(radius / reach), 3), 0.001)
        form = (FORMS.index("cylinder") + 0.5, thin, thin)
        sketch.fitting(bone, Shape.LINK, site.position, across, vec(1, 1, 1) * reach, BRASS, form=form)


class FreeLink(Solid, frozen=True, kw_only=True, tag="free-link"):
    """A link with no joint: the body of a block creature if it has no parent, and otherwise loose and unsimulated."""

    x: Annotated[float, number("Right", "m", -1000, 1000, "Where its centre is.")] = 0.0
    y: Annotated[float, number("Ahead", "m", -1000, 1000, "Where its centre is.")] = 0.0
    z: Annotated[float, number("Up", "m", -1000, 1000, "Where its centre is.")] = 0.5

    label = "Link"
    can_be_root = True

    @property
    def is_loose(self) -> bool:
        return self.parent != NO_PARENT

    @property
    def is_bilateral(self) -> bool:
        return not (self.is_loose or self.x or self.heading or self.roll)

    def can_sit_on(self, parent: Part) -> bool:
        return parent.can_be_root and parent.parent == NO_PARENT and not parent.is_plant

    def centre(self, site: Site) -> Array:
        return vec(self.x, self.y, self.z)

    def at(self, centre: Array) -> Self:
        return self.changed(x=centre[0], y=centre[1], z=centre[2])

    def scaled(self, length: float, girth: float) -> Self:
        return super().scaled(length, girth).at(vec(self.x, self.y, self.z) * length)

    def bulked(self, factor: float, at: float) -> Self:
        return super().bulked(factor, at).at(vec(self.x, self.y, self.z))

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        if self.is_loose:
            return self.grow_block(site, sketch, 0, Role.HEAD)
        return self.grow_block(site, sketch, NONE, Role.SPINE)


class Pin(Joint, frozen=True, kw_only=True, tag="pin"):
    """A joint that goes to the nearest corner or edge of a link."""

    ranges: Ranges = even_ranges(x=90)

    label = "Pin"
    is_machine_part = True
    thumbnail = Thumbnail("block")
    can_leave_skin = True

    @property
    def socket(self) -> Array:
        return vec(self.offset_x, 2 * self.at - 1, self.offset_z)

    def in_socket(self, socket: Array) -> Self:
        return self.changed(at=(socket[1] + 1) / 2, offset_x=socket[0], offset_y=0, offset_z=socket[2])

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        if not isinstance(parent, Solid):
            return super().seated(parent, rail, point)
        local = (point - rail.points.mean(0)) @ rail.frames[0]
        nearest = np.linalg.norm(parent.sockets * parent.half - local, axis=1).argmin()
        return self.changed(parent=parent.id).in_socket(parent.sockets[nearest])

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        sketch.bare_joint(site.position, site.frame, self.ranges)
        return point_rail(site, site.frame, float(site.radii[1]))._replace(joint=(self.id, self.ranges))
