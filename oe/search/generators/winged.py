"""Random flyers, from gnats to geese. Each is drawn with a trunk 1 m long, and scaled to its mass at the end."""

import math

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Fin, Foot, Joint, Wing
from oe.blueprint.ranges import Ranges, even_ranges
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.geometry.frames import vec
from oe.search.generators.builder import BodyBuilder

MASSES = {"feathers": (0.015, 4.0), "skin": (0.01, 1.5), "film": (3e-5, 2e-3)}  # kg
DENSITY = 850.0  # kg/m3


class WingedBuilder(BodyBuilder):
    def build(self) -> Blueprint:
        covering = str(self.rng.choice(list(MASSES), p=(0.55, 0.27, 0.18)))
        girth, neck = self.between(0.17, 0.25), self.between(0.05, 0.3)
        outline = (
            (-0.5, 0.6, girth * self.between(0.2, 0.4)),
            (-0.2, 0.6, girth * self.between(0.7, 0.9)),
            (0.12, 0.6, girth),
            (0.4 + neck, 0.6 + neck * self.between(0.2, 0.9), girth * self.between(0.42, 0.55)),
        )
        self.body(outline, self.between(0.85, 1.05), bones=16, density=DENSITY, ranges=even_ranges(3, 2, 4))
        self.head(outline[-1][2], (1.05, 1.35), ornate=covering == "skin")
        look = {**self.vane_colours(), "covering": covering}
        if covering != "film" and self.happens(0.85 if covering == "feathers" else 0.3):
            shape = {"length": self.between(0.35, 0.8), "fan": self.between(0.4, 1.0), "fork": self.between(-0.2, 0.5)}
            hinge = even_ranges(35) if self.happens(0.7) else Ranges()
            self.add(Fin, 1, at=0, base=0.12, heading=0, pitch=math.pi, ranges=hinge, **shape, **look)

        body, rail = grow(self.so_far())[BODIES][0], lay_out(self.so_far()).rails[1]
        pairs = 2 if self.happens(0.4 if covering == "film" else 0.08) else 1
        # Birds' wing areas run near 0.16 times their mass to the power 2/3, and insects' near a third of that.
        area = body["mass"] ** (2 / 3) * self.log_uniform(0.12, 0.24) * (0.4 if covering == "film" else 1) / pairs
        span = math.sqrt(area * self.between(5, 8.5)) / 2 * pairs**0.25
        chord = area / (2 * span) / (0.6 if covering == "film" else 0.75)
        shape = {"length": span, "chord": chord, "point": self.between(0, 0.8), "sweep": self.between(0, 0.1)}
        ahead = 0.2 * chord + self.between(-0.04, 0.08)
        for shift in (0.0,) if pairs == 1 else (0.2, -0.2):
            at = rail.locate(body["centre"] + vec(0, ahead + shift, 0))[0]
            self.add(Wing, 1, at=at, offset_x=0.7, offset_z=0.5, girth=girth * self.between(0.2, 0.3), **shape, **look)
        if self.happens(0.8):
            self.legs(rail.locate(body["centre"])[0], girth)
        mass = self.log_uniform(*MASSES[covering])
        return self.finished(lambda: (mass / grow(self.so_far())[BODIES]["mass"][0]) ** (1 / 3))

    def legs(self, at: float, girth: float) -> None:
        size, bend = self.between(0.22, 0.32), self.between(0.45, 0.65)
        hip = self.add(Joint, 1, at=at, offset_x=0.55, offset_z=-0.4, ranges=even_ranges(50, 35, 80))
        thigh = self.add(Bone, hip, length=size, girth=0.28 * girth, taper=0.4, swing=bend)
        knee = self.add(Joint, thigh, ranges=even_ranges(z=85))
        shin = self.add(Bone, knee, length=size, girth=0.11 * girth, taper=0.85, swing=-bend)
        self.add(Foot, shin, length=0.7 * girth, girth=0.11 * girth, ranges=even_ranges(40, 40, 70))
