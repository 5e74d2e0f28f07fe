"""An eye, with a brow of flesh over it."""

from typing import Annotated, Literal, get_args

import numpy as np

from oe.blueprint.parameters import colour, number, option, rgb, size
from oe.blueprint.parts.base import Seated
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.sketch import Shape, Sketch
from oe.geometry.frames import frame_along, unit, vec

# The brow's line round the eyeball, in its radii: across, along the gaze, up.
BROW = ((-1.0, -0.05, 0.2), (-0.5, 0.22, 0.85), (0.5, 0.22, 0.85), (1.0, -0.05, 0.2))
BROW_RADII = (0.26, 0.36, 0.36, 0.26)
Pupil = Literal["round", "slit", "bar", "bead", "compound"]
PUPILS = get_args(Pupil)


class Eye(Seated, frozen=True, kw_only=True, tag="eye"):
    girth: Annotated[float, size("Size", "The eyeball's radius.", "girth")] = 0.03
    forward: Annotated[float, number("Look ahead", "", 0, 2, "0 looks straight out; more looks to the front.")] = 0.45
    brow: Annotated[float, number("Brow", "", 0, 2, "How heavy the brow is.")] = 1.0
    iris: Annotated[str, colour("Iris", "The eye's colour.")] = "#e0a030"
    pupil: Annotated[Pupil, option("Pupil", "Its shape. A bead is dark all over, and a compound eye has facets.")] = (
        "round"
    )
    lids: Annotated[bool, option("Lids", "With lids it blinks, and shows its mood.")] = True

    label = "Eye"
    senses = ("sight",)
    carries = False
    depth = 0.9

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        outward = unit(site.frame @ (self.offset * vec(1, 1, 0.35)))
        gaze = unit(outward + site.frame[:, 1] * (self.forward + 1e-3))
        frame = frame_along(gaze, np.cross(gaze, vec(0, -0.05, 1)))
        form = (PUPILS.index(self.pupil), self.lids, 0)
        sketch.fitting(
            site.bone, Shape.EYEBALL, site.position, frame, vec(1, 1, 1) * self.girth, rgb(self.iris), form=form
        )
        if self.brow:
            points = site.position + np.array(BROW) @ frame.T * self.girth
            radii = np.array(BROW_RADII) * self.girth * self.brow
            lobe = sketch.lobe(site.lobe, 0.7 * self.girth)
            sketch.flesh(site.bone, lobe, points, radii, gaze)
            socket = site.position - np.outer((0.9, 0.35), gaze) * self.girth
            sketch.flesh(site.bone, lobe, socket, np.array((0.5, 0.85)) * self.girth, frame[:, 0])
        return point_rail(site, frame, self.girth)
