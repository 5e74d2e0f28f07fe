"""A modder's material, and a modder's mesh alone, written back as glTF."""

import numpy as np

from oe.export.glb_writer import INDICES, VERTICES, GlbWriter
from oe.mods.gltf import Z_UP, ImportedMesh
from oe.mods.gltf_materials import NEAREST
from oe.mods.materials import WRAPS, MeshMaterial, TextureMap


def write_material(writer: GlbWriter, material: MeshMaterial, name: str, two_sided: bool) -> int:
    def use(own: TextureMap | None, **values: float) -> dict[str, float] | None:
        if own is None:
            return None
        across, down = (WRAPS[wrap] for wrap in own.wraps)
        sampler = writer.add("samplers", wrapS=across, wrapT=down, magFilter=NEAREST if own.sharp else None)
        return {**writer.texture(own.picture, sampler), **values}

    maps, strength = material.maps, max(*material.emission, 1)
    textures = {"baseColorTexture": use(maps.colour), "metallicRoughnessTexture": use(maps.metal_roughness)}
    extensions: dict[str, object] = {"KHR_materials_unlit": {}} if material.unlit else {}
    if strength > 1 and not material.unlit:
        extensions["KHR_materials_emissive_strength"] = {"emissiveStrength": strength}
    writer.extensions |= extensions.keys()
    surface = {"metallicFactor": material.metal, "roughnessFactor": material.roughness}
    return writer.add(
        "materials",
        name=name,
        pbrMetallicRoughness=surface | {key: texture for key, texture in textures.items() if texture},
        normalTexture=use(maps.normal, scale=material.normal_scale),
        occlusionTexture=use(maps.occlusion, strength=material.occlusion_strength),
        emissiveTexture=use(maps.emission),
        emissiveFactor=[level / strength for level in material.emission],
        alphaMode=material.alpha_mode,
        alphaCutoff=material.alpha_cutoff if material.alpha_mode == "MASK" else None,
        doubleSided=two_sided,
        extensions=extensions or None,
    )


def mesh_as_glb(model: ImportedMesh) -> bytes:
    """`read_model` gives the same mesh back."""
    writer, primitives = GlbWriter(), []
    columns = {
        "POSITION": model.points @ Z_UP,
        "NORMAL": model.normals @ Z_UP,
        "COLOR_0": model.colours ** (2.2, 2.2, 2.2, 1),
        "TEXCOORD_0": model.uvs[:, :2],
    }
    attributes = {key: writer.accessor(values, VERTICES, key == "POSITION") for key, values in columns.items()}
    for number, material in enumerate(model.materials):
        if len(triangles := model.triangles[model.uvs[model.triangles[:, 0], 2] == number]):
            indices = writer.accessor(triangles.astype(np.uint32).ravel(), INDICES)
            written = write_material(writer, material, "model", material.two_sided)
            primitives.append({"attributes": attributes, "indices": indices, "material": written})
    return writer.finished([writer.add("nodes", mesh=writer.add("meshes", primitives=primitives))])
