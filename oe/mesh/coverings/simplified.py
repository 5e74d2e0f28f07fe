"""A body's outside, simplified so that hundreds can be drawn: its face, cloth and webs are fixed to its skeleton."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import length, rigid_motions
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.face import EXPRESSIONS, Face
from oe.mesh.coverings.fur import parted, thinned
from oe.mesh.coverings.morphs import Head, Morphs
from oe.mesh.coverings.outfit import NO_MOTION, FrameState, Outfit
from oe.mesh.coverings.plants import Outline
from oe.mesh.skin import make_skin
from oe.mods.materials import MeshMaterial

CELL_COUNTS = (75, 26)  # Clustering cells along the body's diagonal, for the middle and the far level.
MIDDLE_TUFTS = 260


class LodModel(NamedTuple):
    blueprint: Blueprint
    world: World
    levels: list[dict[str, Mesh]]  # near, middle and far
    outlines: list[Outline]
    materials: list[MeshMaterial]
    # Only a model that is `alive` has these.
    face: Face | None = None  # It moves at the near level. Its bones come after the skeleton's and one more.
    head: Head | None = None
    morphs: Sequence[Mapping[str, Table]] = ()  # for each mesh of each level


def make_lod_model(blueprint: Blueprint, world: World, triangles: int, alive: bool = False) -> LodModel:
    """One that is `alive` can move its face, and show fat, pregnancy, breath and youth.

    Its "pelt" is then a mesh apart from the "fur" that was brushed on, and some of it is kept at the middle level.
    """
    count, body, body_skin = len(world[BONES]), world[BODIES][0], make_skin(world, triangles)
    outfit = Outfit(blueprint, world, body_skin)
    motions = outfit.move(NO_MOTION.repeat(count, axis=0), FrameState(expression=EXPRESSIONS[blueprint.mood]))
    surfaces = (outfit.skin if len(body_skin.vertices) else joined([outfit.skin, outfit.outer, outfit.models])).vertices
    anchors = np.concatenate([body_skin.vertices, surfaces[surfaces["bones"].max(1) < count]])
    meshes = {"skin": outfit.skin, "outer": joined([outfit.outer, outfit.garments]), "fur": outfit.fur}
    some_anchors = anchors[:: len(anchors) // 1500 + 1]
    extra = np.arange(len(motions)) >= count
    near = {name: _bound_to_skeleton(mesh, motions, extra, some_anchors) for name, mesh in meshes.items()}
    rigid = {"wood": outfit.wood, "leaves": outfit.leaves, "models": outfit.models}
    size = length(body["high"] - body["low"])
    middle, far = ({name: _clustered(near[name], size / cells) for name in ("skin", "outer")} for cells in CELL_COUNTS)
    far["models"] = _clustered(outfit.models, size / CELL_COUNTS[1])
    model = LodModel(blueprint, world, [near | rigid, middle | rigid, far], outfit.outlines, outfit.materials)
    if not alive:
        return model
    extra[count + 1 : count + 1 + outfit.face.bone_count] = False
    model.levels[0] |= {name: _bound_to_skeleton(mesh, motions, extra, some_anchors) for name, mesh in meshes.items()}
    model.levels[0]["fur"], model.levels[0]["pelt"] = parted(near["fur"], blueprint, world)
    model.levels[1]["pelt"] = thinned(model.levels[0]["pelt"], blueprint, MIDDLE_TUFTS)
    shaper = Morphs(blueprint, world)
    morphs = [{name: shaper.of(mesh) for name, mesh in level.items()} for level in model.levels]
    return model._replace(face=outfit.face, head=shaper.head, morphs=morphs)


def _bound_to_skeleton(mesh: Mesh, motions: Array, fixed: Array, anchors: Table) -> Mesh:
    """Fix the vertices of the bones that are `fixed` at rest, and weight them like the nearest skin."""
    vertices, (rotations, shifts) = mesh.vertices.copy(), rigid_motions(motions)
    rows = np.flatnonzero((fixed.take(vertices["bones"].astype(int), mode="clip") & (vertices["weights"] > 0)).any(1))
    if not len(rows):
        return mesh
    own = vertices[rows]
    bones = own["bones"].astype(int).clip(0, len(motions) - 1)
    turns, moves = (np.einsum("nk,nk...->n...", own["weights"], values[bones]) for values in (rotations, shifts))
    points = (turns @ own["vertex"][..., None])[..., 0] + moves
    vertices["vertex"][rows], vertices["normal"][rows] = points, (turns @ own["normal"][..., None])[..., 0]
    nearest = ((anchors["vertex"] ** 2).sum(1) - 2 * points.astype(np.float32) @ anchors["vertex"].T).argmin(1)
    vertices["bones"][rows], vertices["weights"][rows] = anchors["bones"][nearest], anchors["weights"][nearest]
    return Mesh(vertices, mesh.triangles)


def _clustered(mesh: Mesh, cell: float) -> Mesh:
    """Simplify a mesh by merging the vertices in each cell of a grid."""
    if not len(mesh.triangles):
        return mesh
    cells = np.floor(mesh.vertices["vertex"] / cell).astype(np.int64) @ (1, 1 << 16, 1 << 32)
    _, firsts, places = np.unique(cells, return_index=True, return_inverse=True)
    corners = places[mesh.triangles]
    corners = corners[(corners != np.roll(corners, 1, axis=1)).all(1)]
    lowest_first = np.take_along_axis(corners, (corners.argmin(1)[:, None] + np.arange(3)) % 3, 1)
    return Mesh(mesh.vertices[firsts], np.unique(lowest_first, axis=0))
