"""Mods' meshes on a body. One whose mod is missing keeps its placeholder.

In the mesh that is made here, a vertex's `paint` is its colour and alpha, its `trim` its place on its textures, and the
second of its `mark` its material. Its `lift` holds how far it sways, and then 1 on the inside of a clear shell.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Blossom, Wing
from oe.blueprint.parts.base import Part
from oe.blueprint.sketch import Shape
from oe.body.components import BONES, FITTINGS
from oe.body.growth.plants import carriers_of
from oe.body.problems import Problem
from oe.botany.growth import PlantGrowth, grow_plants
from oe.botany.shoots import Instances
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.mesh import Mesh, joined
from oe.geometry.surface_nets import Surface
from oe.mesh.fittings import Template, stamped
from oe.mods.catalogue import load_catalogue
from oe.mods.gltf import ImportedMesh
from oe.mods.materials import MeshMaterial

MOST_ON_A_PLANT = 200_000  # triangles, in one copy of a plant's part. With more, it has its plain leaves or flowers.
LEAF_SWAY = 0.1  # How far a leaf's own tip sways, against its length.


class Models(NamedTuple):
    mesh: Mesh
    materials: list[MeshMaterial]
    drawn: Array  # A mask of the fittings that the mesh replaces.


def model_of(part: Part) -> ImportedMesh | None:
    return load_catalogue().mesh_of(part.origin) if part.origin and part.origin.mesh else None


def modelled_pieces(blueprint: Blueprint, growth: PlantGrowth) -> list[Instances]:
    """The leaves or flowers of a growth that are drawn as a mod's mesh."""
    part = blueprint.find(growth.part)
    if part is None or growth.buried or (model := model_of(part)) is None:
        return []
    found = [pieces for _, pieces in growth.leaves] + [own for shape, own in growth.shapes if shape is growth.flower]
    return found if sum(len(pieces.sizes) for pieces in found) * len(model.triangles) <= MOST_ON_A_PLANT else []


def make_models(blueprint: Blueprint, world: World, with_plants: bool = True) -> Models:
    fittings = world[FITTINGS]
    meshes, materials, drawn = list[Mesh](), list[MeshMaterial](), np.zeros(len(fittings), bool)
    firsts: dict[int, int] = {}  # For each model, its first row of `materials`.
    for part in blueprint.parts:
        if not (model := model_of(part)) or part.is_internal or (part.is_plant and not with_plants):
            continue
        if id(model) not in firsts:
            firsts[id(model)], materials = len(materials), [*materials, *model.materials]
        own = (fittings["part"] == part.id) & (fittings["shape"] == Shape.MODEL.value)
        mesh = _on_plant(blueprint, world, part, model) if part.is_plant else _copies(model, fittings[own])
        if isinstance(part, Wing):
            _bind_to_wing(mesh.vertices.reshape(-1, len(model.points)), world[BONES])
        mesh.vertices["mark"][:, 1] += firsts[id(model)]
        meshes, drawn = [*meshes, mesh], drawn | own
    return Models(clear_faces_last(joined(meshes), materials), materials, drawn)


def _copies(model: ImportedMesh, rows: Table) -> Mesh:
    plain = np.zeros(len(model.points))
    mesh = stamped(rows, Template(Surface(model.points, model.normals, model.triangles), plain, plain, 0))
    block = mesh.vertices.reshape(-1, len(plain))
    block["paint"], block["trim"], block["mark"][..., 1] = model.colours, model.uvs[:, :2], model.uvs[:, 2]
    return mesh


def _on_plant(blueprint: Blueprint, world: World, part: Part, model: ImportedMesh) -> Mesh:
    """A copy at each leaf or flower. A leaf's size is its length, and a flower's its radius."""
    assert part.origin and part.origin.mesh
    measures, is_flower, meshes = part.origin.mesh, isinstance(part, Blossom), []
    box = np.array((measures.wide, measures.slender, measures.deep)) / (
        max(measures.slender / 2, 1) if is_flower else measures.slender
    )
    for growth in (growth for growth in grow_plants(blueprint) if growth.part == part.id):
        for pieces in modelled_pieces(blueprint, growth):
            rows = np.zeros(len(pieces.sizes), FITTINGS.dtype)
            rows["start"], rows["frame"], rows["size"] = pieces.points, pieces.frames, np.outer(pieces.sizes, box)
            rows["part"], rows["bone"] = part.id, carriers_of(world, blueprint, growth)[pieces.anchors]
            meshes.append(mesh := _copies(model, rows))
            own_sway = np.outer(pieces.sizes, model.points[:, 1] ** 2) * (0 if is_flower else LEAF_SWAY)
            mesh.vertices["lift"][:, 0] = (pieces.sways[:, None] + own_sway).ravel()
    return joined(meshes)


def _bind_to_wing(copies: Table, bones: Table) -> None:
    """Each copy starts on its shoulder. Its vertices go to the two nearest bones of that wing, so that it folds."""
    for vertices in copies:
        wing = [shoulder := int(vertices["bones"][0, 0])]
        for row in range(shoulder + 1, len(bones)):
            wing += [row] if bones["parent"][row] in wing and bones["part"][row] == bones["part"][shoulder] else []
        own = bones[wing]
        offsets = vertices["vertex"][:, None] - own["start"]
        along = (offsets * own["frame"][:, :, 1]).sum(2).clip(0, own["length"])
        gaps = np.linalg.norm(offsets - along[..., None] * own["frame"][:, :, 1], axis=2)
        nearest = gaps.argsort(1)[:, :2]
        weights = 1 / (np.take_along_axis(gaps, nearest, 1) + 0.01 * own["length"].max())
        vertices["bones"][:, :2] = np.array(wing)[nearest]
        vertices["weights"][:, :2] = weights / weights.sum(1, keepdims=True)


def clear_faces_last(mesh: Mesh, materials: Sequence[MeshMaterial]) -> Mesh:
    """Blending needs far things first: opaque faces, then the insides of clear ones, and then their outsides."""
    numbers = mesh.vertices["mark"][mesh.triangles[:, 0], 1].astype(int)
    is_clear = np.array([material.alpha_mode == "BLEND" for material in materials], bool)[numbers]
    if not is_clear.any():
        return mesh
    has_inside = is_clear & np.array([material.two_sided for material in materials])[numbers]
    used, corners = np.unique(mesh.triangles[has_inside], return_inverse=True)
    insides = mesh.vertices[used]
    insides["normal"], insides["lift"][:, 1] = -insides["normal"], 1
    inward = corners.reshape(-1, 3)[:, ::-1] + len(mesh.vertices)
    triangles = np.concatenate([mesh.triangles[~is_clear], inward, mesh.triangles[is_clear]])
    return Mesh(np.concatenate([mesh.vertices, insides]), triangles)


def missing_mods(blueprint: Blueprint) -> Iterator[Problem]:
    lost = {p.origin.item: (p.id, p.origin) for p in blueprint.parts if p.origin and p.origin.mesh and not model_of(p)}
    for part, origin in lost.values():
        needs = f"'{origin.item}' needs the mod '{origin.mod}', version {origin.version}, which is missing or lacks it."
        yield Problem(f"{needs} A placeholder stands in, and saving loses nothing.", part)
