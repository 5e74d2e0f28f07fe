"""The surface of a modder's mesh, in glTF's metal and roughness model. Its base colour is in the mesh's vertices."""

from typing import Literal, NamedTuple

from PIL import Image

PICTURE_SIDE = 512
WRAPS = (10497, 33071, 33648)  # glTF's numbers for repeat, clamp and mirror
AlphaMode = Literal["OPAQUE", "MASK", "BLEND"]


class TextureMap(NamedTuple):
    picture: Image.Image  # RGBA, and PICTURE_SIDE square
    wraps: tuple[int, int] = (0, 0)  # across and down, as places in WRAPS
    sharp: bool = False  # Whether its texels show as squares from near.


class TextureMaps(NamedTuple):
    """In the order that `model.frag` has them."""

    colour: TextureMap | None = None
    metal_roughness: TextureMap | None = None  # in blue and green
    normal: TextureMap | None = None
    emission: TextureMap | None = None
    occlusion: TextureMap | None = None  # in red


class MeshMaterial(NamedTuple):
    maps: TextureMaps = TextureMaps()
    metal: float = 0.0
    roughness: float = 0.75
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    emission: tuple[float, ...] = (0.0, 0.0, 0.0)  # linear
    unlit: bool = False
    alpha_mode: AlphaMode = "OPAQUE"
    alpha_cutoff: float = 0.5
    two_sided: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether the vertices' colours are all that there is to see of it."""
        return not (any(self.maps) or any(self.emission) or self.metal or self.unlit or self.alpha_mode != "OPAQUE")
