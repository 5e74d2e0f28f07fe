"""Hands and feet: a palm to build digits on, a ready-made paw with its own toes, and what digits end in."""

import math
from typing import Annotated, Literal, Self

import numpy as np

from oe.blueprint.origin import MeshMeasures
from oe.blueprint.parameters import angle, colour, number, option, rgb, size
from oe.blueprint.parts.base import Handle, Headed, Seated
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, point_rail, straight_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import Role, Shape, Sketch
from oe.core.arrays import Array
from oe.geometry.frames import about_z, cross, frame_along, length, limb_frame, turned_to, unit, vec

CLAW = (0.13, 0.11, 0.1)
SOLE_DEPTH = 1.35  # from the ankle to the ground, in girths
MESH_GIRTH = 1.15  # The radius of a mod's mesh on a digit's end, against the digit's.


Use = Literal["foot", "hand", "grasper"]


class Extremity(Headed, Seated, frozen=True, kw_only=True):
    use: Annotated[Use, option("Use", "Feet and graspers bear weight. Hands and graspers can grip.")] = "foot"
    length: Annotated[float, size("Length", "From the ankle to its front.", "girth")] = 0.09
    girth: Annotated[float, size("Girth", "The radius of the heel.", "girth")] = 0.035
    heading: Annotated[float, angle("Toe out", "Outwards from pointing straight ahead.")] = 0.08
    pitch: Annotated[float, angle("Pitch", "Upwards from lying flat.")] = 0.0
    roll: Annotated[float, angle("Roll", "About its own length.")] = 0.0
    ranges: Ranges = even_ranges(30, 25, 75)

    end_snap = 0.45
    is_limb_joint = True
    ends_limb = True
    senses = ("touch",)
    thumbnail = Thumbnail("limb")

    @property
    def limb_axis(self) -> Array:
        return self.frame[:, 1]

    def ankle(self, site: Site, sketch: Sketch) -> int:
        pose, role = self.frame, Role.HAND if self.use == "hand" else Role.FOOT
        bone_frame = pose @ limb_frame(math.pi / 2, 0, 0)
        belly, grasps = -0.5 * pose[:, 2], self.use != "foot"
        bone = sketch.bone(site.bone, role, site.position, bone_frame, self.length, belly, grasps=grasps)
        sketch.joint(bone, self.ranges)
        return bone

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        hint, front = "Drag: stretch and turn it   Wheel: size", site.position + self.frame[:, 1] * self.length
        return [] if focus is None else [Handle("toes", front, hint, anchor=site.position)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        reach = target - site.position
        if self.use != "hand":  # What bears weight stays flat.
            return self.changed(length=length(reach), heading=math.atan2(reach[0], reach[1]))
        return self.rotated(turned_to(self.frame, unit(reach)) @ self.frame.T).changed(length=length(reach))


class Palm(Extremity, frozen=True, kw_only=True, tag="palm"):
    """A palm or a sole, which the editor calls a bubble. Digits are small limbs built on it."""

    width: Annotated[float, number("Width", "", 0.5, 4, "Its width at the front, against its thickness.")] = 1.5

    label = "Hand or foot"
    own_tool = "enter"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        bone, pose = self.ankle(site, sketch), self.frame
        radii, (out, ahead, up) = np.array((1, 0.68)) * self.girth, pose.T
        drop = (SOLE_DEPTH * self.girth - radii) * (self.use != "hand")
        points = site.position + np.outer((-0.22, 0.7), ahead) * self.length - np.outer(drop, up)
        lobe = sketch.lobe(site.lobe, 0.8 * self.girth)
        sketch.flesh(bone, lobe, points, radii, out, (self.width * 0.8, 1.0))
        sketch.strut(bone, site.position, points[1], 0.6 * radii[1])
        sketch.drawn_at[bone] = site.position
        return straight_rail(points, pose, np.outer(radii, (self.width * 0.8, 1, 1)), bone, lobe)


class Foot(Extremity, frozen=True, kw_only=True, tag="foot"):
    """A paw whose toes are set by number."""

    toes: Annotated[int, number("Toes", "", 1, 6, "How many toes it has.")] = 3
    splay: Annotated[float, number("Splay", "rad", 0, 2.4, "The angle between the outer toes.")] = 0.9
    claws: Annotated[float, number("Claws", "", 0, 4, "The length of the claws, against the toes' width.")] = 1.0

    label = "Paw"
    weapon = "claws"
    carries = False

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        bone, pose = self.ankle(site, sketch), self.frame
        frame, up = sketch.bones[bone].frame, pose[:, 2]
        lobe = sketch.lobe(site.lobe, 0.6 * self.girth)
        sole = site.position - up * SOLE_DEPTH * self.girth
        heel = sole + up * self.girth
        toe_radius = self.girth * (0.95 - 0.14 * min(self.toes, 4))
        fans = np.arange(self.toes)[:, None] / (self.toes - 1) - 0.5 if self.toes > 1 else np.zeros((1, 1))
        aheads = np.array([pose @ about_z(fan * self.splay)[:, 1] for fan in fans[:, 0].tolist()])
        tips = sole + up * toe_radius + aheads * self.length * (1 - 0.5 * fans**2)
        knuckles = heel + (tips - heel) * 0.55 + up * 0.12 * toe_radius
        back, radii = heel - pose[:, 1] * 0.15 * self.length, np.array((self.girth, 1.08 * toe_radius, toe_radius))
        claw, hook = vec(0.55, 0.7 + 1.6 * self.claws, 0.7) * toe_radius, -up * toe_radius
        roots = tips + (0.3 * aheads + 0.15 * up) * toe_radius
        for ahead, knuckle, tip, root in zip(aheads, knuckles, tips, roots, strict=True):
            sketch.flesh(bone, lobe, np.array((back, knuckle, tip)), radii, up)
            sketch.strut(bone, site.position, tip, 0.55 * toe_radius)
            if self.claws:
                sketch.fitting(bone, Shape.SPIKE, root, frame_along(ahead, pose[:, 0]), claw, CLAW, bend=hook)
        axis = np.array((site.position, site.position + frame[:, 1] * self.length))
        return straight_rail(axis, frame, np.full((2, 3), self.girth), bone, lobe)


class DigitEnd(Seated, frozen=True, kw_only=True, tag="digit-end"):
    ending: Annotated[Literal["claw", "nail", "hoof", "pad", "talon"], option("Ending", "What the digit ends in.")] = (
        "claw"
    )
    scale: Annotated[float, number("Size", "", 0.3, 3, "Against the thickness of its digit.")] = 1.0
    tint: Annotated[str, colour("Colour", "Its colour.")] = "#2a2320"

    label = "Digit end"
    weapon = "claws"
    ends_limb = True
    takes_mesh = True
    thumbnail = Thumbnail("digit")
    carries = False
    end_snap = 1.1  # It always goes on the end.

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(scale=self.scale * factor)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        radius, ahead, tint = float(site.radii.min()), site.frame[:, 1], rgb(self.tint)
        frame = _level_frame(ahead)
        up, bulk, start = frame[:, 2], radius * self.scale, site.position
        if self.ending in ("claw", "talon"):
            reach, hook = (3.2, 0.9) if self.ending == "claw" else (4.2, 3.0)
            arched = frame.copy()
            arched[:, 1] += up * (hook - 0.8) / reach  # It rises before it hooks down.
            spike_size = vec(0.6 * radius, reach * bulk, 0.85 * radius)
            sketch.fitting(site.bone, Shape.SPIKE, start, arched, spike_size, tint, -up * hook * bulk)
            claw_tip = start + ahead * reach * bulk * 0.8
            sketch.keratin(site.bone, site.lobe, start, claw_tip, (0.6 * radius, 0.1 * radius))
        elif self.ending == "hoof":
            top, standing = start + vec(0, 0, 0.6 * bulk), frame_along(vec(0, 0, -1), vec(1, 0, 0))
            slant = ahead * vec(0.5, 0.5, 0) * bulk
            sketch.fitting(site.bone, Shape.HOOF, top, standing, vec(1.3, 2, 1.5) * bulk, tint, slant)
            sketch.keratin(site.bone, site.lobe, start, start - vec(0, 0, 0.3 * bulk), (bulk, 1.1 * bulk))
        else:
            lift, forward, depth = (0.62, 0.35, 0.42) if self.ending == "nail" else (-0.35, 0.2, 0.85)
            centre = start + (up * lift + ahead * forward) * radius
            across = 0.72 if self.ending == "nail" else 1.25
            sketch.fitting(site.bone, Shape.BALL, centre, frame, vec(across, 1.15 * across, depth) * bulk, tint)
            sketch.keratin(site.bone, site.lobe, start, centre, (0.5 * radius, depth * bulk))
        return point_rail(site, site.frame, bulk)

    def mesh_box(self, mesh: MeshMeasures, site: Site, sketch: Sketch) -> tuple[Array, Array, Array]:
        girth = MESH_GIRTH * float(site.radii.min()) * self.scale
        return _level_frame(site.frame[:, 1]), vec(girth, girth * mesh.slender, girth), np.zeros(3)


def _level_frame(ahead: Array) -> Array:
    """The frame with Y along `ahead` and a level X."""
    return frame_along(ahead, vec(1, 0, 0) if abs(ahead[2]) > 0.9 else cross(ahead, vec(0, 0, 1)))
