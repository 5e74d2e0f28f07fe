"""The museum plinth on which a creature is edited and photographed."""

import numpy as np
from panda3d.core import GraphicsOutput, LVecBase4f, PTA_LVecBase4f, TransparencyAttrib

from oe.blueprint.sketch import Shape
from oe.body.components import BLOCKS, BODIES, CONES, FITTINGS, MEMBRANES, ORGANS, PLANTS, WEBS
from oe.body.growth.blocks import block_outlines
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import about_z, length, unit, vec
from oe.geometry.lathe import lathe
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas, Light
from oe.render.creature import CreatureView
from oe.render.layers import Style
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.uploads import attach, make_geom, screen_triangle, vertex_table

CONTACTS = 16  # spheres that darken the plinth beneath them; also in plinth.frag
PAPER = (0.72, 0.78, 0.8)  # Behind the plated style, whose outline is black.
KEY_LIGHT = (-0.5, -0.55, 0.95)  # Seen from the camera, so that the side being worked on is always lit.
PLINTH_OUTLINE = ((-0.5, 1), (-0.028, 1), (-0.028, 1), (-0.02, 1.012), (-0.008, 1.012), (0, 1), (0, 1), (0, 0))


def outline_points(world: World, parts: Array | None = None, roots: bool = False) -> Array:
    """Points that bound the body, or only those parts of it, for framing."""
    plants = world[PLANTS][roots | ~world[PLANTS]["buried"]]
    flesh, fittings, webs = world[CONES], world[FITTINGS], world[WEBS]
    corners, organs, membranes = np.vstack([np.eye(3), -np.eye(3)]), world[ORGANS][:0], world[MEMBRANES]
    if parts is not None:
        tables = (flesh, fittings, webs, world[ORGANS], membranes, plants)
        flesh, fittings, webs, organs, membranes, plants = (rows[np.isin(rows["part"], parts)] for rows in tables)
    spokes = (corners * cones.stretch(flesh)[:, None]) @ flesh["frame"].transpose(0, 2, 1)
    round_ends = cones.ends(flesh)[:, :, None] + flesh["radii"][:, :, None, None] * spokes[:, None]
    blocks = world[BLOCKS][parts is None or np.isin(world[BLOCKS]["part"], parts)].ravel()
    fittings = fittings[fittings["shape"] != Shape.LINK.value]
    tips = fittings["start"] + fittings["frame"][:, :, 1] * fittings["size"][:, 1:2] + fittings["bend"]
    roots = fittings["start"][:, None] + fittings["size"].min(1)[:, None, None] * corners
    rooms = organs["start"][:, None] + organs["room"].min(1)[:, None, None] * corners / 2
    groups = (round_ends, tips, roots, webs["corners"], rooms, membranes["ribs"], plants["hull"])
    return np.vstack([points.reshape(-1, 3) for points in (*groups, *block_outlines(blocks))])


def bounds(world: World, roots: bool = False) -> tuple[Array, Array]:
    """The low and high corners of the resting body's box, including plants that grow on it."""
    body, plants = world[BODIES][0], world[PLANTS]
    points = np.vstack([body["low"], body["high"], *plants["hull"][roots | ~plants["buried"]]])
    return points.min(0), points.max(0)


class Studio:
    def __init__(self, host: GraphicsOutput, size: tuple[int, int], quality: Quality, *defines: str) -> None:
        self.canvas = Canvas(host, size, quality, *defines)
        self.creature = CreatureView(self.canvas)
        self.backdrop = screen_triangle(self.canvas.scene, "backdrop")
        self.backdrop.set_shader(program("screen", "backdrop", quality))
        points, normals, triangles = lathe(np.array(PLINTH_OUTLINE, dtype=float), 96)
        upright = vertex_table(vertex=points[:, (2, 0, 1)], normal=normals[:, (2, 0, 1)])
        self.plinth = attach(self.canvas.scene, "plinth", make_geom(triangles, upright))
        self.plinth.set_shader(program("solid", "plinth", quality))
        self.plinth.set_transparency(TransparencyAttrib.M_alpha)
        self.plinth.set_bin("background", 1)
        self._centre, self._radius = np.zeros(3), 1.0

    def stand(self, world: World, floor: float, least: float = 0.0) -> None:
        """Fit the plinth and the shadows to a body, with the plinth's top at `floor` and its radius at `least`."""
        low, high = bounds(world, floor < world[BODIES]["low"][0, 2])
        self.centre_on((low + high) / 2, max(0.55 * length(high - low), least))
        reach = max(0.44 * length((high - low)[:2]), 0.4 * (high[2] - floor), least)
        self.plinth.set_pos(0, 0 if least else (self._centre[1] + world[BODIES]["centre"][0, 1]) / 2, floor)
        self.plinth.set_scale(reach)
        self.plinth.set_shader_input("contacts", _contacts(world, floor))

    def centre_on(self, centre: Array, radius: float) -> None:
        """Set the sphere that the shadow map and the camera's depth range must cover."""
        self._centre, self._radius = centre, radius

    def look(self, camera: Orbit) -> None:
        away = length(camera.eye - self._centre)
        self.canvas.look(camera, 0.02 * min(camera.distance, away + self._radius), away + 6 * self._radius)
        self.creature.update_plates(camera)
        self.backdrop.set_shader_input("backdrop_tint", (*PAPER, 0.8 * (self.creature.style == Style.PLATED)))
        towards_key = about_z(camera.yaw) @ unit(vec(*KEY_LIGHT))
        light = Light(towards_key, (2.0, 1.82, 1.58), (0.5, 0.57, 0.68), (0.3, 0.26, 0.23), (0.3, 0.42, 0.55))
        self.canvas.light(light, self._centre, self._radius)


def _contacts(world: World, floor: float) -> PTA_LVecBase4f:
    """The spheres of flesh that cast the strongest contact shadows on the plinth, chosen well apart."""
    centres, radii = cones.ends(world[CONES])[:, 1], world[CONES]["radii"][:, 1]
    shading = radii / np.maximum(centres[:, 2] - floor, radii)
    chosen = PTA_LVecBase4f.empty_array(CONTACTS)
    for slot in range(CONTACTS):
        best = shading.argmax()
        chosen[slot] = LVecBase4f(tuple(centres[best]), radii[best] if shading[best] > 0 else 0)
        shading[np.linalg.norm(centres - centres[best], axis=1) < 1.3 * (radii + radii[best])] = 0
    return chosen
