"""Random bodies with legs."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.coat_edits import hex_colour
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Foot, Horn, Joint, Spine
from oe.blueprint.parts.skeleton.extremities import SOLE_DEPTH
from oe.blueprint.ranges import even_ranges
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.arrays import Array
from oe.geometry.frames import cross, frame_along, length, unit, vec
from oe.search.generators.builder import BodyBuilder

HIP_HEIGHTS = (0.3, 1.4)  # metres
REAR_HIP, FRONT_HIP = 2, 4  # The spine's points that the hips lie between.


class LeggedBuilder(BodyBuilder):
    """Builds a body with hips about 1 m high, to be scaled at the end."""

    def __init__(self, rng: np.random.Generator, plan: str) -> None:
        super().__init__(rng)
        self.pairs = {"biped": 1, "quadruped": 2, "many-legged": int(rng.integers(3, 5))}[plan]
        self.sprawled = self.happens({1: 0.15, 2: 0.35}.get(self.pairs, 0.55))
        self.segments = int(rng.integers(2, 4))
        self.footed = self.happens({1: 0.8, 2: 0.75}.get(self.pairs, 0.3))
        self.girth = self.between(0.17, 0.3) * (1.25 if self.sprawled else 1)

    def build(self) -> Blueprint:
        spine = self.spine()
        self.head(spine.points[-1].girth)
        if self.happens(0.3):
            self.crest()
        spans = len(spine.points) - 1
        if self.pairs == 1:
            if self.happens(0.7):
                self.arms(FRONT_HIP / spans)
            # A biped's hips go roughly under its weight.
            balance = grow(self.so_far())[BODIES]["centre"][0] + vec(0, self.between(-0.12, 0.06), 0)
            places = [lay_out(self.so_far()).rails[spine.id].locate(balance)[0]]
        else:
            places = list(np.linspace(FRONT_HIP, REAR_HIP, self.pairs) / spans)
        for at, frontness in zip(places, np.linspace(1, -1, self.pairs) * (self.pairs > 1), strict=True):
            self.leg(at, frontness)
        return self.finished(lambda: self.log_uniform(*HIP_HEIGHTS))

    def spine(self) -> Spine:
        girth = self.girth
        half = self.between(0.22, 0.42) if self.pairs == 1 else self.between(0.45, 0.8) * (self.pairs / 2) ** 0.75
        half *= 1.3 if self.sprawled else 1
        rise = self.between(0, 0.45) * half if self.pairs == 1 else self.between(-0.18, 0.2)  # unequal legs
        tail = self.between(0.6, 1.7) if self.happens(0.75) else self.between(0.25, 0.4)
        neck = self.between(0.45, 0.95) if self.happens(0.55) else self.between(0.25, 0.4)
        tail_lift, neck_lift = self.between(-0.25, 0.35), self.between(0.15, 1.15)
        rump, chest = girth * self.between(0.75, 1.05), girth * self.between(0.85, 1.2)
        neck_way = np.array((math.cos(neck_lift), math.sin(neck_lift))) * neck
        outline = (
            (-half - tail, 1 - rise + tail * tail_lift, girth * self.between(0.06, 0.16)),
            (-half - 0.45 * tail, 1 - rise + 0.1 * tail * tail_lift, rump * self.between(0.3, 0.55)),
            (-half, 1 - rise, rump),
            (0, 1 + self.between(-0.05, 0.12), girth * self.between(0.8, 1.2)),
            (half, 1 + rise, chest),
            (half + 0.6 * neck_way[0], 1 + rise + 0.42 * neck_way[1], chest * self.between(0.45, 0.62)),
            (half + neck_way[0], 1 + rise + neck_way[1], chest * self.between(0.36, 0.48)),
        )
        width = self.between(1.0, 1.3) if self.sprawled else self.between(0.75, 1.05)
        return self.body(outline, width, bones=int(self.rng.integers(26, 40)), tail=0.25)

    def crest(self) -> None:
        size, tint = self.girth * self.between(0.5, 1.0), hex_colour(self.between(0, 1), 0.6, 0.85)
        for at in np.linspace(0.25, 0.7, 7):
            height = size * (1 - 8 * (at - 0.48) ** 2)
            self.add(Horn, 1, at=at, offset_z=0.85, length=height, girth=0.4 * height, width=0.3, lean=0.5, tint=tint)

    def arms(self, at: float) -> None:
        size, girth = self.between(0.16, 0.3), self.girth * self.between(0.24, 0.34)
        shoulder = self.add(Joint, 1, at=at, offset_x=0.68, offset_z=-0.25)
        upper = self.add(Bone, shoulder, length=size, girth=girth, taper=0.6, swing=-0.2, spread=0.4)
        elbow = self.add(Joint, upper, ranges=even_ranges(z=70))
        lower = self.add(Bone, elbow, length=size, girth=0.6 * girth, swing=1.3, spread=0.4)
        self.add(Foot, lower, length=1.2 * girth, girth=0.42 * girth, pitch=-0.7, claws=1.6, use="hand")

    def leg(self, at: float, frontness: float) -> None:
        parent = self.add(Joint, 1, at=at, offset_x=0.68, offset_z=-0.15, ranges=even_ranges(60, 30 * self.footed, 80))
        hip = lay_out(self.so_far()).sites[parent].position
        girths = np.geomspace(self.girth * self.between(0.42, 0.62), self.between(0.034, 0.055), self.segments + 1)
        girths[1:-1] *= 0.85
        girths[0] *= 0.75 if self.sprawled or self.pairs > 2 else 1
        foot_girth = girths[-1] * 1.15
        out = self.between(0.5, 0.9) * (0.5 if self.pairs == 1 else 1) if self.sprawled else self.between(0, 0.08)
        fan = frontness * (self.between(0.1, 0.4) if self.sprawled else self.between(0, 0.06))
        tip = vec(hip[0] + out, hip[1] + fan, SOLE_DEPTH * foot_girth if self.footed else girths[-1])
        corners, hinge = self.bent_leg(hip, tip, frontness)
        for k, chord in enumerate(np.diff(corners, axis=0)):
            if k:
                parent = self.add(Joint, parent, ranges=even_ranges(z=85))
            shape = {"girth": girths[k], "taper": girths[k + 1] / girths[k], "bulge": self.between(0, 0.25)}
            parent = self.add(Bone, parent, length=length(chord), **shape)
            bone = self.parts[-1]
            assert isinstance(bone, Bone)
            self.parts[-1] = bone.turned(frame_along(chord, cross(chord, hinge)))
        if self.footed:
            reach = foot_girth * (self.between(2.8, 4.5) if self.pairs == 1 else self.between(1.8, 3))
            toes = {"toes": int(self.rng.integers(2, 5)), "claws": self.between(0, 1.6), "heading": 0.4 * out}
            self.add(Foot, parent, length=reach, girth=foot_girth, ranges=even_ranges(40, 40, 70), **toes)

    def bent_leg(self, hip: Array, tip: Array, frontness: float) -> tuple[Array, Array]:
        """The corners of a leg from hip to tip, and the axis that its knees turn about."""
        drop = tip - hip
        forwards = self.happens(0.25 if frontness > 0 else 0.75)
        knee_way = drop * (1, 1, 0) if self.sprawled else vec(0, 1 if forwards else -1, 0)
        knee_way = unit(knee_way - drop * (knee_way @ drop) / (drop @ drop))
        bend = knee_way * length(drop) * self.between(0.18, 0.32)
        if self.segments == 2:
            knees = [hip + drop * self.between(0.42, 0.58) + bend]
        else:
            knees = [hip + 0.3 * drop + bend * 0.85, hip + 0.7 * drop + bend * (0.8 if self.sprawled else -0.4)]
        return np.array([hip, *knees, tip]), unit(cross(knee_way, drop))
