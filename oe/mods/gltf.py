"""A modder's glTF file as plain triangles, with their colours and textures: its default scene, at rest, Z up."""

import io
import math
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from oe.core import files, images
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import rigid_motions, unit
from oe.mods.gltf_document import (
    GltfDocument,
    GltfMesh,
    GltfNode,
    GltfObject,
    Material,
    Primitive,
    Texture,
    TextureInfo,
    as_indices,
    converted,
    entry_at,
)

MOST_BYTES, MOST_TRIANGLES, MOST_PICTURES, PICTURE_SIDE = 100_000_000, 200_000, 16, 512
TRIANGLES, STRIP, FAN = 4, 5, 6
Z_UP = np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)])
SIZES = (1e-9, 1e9)  # of the longest side


class ImportedMesh(NamedTuple):
    points: Array
    normals: Array
    colours: Array  # (n, 4): sRGB, and gloss
    uvs: Array  # (n, 3): a place on a picture from its top left, and which of `pictures`, or -1
    triangles: Array  # anticlockwise from outside
    pictures: tuple[Image.Image, ...] = ()
    sources: tuple[Path, ...] = ()  # Every file that was read.

    @property
    def size(self) -> Array:
        size: Array = np.ptp(self.points, axis=0)
        return size

    @property
    def faces(self) -> Array:
        """Each triangle's normal, as long as its area."""
        a, b, c = self.points[self.triangles.T]
        return np.cross(b - a, c - a) / 2

    @property
    def volume(self) -> float:
        """The signed volume, which is meaningful only for a closed mesh."""
        return float((self.points[self.triangles[:, 0]] * self.faces).sum() / 3)


class TextureTransform(GltfObject):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1, 1)


