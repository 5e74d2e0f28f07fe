"""The flesh of added muscles. Each half moves with the bone that it is fixed to."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.spans import ends_of
from oe.blueprint.parts import Strap
from oe.blueprint.sketch import MUSCLE
from oe.body.components import CONES, LOBES, STRAPS
from oe.body.growth.attachment import bones_near
from oe.core.world import World
from oe.geometry.frames import frame_along, length, vec

PROFILE = np.array((0.35, 0.85, 1.0, 0.85, 0.35))  # of its girth, from end to end


def add_straps(world: World, blueprint: Blueprint) -> None:
    for row in world[STRAPS]:
        strap = blueprint.part(int(row["part"]))
        assert isinstance(strap, Strap)
        ends = ends_of(blueprint, strap, int(row["copy"]))
        row["end"], row["other"], row["girth"] = row["start"], row["bone"], strap.girth
        if ends is None:
            continue
        row["end"], row["other"] = ends[1].point, bones_near(world, blueprint, *ends[1][:2], ends[1].point[None])[0]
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
