"""Plants as two meshes: all that is solid, and all the leaves, which are cut out of folded planes by a picture.

A vertex's `mark` holds its part and its sway, and its `trim` its place on the leaf or the bark. The second of its
`bones` is its leaf's picture or its kind of bark.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import rgb
from oe.blueprint.parts.foliage import Corner, Leaf
from oe.body.growth.plants import carriers_of
from oe.botany.growth import grow_plants
from oe.botany.shapes import PlantShape
from oe.botany.shoots import UP, Instances, Tubes, frames_along
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import unit
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh, joined
from oe.mesh.models import LEAF_SWAY, modelled_pieces

PICTURE_SIDE, MOST_OUTLINES = 128, 64
ARCHED_LEAVES = 1500  # A part with more has flat ones.
Outline = tuple[Corner, ...]


class PlantMeshes(NamedTuple):
    wood: Mesh
    leaves: Mesh
    outlines: list[Outline]


class Crown(NamedTuple):
    """The ellipsoid that the leaves fill, by which the inner ones are shaded."""

    centre: Array
    radii: Array
    bushy: float  # From 0, for a few leaves that are each lit as they face, to 1.

    @staticmethod
    def of(pieces: Instances) -> "Crown":
        tips = np.vstack([pieces.points, pieces.points + pieces.frames[:, :, 1] * pieces.sizes[:, None]])
        return Crown(tips.mean(0), 1.7 * tips.std(0) + 0.1 * pieces.sizes.max(), min(len(pieces.sizes) / 300, 1))


def make_plant_meshes(blueprint: Blueprint, world: World, bare: bool = False) -> PlantMeshes:
    """A `bare` plant shows its roots, and no leaves."""
    wood, leaves, outlines = list[Mesh](), list[Mesh](), dict[Outline, int]()
    for growth in (growth for growth in grow_plants(blueprint) if bare or not growth.buried):
        bones, is_modelled = carriers_of(world, blueprint, growth), bool(modelled_pieces(blueprint, growth))
        own = [(wood, tube_mesh(tubes, _sides(tubes, k)), tubes.anchors) for k, tubes in enumerate(growth.tubes)]
        if growth.fungal or not bare:
            shapes = [pair for pair in growth.shapes if not (is_modelled and pair[0] is growth.flower)]
            own += [(wood, shape_mesh(shape, pieces), pieces.anchors) for shape, pieces in shapes]
        for leaf, pieces in (pair for pair in growth.leaves if len(pair[1].sizes) and not (bare or is_modelled)):
            mesh = leaf_mesh(leaf, pieces, 6 if len(pieces.sizes) <= ARCHED_LEAVES else 2)
            mesh.vertices["bones"][:, 1] = outlines.setdefault(leaf.outline, len(outlines)) % MOST_OUTLINES
            own.append((leaves, mesh, pieces.anchors))
        for meshes, mesh, anchors in (each for each in own if len(each[2])):
            mesh.vertices["bones"][:, 0] = bones[anchors].repeat(len(mesh.vertices) // len(anchors))
            mesh.vertices["mark"][:, 0], mesh.vertices["weights"][:, 0] = growth.part, 1
            meshes.append(mesh)
    return PlantMeshes(joined(wood), joined(leaves), list(outlines)[:MOST_OUTLINES])


def _sides(tubes: Tubes, generation: int) -> int:
    return 3 if len(tubes.points) > 400 else 5 if generation or len(tubes.points) > 60 else 9


def tube_mesh(tubes: Tubes, sides: int) -> Mesh:
    tangents = np.gradient(tubes.points, axis=1)
    tangents, spokes = unit(tangents / (np.abs(tangents).max(initial=0) + 1e-30)), tubes.section
    if spokes is None:
        turn = np.linspace(0, 2 * np.pi, sides + 1)
        chords = np.cross(tangents[:, :1], tangents[:, -1:]) + (1e-2, 2e-2, 1e-3)
        circle = np.column_stack([np.cos(turn), 0 * turn, np.sin(turn)])
        normals = spokes = circle @ frames_along(tangents, chords).swapaxes(-1, -2)
    points = tubes.points[:, :, None] + spokes * tubes.girths[..., None, None]
    if tubes.section is not None:
        around = np.roll(points[:, :, :-1], -1, 2) - np.roll(points[:, :, :-1], 1, 2)
        normals = np.cross(np.gradient(points, axis=1), np.concatenate([around, around[:, :, :1]], 2))
        normals = unit(normals / (np.abs(normals).max() + 1e-30))
        normals *= np.sign((normals * spokes).sum())
    block = np.zeros(points.shape[:3], VERTEX)
    block["vertex"], block["normal"], block["mark"][..., 1] = points, normals, tubes.sways[..., None]
    block["paint"], block["bones"][..., 1] = (*rgb(tubes.tint), 0.3 if tubes.green else 0.12), tubes.bark
    if tubes.bark:
        travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(tubes.points[0], axis=0), axis=1))]
        block["trim"][..., 0] = np.linspace(0, 1, block.shape[2])
        block["trim"][..., 1] = travelled[:, None] / tubes.girths.max()
        reach = np.linalg.norm(spokes, axis=2)
        block["paint"][..., :3] *= ((reach / reach.mean(1, keepdims=True)) ** 0.8).clip(0.7, 1.1)[..., None]
    return _repeated(block, grid_triangles(*block.shape[1:]))


def shape_mesh(shape: PlantShape, pieces: Instances) -> Mesh:
    block, turns = np.zeros((len(pieces.sizes), len(shape.points)), VERTEX), pieces.frames.transpose(0, 2, 1)
    block["vertex"] = shape.points @ turns * pieces.sizes[:, None, None] + pieces.points[:, None]
    block["normal"], block["mark"][..., 1] = shape.normals @ turns, pieces.sways[:, None]
    block["paint"][..., :3], block["paint"][..., 3] = shape.colours, 0.3
    return _repeated(block, shape.triangles)


def leaf_mesh(leaf: Leaf, pieces: Instances, rows: int, crown: Crown | None = None) -> Mesh:
    along, across = np.linspace(0, 1, rows), np.array((-1.0, 0, 1))
    bend = 2.2 * leaf.arch * (along[1:] + along[:-1]) / 2 * (1 if rows > 2 else 0.5)
    y, z = (np.r_[0, np.cumsum(part(bend))] / (rows - 1) for part in (np.cos, np.sin))
    heights = leaf.half_width * leaf.fold * np.abs(across) - z[:, None]
    plane = np.dstack(np.broadcast_arrays(across * leaf.half_width, y[:, None], heights))
    normals = unit(np.dstack(np.broadcast_arrays(-leaf.fold * across, np.sin(2.2 * leaf.arch * along)[:, None], 1.0)))
    block, turns = np.zeros((len(pieces.sizes), rows, 3), VERTEX), pieces.frames.transpose(0, 2, 1)[:, None]
    block["vertex"] = plane @ turns * pieces.sizes[:, None, None, None] + pieces.points[:, None, None]
    # A crown is lit as one soft mass, which is darker inside.
    centre, radii, bushy = crown or Crown.of(pieces)
    outward = (block["vertex"] - centre) / radii
    depth = np.minimum(np.linalg.norm(outward, axis=3, keepdims=True), 1)
    block["normal"] = unit(normals @ turns + bushy * 1.1 * (outward + 0.3 * UP))
    own = (np.sin(pieces.frames[:, :2].sum((1, 2)) * 917) * 0.5 + 0.5)[:, None, None, None]
    tint, fringe = np.array(rgb(leaf.tint)), np.array(rgb(leaf.fringe))
    colours = tint + (fringe - tint) * (0.65 * own**2 * depth + 0.35 * along[:, None, None] ** 2)
    block["paint"][..., :3], block["paint"][..., 3] = colours * (1 - 0.42 * bushy * (1 - depth**2)), 0.3
    block["mark"][..., 1] = (pieces.sways[:, None] + LEAF_SWAY * pieces.sizes[:, None] * along**2)[..., None]
    block["trim"][..., 0], block["trim"][..., 1] = (across + 1) / 2, along[:, None]
    return _repeated(block, grid_triangles(rows, 3))


def _repeated(block: Array, triangles: Array) -> Mesh:
    each = block.size // max(len(block), 1)
    return Mesh(block.ravel(), (triangles + each * np.arange(len(block))[:, None, None]).reshape(-1, 3))


@lru_cache(maxsize=MOST_OUTLINES)
def leaf_picture(outline: Outline) -> Array:
    """(side, side, 4) bytes, with the stalk in row 0: its veins as a shade, and its shape as alpha."""
    side, corners = 4 * PICTURE_SIDE, np.array(outline)
    half = np.abs(corners[:, 0]).max()
    mask, veins = Image.new("L", (side, side)), Image.new("L", (side, side), 200)
    pixels = np.column_stack([0.5 + 0.49 * corners[:, 0] / half, 0.99 * corners[:, 1]]) * side
    ImageDraw.Draw(mask).polygon(pixels.ravel().tolist(), 255)
    draw = ImageDraw.Draw(veins)
    for start in np.arange(0.04, 0.9, 0.13) if half > 0.1 else ():
        draw.line((np.array((0, start + 0.8 * half, 0.5, start, 1, start + 0.8 * half)) * side).tolist(), 232, 5)
    draw.line((side / 2, 0, side / 2, side), 255, round(min(4 / half, 50)))
    shade, alpha = (np.asarray(image.filter(ImageFilter.BoxBlur(1)).reduce(4)) for image in (veins, mask))
    return np.dstack([shade, shade, shade, alpha])
