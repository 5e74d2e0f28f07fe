"""Thumbnails for the parts panel and the library. One is rendered each frame, so that no frame is slow."""

import gc
from collections.abc import Callable, Hashable

import numpy as np
from panda3d.core import GraphicsOutput, Texture
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.core import heap
from oe.core.errors import InputError
from oe.mesh.coverings import patterns
from oe.mods.manifest import Item
from oe.render.portraits import THUMBNAIL_TRIANGLES, PortraitRenderer
from oe.render.quality import Quality
from oe.render.uploads import make_texture

PART_SIZE, COAT_SIZE, CREATURE_SIZE = (164, 128), (124, 84), (380, 250)
MOST_KEPT, FREE_AFTER = 120, 30


class Thumbnails:
    def __init__(self, host: GraphicsOutput) -> None:
        self._host, self._shots = host, 0
        self._renderer: PortraitRenderer | None = None
        self._made: dict[Hashable, Texture] = {}
        self._wanted: tuple[Hashable, Callable[[], Image.Image]] | None = None

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    @property
    def _portraits(self) -> PortraitRenderer:
        self._renderer, self._shots = self._renderer or PortraitRenderer(self._host, Quality.MEDIUM), self._shots + 1
        return self._renderer

    def of_item(self, item: Item) -> Texture | None:
        return self._get(item, lambda: self._portraits.thumbnail(item, PART_SIZE))

    def of_coat(self, coat: Coat) -> Texture | None:
        return self._get(coat, lambda: self._portraits.swatch(coat, COAT_SIZE))

    def of_creature(self, blueprint: Blueprint) -> Texture | None:
        return self._get(
            blueprint, lambda: self._portraits.portrait(blueprint, CREATURE_SIZE, triangles=THUMBNAIL_TRIANGLES)
        )

    def render_next(self) -> None:
        """Render the first thumbnail that the last frame asked for and lacked."""
        if self._wanted:
            (key, shoot), self._wanted = self._wanted, None
            try:
                picture = shoot()
            except InputError:  # A mod's part may have no place on the stump that parts are shown on.
                picture = Image.new("RGBA", PART_SIZE)
            self._made[key] = make_texture(np.asarray(picture.convert("RGBA"))[::-1], mipmaps=True)
            self._made[key].set_keep_ram_image(False)
            if len(self._made) > MOST_KEPT:
                del self._made[next(iter(self._made))]

    def free_memory(self) -> None:
        """After many thumbnails, free the renderer and its shaders. Each coat compiles shaders of its own."""
        if self._shots > FREE_AFTER:
            self.close()
            self._made = {key: texture for key, texture in self._made.items() if isinstance(key, Item)}
            self._host.get_gsg().get_prepared_objects().release_all_shaders()
            patterns.clear_caches()
            gc.collect()
            self._host.get_engine().render_frame()  # OpenGL's objects go at the start of a frame.
            heap.trim()

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer, self._shots = None, 0

    def _get(self, key: Hashable, shoot: Callable[[], Image.Image]) -> Texture | None:
        if key not in self._made and not self._wanted:
            self._wanted = key, shoot
        return self._made.get(key)
