"""The parts of a glTF file that OE reads, and the arrays in it. Every index and size in it is checked."""

import base64
import binascii
import struct
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote

import msgspec
import numpy as np
from msgspec import Meta, Struct

from oe.core import files
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.strict import quoted

T = TypeVar("T")
Whole = Annotated[int, Meta(ge=0, le=2**32)]
MOST_NUMBERS = 30_000_000  # that are read from one file
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
READ = (  # extensions
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_node_visibility",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
)
LIGHTING = ("KHR_materials_", "KHR_lights_")  # A file that requires another of these still has its right shape.
OTHER_FORMATS = (".obj", ".stl", ".fbx", ".blend", ".dae", ".ply", ".3ds", ".3mf", ".egg", ".bam", ".usd", ".usdz")
EXPORT_AS_GLB = "Export it as .glb: in Blender, choose File > Export > glTF 2.0."
REMEDIES = {
    "KHR_draco_mesh_compression": "Export it again without Draco: in Blender, untick Data > Compression.",
    "EXT_meshopt_compression": "Export it again without meshopt compression.",
    "KHR_meshopt_compression": "Export it again without meshopt compression.",
    "KHR_lights_punctual": "Export it again without lights: in Blender, untick Include > Punctual Lights.",
    "KHR_texture_basisu": "Export it again with PNG or JPEG textures.",
}


class GltfObject(Struct, rename="camel", kw_only=True):
    extensions: dict[str, Any] = {}


class Buffer(GltfObject):
    uri: str | None = None


class BufferView(GltfObject):
    buffer: Whole
    byte_length: Whole
    byte_offset: Whole = 0
    byte_stride: Whole = 0


class BufferRange(GltfObject):
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    component_type: int = 0


class Sparse(GltfObject):
    count: Whole
    indices: BufferRange
    values: BufferRange


class Accessor(BufferRange):
    count: Whole = 0
    type: str = ""
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(GltfObject):
    attributes: dict[str, Whole]
    indices: Whole | None = None
    material: Whole | None = None
    mode: int = 4
    targets: list[dict[str, Whole]] = []


class GltfMesh(GltfObject):
    primitives: list[Primitive]
    weights: list[float] = []


class GltfNode(GltfObject):
    children: list[Whole] = []
    mesh: Whole | None = None
    skin: Whole | None = None
    weights: list[float] | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)


class Skin(GltfObject):
    joints: list[Whole]
    inverse_bind_matrices: Whole | None = None


class GltfScene(GltfObject):
    nodes: list[Whole] = []


class TextureInfo(GltfObject):
    index: Whole
    tex_coord: Whole = 0
    scale: float = 1.0  # of a normal texture
    strength: float = 1.0  # of an occlusion texture


class MetallicRoughness(GltfObject):
    base_color_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureInfo | None = None


class Material(GltfObject):
    pbr_metallic_roughness: MetallicRoughness = msgspec.field(default_factory=MetallicRoughness)
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: tuple[float, float, float] = (0, 0, 0)
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


class Sampler(GltfObject):
    mag_filter: int = 0
    wrap_s: int = 0
    wrap_t: int = 0


class Texture(GltfObject):
    source: Whole | None = None
    sampler: Whole | None = None


class GltfImage(GltfObject):
    uri: str | None = None
    buffer_view: Whole | None = None


class Asset(GltfObject):
    version: str


class GltfRoot(GltfObject):
    asset: Asset
    extensions_required: list[str] = []
    extensions_used: list[str] = []
    scene: Whole = 0
    scenes: list[GltfScene] = []
    nodes: list[GltfNode] = []
    meshes: list[GltfMesh] = []
    skins: list[Skin] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    animations: list[GltfObject] = []
    cameras: list[GltfObject] = []
    images: list[GltfImage] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []


def entry_at(entries: Sequence[T], index: int, noun: str) -> T:
    if index >= len(entries):
        raise InputError(f"it names {noun} {index}, which does not exist.")
    return entries[index]


