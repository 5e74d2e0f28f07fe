"""Which part a ray meets, asked of Bullet."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from panda3d.bullet import BulletConvexHullShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import LPoint3f, PTA_LVecBase3f

from oe.arrays import Array, shared_view
from oe.blueprint.sketch import Shape
from oe.body.components import BODIES, CONES, FITTINGS
from oe.ecs.world import World
from oe.geometry import cones
from oe.geometry.frames import length
from oe.geometry.lathe import lathe, sphere_outline

WORKING_SIZE = 100.0  # Bullet's ray test has a fixed tolerance, so every body is picked at this size.


class Hit(NamedTuple):
    part: int
    copy: int
    point: Array


class Picker:
    def __init__(self, world: World) -> None:
        body, flesh = world[BODIES][0], world[CONES]
        # The other shapes have cones of their own.
        fittings = world[FITTINGS][np.isin(world[FITTINGS]["shape"], (Shape.SPIKE, Shape.EYEBALL))]
        self._centre, self._scale = (body["low"] + body["high"]) / 2, WORKING_SIZE / length(body["high"] - body["low"])
        self._bullet = BulletWorld()
        self._owners: list[tuple[int, int]] = []
        ball = lathe(sphere_outline(np.linspace(np.pi, 0, 7)), 12).points
        for cone, ends, stretch in zip(flesh, cones.ends(flesh), cones.stretch(flesh), strict=True):
            self._add(cone, ends[:, None] + cone["radii"][:, None, None] * ((ball * stretch) @ cone["frame"].T))
        spike = lathe(np.array([(0, 1), (0.5, 0.7), (1, 0.15)]), 8).points
        for fitting in fittings:
            points = spike if fitting["shape"] == Shape.SPIKE else ball
            bent = points[:, 1:2] ** 2 * fitting["bend"]
            self._add(fitting, fitting["start"] + (points * fitting["size"]) @ fitting["frame"].T + bent)

    def pick(self, eye: Array, direction: Array, ignoring: Container[int] = ()) -> Hit | None:
        nearest = eye + direction * ((self._centre - eye) @ direction)
        reach = WORKING_SIZE / self._scale
        start = eye if length(nearest - eye) < reach else nearest - direction * reach
        near, far = ((point - self._centre) * self._scale for point in (start, start + direction * 2 * reach))
        result = self._bullet.ray_test_all(LPoint3f(*near), LPoint3f(*far))
        for hit in sorted(result.get_hits(), key=lambda found: found.get_hit_fraction()):
            part, copy = self._owners[int(hit.get_node().name)]
            if part not in ignoring:
                return Hit(part, copy, np.array(hit.get_hit_pos()) / self._scale + self._centre)
        return None

    def _add(self, row: Array, points: Array) -> None:
        corners = PTA_LVecBase3f.empty_array(points.size // 3)
        shared_view(corners)[:] = (points.reshape(-1, 3) - self._centre) * self._scale
        shape, node = BulletConvexHullShape(), BulletRigidBodyNode(str(len(self._owners)))
        shape.add_array(corners)
        node.add_shape(shape)
        self._bullet.attach(node)
        self._owners.append((int(row["part"]), int(row["copy"])))
