"""From a blueprint to a World, expanding symmetry on the way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import CENTRE, LEFT, RIGHT, Layout, lay_out
from oe.body.components import BODIES, BONES, CONES, FITTINGS, JOINTS, LOBES, PADS
from oe.body.legs import find_legs
from oe.body.mass import weigh
from oe.ecs.world import NO_ROW, Component, World
from oe.geometry import cones


def grow(blueprint: Blueprint) -> World:
    """A World that holds this one creature, as entity 0, in its rest pose."""
    world, layout = World(), lay_out(blueprint)
    entity, sketch = world.spawn(), layout.sketch
    occupied = {joint.owner for joint in sketch.joints if joint.bone != NO_ROW}
    joints = [joint for joint in sketch.joints if joint.bone != NO_ROW or joint.owner not in occupied]
    numbering: dict[str, Array] = {}
    for component, rows in (
        (BONES, sketch.bones),
        (LOBES, sketch.lobes),
        (JOINTS, joints),
        (CONES, sketch.cones),
        (PADS, sketch.pads),
        (FITTINGS, sketch.fittings),
    ):
        if rows:
            _add_both_sides(world, entity, component, rows, layout, numbering)
    low, high = cones.boxes(world[CONES])
    outer = world[FITTINGS][~world[FITTINGS]["inner"]]
    tips = outer["start"] + outer["frame"][:, :, 1] * outer["size"][:, 1:2] + outer["bend"]
    world.add(BODIES, entity, 1, low=np.vstack([low, tips]).min(0), high=np.vstack([high, tips]).max(0))
    weigh(world)
    find_legs(world)
    return world


def _add_both_sides(
    world: World, entity: int, component: Component, rows: Sequence[Any], layout: Layout, numbering: dict[str, Array]
) -> None:
    """Add the central and right-hand rows, then the reflected ones. `numbering` tracks where each row went."""
    sides = [layout.sides[row.part] for row in rows]
    right = np.flatnonzero([side != (LEFT,) for side in sides])
    left = np.flatnonzero([LEFT in side for side in sides])
    order = np.concatenate([right, left])
    columns = {name: np.array([row[k] for row in rows])[order] for k, name in enumerate(rows[0]._fields)}
    table = world.add(component, entity, len(order), **columns)
    table["side"] = [CENTRE if sides[k] == (CENTRE,) else RIGHT for k in right] + [LEFT] * len(left)

    # One extra column at the end, so that NO_ROW maps to itself. Central rows serve both sides.
    new_rows = numbering[component.name] = np.full((2, len(rows) + 1), NO_ROW)
    new_rows[:, right] = np.arange(len(right))
    new_rows[1, left] = len(right) + np.arange(len(left))
    for key in component.references.keys() & columns.keys():
        table[key] = numbering[component.references[key]][(table["side"] == LEFT).astype(int), table[key]]
    _reflect(table[len(right) :], columns.keys())


def _reflect(rows: Table, keys: Any) -> None:
    for key in keys & {"start", "belly", "bend"}:
        rows[key][:, 0] *= -1
    if "frame" in keys:
        # Z is reversed to keep the frame right-handed. Turns about Z keep their sign; those about X and Y swap.
        rows["frame"][:, 0, :] *= -1
        rows["frame"][:, :, 2] *= -1
    if "spans" in keys:
        rows["spans"][:, :2] = -rows["spans"][:, :2, ::-1]
