"""Guides: short segments through a laid-out body, by which its meshes are deformed to follow an edit.

Meshing a body takes many frames, and laying it out takes less than one. So each vertex is bound to a few guides
(`guide_binding.py`), and until new meshes are ready the GPU moves it as those guides have moved.
"""

from collections.abc import Sequence
from copy import copy
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import Layout, lay_out
from oe.blueprint.parameters import parameters
from oe.blueprint.parts.base import Part, far_part_of
from oe.blueprint.sketch import ConeRow, FittingRow, Shape, WebRow
from oe.body.components import BODIES, CONES
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import TINY, unit

NARROWEST_WEB = 0.05  # of its length


class Kind(IntEnum):
    """What a guide runs through. A fitting's kind is FITTING plus its `Shape`."""

    CONE = 0
    WEB = 1
    RAIL = 2  # of a part that puts down no shapes, such as a stem or an organ
    FITTING = 3


class Guides(NamedTuple):
    """One row for each copy of each guide. The cones' rows come first, in the order of the CONES table."""

    parts: Array
    kinds: Array
    keys: Array  # The same guide has the same key in two layouts.
    ends: Array  # (n, 2, 3)
    axes: Array  # (n, 2, 3, 3): at each end, its X, Y and Z as columns, each as long as the shape is thick that way
    along: Array  # (n, 2): how far each end is from the tail, through the skeleton
    bellies: Array  # (n, 3): the way that its pale skin faces, in its own unit axes


class _Stored(NamedTuple):
    """Guides before symmetry copies them. Those of one part and kind are in the order in which they grew."""

    parts: Array
    kinds: Array
    bones: Array
    ends: Array
    axes: Array


def guides_of(blueprint: Blueprint, inner: bool) -> Guides:
    """With `inner`, the drawn skeleton and the organs have guides too."""
    layout = lay_out(blueprint)
    sketch = layout.sketch
    fittings = sketch.fittings if inner else [row for row in sketch.fittings if not row.inner]
    shaped = {row.part for rows in (sketch.cones, fittings, sketch.webs) for row in rows}
    drawn = (part for part in blueprint.parts if not part.is_joint and (inner or not part.is_internal))
    groups = [_of_cones(sketch.cones)]
    if fittings:
        groups.append(_of_fittings(fittings))
    if sketch.webs:
        groups.append(_of_webs(sketch.webs))
    if railed := [part for part in drawn if part.id not in shaped and not far_part_of(part)]:
        groups.append(_of_rails(layout, railed))
    return _copied(_Stored(*map(np.concatenate, zip(*groups, strict=True))), layout)


def motions_between(old: Guides, new: Guides) -> Array:
    """How each end of each old guide has moved, as (n, 2, 4, 4).

    Rows 0 to 2 are an affine map from a point to its displacement. Row 3 is the change in the pale side's direction,
    and in the distance from the tail. A guide that is gone moves with the nearest one that is left.
    """
    order = new.keys.argsort()
    twins = order[np.minimum(new.keys.searchsorted(old.keys, sorter=order), len(order) - 1)]
    kept = new.keys[twins] == old.keys
    motions = np.zeros((len(kept), 2, 4, 4))
    if not kept.any():
        return motions
    linear = new.axes[twins] @ _inverses(old.axes)
    motions[..., :3, :3] = linear - np.eye(3)
    motions[..., :3, 3] = new.ends[twins] - (linear @ old.ends[..., None])[..., 0]
    turned = _unit_axes(old.axes[:, 0]) @ (new.bellies[twins] - old.bellies)[..., None]
    motions[..., 3, :3], motions[..., 3, 3] = turned[:, None, :, 0], new.along[twins] - old.along
    if not kept.all():
        middles = old.ends.mean(1)
        gone, left = middles[~kept], middles[kept]
        motions[~kept] = motions[kept][((left * left).sum(1) - 2 * gone @ left.T).argmin(1)]
    return motions


