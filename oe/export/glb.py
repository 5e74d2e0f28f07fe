"""A creature as binary glTF: its skinned meshes, named bones, baked coat and clips. It faces +Z, with Y up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image

from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW
from oe.export.baking import TextureBaker, tuft_uvs
from oe.export.glb_materials import write_material
from oe.export.glb_writer import INDICES, VERTICES, GlbWriter
from oe.export.model import ExportedModel
from oe.export.skeleton import Skeleton, continuous, matrices
from oe.geometry.frames import quaternions, unit, vec
from oe.geometry.mesh import Mesh
from oe.mesh.coverings.plants import leaf_picture
from oe.mesh.coverings.simplified import LodModel
from oe.mods.materials import MeshMaterial

FACE_GAP = 2e-4  # as a share of the model's size
BARK_SHADE = 0.92  # The view draws bark's furrows, and this is their mean.


class Conventions(NamedTuple):
    axes: Array  # The rotation from OE's axes to the file's.
    gamma: float  # Vertices' sRGB colours are raised to this power.


GLTF = Conventions(axes=np.array([(-1.0, 0, 0), (0, 0, 1), (0, 1, 0)]), gamma=2.2)


class MaterialMesh(NamedTuple):
    """The triangles that share one material."""

    name: str
    mesh: Mesh
    gloss: float
    colours: Array | None = None  # sRGB
    picture: Image.Image | None = None
    uvs: Array | None = None
    modded: MeshMaterial | None = None  # In place of `gloss` and `picture`.


def make_glb(host: GraphicsOutput, model: ExportedModel, conventions: Conventions = GLTF) -> bytes:
    writer, lod_model, blueprint = GlbWriter(), model.lod_model, model.lod_model.blueprint
    root = _write_skeleton(writer, model.skeleton, model, conventions.axes) if model.skeleton else None
    parts = _split_by_material(TextureBaker(host, blueprint, lod_model.world), lod_model, model.skin)
    drawn = [primitive for primitive in parts if len(primitive.mesh.triangles)]
    primitives = [_write_primitive(writer, primitive, model, conventions) for primitive in drawn]
    mesh = writer.add("meshes", name=blueprint.name, primitives=primitives)
    # The skeleton hangs from the mesh's node, because a Panda3D Actor keeps only what is under the node that has both.
    skinning = {"skin": 0, "children": [root]} if model.skeleton else {}
    return writer.finished([writer.add("nodes", name=blueprint.name, mesh=mesh, **skinning)])


def _split_by_material(
    baker: TextureBaker, lod_model: LodModel, skin: tuple[Mesh, Array] | None
) -> Iterator[MaterialMesh]:
    meshes = {name: mesh for name, mesh in lod_model.levels[0].items() if len(mesh.triangles)}
    if skin:
        yield MaterialMesh("coat", skin[0], lod_model.blueprint.coat.gloss, None, baker.coat(*skin), skin[1])
    if fur := meshes.get("fur"):
        yield MaterialMesh("fur", fur, 0.1, baker.at_vertices(fur, True), baker.tufts(), tuft_uvs(fur))
    if outer := meshes.get("outer"):
        outer = _separate_faces(outer)
        colours, wet = baker.at_vertices(outer, False), outer.vertices["paint"][:, 3] > 0.75
        yield _only(MaterialMesh("details", outer, 0.35, colours), ~wet)
        yield _only(MaterialMesh("eyes", outer, 0.9, colours), wet)
    for name in (name for name in ("wood", "leaves", "models") if name in meshes):
        vertices, triangles = meshes[name]
        paintable = vertices.copy()
        paintable["trim"] = paintable["lift"] = 0
        painted = baker.at_vertices(Mesh(paintable, triangles), False)
        primitive = MaterialMesh(name, meshes[name], 0.25, painted)
        if name == "wood":
            yield primitive._replace(colours=painted * np.where(vertices["bones"][:, 1:2] > 0, BARK_SHADE, 1))
        elif name == "leaves":
            for layer, outline in enumerate(lod_model.outlines):
                picture = Image.fromarray(_brightened(leaf_picture(outline)))
                yield _only(primitive._replace(picture=picture, uvs=vertices["trim"]), vertices["bones"][:, 1] == layer)
        else:
            colours, is_outside = (
                np.column_stack([painted, vertices["paint"][:, 3]]),
                vertices["lift"][:, 1] == 0,
            )
            for number, material in enumerate(lod_model.materials):
                own = primitive._replace(
                    colours=colours, uvs=vertices["trim"] if any(material.maps) else None, modded=material
                )
                yield _only(own, is_outside & (vertices["mark"][:, 1] == number))


def _separate_faces(mesh: Mesh) -> Mesh:
    """Move the two faces of a web or a cloth slightly apart, since a ray tracer would see both at once."""
    vertices = mesh.vertices.copy()
    vertices["vertex"] += vertices["normal"] * FACE_GAP * np.ptp(vertices["vertex"], axis=0).max()
    return Mesh(vertices, mesh.triangles)


def _winding_by_normals(mesh: Mesh) -> Array:
    """The triangles, wound to agree with their normals. OE draws tufts and leaves either way, but others do not."""
    a, b, c = mesh.vertices["vertex"][mesh.triangles.T].astype(float)
    agree = (np.cross(b - a, c - a) * mesh.vertices["normal"][mesh.triangles].sum(1)).sum(1, keepdims=True) >= 0
    return np.where(agree, mesh.triangles, mesh.triangles[:, ::-1])


def _brightened(leaf: Array) -> Array:
    """Brighten a leaf's texture as `plant.frag` does, for the light that comes through."""
    pixels: Array = np.minimum(leaf * (1.12, 1.12, 1.12, 1), 255).astype(np.uint8)
    return pixels


