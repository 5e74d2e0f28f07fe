"""Growing a blueprint into a World's tables, with a set of rows for each copy that symmetry makes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import Layout, lay_out
from oe.blueprint.sketch import Shape
from oe.body.components import (
    BLOCKS,
    BODIES,
    BONES,
    CONES,
    DEPOTS,
    FITTINGS,
    FLESHES,
    JOINTS,
    LOBES,
    ORGANS,
    SENSORS,
    STRAPS,
    WEBS,
)
from oe.body.growth.added_muscles import add_straps
from oe.body.growth.blocks import block_outlines, weigh_blocks
from oe.body.growth.depots import fill_depots
from oe.body.growth.legs import find_legs
from oe.body.growth.limb_wings import add_limb_wings
from oe.body.growth.mass import weigh
from oe.body.growth.membranes import add_membranes
from oe.body.growth.plants import add_plants
from oe.body.growth.surfaces import add_surfaces
from oe.body.jets import add_jets
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, Component, World
from oe.geometry import cones


class _Instances(NamedTuple):
    """One row for each copy of each part, parents first."""

    part: Array
    copy: Array
    side: Array
    matrix: Array
    shift: Array
    parent: list[int]  # a row of this table
    seat: dict[str, list[int]]  # The stored bone and lobe that it sits on.


class _Rows(NamedTuple):
    """For each instance: its part's stored rows, where its copies of them went, and the row that it sits on."""

    first: Array
    counts: Array
    moved_to: Array
    seat: Array


def grow(blueprint: Blueprint) -> World:
    """A World that holds this one creature, as entity 0, in its rest pose."""
    world = _placed(blueprint, None)
    add_straps(world, blueprint)
    add_membranes(world, blueprint)
    add_limb_wings(world, blueprint)
    low, high = cones.boxes(world[CONES])
    outer = world[FITTINGS][~world[FITTINGS]["inner"] & ~np.isin(world[FITTINGS]["shape"], (Shape.DETAIL, Shape.LINK))]
    outer = outer[~np.isin(outer["part"], world[SENSORS]["part"])]
    tips = outer["start"] + outer["frame"][:, :, 1] * outer["size"][:, 1:2] + outer["bend"]
    tips = np.vstack([tips, world[WEBS]["corners"].reshape(-1, 3), *block_outlines(world[BLOCKS])])
    world.add(BODIES, 0, 1, low=np.vstack([low, tips]).min(0), high=np.vstack([high, tips]).max(0))
    world[BODIES]["bilateral"] = all(part.is_bilateral for part in blueprint.parts)
    weigh(world)
    weigh_blocks(world)
    fill_depots(world, blueprint.fatness)
    add_plants(world, blueprint)
    find_legs(world)
    add_surfaces(world)
    add_jets(world, blueprint)
    return world


def grow_skeleton(blueprint: Blueprint) -> World:
    """A World with only the bones and joints, unweighed, which takes a fraction of the time."""
    return _placed(blueprint, (BONES, JOINTS))


def _placed(blueprint: Blueprint, only: Sequence[Component] | None) -> World:
    """A World with every copy of the sketch's rows."""
    world, layout = World(), lay_out(blueprint)
    world.spawn()
    sketch, instances = layout.sketch, _instances(blueprint, layout)
    occupied = {joint.owner for joint in sketch.joints if joint.bone != NO_ROW}
    joints = [joint for joint in sketch.joints if joint.bone != NO_ROW or joint.owner not in occupied]
    placed: dict[str, _Rows] = {}
    for component, rows in (
        (BONES, sketch.bones),
        (LOBES, sketch.lobes),
        (JOINTS, joints),
        (CONES, sketch.cones),
        (FLESHES, sketch.fleshes),
        (FITTINGS, sketch.fittings),
        (WEBS, sketch.webs),
        (STRAPS, sketch.spots),
        (DEPOTS, sketch.depots),
        (ORGANS, sketch.organs),
        (BLOCKS, sketch.blocks),
        (SENSORS, sketch.sensors),
    ):
        if rows and (only is None or component in only):
            _add_copies(world, component, rows, instances, placed)
    return world


def _instances(blueprint: Blueprint, layout: Layout) -> _Instances:
    parents, first = {part.id: part.parent for part in blueprint.parts}, {0: NO_ROW}
    rows: list[tuple[Any, ...]] = []
    for part, copies in layout.copies.items():
        first[part] = len(rows)
        for k, copy in enumerate(copies):
            parent = first[parents[part]] + copy.parent
            rows.append((part, k, copy.side, copy.matrix, copy.shift, parent, copy.bone, layout.sites[part].lobe))
    ids, numbers, sides, matrices, shifts, above, bones, lobes = zip(*rows, strict=True)
    seat = {BONES.name: list(bones), LOBES.name: list(lobes)}
    return _Instances(
        np.array(ids), np.array(numbers), np.array(sides), np.array(matrices), np.array(shifts), list(above), seat
    )


def _add_copies(
    world: World, component: Component, rows: Sequence[Any], instances: _Instances, placed: dict[str, _Rows]
) -> None:
    stored = dict(zip(rows[0]._fields, map(np.array, zip(*rows, strict=True)), strict=True))
    own = stored["part"] == instances.part[:, None]  # A part's rows are adjacent.
    first, count = own.argmax(1), own.sum(1)
    moved_to = np.cumsum(count) - count
    instance = np.repeat(np.arange(len(count)), count)
    order = np.arange(len(instance)) + (first - moved_to)[instance]
    columns = {name: column[order] for name, column in stored.items()}
    table = world.add(component, 0, len(order), **columns, copy=instances.copy[instance], side=instances.side[instance])

    if component.name in instances.seat:
        seats: list[int] = []
        for parent, row in zip(instances.parent, instances.seat[component.name], strict=True):
            within = parent != NO_ROW and 0 <= row - first[parent] < count[parent]
            seats.append(moved_to[parent] + row - first[parent] if within else seats[parent] if seats else NO_ROW)
        placed[component.name] = _Rows(first, count, moved_to, np.array(seats))
    for key in component.references.keys() & columns.keys():
        target = placed[component.references[key]]
        offset = table[key] - target.first[instance]
        inside = (offset >= 0) & (offset < target.counts[instance])
        outside = np.where(table[key] == NO_ROW, NO_ROW, target.seat[instance])
        table[key] = np.where(inside, target.moved_to[instance] + offset, outside)
    _move(table, instances.matrix[instance], instances.shift[instance], component not in (FITTINGS, FLESHES, ORGANS))


def _move(rows: Table, matrices: Array, shifts: Array, keep_handed: bool) -> None:
    keys = set(rows.dtype.names or ())
    for key in keys & {"start", "belly", "bend", "normal"}:
        rows[key] = np.einsum("nij,nj->ni", matrices, rows[key]) + (shifts if key == "start" else 0)
    if "corners" in keys:
        rows["corners"] = rows["corners"] @ matrices.transpose(0, 2, 1) + shifts[:, None]
    if "frame" in keys:
        rows["frame"] = matrices @ rows["frame"]
    if "frame" in keys and keep_handed:
        # A mirror image's Z is reversed to keep it right-handed. Turns about Z keep their sign; the others swap.
        mirrored = np.linalg.det(matrices) < 0
        rows["frame"][mirrored, :, 2] *= -1
        if "spans" in keys:
            rows["spans"][mirrored, :2] = -rows["spans"][mirrored, :2, ::-1]
            rows["mirrored"] = mirrored
        if "gape" in keys:
            rows["gape"][mirrored] *= -1
        if "warp" in keys:
            rows["warp"][mirrored] *= (-1, 1, -1, 1)