def moved_body(world: World, guides: Guides, motions: Array) -> World:
    """A rough stand-in for growing the edited body: its flesh, box and centre follow the guides, and nothing else."""
    world, count = copy(world), len(world[CONES])
    flesh, body = world[CONES], world[BODIES][0]
    ends = guides.ends + (motions[..., :3, :3] @ guides.ends[..., None])[..., 0] + motions[..., :3, 3]
    frames = flesh["frame"][:, None] + motions[:count, :, :3, :3] @ flesh["frame"][:, None]
    scales, old_radii = np.linalg.norm(frames, axis=2), flesh["radii"].copy()
    flesh["start"], flesh["frame"] = ends[:count, 0], frames[:, 0] / scales[:, :1]
    flesh["length"] = np.linalg.norm(ends[:count, 1] - ends[:count, 0], axis=1)
    flesh["radii"] *= scales[..., 1]
    flesh["squash"] *= scales[:, 0, ::2] / scales[:, 0, 1:2]
    boxed = (guides.kinds != Kind.RAIL) & (guides.kinds != Kind.FITTING + Shape.DETAIL)  # as in `grow`
    before, after = _extremes(guides.ends[boxed], old_radii), _extremes(ends[boxed], flesh["radii"])
    for name, was, now in zip(("low", "high", "centre"), before, after, strict=True):
        body[name] += now - was
    return world


def _extremes(ends: Array, radii: Array) -> tuple[Array, Array, Array]:
    """The low and high corners of the guides' box, and the middle of the flesh. `radii` are the cones'."""
    reach = np.zeros((len(ends), 2, 1))
    reach[: len(radii), :, 0] = radii
    cones = ends[: len(radii)]
    volumes = radii.mean(1) ** 2 * np.linalg.norm(cones[:, 1] - cones[:, 0], axis=1) + TINY**3
    return (ends - reach).min((0, 1)), (ends + reach).max((0, 1)), volumes @ cones.mean(1) / volumes.sum()


def _columns(rows: Sequence[Any], *names: str) -> list[Array]:
    by_name = dict(zip(rows[0]._fields, zip(*rows, strict=True), strict=True))
    return [np.array(by_name[name]) for name in names]


def _of_cones(rows: Sequence[ConeRow]) -> _Stored:
    parts, bones, starts, frames, lengths, radii, squashes = _columns(
        rows, "part", "bone", "start", "frame", "length", "radii", "squash"
    )
    ends = np.stack([starts, starts + frames[:, :, 1] * lengths[:, None]], axis=1)
    frames[:, :, ::2] *= squashes[:, None]
    return _Stored(parts, np.full(len(rows), Kind.CONE), bones, ends, frames[:, None] * radii[..., None, None])


def _of_fittings(rows: Sequence[FittingRow]) -> _Stored:
    parts, bones, shapes, starts, frames, sizes, bends = _columns(
        rows, "part", "bone", "shape", "start", "frame", "size", "bend"
    )
    axes = frames * np.maximum(sizes, 1e-9)[:, None]
    ends = np.stack([starts, starts + axes[:, :, 1] + bends], axis=1)
    return _Stored(parts, Kind.FITTING + shapes, bones, ends, np.stack([axes, axes], axis=1))


def _of_webs(rows: Sequence[WebRow]) -> _Stored:
    parts, bones, corners, normals = _columns(rows, "part", "bone", "corners", "normal")
    ends = (corners[:, :2] + corners[:, 2:]) / 2
    ray = ends[:, 1] - ends[:, 0]
    least = NARROWEST_WEB * np.linalg.norm(ray, axis=1, keepdims=True)
    across = unit(np.cross(ray, normals))
    width = np.maximum(np.abs(((corners[:, 3] - corners[:, 1]) * across).sum(1, keepdims=True)) / 2, least)
    axes = np.stack([across * width, ray, normals * least], axis=2)
    return _Stored(parts, np.full(len(rows), Kind.WEB), bones, ends, np.stack([axes, axes], axis=1))


