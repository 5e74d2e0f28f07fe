"""Cutting every web, fin and wing into the flat strips on which air and water push."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BONES, CONES, MEMBRANES, SURFACES, WEBS
from oe.body.growth.membranes import grid_normals, membrane_grid
from oe.body.growth.webs import SCALLOP, web_points
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import TINY, unit

SAMPLES = (np.arange(4) + 0.5) / 4
STRIPS = 3  # along a surface that is longer than it is wide


class _Sheet(NamedTuple):
    bone: int
    points: Array
    areas: Array
    normal: Array
    outline: Array


def add_surfaces(world: World) -> None:
    """Fill the SURFACES table. All the sheets of one wing are cut together, along the wing's first bone."""
    bones, groups = world[BONES], dict[tuple[int, int], list[_Sheet]]()
    for number, sheet in enumerate((*_webs(world), *_membranes(world))):
        first = sheet.bone
        while bones["role"][first] == bones["role"][bones["parent"][first]] == Role.WING.value:
            first = int(bones["parent"][first])
        groups.setdefault((first, -1 if bones["role"][first] == Role.WING.value else number), []).append(sheet)
    for (first, number), sheets in groups.items():
        points, areas, outline = (
            np.concatenate([getattr(s, key) for s in sheets]) for key in ("points", "areas", "outline")
        )
        normal = sheets[0].normal
        if number < 0:
            normal = bones["frame"][first, :, 2] * np.sign(bones["frame"][first, :, 2] @ normal + TINY)
        _cut(world, _Sheet(first, points, areas, normal, outline))


def _webs(world: World) -> Iterator[_Sheet]:
    webs = world[WEBS][world[WEBS]["lifts"]]
    for part, copy in np.unique(np.column_stack([webs["part"], webs["copy"]]), axis=0):
        own = webs[(webs["part"] == part) & (webs["copy"] == copy)]
        points, nudge = web_points(own["corners"], SAMPLES, SAMPLES), 1e-3
        steps = [web_points(own["corners"], SAMPLES + a, SAMPLES + b) - points for a, b in ((nudge, 0), (0, nudge))]
        areas = np.linalg.norm(np.cross(steps[0], steps[1]), axis=3) / (nudge * len(SAMPLES)) ** 2 + TINY**2
        gaps = np.linalg.norm(own["corners"][:, 3] - own["corners"][:, 1], axis=1)
        scallops = SCALLOP.get(own["kind"][0], 0) * gaps**2 / 2
        areas = (areas * np.maximum(1 - scallops / areas.sum((1, 2)), 0.5)[:, None, None]).ravel()
        yield _Sheet(int(own["bone"][0]), points.reshape(-1, 3), areas, own["normal"][0], own["corners"].reshape(-1, 3))


def _membranes(world: World) -> Iterator[_Sheet]:
    """The area of each web that is outside the flesh. A web on a wing goes with the wing; others split by end."""
    for row in world[MEMBRANES]:
        grid = membrane_grid(row)
        facing, ends = grid_normals(grid), row["bones"][:, -1]
        free = cones.distances(world[CONES], grid.reshape(-1, 3)).min(0).reshape(grid.shape[:2]) > 0
        wings = ends[world[BONES]["role"][ends] == Role.WING.value]
        halves = np.array_split(np.arange(grid.shape[1]), 1 if len(wings) else 2)
        for bone, half in zip(wings if len(wings) else ends, halves, strict=False):
            points, own = grid[:, half][free[:, half]], facing[:, half][free[:, half]]
            if own.any():
                normal = unit(own.sum(0) / np.abs(own).max())
                yield _Sheet(
                    int(bone), points, np.linalg.norm(own, axis=1) + TINY**2, normal * np.sign(normal[2] + TINY), points
                )


def _cut(world: World, sheet: _Sheet) -> None:
    (first, points, areas, normal, outline), bone = sheet, world[BONES][sheet.bone]
    span_way = bone["frame"][:, 1]
    # Its aspect ratio is against a flow from ahead. One that stands out from the body is half of a pair.
    breadth, trails = np.ptp(outline @ unit(np.cross(normal, (1e-3, 1, 2e-3)))), abs(span_way[1]) > 0.7
    aspect = max((1 if trails else 2) * breadth**2 / areas.sum(), 0.2)
    outwards, count = points @ span_way, STRIPS if aspect > 3 and not trails else 1
    strips = np.minimum((outwards - outwards.min()) / (np.ptp(outwards) + TINY) * count, count - 1).astype(int)
    whole = {"bone": first, "normal": normal, "aspect": aspect, "reach": ((outline - bone["start"]) @ span_way).max()}
    for inside in (strips == k for k in np.unique(strips)):
        centre = np.average(points[inside], 0, areas[inside])
        chord = np.sqrt(12 * np.average((points[inside, 1] - centre[1]) ** 2, 0, areas[inside])) + TINY
        ahead = unit(np.array((0, 1, 0)) - normal * normal[1])
        world.add(SURFACES, 0, 1, **whole, centre=centre + ahead * chord / 4, area=areas[inside].sum(), chord=chord)