def _only(primitive: MaterialMesh, wanted: Array) -> MaterialMesh:
    """The triangles whose first vertex is wanted."""
    triangles = primitive.mesh.triangles[wanted[primitive.mesh.triangles[:, 0]]]
    used, renumbered = np.unique(triangles, return_inverse=True)
    colours, uvs = (None if values is None else values[used] for values in (primitive.colours, primitive.uvs))
    mesh = Mesh(primitive.mesh.vertices[used], renumbered.reshape(-1, 3))
    return primitive._replace(mesh=mesh, colours=colours, uvs=uvs)


def _write_primitive(
    writer: GlbWriter, primitive: MaterialMesh, model: ExportedModel, conventions: Conventions
) -> dict[str, object]:
    (axes, gamma), vertices, colours = conventions, primitive.mesh.vertices, primitive.colours
    normals = unit(vertices["normal"] @ axes.T)
    columns = {
        "POSITION": (vertices["vertex"] + (0, 0, model.lift)) @ axes.T,
        "NORMAL": np.where(np.linalg.norm(normals, axis=1, keepdims=True) > 0.999, normals, (0, 1, 0)),
        "COLOR_0": None if colours is None else colours.clip(0, 1) ** (gamma, gamma, gamma, 1)[: colours.shape[1]],
        "TEXCOORD_0": primitive.uvs,
    }
    if model.skeleton:
        columns["JOINTS_0"], columns["WEIGHTS_0"] = _influences(vertices, model.bone_rows)
    thin = primitive.name in ("fur", "wood", "leaves", "models")
    triangles = _winding_by_normals(primitive.mesh) if thin else primitive.mesh.triangles
    return {
        "attributes": {k: writer.accessor(v, VERTICES, k == "POSITION") for k, v in columns.items() if v is not None},
        "indices": writer.accessor(triangles.astype(np.uint32).ravel(), INDICES),
        "material": _write_material(writer, primitive, thin),
    }


def _write_material(writer: GlbWriter, primitive: MaterialMesh, thin: bool) -> int:
    if modded := primitive.modded:
        return write_material(writer, modded, primitive.name, modded.two_sided or modded.alpha_mode != "BLEND")
    surface = {"metallicFactor": 0, "roughnessFactor": round(1 - 0.8 * primitive.gloss, 3)}
    texture = {"baseColorTexture": writer.texture(primitive.picture)} if primitive.picture else {}
    cut_out = "MASK" if primitive.picture and primitive.picture.mode == "RGBA" else None
    return writer.add(
        "materials", name=primitive.name, pbrMetallicRoughness=surface | texture, alphaMode=cut_out, doubleSided=thin
    )


def _influences(vertices: Table, bone_rows: Array) -> tuple[Array, Array]:
    """glTF wants each bone named once, joint 0 where there is no weight, and a sum of exactly 1."""
    weights = vertices["weights"].astype(float).clip(0)
    bones = bone_rows[vertices["bones"].astype(np.intp) * (weights > 0)].astype(np.uint16)
    same = bones[:, :, None] == bones[:, None]
    weights = (same * weights[:, None]).sum(2) * (same.argmax(2) == np.arange(4))
    steps = np.floor(weights / weights.sum(1, keepdims=True) * 4096)
    steps[np.arange(len(steps)), steps.argmax(1)] += 4096 - steps.sum(1)
    return bones * (steps > 0), steps / 4096


def _write_skeleton(writer: GlbWriter, skeleton: Skeleton, model: ExportedModel, axes: Array) -> int:
    """Write the bones as the first nodes, and the clips. Returns the root joint, which rotates by `axes`."""
    raised, turned = matrices(np.eye(3), vec(0, 0, model.lift)) @ skeleton.rests, matrices(axes, np.zeros(3))
    turns, places = skeleton.within_parents(raised)

    def under(row: int) -> list[int]:
        return list(map(int, np.flatnonzero(skeleton.parents == row)))

    for row, name in enumerate(skeleton.names):
        rotation, translation = unit(turns[row]).tolist(), places[row].tolist()
        writer.add("nodes", name=name, rotation=rotation, translation=translation, children=under(row))
    root = writer.add("nodes", name="root", rotation=quaternions(axes[None])[0].tolist(), children=under(NO_ROW))
    rests = np.concatenate([turned @ raised, turned[None]])
    binds = np.linalg.inv(rests)
    binds[:, 3] = (0, 0, 0, 1)
    bind_matrices = writer.accessor(binds.transpose(0, 2, 1))
    writer.add("skins", joints=[*range(root + 1)], skeleton=root, inverseBindMatrices=bind_matrices)
    for clip in sorted(model.clips, key=lambda clip: clip.name != "idle"):
        times = writer.accessor(np.linspace(0, clip.seconds, len(clip.poses)), bounded=True)
        turns, places = skeleton.within_parents(clip.poses)
        kinds = ("rotation", continuous(unit(turns))), ("translation", places)
        tracks = [(row, *track) for row in range(root) for track in kinds]
        samplers = [{"input": times, "output": writer.accessor(values[:, row])} for row, _, values in tracks]
        channels = [{"sampler": k, "target": {"node": row, "path": path}} for k, (row, path, _) in enumerate(tracks)]
        writer.add("animations", name=clip.name, samplers=samplers, channels=channels)
    return root
