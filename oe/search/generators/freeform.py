"""Skeletons joined up from random points in a unit sphere, in fractal flesh. They are raw material for evolution."""

import math
from itertools import pairwise

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.coat_edits import hex_colour, random_coat
from oe.blueprint.parts import Bone, Eye, Joint
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.blueprint.ranges import even_ranges
from oe.core.arrays import Array
from oe.geometry.frames import about_z, cross, frame_along, length, vec
from oe.search.generators.builder import BodyBuilder

RADII = (0.4, 1.2)  # of the sphere, in metres
APART, NEARNESS = 0.42, 4.0  # The least gap between a tangle's points, and how strongly a near one is favoured.
QUADRANTS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
MIDDLE = vec(0, 0, 1)


class FreeformBuilder(BodyBuilder):
    def tangle(self) -> Blueprint:
        """A body in which each random point is joined to an earlier one. The first two points are the spine."""
        points, count = [self.in_sphere() * 0.5], int(self.rng.integers(8, 14))
        while len(points) < count:
            point = self.in_sphere() * (0.6 if len(points) == 1 else 1)
            if min(math.dist(point, other) for other in points) > APART:
                points.append(point)
        cloud = np.array(points) - (points[0] + points[1]) / 2
        cloud = cloud @ np.linalg.svd(cloud - cloud.mean(0))[2].T  # It lies on its broadest side.
        cloud = cloud @ about_z(math.atan2(-cloud[1, 0], cloud[1, 1])) + MIDDLE
        girth = self.between(0.15, 0.22)
        self.body([(y, z, girth * self.between(0.85, 1.15)) for _, y, z in cloud[:2]], 1.0, bones=4)
        ends = [(1, 0.0, girth), (1, 1.0, girth)]  # For each point: the part, the place on it, and its girth there.
        for k, point in enumerate(cloud[2:], 2):
            odds = np.linalg.norm(cloud[:k] - point, axis=1) ** -NEARNESS
            parent, at, thick = ends[near := int(self.rng.choice(k, p=odds / odds.sum()))]
            thick = max(thick * self.between(0.6, 0.85), 0.05)
            hinge = even_ranges(self.between(25, 55) * self.happens(0.35), 0, self.between(35, 70))
            joint = self.add(Joint, parent, at=at, ranges=hinge)
            bone = self.bone(joint, cloud[near], point, thick, cross(point - cloud[near], self.in_sphere()), "right")
            ends.append((bone, 1.0, 0.8 * thick))
        iris = hex_colour(self.between(0, 0.6), 0.75, 0.85)
        self.add(Eye, 1, at=1, offset_x=0.5, offset_y=0.55, offset_z=0.67, girth=0.45 * girth, brow=0, iris=iris)
        return self.fleshed()

    def trunk_and_limbs(self) -> Blueprint:
        """A trunk with a limb in each quadrant. Most are mirrored, which gives them a chance of walking straight."""
        count, girth = int(self.rng.integers(3, 6)), self.between(0.16, 0.24)
        places = np.linspace(-1, 1, count) * self.between(0.3, 0.45) + self.rng.uniform(-0.04, 0.04, count)
        trunk = np.column_stack([0 * places, places, self.rng.uniform(-0.08, 0.1, count)]) + MIDDLE
        outline = [(y, z, girth * self.between(0.7, 1.1 if y < places[-1] else 0.8)) for _, y, z in trunk]
        self.body(outline, 1.0, bones=count + 2)
        mirrored, floor = self.happens(0.65), self.between(0.5, 0.7)
        for right, ahead in QUADRANTS[: 2 if mirrored else 4]:
            corners, near = self.limb_points(trunk, ahead, floor)
            parent, thick = 1, girth * self.between(0.48, 0.62)
            for k, (start, end) in enumerate(pairwise(corners)):
                ranges = even_ranges(z=85) if k else even_ranges(60, 30, 80)
                joint = self.add(Joint, parent, at=1.0 if k else near / (count - 1), ranges=ranges)
                sides = "both" if mirrored or k else "right" if right > 0 else "left"
                parent = self.bone(joint, start, end, thick, cross(corners[-1] - corners[0], vec(0, 0, 1)), sides)
                thick *= 0.8
        self.head(girth, (1.0, 1.2))
        return self.fleshed()

    def limb_points(self, trunk: Array, ahead: int, floor: float) -> tuple[Array, int]:
        """The corners of a limb in one right-hand quadrant, and the index of the trunk point that it starts from."""
        while True:
            count, bearing = int(self.rng.integers(2, 4)), self.between(0.45, 1.0)
            turns = bearing + self.rng.uniform(-0.15, 0.15, count)
            out = np.linspace(self.between(0.5, 0.62), math.sqrt(1 - floor**2) * self.between(0.9, 1), count)
            heights = np.linspace(self.between(-0.1, 0.3), -floor, count)
            points = np.column_stack([out * np.cos(turns), ahead * out * np.sin(turns), heights]) + MIDDLE
            near = int(np.linalg.norm(trunk - points[0], axis=1).argmin())
            if ahead * trunk[near, 1] > 0:
                return np.vstack([trunk[near], points]), near

    def in_sphere(self) -> Array:
        way = self.rng.normal(size=3)
        point: Array = way / length(way) * self.rng.random() ** (1 / 3)
        return point

    def bone(self, joint: int, start: Array, end: Array, girth: float, hinge: Array, sides: str) -> int:
        number = self.add(Bone, joint, length=length(end - start), girth=girth, taper=0.8, width=1, sides=sides)
        bone = self.parts[-1]
        assert isinstance(bone, Bone)
        self.parts[-1] = bone.turned(frame_along(end - start, cross(end - start, hinge)))
        return number

    def fleshed(self) -> Blueprint:
        meshes, seed = "one for all" if self.happens(0.4) else "one for each", int(self.rng.integers(1000))
        flesh = Flesh().changed(roughness=self.between(0.45, 0.95), seed=seed, meshes=meshes)
        self.parts = [
            part.changed(flesh=flesh) if part.id == 1 or isinstance(part, Bone) else part for part in self.parts
        ]
        return self.finished(lambda: self.log_uniform(*RADII)).changed(coat=random_coat(seed))
