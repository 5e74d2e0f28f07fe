"""Pictures for the parts panel and the library, made a few at a time so that no frame waits long."""

from collections.abc import Callable, Hashable

import numpy as np
from panda3d.core import GraphicsOutput, Texture
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.catalogue.manifest import Item
from oe.errors import InputError
from oe.view.portraits import THUMBNAIL_TRIANGLES, Photographer
from oe.view.quality import Quality
from oe.view.uploads import make_texture

PART_SIZE, COAT_SIZE, CREATURE_SIZE = (164, 128), (124, 84), (380, 250)
MOST_KEPT = 200


class Thumbnails:
    def __init__(self, host: GraphicsOutput) -> None:
        self._photographer = Photographer(host, Quality.MEDIUM)
        self._made: dict[Hashable, Texture] = {}
        self._wanted: tuple[Hashable, Callable[[], Image.Image]] | None = None

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def of_item(self, item: Item) -> Texture | None:
        return self._get(item, lambda: self._photographer.thumbnail(item, PART_SIZE))

    def of_coat(self, coat: Coat) -> Texture | None:
        return self._get(coat, lambda: self._photographer.swatch(coat, COAT_SIZE))

    def of_creature(self, blueprint: Blueprint) -> Texture | None:
        return self._get(
            blueprint, lambda: self._photographer.portrait(blueprint, CREATURE_SIZE, triangles=THUMBNAIL_TRIANGLES)
        )

    def develop(self) -> None:
        """Make the first picture that was asked for and missing in the last frame."""
        if self._wanted:
            (key, shoot), self._wanted = self._wanted, None
            try:
                picture = shoot()
            except InputError:  # A mod's part may have no place on the stump that parts are shown on.
                picture = Image.new("RGBA", PART_SIZE)
            self._made[key] = make_texture(np.asarray(picture.convert("RGBA"))[::-1], mipmaps=True)
            if len(self._made) > MOST_KEPT:
                del self._made[next(iter(self._made))]

    def close(self) -> None:
        self._photographer.close()

    def _get(self, key: Hashable, shoot: Callable[[], Image.Image]) -> Texture | None:
        if key not in self._made and not self._wanted:
            self._wanted = key, shoot
        return self._made.get(key)
