"""Reading a glTF file's materials and textures, and noting what OE will not draw."""

import io
import math
import warnings
from typing import NamedTuple

import numpy as np
from PIL import Image

from oe.core import images
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.mods.gltf_document import (
    GltfDocument,
    GltfObject,
    Material,
    MetallicRoughness,
    Sampler,
    Texture,
    TextureInfo,
    converted,
    entry_at,
)
from oe.mods.materials import PICTURE_SIDE, WRAPS, AlphaMode, MeshMaterial, TextureMap, TextureMaps

MOST_COLOUR_TEXTURES, MOST_TEXTURES, MOST_MATERIALS = 16, 48, 256
NEAREST = 9728
DIELECTRIC = 0.04  # The share of light that a surface reflects head on, if it is not metal.
CLEAREST = 0.65  # The share of its opacity that a surface loses when it transmits all light.
ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "OPAQUE", "BLEND": "BLEND"}


class TextureTransform(GltfObject):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1, 1)
    tex_coord: int | None = None

    def applied_to(self, places: Array) -> Array:
        cosine, sine = math.cos(self.rotation), math.sin(self.rotation)
        moved: Array = (places * self.scale) @ np.array([(cosine, -sine), (sine, cosine)]) + self.offset
        return moved.clip(-1e4, 1e4)


class SpecularGlossiness(GltfObject):
    diffuse_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    diffuse_texture: TextureInfo | None = None
    specular_factor: tuple[float, float, float] = (1, 1, 1)
    glossiness_factor: float = 1.0
    specular_glossiness_texture: TextureInfo | None = None


class Transmission(GltfObject):
    transmission_factor: float = 0.0
    transmission_texture: TextureInfo | None = None


class EmissiveStrength(GltfObject):
    emissive_strength: float = 1.0


class ReadMaterial(NamedTuple):
    number: int  # Its place in `MaterialReader.materials`.
    colour: Array  # linear red, green and blue, and alpha
    mapping: TextureTransform | None  # of all its textures, with its `tex_coord` filled in


