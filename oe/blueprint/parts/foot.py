"""A foot: an ankle, toes and claws. On a leg it stands flat; tipped, on an arm, it is a paw."""

import math
from typing import Annotated, ClassVar, Self

import numpy as np

from oe.arrays import Array
from oe.blueprint.parameters import angle, number, size
from oe.blueprint.parts.base import Handle, Seated
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import Role, Shape, Sketch
from oe.geometry.frames import about_x, about_z, frame_along, length, limb_frame, vec

CLAW = (0.13, 0.11, 0.1)
SOLE_DEPTH = 1.35  # from the ankle to the ground, in girths


class Foot(Seated, frozen=True, kw_only=True, tag="foot"):
    length: Annotated[float, size("Length", "From the ankle to the end of the middle toe.", "girth")] = 0.09
    girth: Annotated[float, size("Girth", "The radius of the heel.", "girth")] = 0.035
    toes: Annotated[int, number("Toes", "", 1, 6, "How many toes it has.")] = 3
    splay: Annotated[float, number("Splay", "rad", 0, 2.4, "The angle between the outer toes.")] = 0.9
    claws: Annotated[float, number("Claws", "", 0, 4, "The length of the claws, against the toes' width.")] = 1.0
    heading: Annotated[float, angle("Toe out", "Outwards from pointing straight ahead.")] = 0.08
    pitch: Annotated[float, angle("Pitch", "Upwards from lying flat.", math.pi / 2)] = 0.0
    ranges: Ranges = even_ranges(30, 25, 75)

    label: ClassVar[str] = "Foot"
    carries: ClassVar[bool] = False
    end_snap: ClassVar[float] = 0.45

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        pose = about_z(-self.heading) @ about_x(self.pitch)
        frame, up = pose @ limb_frame(math.pi / 2, 0, 0), pose[:, 2]
        bone = sketch.bone(site.bone, Role.FOOT, site.position, frame, self.length, -0.5 * up)
        sketch.joint(bone, self.ranges)
        lobe = sketch.lobe(site.lobe, 0.6 * self.girth)
        sole = site.position - up * SOLE_DEPTH * self.girth
        heel = sole + up * self.girth
        toe_radius = self.girth * (0.95 - 0.14 * min(self.toes, 4))
        sketch.pad(bone, heel - pose[:, 1] * 0.3 * self.length, self.girth)
        for k in range(self.toes):
            fan = k / (self.toes - 1) - 0.5 if self.toes > 1 else 0.0
            ahead = pose @ about_z(fan * self.splay)[:, 1]
            tip = sole + up * toe_radius + ahead * self.length * (1 - 0.5 * fan**2)
            knuckle = heel + (tip - heel) * 0.55 + up * 0.12 * toe_radius
            radii = np.array((self.girth, 1.08 * toe_radius, toe_radius))
            sketch.flesh(bone, lobe, np.array((heel, knuckle, tip)), radii, up)
            sketch.strut(bone, site.position, tip, 0.55 * toe_radius)
            if k in (0, self.toes - 1):
                sketch.pad(bone, tip, toe_radius)
            if self.claws:
                claw = vec(0.55, 0.7 + 1.6 * self.claws, 0.7) * toe_radius
                root, aim = tip + (0.3 * ahead + 0.15 * up) * toe_radius, frame_along(ahead, pose[:, 0])
                sketch.fitting(bone, Shape.SPIKE, root, aim, claw, CLAW, bend=-up * toe_radius)
        axis = np.array((site.position, site.position + frame[:, 1] * self.length))
        return straight_rail(axis, frame, np.full((2, 3), self.girth), bone, lobe)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        hint = "Drag: stretch and turn the foot   Wheel: size"
        return [] if focus is None else [Handle("toes", rail.points[-1], hint, anchor=site.position)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        reach = target - site.position
        return self.changed(length=length(reach), heading=math.atan2(reach[0], reach[1]))
