"""A simple head: a cranium, a snout, a lower jaw with a mouth line, nostrils and perhaps teeth."""

import math
from typing import Annotated, Self

import numpy as np

from oe.blueprint.parameters import angle, number, size
from oe.blueprint.parts.base import Handle, Seated
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import IVORY, Role, Shape, Sketch
from oe.core.arrays import Array
from oe.geometry.frames import about_x, frame_along, length, unit, vec

NOSTRIL = (0.05, 0.03, 0.03)
SET_FORWARD = 0.3  # of the cranium from the neck's end, in girths
DROOP = (0.0, 0.1, 0.17, 0.2)  # of the snout's axis at each station, in girths
NARROWING = (0.0, 0.52, 0.88, 1.0)  # from the cranium's radius to the snout's


class Head(Seated, frozen=True, kw_only=True, tag="head"):
    length: Annotated[float, size("Length", "From the middle of the cranium to the snout.", "length")] = 0.2
    girth: Annotated[float, size("Girth", "The cranium's radius.", "girth")] = 0.11
    snout: Annotated[float, number("Snout", "", 0.1, 1.2, "The snout's radius, against the cranium's.")] = 0.5
    width: Annotated[float, number("Width", "", 0.4, 2, "The head's width, against its depth.")] = 0.9
    jaw: Annotated[float, number("Jaw", "", 0.5, 1.4, "How heavy the lower jaw is.")] = 1.0
    teeth: Annotated[int, number("Teeth", "", 0, 12, "How many teeth show on each side.")] = 0
    pitch: Annotated[float, angle("Pitch", "Upwards from facing straight ahead.")] = -0.15
    ranges: Ranges = even_ranges(30, 15, 35)

    label = "Head"
    is_skull = True
    can_bite = True
    weapon = "teeth"
    mutates_shape = True
    thumbnail = Thumbnail("front")
    depth = 0.6
    end_snap = 0.2

    @property
    def has_meat_teeth(self) -> bool:
        return self.teeth > 0

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, across, squash = about_x(self.pitch), vec(1, 0, 0), (self.width, 1.0)
        ahead, up = frame[:, 1], frame[:, 2]
        reach = SET_FORWARD * self.girth + np.arange(4) / 3 * self.length
        points = site.position + np.outer(reach, ahead) - np.outer(DROOP, up) * self.girth
        radii = self.girth * (1 + (self.snout - 1) * np.array(NARROWING))
        bone = sketch.bone(site.bone, Role.HEAD, site.position, frame, reach[-1], -up)
        sketch.joint(bone, self.ranges)
        lobe = sketch.lobe(site.lobe, 0.35 * self.girth)
        sketch.flesh(bone, lobe, points, radii, across, squash)

        jaw_radii = radii[::3] * (0.66, 0.68) * self.jaw
        jaw = points[::3] - np.outer(radii[::3] * (0.5, 0.72), up) + np.outer((0.1, -0.05), ahead) * self.length
        jaw_lobe = sketch.lobe(lobe, 0.02 * self.girth, seam=True)
        sketch.flesh(bone, jaw_lobe, jaw, jaw_radii, across, (self.width * 1.12, 1))

        rail = straight_rail(points, frame, np.outer(radii, (self.width, 1, 1)), bone, lobe)
        skull = vec(self.width * 0.72 * self.girth, self.length + 0.8 * radii[-1], 0.72 * self.girth)
        skull_frame = frame_along(points[-1] - points[0], across)
        sketch.fitting(bone, Shape.SKULL, points[0], skull_frame, skull, IVORY, inner=True)
        for side in (1, -1):
            self._grow_face(sketch, rail, side)
            hinge, chin = jaw[0] + across * side * jaw_radii[0] * 0.7, jaw[1] + across * side * jaw_radii[1] * 0.2
            sketch.strut(bone, hinge, chin, 0.45 * jaw_radii[1])
        return rail

    def _grow_face(self, sketch: Sketch, rail: Rail, side: int) -> None:
        nose = rail.site(1, unit(vec(0.45 * side, 0.78, 0.42)) * 0.88)
        sketch.fitting(nose.bone, Shape.BALL, nose.position, nose.frame, nose.radii * 0.17, NOSTRIL)
        down = nose.frame @ about_x(-math.pi / 2)
        for k in range(self.teeth):
            gum = rail.site(1 - 0.6 * k / self.teeth, vec(0.83 * side, 0.15, -0.42))
            radius = min(0.16 * nose.radii[2], 0.3 * self.length / self.teeth)
            tooth = vec(radius, nose.radii[2] * (0.62 if k % 3 == 1 else 0.48), radius)
            sketch.fitting(gum.bone, Shape.SPIKE, gum.position, down, tooth, IVORY)

    def rotated(self, rotation: Array) -> Self:
        _, y, z = rotation @ about_x(self.pitch)[:, 1]
        return self.changed(pitch=math.atan2(z, y))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        return [Handle("tip", rail.points[-1], "Drag: stretch and tilt the head   Wheel: bulk", planar=True)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        reach = (target - site.position) * vec(0, 1, 1)
        droop = DROOP[-1] * self.girth
        ahead = math.sqrt(max(length(reach) ** 2 - droop**2, 0))
        pitch = math.atan2(reach[2], reach[1]) + math.atan2(droop, ahead)
        return self.changed(length=max(ahead - SET_FORWARD * self.girth, 0.1 * self.girth), pitch=pitch)
