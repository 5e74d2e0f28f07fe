"""A modder's glTF file as plain triangles, with their colours and textures: its default scene, at rest, Z up."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import field

from oe.core import files
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import rigid_motions, unit
from oe.mods.gltf_document import (
    EXPORT_AS_GLB,
    OTHER_FORMATS,
    READ,
    GltfDocument,
    GltfMesh,
    GltfNode,
    GltfObject,
    Primitive,
    as_indices,
    converted,
    entry_at,
)
from oe.mods.gltf_materials import MaterialReader
from oe.mods.materials import MeshMaterial

MOST_BYTES, MOST_TRIANGLES = 100_000_000, 200_000
TRIANGLES, STRIP, FAN = 4, 5, 6
Z_UP = np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)])
SIZES = (1e-9, 1e9)  # of the longest side
# What a file may hold that is no part of its mesh's look at rest.
HARMLESS = ("animations", "cameras", "KHR_lights_punctual", "KHR_animation_pointer", "KHR_xmp_json_ld")


class ImportedMesh(NamedTuple):
    points: Array
    normals: Array
    colours: Array  # (n, 4): sRGB, and alpha
    uvs: Array  # (n, 3): a place on its textures from their top left, and which of `materials`
    triangles: Array  # anticlockwise from outside
    materials: tuple[MeshMaterial, ...] = (MeshMaterial(),)
    sources: tuple[Path, ...] = ()  # Every file that was read.
    ignored: tuple[str, ...] = ()  # What the file has that OE does not draw.
    lacking: tuple[str, ...] = ()  # Of those, the extensions that the file says it cannot do without.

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

    @property
    def flat_colours(self) -> Array:
        """Each vertex's colour, multiplied by its texture's colour there."""
        colours = self.colours[:, :3].copy()
        for number, material in enumerate(self.materials):
            if texture := material.maps.colour:
                own, pixels = self.uvs[:, 2] == number, np.asarray(texture.picture)
                x, y = (self.uvs[own, :2] % 1 * (len(pixels) - 1)).astype(int).T
                colours[own] *= pixels[y, x, :3] / 255
        return colours


class Visibility(GltfObject):
    visible: bool = True


class Instancing(GltfObject):
    attributes: dict[str, int] = field(default_factory=dict)


def read_model(path: Path, within: Path | None = None, pictures_within: Path | None = None) -> ImportedMesh:
    """Read a glTF file, and nothing outside `within` or the file's own folder. Anything wrong raises InputError.

    Pictures may also lie anywhere in `pictures_within`.
    """
    content, sources = files.read_bytes(path, MOST_BYTES), [path]
    if path.suffix.lower() in OTHER_FORMATS and not content.startswith((b"glTF", b"{")):
        raise InputError(f"{path}: OE reads only glTF meshes. {EXPORT_AS_GLB}")

    def read(name: str) -> bytes:
        is_picture = name.lower().endswith((".png", ".jpg", ".jpeg", ".webp"))
        source = files.found_inside(path.parent, name, pictures_within if is_picture and pictures_within else within)
        found = files.read_bytes(source, MOST_BYTES)
        sources.append(source)
        return found

    try:
        with np.errstate(all="ignore"):
            return _Reader(GltfDocument(content, read)).model()._replace(sources=tuple(dict.fromkeys(sources)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class _Reader:
    def __init__(self, document: GltfDocument) -> None:
        self._document, self._root, self._count = document, document.root, 0
        root = document.root
        self._ignored = [name[:60] for name in (*root.extensions_required, *root.extensions_used) if name not in READ]
        self._ignored += ["animations"] * bool(root.animations) + ["cameras"] * bool(root.cameras)
        self._materials = MaterialReader(document, self._ignored)
        self._placings: dict[int, Array] = {}

    def model(self) -> ImportedMesh:
        root = self._root
        children = {child for node in root.nodes for child in node.children}
        tops = [k for k in range(len(root.nodes)) if k not in children]
        list(self._walk(tops, self._placings))
        shown = self._walk(entry_at(root.scenes, root.scene, "scene").nodes if root.scenes else tops, {}, True)
        pieces = [
            piece
            for node, matrix in shown
            if node.mesh is not None
            for instance in self._instances(node)
            for primitive in entry_at(root.meshes, node.mesh, "mesh").primitives
            if (piece := self._piece(node, matrix @ instance, root.meshes[node.mesh], primitive))
        ]
        if not pieces:
            raise InputError(
                "it has no triangles, only lines or points, or nothing. Give it faces, and export it again."
            )
        firsts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
        points, normals, colours, uvs = (np.concatenate([piece[k] for piece in pieces]) for k in range(4))
        triangles = np.concatenate([piece.triangles + first for piece, first in zip(pieces, firsts, strict=False)])
        model = ImportedMesh(points @ Z_UP.T, normals @ Z_UP.T, colours, uvs, triangles)._replace(
            materials=tuple(self._materials.materials),
            ignored=tuple(dict.fromkeys(filter(None, self._ignored))),
            lacking=tuple(name for name in root.extensions_required if name not in READ),
        )
        if not (SIZES[0] < model.size.max() < SIZES[1] and np.isfinite(uvs).all() and model.faces.any()):
            raise InputError("its faces have no area, or it is too large or too small to measure.")
        return model

    def _walk(
        self, tops: list[int], seen: dict[int, Array], only_visible: bool = False
    ) -> Iterator[tuple[GltfNode, Array]]:
        waiting = [(index, np.eye(4)) for index in reversed(tops)]
        while waiting:
            index, above = waiting.pop()
            node = entry_at(self._root.nodes, index, "node")
            if index in seen:
                raise InputError(f"node {index} has two parents, or is in a loop.")
            self._document.spend(100)
            if only_visible and not converted(node.extensions.get("KHR_node_visibility", {}), Visibility).visible:
                continue
            seen[index] = above @ _matrix(node)
            waiting += [(child, seen[index]) for child in reversed(node.children)]
            yield node, seen[index]

    def _instances(self, node: GltfNode) -> Array:
        """A matrix for each copy of a node's mesh."""
        named = converted(node.extensions.get("EXT_mesh_gpu_instancing", {}), Instancing).attributes
        usual = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
        given = {key: self._document.array(abs(named[key]), len(usual[key])) for key in usual if key in named}
        self._ignored += [f"the instances' {key[:30]}" for key in named if key not in usual]
        if len(counts := {len(values) for values in given.values()} or {1}) > 1:
            raise InputError("the attributes of a node's instances differ in length.")
        count = counts.pop()
        return _matrices(*(given.get(key, np.tile(np.array(value, float), (count, 1))) for key, value in usual.items()))

    def _piece(self, node: GltfNode, matrix: Array, mesh: GltfMesh, primitive: Primitive) -> ImportedMesh | None:
        self._document.spend(100)
        if primitive.mode not in (TRIANGLES, STRIP, FAN) or "POSITION" not in primitive.attributes:
            self._ignored.append("lines and points")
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
        normals = attribute("NORMAL", 3)
        for weight, target in zip(
            mesh.weights if node.weights is None else node.weights, primitive.targets, strict=False
        ):
            if weight and (moves := each(target.get("POSITION"), 3)) is not None:
                points = points + weight * moves
            if weight and normals is not None and (turns := each(target.get("NORMAL"), 3)) is not None:
                normals = normals + weight * turns
        self._ignored.append("bones after a vertex's first four" * ("JOINTS_1" in primitive.attributes))
        matrices = self._skinned(node, attribute("JOINTS_0", 4), attribute("WEIGHTS_0", 4))
        matrices = matrix[None] if matrices is None else matrices
        points = (matrices[:, :3, :3] @ points[..., None])[..., 0] + matrices[:, :3, 3]
        mirrored = np.median(np.linalg.det(np.nan_to_num(matrices[:, :3, :3]))) < 0
        triangles = triangles[:, ::-1] if mirrored else triangles
        material = self._materials.read(primitive.material, primitive.attributes)
        linear, uvs = np.tile(material.colour, (len(points), 1)), np.zeros((len(points), 3)) + (0, 0, material.number)
        if (tints := attribute("COLOR_0", 3, 4)) is not None:
            linear[:, : tints.shape[1]] *= tints
        colours = np.nan_to_num(linear).clip(0, 1) ** (1 / 2.2, 1 / 2.2, 1 / 2.2, 1)
        if material.mapping and (places := attribute(f"TEXCOORD_{material.mapping.tex_coord}", 2)) is not None:
            uvs[:, :2] = material.mapping.applied_to(places)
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


def _matrix(node: GltfNode) -> Array:
    if node.matrix:
        return np.reshape(node.matrix, (4, 4)).T
    matrix: Array = _matrices(*(np.array([values], float) for values in (node.translation, node.rotation, node.scale)))[
        0
    ]
    return matrix


def _matrices(translations: Array, rotations: Array, scales: Array) -> Array:
    matrices, turns = np.tile(np.eye(4), (len(scales), 1, 1)), np.zeros((len(scales), 2, 4))
    turns[:, 0] = np.where(rotations.any(1, keepdims=True), rotations, (0, 0, 0, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = rigid_motions(turns)[0] * scales[:, None], translations
    return matrices


def _units(vectors: Array) -> Array:
    """Normalise vectors. A vector with no direction points up."""
    vectors = np.nan_to_num(vectors / np.abs(vectors).max(1, keepdims=True))
    return unit(np.where(vectors.any(1, keepdims=True), vectors, (0, 1, 0)))