def converted(data: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not valid glTF: {error}.") from None


def refusal_of(extension: str) -> str:
    remedy = REMEDIES.get(extension, "Export it again without that extension.")
    return f"it needs the extension {quoted(extension)}, which OE lacks. {remedy}"


class GltfDocument:
    def __init__(self, content: bytes, read: Callable[[str], bytes]) -> None:
        """Parse a .glb or .gltf. `read` returns the bytes of a file that the document names."""
        text, self._inner = _chunks(content) if content.startswith(b"glTF") else (content, None)
        try:
            self.root = msgspec.json.decode(files.decoded(text), type=GltfRoot)
        except (msgspec.DecodeError, RecursionError, InputError) as error:
            raise InputError(f"this is not valid glTF ({str(error).rstrip('.')}). {EXPORT_AS_GLB}") from None
        if not self.root.asset.version.startswith("2."):
            raise InputError(f"this is glTF {quoted(self.root.asset.version)}. Export it again as glTF 2.0.")
        for name in self.root.extensions_required:
            if name not in READ and not name.startswith(LIGHTING):
                raise InputError(refusal_of(name))
        self._read, self._buffers, self._budget = read, dict[int, bytes](), MOST_NUMBERS

    def fetch(self, uri: str) -> bytes:
        if not uri.startswith("data:"):
            return self._read(unquote(uri))
        try:
            return base64.b64decode(uri.partition(",")[2])
        except (binascii.Error, ValueError):
            raise InputError("some data inside it is not valid base64.") from None

    def view(self, index: int) -> memoryview:
        view = entry_at(self.root.buffer_views, index, "buffer view")
        if view.buffer not in self._buffers:
            uri = entry_at(self.root.buffers, view.buffer, "buffer").uri
            self._buffers[view.buffer] = self._inner or b"" if uri is None else self.fetch(uri)
            self.spend(len(self._buffers[view.buffer]) // 16)
        if view.byte_offset + view.byte_length > len(self._buffers[view.buffer]):
            raise InputError(f"buffer view {index} runs past the end of its data. The file may be cut short.")
        return memoryview(self._buffers[view.buffer])[view.byte_offset :][: view.byte_length]

    def array(self, index: int, *widths: int) -> Array:
        """The values of an accessor, as (count, width) floats."""
        accessor = entry_at(self.root.accessors, index, "accessor")
        if (width := WIDTHS.get(accessor.type, 0)) not in widths:
            raise InputError(f"accessor {index} is of the wrong type for its use.")
        values = self._numbers(accessor, accessor.component_type, accessor.count, width)
        if sparse := accessor.sparse:
            indices = self._numbers(sparse.indices, sparse.indices.component_type, sparse.count, 1)
            rows = as_indices(indices, len(values))
            values[rows[:, 0]] = self._numbers(sparse.values, accessor.component_type, sparse.count, width)
        if accessor.normalized and accessor.component_type != 5126:
            values = np.maximum(values / np.iinfo(COMPONENTS[accessor.component_type]).max, -1)
        if not np.isfinite(values).all():
            raise InputError(f"accessor {index} holds a number that is not finite.")
        return values

    def spend(self, numbers: int) -> None:
        self._budget -= numbers + 100
        if self._budget < 0:
            raise InputError("it holds far more than a part needs. Simplify it, and export it again.")

    def _numbers(self, span: BufferRange, component: int, count: int, width: int) -> Array:
        if component not in COMPONENTS:
            raise InputError(f"{component} is not a type of number that glTF has.")
        self.spend(count * width)
        if span.buffer_view is None or not count:
            return np.zeros((count, width))
        data, kind = self.view(span.buffer_view), np.dtype(COMPONENTS[component])
        stride = self.root.buffer_views[span.buffer_view].byte_stride or kind.itemsize * width
        if span.byte_offset + stride * (count - 1) + kind.itemsize * width > len(data):
            raise InputError(f"an accessor runs past the end of buffer view {span.buffer_view}.")
        with np.errstate(invalid="ignore"):
            return np.ndarray((count, width), kind, data, span.byte_offset, (stride, kind.itemsize)).astype(float)


def as_indices(values: Array, limit: int) -> Array:
    if ((values < 0) | ~(values < limit)).any():
        raise InputError("an index in it is past the end of what it counts.")
    return values.astype(np.intp)


def _chunks(content: bytes) -> tuple[bytes, bytes | None]:
    found, at = dict[bytes, bytes](), 12
    if content[4:8] != struct.pack("<I", 2):
        raise InputError("this is not a GLB of version 2. Export it again as glTF 2.0.")
    while at + 8 <= len(content) and len(found) < 2:
        size, kind = struct.unpack_from("<I4s", content, at)
        if at + 8 + size > len(content) or kind in found:
            raise InputError("the file is damaged, or cut short.")
        found[kind], at = content[at + 8 : at + 8 + size], at + 8 + size
    if b"JSON" not in found:
        raise InputError("the file is damaged, or cut short.")
    return found[b"JSON"].rstrip(b"\0"), found.get(b"BIN\0")
