"""The kinds of surface on a creature, each one draw call: their shaders, their textures and how they are posed.

The editor's view, the sandbox's crowds and a host game's node all draw from this.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import GeomNode, NodePath, SamplerState, Shader, Texture, TransparencyAttrib

from oe.blueprint.parts.foliage import OVAL
from oe.core.arrays import Array, Table
from oe.geometry.mesh import Mesh
from oe.mesh.coverings.plants import Outline, leaf_picture
from oe.mods.materials import MeshMaterial
from oe.render.model_materials import set_materials
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.uploads import make_texture, make_texture_array

GLOW = np.dtype([("glow", np.float32, (1,))])  # A second vertex array, for the editor's highlights.


class SurfaceKind(NamedTuple):
    vertex_shader: str
    fragment_shader: str
    defines: tuple[str, ...] = ()
    two_sided: bool = False


# By the name of the `Outfit`'s mesh.
SURFACE_KINDS = {
    "skin": SurfaceKind("creature", "skin", ("FLESH",)),
    "fur": SurfaceKind("creature", "skin", ("FLESH", "FUR", "ONE_COLOUR"), two_sided=True),
    "outer": SurfaceKind("creature", "fitting"),
    "garments": SurfaceKind("creature", "fitting"),
    "wood": SurfaceKind("plant", "plant", two_sided=True),
    "leaves": SurfaceKind("plant", "plant", ("LEAVES",), two_sided=True),
    "models": SurfaceKind("creature", "model", ("MODEL",), two_sided=True),
}


def surface_program(name: str, quality: Quality, defines: Sequence[str], coat_defines: Sequence[str]) -> Shader:
    """The shader for one of `SURFACE_KINDS`. `coat_defines` are a `CoatTextures`'s."""
    kind = SURFACE_KINDS[name]
    coat = coat_defines if kind.fragment_shader == "skin" else coat_defines[1:]  # Only skin has the coat's layers.
    return program(kind.vertex_shader, kind.fragment_shader, quality, *defines, *coat, *kind.defines)


def set_pictures(root: NodePath, leaf_outlines: Sequence[Outline], materials: Sequence[MeshMaterial]) -> None:
    """Give the nodes under `root` the textures of leaves and of mods' meshes."""
    leaves = Texture("leaves")
    make_texture_array(np.stack([leaf_picture(outline) for outline in leaf_outlines or [OVAL]]), leaves)
    leaves.set_wrap_u(SamplerState.WM_clamp)
    leaves.set_wrap_v(SamplerState.WM_clamp)
    root.set_shader_input("leaf_pictures", leaves)
    set_materials(root, materials)


def set_faces(path: NodePath, name: str, materials: Sequence[MeshMaterial]) -> None:
    """Set which faces of one of `SURFACE_KINDS` are drawn, and whether they blend."""
    if SURFACE_KINDS[name].two_sided:
        path.set_two_sided(True)
    if name == "models" and any(material.alpha_mode == "BLEND" for material in materials):
        path.set_transparency(TransparencyAttrib.M_alpha)
    else:
        path.clear_transparency()


def upload_motions(motions: Array, texture: Texture) -> None:
    """Fill the `bone_motions` texture of `posing.glsl` with a row of dual quaternions for each bone."""
    make_texture(motions.astype(np.float32), into=texture).set_minfilter(SamplerState.FT_nearest)


def upload_states(states: Table, texture: Texture) -> None:
    """Fill the `body_states` texture of `morphing.glsl` with rows of BODY_STATE."""
    upload_motions(states.view(np.float32).reshape(len(states), -1, 4), texture)


def upload_vertices(mesh: Mesh, node: GeomNode) -> None:
    """Replace the vertices of a node that was made from this mesh."""
    node.modify_geom(0).modify_vertex_data().modify_array_handle(0).copy_data_from(mesh.vertices.view(np.uint8))
