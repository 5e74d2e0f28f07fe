"""Mods' meshes on a body. One whose mod is missing keeps its placeholder."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.base import Part
from oe.blueprint.sketch import Shape
from oe.body.problems import Problem
from oe.core.arrays import Array, Table
from oe.geometry.mesh import Mesh, joined
from oe.geometry.surface_nets import Surface
from oe.mesh.fittings import Template, stamped
from oe.mods.catalogue import load_catalogue
from oe.mods.gltf import ImportedMesh


class Models(NamedTuple):
    mesh: Mesh  # `trim` is a place on a picture, and the second of `mark` is which: 0 for none, and then `pictures`.
    pictures: list[Image.Image]
    drawn: Array  # A mask of the fittings that the mesh replaces.


def model_of(part: Part) -> ImportedMesh | None:
    return load_catalogue().mesh_of(part.origin) if part.origin and part.origin.mesh else None


def make_models(blueprint: Blueprint, fittings: Table) -> Models:
    meshes, pictures, drawn = list[Mesh](), dict[int, Image.Image](), np.zeros(len(fittings), bool)
    for part in blueprint.parts:
        if model := model_of(part):
            own = (fittings["part"] == part.id) & (fittings["shape"] == Shape.MODEL.value)
            pictures |= {id(picture): picture for picture in model.pictures}
            layers = np.array([*(list(pictures).index(id(picture)) + 1 for picture in model.pictures), 0])
            plain = np.zeros(len(model.points))
            template = Template(Surface(model.points, model.normals, model.triangles), plain, plain, 0)
            mesh = stamped(fittings[own], template)
            block = mesh.vertices.reshape(-1, len(plain))
            block["paint"] = model.colours
            block["trim"] = model.uvs[:, :2]
            block["mark"][..., 1] = layers[model.uvs[:, 2].astype(int)]
            meshes, drawn = [*meshes, mesh], drawn | own
    return Models(joined(meshes), list(pictures.values()), drawn)


def flat_colours(model: ImportedMesh) -> Array:
    """Each vertex's colour, multiplied by its texture's colour there."""
    colours = model.colours[:, :3].copy()
    for k, picture in enumerate(model.pictures):
        own, pixels = model.uvs[:, 2] == k, np.asarray(picture)
        x, y = (model.uvs[own, :2] % 1 * (len(pixels) - 1)).astype(int).T
        colours[own] *= pixels[y, x, :3] / 255
    return colours


def missing_mods(blueprint: Blueprint) -> Iterator[Problem]:
    lost = {p.origin.item: (p.id, p.origin) for p in blueprint.parts if p.origin and p.origin.mesh and not model_of(p)}
    for part, origin in lost.values():
        needs = f"'{origin.item}' needs the mod '{origin.mod}', version {origin.version}, which is missing or lacks it."
        yield Problem(f"{needs} A placeholder stands in, and saving loses nothing.", part)
