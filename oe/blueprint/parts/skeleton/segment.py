"""An arthropod's hard segment. It chains like a bone, and fills a box that keeps its size when its form is swapped."""

from typing import Annotated, Self

import numpy as np

from oe.blueprint.parameters import colour, number, option, rgb
from oe.blueprint.parts.base import Handle, box_corners
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.parts.tissues import SHELL_MUSCLE
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.sketch import BONY, Role, Shape, Sketch, Skinning, Tissue
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import vec
from oe.geometry.shells import FORMS, shell_outline

MEMBRANE = (0.1, 0.075, 0.06)
TUBE_WORTH = 0.45  # Its thin wall resists bending as a solid bone of this share of its radius would.
STATIONS = np.linspace(0, 1, 7)


class Segment(Limb, frozen=True, kw_only=True, tag="segment"):
    width: Annotated[float, number("Width", "", 0.1, 6, "Its box's size along the hinge, against its girth.")] = 1.0
    form: Annotated[int, number("Form", "", 0, FORMS - 1, "Its place in the palette, row by row.")] = 13
    tint: Annotated[str, colour("Colour", "The shell's colour.")] = "#8a4a2a"
    coated: Annotated[bool, option("In the coat", "Give it the coat's colours, in place of its own.")] = False

    label = "Segment"
    can_be_trunk = True
    has_shell = True
    takes_mesh = True
    mesh_has_root = False
    thumbnail = Thumbnail("front")

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        assert site.joint
        frame = self.frame
        bone = sketch.bone(site.bone, Role.LIMB, site.position, frame, self.length, vec(0, 0, -0.5))
        sketch.joint(bone, site.joint[1], owner=site.joint[0])
        core = TUBE_WORTH * self.girth * self.width ** (1 / 3)
        sketch.update_bone(bone, tissue=Tissue.SHELLED, brawn=SHELL_MUSCLE, core=core, tendon=self.tendon)
        box = vec(self.girth, self.length, self.girth * self.width)
        sketch.fitting(bone, Shape.SEGMENT, site.position, frame, box, rgb(self.tint), form=(self.form, 0, 0))
        sketch.fittings[-1] = sketch.fittings[-1]._replace(coated=self.coated)
        knuckle = 0.5 * min(box[0], box[2], self.length, 2 * float(site.radii.min()))
        sketch.fitting(bone, Shape.BALL, site.position, frame, vec(1, 1, 1) * knuckle, MEMBRANE)

        # Its inside is a run of cones whose round ends stay within the box.
        radii = self.girth * np.maximum(shell_outline(self.form, STATIONS), 0.15)
        slimming = min(1.0, 0.2 * self.length / self.girth)
        inside = STATIONS[[0, 2, 4, 6]] * self.length + np.array((1, 0, 0, -1)) * radii[[1, 2, 4, 5]] * slimming * 0.9
        lobe = sketch.lobe(site.lobe, 0.0, shell=Skinning.HARD)
        points, squash = site.position + np.outer(inside, frame[:, 1]), (1 / slimming, self.width / slimming)
        sketch.flesh(bone, lobe, points, radii[[1, 2, 4, 5]] * slimming, frame[:, 0], squash, density=BONY)
        axis = site.position + np.outer(STATIONS * self.length, frame[:, 1])
        return straight_rail(axis, frame, np.outer(radii, (1, 1, self.width)), bone, lobe)

    def continuing(self, above: Limb, girth: float) -> Self:
        """A copy that is a cube, in line with the segment `above`."""
        return self.turned(above.frame).changed(girth=above.girth, length=2 * above.girth)

    def selection_box(self, site: Site) -> Array:
        half = vec(self.girth, 0, self.girth * self.width)
        return box_corners(site.position, self.frame, -half, half + vec(0, self.length, 0))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        found, frame = super().handles(site, rail, focus), self.frame
        middle = site.position + frame[:, 1] * self.length / 2
        faces = {"girth": -frame[:, 0] * self.girth, "width": frame[:, 2] * self.girth * self.width}
        if focus is not None:
            for name, reach in faces.items():
                hint = "Drag: move this face of its box"
                found.append(Handle(name, middle + reach, hint, anchor=middle, sliding=True))
        return found

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "girth":
            girth = max(handle.reach_to(target), 0.01 * self.length)
            return self.changed(girth=girth, width=self.width * self.girth / girth)
        if handle.name == "width":
            return self.changed(width=handle.reach_to(target) / self.girth)
        return super().dragged(handle, target, site)

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        raise InputError("A segment's muscle is inside its shell. Make the segment larger for more.")
