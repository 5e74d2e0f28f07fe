"""Finds the part that a ray hits, using Bullet for flesh."""

from collections.abc import Container
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from panda3d.bullet import BulletConvexHullShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import LPoint3f, PTA_LVecBase3f

from oe.blueprint.parts.detail import FORMS
from oe.blueprint.parts.organs import System
from oe.blueprint.sketch import Shape
from oe.body.components import BLOCKS, BODIES, CONES, FITTINGS, ORGANS, SENSORS
from oe.body.growth.blocks import block_outlines
from oe.core.arrays import Array, shared_view
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import length
from oe.geometry.lathe import lathe, sphere_outline
from oe.mesh.anatomy.organ_shapes import organ_mesh
from oe.mesh.anatomy.routes import TubeRoutes
from oe.mesh.anatomy.viscera import SYSTEM_OF, organ_matrix
from oe.mesh.details import detail_shape
from oe.physiology.systems import OrganSystems

WORKING_SIZE = 100.0  # Bullet's ray test has a fixed tolerance, so every body is picked at this size.
MARGIN = 0.1  # At that size, this is more than Bullet adds round a hull.


class Hit(NamedTuple):
    part: int
    copy: int
    point: Array


class Picker:
    def __init__(self, world: World) -> None:
        body, flesh = world[BODIES][0], world[CONES]
        # The other shapes have cones of their own.
        fittings = world[FITTINGS][np.isin(world[FITTINGS]["shape"], (Shape.SPIKE, Shape.EYEBALL, Shape.DETAIL))]
        rings = world[FITTINGS][world[FITTINGS]["shape"] == Shape.RING.value]
        fittings = np.concatenate([fittings, rings[np.isin(rings["part"], world[SENSORS]["part"])]])
        flesh = flesh[~np.isin(flesh["bone"], world[BLOCKS]["bone"])]
        self._centre, self._scale = (body["low"] + body["high"]) / 2, WORKING_SIZE / length(body["high"] - body["low"])
        self._bullet, self._flesh, self._fittings = BulletWorld(), flesh, fittings
        self._owners: list[tuple[int, int]] = []
        # A hull is made only once a ray has passed through a sphere round it. Making them all would stall a frame.
        flesh_reach = flesh["length"] / 2 + flesh["radii"].max(1) * cones.stretch(flesh).max(1)
        forms = fittings[["shape", "form"]]
        extents = np.array([np.abs(_outline(Shape(row["shape"]), *row["form"][:2].tolist())).max() for row in forms])
        fitting_reach = extents * np.linalg.norm(fittings["size"], axis=1)
        fitting_reach += extents**2 * np.linalg.norm(fittings["bend"], axis=1)
        self._middles = np.vstack([cones.ends(flesh).mean(1), fittings["start"]])
        self._reaches = np.concatenate([flesh_reach, fitting_reach]) + MARGIN / self._scale
        self._unmade = np.ones(len(self._middles), bool)
        for block, outline in zip(world[BLOCKS], block_outlines(world[BLOCKS]), strict=True):
            self._add(block, outline)

    def pick(self, eye: Array, direction: Array, ignoring: Container[int] = ()) -> Hit | None:
        self._add_hulls_near(eye, direction)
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

    def _add_hulls_near(self, eye: Array, direction: Array) -> None:
        offsets = self._middles - eye
        misses = np.linalg.norm(offsets - np.outer(offsets @ direction, direction), axis=1)
        near = self._unmade & (misses < self._reaches)
        self._unmade &= ~near
        flesh, fittings = self._flesh[near[: len(self._flesh)]], self._fittings[near[len(self._flesh) :]]
        for cone, ends, stretch in zip(flesh, cones.ends(flesh), cones.stretch(flesh), strict=True):
            self._add(cone, ends[:, None] + cone["radii"][:, None, None] * ((_ball() * stretch) @ cone["frame"].T))
        for fitting in fittings:
            points = _outline(Shape(fitting["shape"]), *fitting["form"][:2].tolist())
            bent = points[:, 1:2] ** 2 * fitting["bend"]
            self._add(fitting, fitting["start"] + (points * fitting["size"]) @ fitting["frame"].T + bent)

    def _add(self, row: Array, points: Array) -> None:
        corners = PTA_LVecBase3f.empty_array(points.size // 3)
        shared_view(corners)[:] = (points.reshape(-1, 3) - self._centre) * self._scale
        shape, node = BulletConvexHullShape(), BulletRigidBodyNode(str(len(self._owners)))
        shape.add_array(corners)
        node.add_shape(shape)
        self._bullet.attach(node)
        self._owners.append((int(row["part"]), int(row["copy"])))


@cache
def _ball() -> Array:
    return lathe(sphere_outline(np.linspace(np.pi, 0, 7)), 12).points


@lru_cache(maxsize=256)
def _outline(shape: Shape, form: float, accents: float) -> Array:
    """Points whose hull is a fitting of unit size."""
    if shape == Shape.DETAIL:
        return detail_shape(FORMS[int(form)], bool(accents))[0].points[::5]
    return lathe(np.array([(0, 1), (0.5, 0.7), (1, 0.15)]), 8).points if shape == Shape.SPIKE else _ball()


class OrganPicker:
    """Picks organs and tubes, each approximated by a cloud of small spheres."""

    def __init__(self, systems: OrganSystems) -> None:
        self._clouds: list[tuple[int, int, System, Array, Array]] = []
        for row, organ in zip(systems.world[ORGANS], systems.parts, strict=True):
            points = organ_mesh(organ).vertices["vertex"]
            points = np.vstack([points[:: len(points) // 150 + 1], np.zeros(3)])
            points = points @ organ_matrix(row, organ).T + row["start"]
            self._clouds.append((organ.id, row["copy"], organ.system, points, np.array(0.25 * row["half_size"].mean())))
        self._organs, self.ends = len(self._clouds), dict[int, Array]()
        for tube, cargo, route in TubeRoutes(systems).tubes():
            self.ends.setdefault(tube, route[-1, :3])
            points = np.linspace(route[:-1], route[1:], 4).reshape(-1, 4)
            self._clouds.append((tube, 0, SYSTEM_OF[cargo], points[:, :3], points[:, 3]))

    def pick(self, eye: Array, direction: Array, slack: float, focus: System | None, tubes: bool = True) -> Hit | None:
        """`slack` is how far a ray may miss, in metres. The system in focus comes before any that hides it."""
        found = []
        for k, (part, copy, system, points, radii) in enumerate(self._clouds[: None if tubes else self._organs]):
            depths = (points - eye) @ direction
            met = np.linalg.norm(points - eye - np.outer(depths, direction), axis=1) < np.maximum(radii, slack)
            if met.any():
                found.append((focus not in (None, system), k >= self._organs, depths[met].min(), part, int(copy)))
        best = min(found, default=None)
        return Hit(best[3], best[4], eye + direction * best[2]) if best else None
