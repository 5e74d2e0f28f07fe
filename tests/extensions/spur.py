"""A kind of part that OE does not ship. `test_extending.py` adds this file to a copy of `oe`."""

from typing import Annotated

from oe.blueprint.parameters import number
from oe.blueprint.parts.ornaments import Ornament
from oe.blueprint.rails import Rail, Site
from oe.blueprint.sketch import Shape, Sketch
from oe.geometry.frames import about_x, vec


class Spur(Ornament, frozen=True, kw_only=True, tag="spur"):
    prongs: Annotated[int, number("Prongs", "", 1, 5, "How many spikes fan out from its root.")] = 2

    label = "Spur"
    weapon = "horns"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        size = vec(self.girth, self.length, self.girth)
        for k in range(self.prongs):
            sketch.fitting(site.bone, Shape.SPIKE, site.position, self.frame @ about_x(0.3 * k), size)
        return self.axis(site)
