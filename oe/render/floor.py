"""A tiled floor without end, which takes the place of a studio's plinth so that motion shows."""

import numpy as np
from panda3d.core import TransparencyAttrib

from oe.core.arrays import Array
from oe.core.elements import Element
from oe.render.cameras import Orbit
from oe.render.programs import program
from oe.render.studio import Studio
from oe.render.uploads import attach, make_geom, vertex_table

FLOOR_TINTS = {"land": (0.06, 0.068, 0.082), "water": (0.03, 0.09, 0.12), "air": (0.07, 0.1, 0.075)}
BACKDROP_TINTS = {"land": (0, 0, 0, 0), "water": (0.03, 0.25, 0.36, 0.45), "air": (0.3, 0.45, 0.62, 0.4)}
SIGHT = 14.0  # How far the floor can be seen, in body sizes.


class TiledFloor:
    """The floor lies at Z = 0, and moves with the creature while its tiles stay put."""

    def __init__(self, studio: Studio) -> None:
        self._studio, corners = studio, np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        vertices = vertex_table(vertex=corners, normal=np.tile((0, 0, 1), (4, 1)))
        self._path = attach(studio.canvas.scene, "floor", make_geom(np.array([(0, 1, 2), (0, 2, 3)]), vertices))
        self._path.set_shader(program("solid", "floor", studio.canvas.quality))
        self._path.set_transparency(TransparencyAttrib.M_alpha)
        self._path.set_bin("background", 1)
        studio.plinth.hide()

    def look(self, camera: Orbit, centre: Array, radius: float, size: float, tile: float, element: Element) -> None:
        """Aim the studio's camera, with shadows within `radius` of `centre`. `size` is the body's, `tile` a tile's."""
        studio, sight = self._studio, max(SIGHT * size, 2.5 * camera.distance, 5 * centre[2])
        self._path.set_pos(centre[0], centre[1], 0)
        self._path.set_scale(sight)
        self._path.set_shader_inputs(tiling=(centre[0], centre[1], tile, sight), tint=FLOOR_TINTS[element])
        studio.centre_on(centre, radius)
        studio.look(camera)
        studio.backdrop.set_shader_input("backdrop_tint", BACKDROP_TINTS[element])
        studio.canvas.look(camera, 0.05 * camera.distance, camera.distance + 2 * sight)
