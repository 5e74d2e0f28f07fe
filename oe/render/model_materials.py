"""The materials of mods' meshes, as the inputs of `model.frag`."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath, SamplerState, Texture
from PIL import Image

from oe.mods.materials import MeshMaterial
from oe.render.uploads import make_texture, make_texture_array

MOST_LAYERS = 256  # that OpenGL 3.3 promises in a texture array
UNSEEN = 0.004  # A blended surface with less alpha is not drawn, so that it hides nothing behind it.


def set_materials(root: NodePath, materials: Sequence[MeshMaterial]) -> None:
    """Each material is a row of a texture. Their pictures are the layers of an array, from the second on."""
    pictures = {id(own.picture): own.picture for material in materials for own in material.maps if own}
    layers = {key: k for k, key in enumerate(pictures, 1) if k < MOST_LAYERS}
    unused = Image.new("RGBA", next((picture.size for picture in pictures.values()), (1, 1)))
    array = Texture("models")
    make_texture_array(np.stack([np.asarray(picture) for picture in (unused, *map(pictures.get, layers))]), array)
    table = make_texture(np.array([_row(material, layers) for material in materials or [MeshMaterial()]], np.float32))
    table.set_minfilter(SamplerState.FT_nearest)
    root.set_shader_inputs(model_pictures=array, model_materials=table)


def _row(material: MeshMaterial, layers: dict[int, int]) -> list[tuple[float, ...]]:
    cutoff = {"OPAQUE": -1.0, "MASK": material.alpha_cutoff, "BLEND": UNSEEN}[material.alpha_mode]
    return [
        *((layers.get(id(own.picture), 0), *own.wraps, own.sharp) if own else (0, 0, 0, 0) for own in material.maps),
        (material.metal, material.roughness, material.normal_scale, material.occlusion_strength),
        (*material.emission, material.unlit),
        (cutoff, material.alpha_mode == "BLEND", 0, 0),
    ]
