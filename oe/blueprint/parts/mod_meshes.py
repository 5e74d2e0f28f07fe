"""A mod's mesh in the place of a part's own look, with the weight and the area that go with it."""

import math

import numpy as np

from oe.blueprint.origin import MeshMeasures
from oe.blueprint.parts import AnyPart, Detail, DigitEnd, Fin, Horn, Organ, Segment
from oe.blueprint.rails import Site
from oe.blueprint.sketch import Shape, Sketch, Skinning
from oe.core.arrays import Array
from oe.geometry.frames import cross, frame_along, vec

MOULDABLE = (Horn, Detail, DigitEnd, Segment, Fin, Organ)
PLACEHOLDER, END_GIRTH = (0.85, 0.25, 0.75), 1.15  # a colour, and an end's radius against its digit's


def mould(part: AnyPart, mesh: MeshMeasures, site: Site, sketch: Sketch) -> None:
    """Called just after the part has grown, when its rows are the last in the sketch."""
    if not isinstance(part, Horn | Detail | DigitEnd | Segment | Fin):
        return
    old = next((row for row in sketch.fittings if row.part == part.id and not row.inner), None)
    bone = len(sketch.bones) - 1 if isinstance(part, Segment | Fin) else site.bone
    frame, bend = (old.frame, old.bend) if old else (np.eye(3), np.zeros(3))
    if isinstance(part, DigitEnd):
        ahead, girth = site.frame[:, 1], END_GIRTH * float(site.radii.min()) * part.scale
        frame, bend = frame_along(ahead, vec(1, 0, 0) if abs(ahead[2]) > 0.9 else cross(ahead, vec(0, 0, 1))), 0 * bend
        box = vec(girth, girth * mesh.slender, girth)
    elif isinstance(part, Fin):
        frame, box = part.frame, vec(part.base / 2, part.length, part.base / 2)
    else:
        box = vec(part.girth, part.length, part.girth) if isinstance(part, Detail) or not old else old.size
    box = box * (mesh.wide, 1, mesh.deep)
    sketch.fittings[:] = [row for row in sketch.fittings if row.part != part.id or row.inner]
    sketch.fitting(bone, Shape.MODEL, site.position, frame, box, PLACEHOLDER, bend)
    if isinstance(part, Fin):  # It lifts by the mesh's own area.
        side = frame[:, 0]
        sketch.webs[:] = [
            web._replace(corners=web.corners - np.outer((web.corners - site.position) @ side, side) * (1 - mesh.cover))
            if web.part == part.id
            else web
            for web in sketch.webs
        ]
    if not isinstance(part, Segment | Fin):
        _weigh(part, mesh, site, sketch, frame[:, 1] * box[1] + bend, box)
    solid = mesh.collider == "capsule"
    sketch.cones[:] = [
        row._replace(density=mesh.density, solid=solid) if row.part == part.id else row for row in sketch.cones
    ]


def _weigh(part: AnyPart, mesh: MeshMeasures, site: Site, sketch: Sketch, reach: Array, box: Array) -> None:
    """One capsule of the mesh's volume, in the place of any flesh that the part had."""
    volume, length = 4 * float(box.prod()) * mesh.fill, float(np.linalg.norm(reach))
    radius = min(math.sqrt(volume / math.pi / length), (0.75 * volume / math.pi) ** (1 / 3))
    shaft = max(volume / (math.pi * radius**2) - 4 / 3 * radius, 1e-3 * length)
    own = [row.lobe for row in sketch.cones if row.part == part.id]
    sketch.cones[:] = [row for row in sketch.cones if row.part != part.id]
    ends = site.position + np.outer(0.5 + np.array((-0.5, 0.5)) * shaft / length, reach)
    sketch.flesh(
        site.bone,
        own[0] if own else sketch.lobe(site.lobe, 0.0, shell=Skinning.HARD),
        ends,
        np.full(2, radius),
        vec(1, 0, 0),
    )
