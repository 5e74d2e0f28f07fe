"""The flesh of added muscles. Each half moves with the bone that it is fixed to."""

import numpy as np

from oe.arrays import Array
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import Layout, lay_out
from oe.blueprint.parts import Strap
from oe.blueprint.sketch import MUSCLE
from oe.body.components import BONES, CONES, LOBES, STRAPS
from oe.ecs.world import World
from oe.geometry.frames import frame_along, length, vec

PROFILE = np.array((0.35, 0.85, 1.0, 0.85, 0.35))  # of its girth, from end to end


def strap_end(layout: Layout, strap: Strap, start: Array) -> tuple[int, Array]:
    """Which copy of the other part a muscle that starts at `start` reaches, and where."""
    other = strap.to if strap.to in layout.rails else strap.parent
    stored = layout.rails[other].site(strap.to_at, np.array(strap.to_offset)).position
    ends = [
        (k, copy.placed(stored) * (side, 1, 1))
        for k, copy in enumerate(layout.copies[other])
        for side in ((1, -1) if copy.central else (1,))
    ]
    return min(ends, key=lambda end: length(end[1] - start))


def add_straps(world: World, blueprint: Blueprint) -> None:
    layout, bones = lay_out(blueprint), world[BONES]
    for row in world[STRAPS]:
        strap = blueprint.part(int(row["part"]))
        assert isinstance(strap, Strap)
        copy, row["end"] = strap_end(layout, strap, row["start"])
        own = np.flatnonzero((bones["part"] == strap.to) & (bones["copy"] == copy))
        own = own if len(own) else np.arange(len(bones))
        middles = bones["start"][own] + bones["frame"][own, :, 1] * bones["length"][own, None] / 2
        row["other"], row["girth"] = own[np.linalg.norm(middles - row["end"], axis=1).argmin()], strap.girth

        chord, radii, owner = row["end"] - row["start"], PROFILE * strap.girth, row[["part", "copy", "side"]]
        marks = dict(zip(("part", "copy", "side"), owner.tolist(), strict=True))
        seat = world[CONES]["lobe"][(world[CONES]["bone"] == row["bone"]).argmax()]
        world.add(LOBES, 0, 1, **marks, parent=seat, blend=0.8 * strap.girth)
        world.add(
            CONES,
            0,
            4,
            **marks,
            bone=np.repeat((row["bone"], row["other"]), 2),
            lobe=len(world[LOBES]) - 1,
            start=row["start"] + np.outer(np.arange(4) / 4, chord),
            frame=frame_along(chord, vec(1, 0, 0)),
            length=length(chord) / 4,
            radii=np.column_stack([radii[:-1], radii[1:]]),
            squash=1,
            density=MUSCLE,
        )
        row["mass"] = MUSCLE * np.pi * (radii**2).mean() * length(chord)