class MaterialReader:
    def __init__(self, document: GltfDocument, ignored: list[str]) -> None:
        """It adds to `ignored` what it will not draw."""
        self._document, self._root, self._ignored = document, document.root, ignored
        self.materials: list[MeshMaterial] = []
        self._pictures: dict[tuple[int, bool, bool], Image.Image] = {}
        self._colour_sources: set[tuple[int, bool]] = set()

    def read(self, index: int | None, attributes: dict[str, int]) -> ReadMaterial:
        """The material of a primitive that has these attributes."""
        if index is None:
            return ReadMaterial(self._number_of(MeshMaterial()), np.ones(4), None)
        source = entry_at(self._root.materials, index, "material")
        shading, extensions = self._shading(source), source.extensions
        colour, mode = np.array(shading.base_color_factor, float), ALPHA_MODES.get(source.alpha_mode, "MASK")
        uses = {
            "colour": shading.base_color_texture,
            "metal and roughness": shading.metallic_roughness_texture,
            "normal": source.normal_texture,
            "emission": source.emissive_texture,
            "occlusion": source.occlusion_texture,
        }
        maps, mapping = self._maps(uses, attributes, mode != "OPAQUE")
        glass = converted(extensions.get("KHR_materials_transmission", {}), Transmission)
        if glass.transmission_factor > 0:
            colour[3] = (1 if mode == "OPAQUE" else colour[3]) * (1 - CLEAREST * min(glass.transmission_factor, 1))
            mode = "BLEND"
            self._ignored.append("the texture of transmission" if glass.transmission_texture else "")
        strength = converted(extensions.get("KHR_materials_emissive_strength", {}), EmissiveStrength).emissive_strength
        material = MeshMaterial(
            maps=maps,
            metal=min(max(shading.metallic_factor, 0), 1),
            roughness=min(max(shading.roughness_factor, 0), 1),
            normal_scale=min(max(source.normal_texture.scale, -100), 100) if source.normal_texture else 1.0,
            occlusion_strength=min(max(source.occlusion_texture.strength, 0), 1) if source.occlusion_texture else 1.0,
            emission=tuple(min(max(level * strength, 0), 1000) for level in source.emissive_factor),
            unlit="KHR_materials_unlit" in extensions,
            alpha_mode=mode,
            alpha_cutoff=min(max(source.alpha_cutoff, 0), 2),
            two_sided=source.double_sided,
        )
        return ReadMaterial(self._number_of(material), colour, mapping)

    def _number_of(self, material: MeshMaterial) -> int:
        if material not in self.materials and len(self.materials) >= MOST_MATERIALS:
            self._ignored.append(f"materials after the first {MOST_MATERIALS}, but for their colours")
            return 0
        if material not in self.materials:
            self.materials.append(material)
        return self.materials.index(material)

    def _shading(self, source: Material) -> MetallicRoughness:
        """The older specular and glossiness model is turned into metal and roughness. Bright specular is metal."""
        if "KHR_materials_pbrSpecularGlossiness" not in source.extensions:
            return source.pbr_metallic_roughness
        old = converted(source.extensions["KHR_materials_pbrSpecularGlossiness"], SpecularGlossiness)
        specular, diffuse = np.array(old.specular_factor), np.array(old.diffuse_factor[:3])
        metal = float(np.clip((specular.max() - DIELECTRIC) / (1 - DIELECTRIC), 0, 1) * (diffuse.max() < DIELECTRIC))
        if old.specular_glossiness_texture:
            self._ignored.append("the texture of specular and glossiness")
        red, green, blue = (specular if metal else diffuse).tolist()
        return MetallicRoughness(
            base_color_factor=(red, green, blue, old.diffuse_factor[3]),
            base_color_texture=old.diffuse_texture,
            metallic_factor=metal,
            roughness_factor=1 - old.glossiness_factor * (0.5 if old.specular_glossiness_texture else 1),
        )

    def _maps(
        self, uses: dict[str, TextureInfo | None], attributes: dict[str, int], has_alpha: bool
    ) -> tuple[TextureMaps, TextureTransform | None]:
        """A vertex has one place on its textures, so those that are laid on in another way than the first are lost."""
        maps: list[TextureMap | None] = []
        shared = None
        for noun, use in uses.items():
            maps.append(None)
            if use is None:
                continue
            mapping = converted(use.extensions.get("KHR_texture_transform", {}), TextureTransform)
            mapping.tex_coord = use.tex_coord if mapping.tex_coord is None else mapping.tex_coord
            if f"TEXCOORD_{mapping.tex_coord}" not in attributes:
                self._ignored.append(f"the {noun} texture, since the mesh lacks its UV map")
            elif shared and mapping != shared:
                self._ignored.append(f"the {noun} texture, which has a UV map or a transform of its own")
            elif noun == "colour":
                maps[-1], shared = self._map(use, has_alpha, is_colour=True), mapping
            else:
                try:
                    maps[-1], shared = self._map(use, False, is_colour=False), mapping
                except InputError as error:  # The mesh is still of use without it.
                    self._ignored.append(f"the {noun} texture ({str(error).rstrip('.')})")
        return TextureMaps(*maps), shared

    def _map(self, use: TextureInfo, has_alpha: bool, is_colour: bool) -> TextureMap | None:
        texture = entry_at(self._root.textures, use.index, "texture")
        source = texture.source
        if source is None:
            source = converted(texture.extensions.get("EXT_texture_webp", {}), Texture).source
        if source is None:
            self._ignored.append("a texture that has no PNG, JPEG or WebP")
            return None
        sampler = dict(enumerate(self._root.samplers)).get(
            -1 if texture.sampler is None else texture.sampler, Sampler()
        )
        key = source, has_alpha, sampler.mag_filter == NEAREST
        self._colour_sources |= {key[:2]} if is_colour else set()
        if len(self._colour_sources) > MOST_COLOUR_TEXTURES:
            raise InputError(f"it has over {MOST_COLOUR_TEXTURES} colour textures. Bake them into one.")
        if key not in self._pictures:
            if not is_colour and len(self._pictures) >= MOST_TEXTURES:
                raise InputError(f"it has over {MOST_TEXTURES} textures.")
            entry = entry_at(self._root.images, source, "image")
            view = entry.buffer_view
            content = self._document.fetch(entry.uri or "data:") if view is None else self._document.view(view)
            self._pictures[key] = _decoded(bytes(content), *key)
        across, down = (WRAPS.index(wrap) if wrap in WRAPS else 0 for wrap in (sampler.wrap_s, sampler.wrap_t))
        return TextureMap(self._pictures[key], (across, down), key[2])


def _decoded(content: bytes, number: int, has_alpha: bool, sharp: bool) -> Image.Image:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP"]) as picture,
        ):
            if picture.width * picture.height > images.MOST_PIXELS:
                raise InputError(f"image {number} is {picture.width} by {picture.height} pixels. Make it smaller.")
            shades = picture.point(lambda level: level / 257) if picture.mode.startswith("I") else picture
            is_enlarged = max(picture.size) <= PICTURE_SIDE
            method = Image.Resampling.NEAREST if sharp and is_enlarged else Image.Resampling.BILINEAR
            square = shades.convert("RGBA" if has_alpha else "RGB").resize((PICTURE_SIDE, PICTURE_SIDE), method)
            return square.convert("RGBA")
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"image {number} is damaged, or is not a PNG, JPEG or WebP.") from None