def read_model(path: Path, within: Path | None = None) -> ImportedMesh:
    """Read a glTF file, and nothing outside `within` or the file's own folder. Anything wrong raises InputError."""
    content, sources = files.read_bytes(path, MOST_BYTES), [path]

    def read(name: str) -> bytes:
        sources.append(files.inside(path.parent, name, within))
        return files.read_bytes(sources[-1], MOST_BYTES)

    try:
        with np.errstate(all="ignore"):
            return _Reader(GltfDocument(content, read)).model()._replace(sources=tuple(dict.fromkeys(sources)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class _Reader:
    def __init__(self, document: GltfDocument) -> None:
        self._document, self._root, self._count = document, document.root, 0
        self._pictures: dict[tuple[int, bool], Image.Image] = {}
        self._placings: dict[int, Array] = {}

    def model(self) -> ImportedMesh:
        root = self._root
        children = {child for node in root.nodes for child in node.children}
        tops = [k for k in range(len(root.nodes)) if k not in children]
        list(self._walk(tops, self._placings))
        shown = self._walk(entry_at(root.scenes, root.scene, "scene").nodes if root.scenes else tops, {})
        pieces = [
            piece
            for node, matrix in shown
            if node.mesh is not None
            for primitive in entry_at(root.meshes, node.mesh, "mesh").primitives
            if (piece := self._piece(node, matrix, root.meshes[node.mesh], primitive))
        ]
        if not pieces:
            raise InputError(
                "it has no triangles, only lines or points, or nothing. Give it faces, and export it again."
            )
        firsts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
        points, normals, colours, uvs = (np.concatenate([piece[k] for piece in pieces]) for k in range(4))
        triangles = np.concatenate([piece.triangles + first for piece, first in zip(pieces, firsts, strict=False)])
        model = ImportedMesh(points @ Z_UP.T, normals @ Z_UP.T, colours, uvs, triangles, tuple(self._pictures.values()))
        if not (SIZES[0] < model.size.max() < SIZES[1] and np.isfinite(uvs).all() and model.faces.any()):
            raise InputError("its faces have no area, or it is too large or too small to measure.")
        return model

    def _walk(self, tops: list[int], seen: dict[int, Array]) -> Iterator[tuple[GltfNode, Array]]:
        waiting = [(index, np.eye(4)) for index in reversed(tops)]
        while waiting:
            index, above = waiting.pop()
            node = entry_at(self._root.nodes, index, "node")
            if index in seen:
                raise InputError(f"node {index} has two parents, or is in a loop.")
            self._document.spend(100)
            seen[index] = above @ _matrix(node)
            waiting += [(child, seen[index]) for child in reversed(node.children)]
            yield node, seen[index]

    def _piece(self, node: GltfNode, matrix: Array, mesh: GltfMesh, primitive: Primitive) -> ImportedMesh | None:
        self._document.spend(100)
        if primitive.mode not in (TRIANGLES, STRIP, FAN) or "POSITION" not in primitive.attributes:
            return None
        points = self._document.array(primitive.attributes["POSITION"], 3)

        def each(index: int | None, *widths: int) -> Array | None:
            values = None if index is None else self._document.array(index, *widths)
            if values is not None and len(values) != len(points):
                raise InputError("the attributes of a mesh differ in length.")
            return values

        def attribute(name: str, *widths: int) -> Array | None:
            return each(primitive.attributes.get(name), *widths)

        if not len(triangles := self._triangles(primitive, len(points))):
            return None
        for weight, target in zip(mesh.weights, primitive.targets, strict=False):
            if weight and (moves := each(target.get("POSITION"), 3)) is not None:
                points = points + weight * moves
        matrices = self._skinned(node, attribute("JOINTS_0", 4), attribute("WEIGHTS_0", 4))
        matrices = matrix[None] if matrices is None else matrices
        points = (matrices[:, :3, :3] @ points[..., None])[..., 0] + matrices[:, :3, 3]
        mirrored = np.median(np.linalg.det(np.nan_to_num(matrices[:, :3, :3]))) < 0
        triangles, normals = triangles[:, ::-1] if mirrored else triangles, attribute("NORMAL", 3)
        material = (
            Material() if primitive.material is None else entry_at(self._root.materials, primitive.material, "material")
        )
        shading, tints = material.pbr_metallic_roughness, attribute("COLOR_0", 3, 4)
        linear = np.ones((len(points), 3)) * shading.base_color_factor[:3] * (1 if tints is None else tints[:, :3])
        gloss = np.full(len(points), min(max(0.9 - shading.roughness_factor, 0.15), 0.85))
        colours = np.column_stack([np.nan_to_num(linear).clip(0, 1) ** (1 / 2.2), gloss])
        uvs = np.full((len(points), 3), -1.0)
        if (use := shading.base_color_texture) and (places := attribute(f"TEXCOORD_{use.tex_coord}", 2)) is not None:
            uvs[:, :2], uvs[:, 2] = _shifted(places, use), self._picture(use, material.alpha_mode != "OPAQUE")
        if normals is None:  # glTF asks for flat faces then.
            rows, triangles = triangles.ravel(), np.arange(triangles.size).reshape(-1, 3)
            flat = ImportedMesh(points[rows], points[rows], colours[rows], uvs[rows], triangles)
            return flat._replace(normals=_units(flat.faces).repeat(3, axis=0))
        x, y, z = matrices[:, :3, :3].transpose(2, 0, 1)
        cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=2) * (-1 if mirrored else 1)
        rows, triangles = np.unique(triangles, return_inverse=True)
        normals = _units((cofactors @ normals[..., None])[..., 0])
        return ImportedMesh(points[rows], normals[rows], colours[rows], uvs[rows], triangles.reshape(-1, 3))

    def _triangles(self, primitive: Primitive, count: int) -> Array:
        if primitive.indices is None:
            order = np.arange(count)
        else:
            order = as_indices(self._document.array(primitive.indices, 1)[:, 0], count)
        self._count += len(order) // 3 if primitive.mode == TRIANGLES else max(len(order) - 2, 0)
        if self._count > MOST_TRIANGLES:
            raise InputError(f"it has over {MOST_TRIANGLES:,} triangles. Simplify it: a part needs a few thousand.")
        if primitive.mode == TRIANGLES:
            return order[: len(order) // 3 * 3].reshape(-1, 3)
        k = np.arange(max(len(order) - 2, 0))
        corners: Array = order[
            np.column_stack((k, k + 1 + k % 2, k + 2 - k % 2) if primitive.mode == STRIP else (k + 1, k + 2, 0 * k))
        ]
        return corners

    def _skinned(self, node: GltfNode, joints: Array | None, weights: Array | None) -> Array | None:
        """Each vertex's matrix if the mesh is skinned, since its joints place it then, and not its own node."""
        if node.skin is None or joints is None or weights is None:
            return None
        skin = entry_at(self._root.skins, node.skin, "skin")
        self._document.spend(16 * (len(skin.joints) + len(joints)))
        if not skin.joints or any(joint not in self._placings for joint in skin.joints):
            raise InputError(f"skin {node.skin} names a joint that does not exist.")
        bones = np.array([self._placings[joint] for joint in skin.joints])
        if skin.inverse_bind_matrices is not None:
            binds = self._document.array(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
            bones = bones @ binds[as_indices(np.arange(len(bones)), len(binds))]
        rows = as_indices(joints * (weights > 0), len(bones))
        shares = weights / np.maximum(weights.sum(1, keepdims=True), 1e-9)
        return np.asarray(sum(shares[:, k, None, None] * bones[rows[:, k]] for k in range(4)))

    def _picture(self, use: TextureInfo, cut_out: bool) -> int:
        texture = entry_at(self._root.textures, use.index, "texture")
        source = texture.source
        if source is None:
            source = converted(texture.extensions.get("EXT_texture_webp", {}), Texture).source
        if source is None:
            return -1
        if (source, cut_out) not in self._pictures:
            if len(self._pictures) >= MOST_PICTURES:
                raise InputError(f"it has over {MOST_PICTURES} colour textures. Bake them into one.")
            entry = entry_at(self._root.images, source, "image")
            view = entry.buffer_view
            content = self._document.fetch(entry.uri or "data:") if view is None else self._document.view(view)
            self._pictures[source, cut_out] = _decoded(bytes(content), source, cut_out)
        return list(self._pictures).index((source, cut_out))


def _decoded(content: bytes, number: int, cut_out: bool) -> Image.Image:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP"]) as picture,
        ):
            if picture.width * picture.height > images.MOST_PIXELS:
                raise InputError(f"image {number} is {picture.width} by {picture.height} pixels. Make it smaller.")
            shades = picture.point(lambda level: level / 257) if picture.mode.startswith("I") else picture
            return shades.convert("RGBA" if cut_out else "RGB").resize((PICTURE_SIDE, PICTURE_SIDE)).convert("RGBA")
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"image {number} is damaged, or is not a PNG, JPEG or WebP.") from None


def _shifted(places: Array, use: TextureInfo) -> Array:
    shift = converted(use.extensions.get("KHR_texture_transform", {}), TextureTransform)
    cosine, sine = math.cos(shift.rotation), math.sin(shift.rotation)
    moved: Array = (places * shift.scale) @ np.array([(cosine, -sine), (sine, cosine)]) + shift.offset
    return moved.clip(-1e4, 1e4)


def _matrix(node: GltfNode) -> Array:
    if node.matrix:
        return np.reshape(node.matrix, (4, 4)).T
    matrix, turn = np.eye(4), np.array([[node.rotation if any(node.rotation) else (0, 0, 0, 1), (0, 0, 0, 0)]], float)
    matrix[:3, :3], matrix[:3, 3] = rigid_motions(turn)[0][0] * node.scale, node.translation
    return matrix


def _units(vectors: Array) -> Array:
    """Normalise vectors. A vector with no direction points up."""
    vectors = np.nan_to_num(vectors / np.abs(vectors).max(1, keepdims=True))
    return unit(np.where(vectors.any(1, keepdims=True), vectors, (0, 1, 0)))