def _of_rails(layout: Layout, railed: Sequence[Part]) -> _Stored:
    """A rail with no length says nothing of its part's size, so the part's own length stands in, if it has one."""
    parts, bones, ends, axes = list[int](), list[int](), [], []
    for part in railed:
        rail = layout.rails[part.id]
        parts += [part.id] * len(rail.bones)
        bones += rail.bones
        if len(rail.bones) == 1 and rail.points[0].tolist() == rail.points[1].tolist():
            ends.append(rail.points[None])
            declared = parameters(part.__class__).values()
            size = next((getattr(part, each.name) for each in declared if each.scaling == "length"), 1.0)
            axes.append(rail.frames[None] * size)
        else:
            scaled = rail.frames * rail.radii[:, None]
            ends.append(np.stack([rail.points[:-1], rail.points[1:]], axis=1))
            axes.append(np.stack([scaled[:-1], scaled[1:]], axis=1))
    kinds = np.full(len(parts), Kind.RAIL)
    return _Stored(np.array(parts), kinds, np.array(bones), np.concatenate(ends), np.concatenate(axes))


def _copied(stored: _Stored, layout: Layout) -> Guides:
    """Make each guide's copies, and add what the coat needs from its bone."""
    starts, frames, bellies, alongs = (
        column[stored.bones] for column in _columns(layout.sketch.bones, "start", "frame", "belly", "along")
    )
    along = alongs[:, None] + ((stored.ends - starts[:, None]) * frames[:, None, :, 1]).sum(2)
    bellies = (bellies[:, None] @ _unit_axes(stored.axes[:, 0]))[:, 0]

    copies = [(part, k, *own[:2]) for part, owned in layout.copies.items() for k, own in enumerate(owned)]
    parts, numbers, matrices, shifts = map(np.array, zip(*copies, strict=True))
    which, rows = np.nonzero(parts[:, None] == stored.parts)
    cones_first = (stored.kinds[rows] != Kind.CONE).argsort(kind="stable")
    which, rows = which[cones_first], rows[cones_first]
    matrices = matrices[which, None]
    ends = (matrices @ stored.ends[rows, ..., None])[..., 0] + shifts[which, None]
    keys = _keys(stored)[rows] * np.uint64(6007) + numbers[which].astype(np.uint64)
    return Guides(
        parts[which], stored.kinds[rows], keys, ends, matrices @ stored.axes[rows], along[rows], bellies[rows]
    )


def _keys(stored: _Stored) -> Array:
    """A hash of each guide's part, its kind, its place among the part's guides of that kind, and their number."""
    families = stored.parts.astype(np.int64) * 64 + stored.kinds
    order = families.argsort(kind="stable")
    ordered = families[order]
    first = ordered.searchsorted(ordered)
    counts, places = ordered.searchsorted(ordered, "right") - first, np.arange(len(order)) - first
    keys = np.empty(len(order), np.uint64)
    keys[order] = (ordered * 4099 + counts).astype(np.uint64) * np.uint64(4099) + places.astype(np.uint64)
    return keys


def _unit_axes(axes: Array) -> Array:
    units: Array = axes / np.maximum(np.sqrt((axes * axes).sum(-2, keepdims=True)), TINY)
    return units


def _inverses(axes: Array) -> Array:
    """The inverse of each matrix. One that is flat, as a web with no length is, gives zeros."""
    x, y, z = np.moveaxis(axes, -1, 0)
    rows = np.cross(np.stack([y, z, x], axis=-2), np.stack([z, x, y], axis=-2))
    volumes = (rows[..., 0, :] * x).sum(-1)[..., None, None]
    inverses: Array = np.divide(rows, volumes, out=np.zeros_like(rows), where=volumes != 0)
    return inverses
