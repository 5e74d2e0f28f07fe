"""Still pictures of creatures and of the catalogue's parts."""

import math

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image

from oe.blueprint import edits, placing
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Foot, Head, Joint, Spine
from oe.blueprint.parts.spine import SpinePoint
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.body.skin import FINE_TRIANGLES, make_skin
from oe.catalogue.mods import Item
from oe.geometry.frames import vec
from oe.view.cameras import Orbit
from oe.view.layers import Layer
from oe.view.quality import Quality
from oe.view.studio import Studio, outline_points

THUMBNAIL_TRIANGLES = 22_000
CLAY = Coat(back="#c79a62", belly="#efe0c2", pattern="plain", repeats=40)


class Photographer:
    def __init__(self, host: GraphicsOutput, quality: Quality = Quality.HIGH) -> None:
        self._studio = Studio(host, (8, 8), quality)
        self._studio.canvas.set_active(False)

    def portrait(
        self,
        blueprint: Blueprint,
        size: tuple[int, int],
        layer: Layer = Layer.SKIN,
        triangles: int = 2 * FINE_TRIANGLES,
    ) -> Image.Image:
        return self._shoot(blueprint, Orbit(size=size), layer, triangles, None)

    def thumbnail(self, item: Item, size: tuple[int, int]) -> Image.Image:
        """The item on a stump of body."""
        root = item.pieces[0]
        stump = tuple(SpinePoint(y=y, z=0.8, girth=0.2, width=1) for y in (-0.1, 0.1))
        blueprint = Blueprint(name=item.name, coat=CLAY, parts=(Spine(id=1, points=stump, bones=4),))
        bare = len(item.pieces) == 1 and isinstance(root, Joint | Bone)
        parent, point = 1, vec(0, 0.3, 0.8) if isinstance(root, Head) else vec(0.17, 0, 0.86)
        if bare or isinstance(root, Foot):
            blueprint, parent = placing.attach(blueprint, [Bone(id=1, length=0.4, girth=0.09, swing=0.5)], 1, point)
            point = lay_out(blueprint).rails[parent].points[-1]
        blueprint, placed = placing.attach(blueprint, item.pieces, parent, point, item.fit)
        parts = np.array([part.id for part in blueprint.branch(placed)])
        if bare and isinstance(root, Joint):
            blueprint, _ = placing.attach(blueprint, [Bone(id=1)], placed, point)
        blueprint = edits.replace(blueprint, *(part.changed(sides="right") for part in blueprint.children(1)))
        width, length, _ = np.ptp(outline_points(grow(blueprint), parts), axis=0)
        camera = Orbit(size=size, yaw=math.radians(160)) if width > 1.3 * length else Orbit(size=size)
        return self._shoot(blueprint, camera, Layer.SKELETON if bare else Layer.SKIN, THUMBNAIL_TRIANGLES, parts)

    def close(self) -> None:
        self._studio.canvas.close()

    def _shoot(
        self, blueprint: Blueprint, camera: Orbit, layer: Layer, triangles: int, parts: np.ndarray | None
    ) -> Image.Image:
        studio, world = self._studio, grow(blueprint)
        studio.canvas.resize((int(camera.size[0]), int(camera.size[1])))
        studio.canvas.set_active(False)
        studio.creature.show(world, make_skin(world, triangles), blueprint.coat, layer)
        studio.stand(world, float(world[BODIES]["low"][0, 2]))
        studio.plinth.show() if parts is None else studio.plinth.hide()
        points = outline_points(world, parts)
        camera.fit(points, 0.8 if parts is None else 0.84 if len(points) > 20 else 0.45)
        studio.look(camera)
        return studio.canvas.snapshot()
