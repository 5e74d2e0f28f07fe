"""Finding the bones of a grown body that carry given places on the blueprint's parts."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.spans import Stretch
from oe.blueprint.layout import lay_out
from oe.body.components import BONES
from oe.core.arrays import Array
from oe.core.world import World


class Samples(NamedTuple):
    points: Array
    bones: Array
    frames: Array
    radii: Array  # (n, 3)


def bones_near(world: World, blueprint: Blueprint, part: int, copy: int, points: Array) -> Array:
    """For each point, the nearest bone of one copy of a part. A part with no bones uses the bone under it."""
    bones = world[BONES]
    own = np.flatnonzero((bones["part"] == part) & (bones["copy"] == copy))
    if not len(own):
        layout = lay_out(blueprint)
        seat = layout.copies[part][copy].placed(layout.sites[part].position)
        above = bones_near(world, blueprint, blueprint.part(part).parent, layout.copies[part][copy].parent, seat[None])
        return above.repeat(len(points))
    offsets, axes = points[:, None] - bones["start"][own], bones["frame"][own, :, 1]
    along = np.clip((offsets * axes).sum(2), 0, bones["length"][own])
    nearest: Array = own[np.linalg.norm(offsets - along[..., None] * axes, axis=2).argmin(1)]
    return nearest


def sample_path(world: World, blueprint: Blueprint, stretches: list[Stretch], count: int = 9) -> Samples:
    """Sample `count` points along the axis of each stretch in turn, skipping stretches that have no length."""
    layout, found = lay_out(blueprint), []
    solid = [each for each in stretches if blueprint.part(each.part).has_surface and each.start != each.end]
    solid = solid or stretches[:1]
    for part, copy, start, end in solid:
        rail, own, ats = layout.rails[part], layout.copies[part][copy], np.linspace(start, end, count)
        points, _, radii = rail.places(ats, np.zeros((count, 3)))
        frames = own.matrix @ rail.frames[np.clip(rail.at.searchsorted(ats), 0, len(rail.at) - 1)]
        found.append((own.placed(points), bones_near(world, blueprint, part, copy, own.placed(points)), frames, radii))
    return Samples(*map(np.concatenate, zip(*found, strict=True)))
