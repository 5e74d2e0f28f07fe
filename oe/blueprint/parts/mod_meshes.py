"""A mod's mesh in the place of a part's own look, with the weight and the area that go with it."""

import math

import numpy as np

from oe.blueprint.origin import MeshMeasures
from oe.blueprint.parts.base import Part
from oe.blueprint.rails import Site
from oe.blueprint.sketch import Shape, Sketch, Skinning
from oe.core.arrays import Array
from oe.geometry.frames import vec

PLACEHOLDER = (0.85, 0.25, 0.75)  # The colour of a mesh whose mod is missing.


def apply_mesh(part: Part, mesh: MeshMeasures, site: Site, sketch: Sketch) -> None:
    """Replace the look of the part that has just grown, whose rows are the last in the sketch."""
    if not part.takes_mesh or part.is_internal or part.is_plant:  # The last two are fitted when they are drawn.
        return
    has_own_bone = sketch.bones[-1].part == part.id
    bone = len(sketch.bones) - 1 if has_own_bone else site.bone
    if part.mesh_is_only_a_look:
        bone = next(row for row, own in enumerate(sketch.bones) if own.part == part.id)
    frame, box, bend = part.mesh_box(mesh, site, sketch)
    box = box * (mesh.wide, 1, mesh.deep)
    sketch.fittings[:] = [row for row in sketch.fittings if row.part != part.id or row.inner]
    sketch.fitting(bone, Shape.MODEL, part.mesh_start(site, box), frame, box, PLACEHOLDER, bend)
    if part.mesh_is_only_a_look:
        return
    for row, web in enumerate(sketch.webs):
        if web.part == part.id:  # A fin is narrowed, so that it lifts by the mesh's own area.
            sideways = np.outer((web.corners - site.position) @ frame[:, 0], frame[:, 0])
            sketch.webs[row] = web._replace(corners=web.corners - sideways * (1 - mesh.cover))
    if not has_own_bone:
        _weigh(part, mesh, site, sketch, frame[:, 1] * box[1] + bend, box)
    solid = mesh.collider == "capsule"
    sketch.cones[:] = [
        row._replace(density=mesh.density, solid=solid) if row.part == part.id else row for row in sketch.cones
    ]


def _weigh(part: Part, mesh: MeshMeasures, site: Site, sketch: Sketch, reach: Array, box: Array) -> None:
    """Replace the part's flesh by one capsule that has the mesh's volume."""
    volume, length = 4 * float(box.prod()) * mesh.fill, float(np.linalg.norm(reach))
    radius = min(math.sqrt(volume / math.pi / length), (0.75 * volume / math.pi) ** (1 / 3))
    shaft = max(volume / (math.pi * radius**2) - 4 / 3 * radius, 1e-3 * length)
    own = [row.lobe for row in sketch.cones if row.part == part.id]
    sketch.cones[:] = [row for row in sketch.cones if row.part != part.id]
    ends = site.position + np.outer(0.5 + np.array((-0.5, 0.5)) * shaft / length, reach)
    lobe = own[0] if own else sketch.lobe(site.lobe, 0.0, shell=Skinning.HARD)
    sketch.flesh(site.bone, lobe, ends, np.full(2, radius), vec(1, 0, 0))
