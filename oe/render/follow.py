"""Frames of one moving creature as arrays, from a camera that follows it. It needs no ShowBase and no display."""

import math

import numpy as np
from panda3d.core import RenderState, TransformState

from oe.blueprint.blueprint import Blueprint, without_loose_links
from oe.body.components import BODIES, BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.core.elements import ELEMENTS, Element
from oe.core.errors import InputError
from oe.core.world import World
from oe.geometry.frames import about_z, length, vec
from oe.mesh.coverings.cloth import Weather
from oe.mesh.coverings.face import EXPRESSIONS, blinking
from oe.mesh.coverings.outfit import FrameState
from oe.mesh.skin import FINE_TRIANGLES, make_skin
from oe.render.cameras import Orbit
from oe.render.display import hidden_surface
from oe.render.floor import TiledFloor
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points

LARGEST_SIDE = 8192  # pixels
YAW, PITCH = math.radians(112), math.radians(-17)  # From its right and a little ahead, when it faces +Y.
FILL = 0.8  # The most of the view that the resting body takes, whichever way it faces.
TILE = 0.5  # of the body's size
FLOOR_DEPTH = 1.0  # Under a swimmer or flyer, the floor is drawn at most this many body sizes down.
BOB_TIME = 0.4  # seconds, over which the camera's height is smoothed
SLACK = 0.1  # The most that the camera's height lags by, in body sizes.


class FollowRenderer:
    """Several can be open at once, and beside a host's ShowBase. It leaves Panda3D's configuration as it was."""

    def __init__(
        self, blueprint: Blueprint, world: World, size: tuple[int, int] = (480, 360), element: Element = "land"
    ) -> None:
        """`world` holds this one creature, rigged. `size` is a frame's width and height. The ground is at Z = 0."""
        if element not in ELEMENTS:
            raise InputError(f"The element must be land, water or air, not {element!r}.")
        if len(size) != 2 or not all(1 <= side <= LARGEST_SIDE for side in size):
            raise InputError(f"A frame's width and height must be from 1 to {LARGEST_SIDE} pixels, not {size}.")
        self._blueprint, self._element = without_loose_links(blueprint), element
        self._size = int(size[0]), int(size[1])
        self._world, self._links, body = world, world[LINKS].copy(), world[BODIES][0]
        self._extent, self._lift = length(body["high"] - body["low"]), 0.0
        self._camera = Orbit(yaw=YAW, pitch=PITCH, size=size)
        outline = outline_points(world) - body["centre"]
        self._camera.fit(np.vstack([outline @ about_z(turn) for turn in np.linspace(0, math.tau, 12)]), FILL)
        self._aim = vec(0, 0, float(outline[:, 2].max() + outline[:, 2].min()) / 2)  # from the centre of mass
        self._time, self._centre, self._closed = 0.0, np.full(3, np.inf), False
        self._open()

    def render(self, poses: Array, seconds: float, furls: Array | None = None) -> Array:
        """A frame as uint8 (height, width, 3), with its top row first.

        Args:
            poses: (links, 4, 4), the creature's rows of `LINKS["pose"]`, in metres.
            seconds: Since the last frame. With 0, the camera and cloth start afresh, as after a reset.
            furls: The creature's rows of `LINKS["furl"]`. Without them, wings never fold.
        """
        if self._closed:
            raise InputError("This renderer has been closed.")
        if not self._studio.canvas.host.is_valid():  # A host's `ShowBase.destroy` closes every GL context.
            self._open()
        if furls is not None:
            self._links["furl"] = furls
        view, extent, camera = self._studio.creature, self._extent, self._camera
        centre = np.average(poses[:, 3, :3], axis=0, weights=self._links["mass"])
        if (not seconds or length(centre - self._centre) > extent + 200 * seconds) and view.outfit:
            view.outfit.reset()
            self._lift = centre[2]
        self._lift += (centre[2] - self._lift) * (1 - math.exp(-seconds / BOB_TIME))
        self._lift = float(np.clip(self._lift, centre[2] - SLACK * extent, centre[2] + SLACK * extent))
        self._time, self._centre = self._time + seconds, centre

        # The picture's origin keeps near the creature, in steps of the floor's pattern, so that float32 serves.
        period, grounded = 10 * TILE * extent, self._element == "land" or 0 <= self._lift < FLOOR_DEPTH * extent
        origin = np.append(np.round(centre[:2] / period) * period, 0 if grounded else self._lift - FLOOR_DEPTH * extent)
        poses = poses.astype(float)
        poses[:, 3, :3] -= origin
        camera.target = vec(centre[0], centre[1], self._lift) + self._aim - origin
        face, (x, y, z) = blinking(EXPRESSIONS[self._blueprint.mood], self._time), origin.tolist()
        weather = Weather(water_level=math.inf if self._element == "water" else -math.inf)
        motions = bone_motions(self._world[BONES], self._links, poses, np.zeros(1))
        view.pose(motions, FrameState(seconds, face, camera.eye, weather, origin=(x, y, z)))
        self._floor.look(camera, camera.target, 1.3 * extent, extent, TILE * extent, self._element)
        frame = np.array(self._studio.canvas.snapshot())
        TransformState.garbage_collect()  # ShowBase does this at each frame, and there may be none.
        RenderState.garbage_collect()
        return frame

    def close(self) -> None:
        """Free its buffers. Calling this again does nothing."""
        if not self._closed:
            self._closed = True
            self._studio.canvas.close()

    def _open(self) -> None:
        self._studio = Studio(hidden_surface(), self._size, Quality.MEDIUM)
        self._studio.canvas.set_active(False)
        self._studio.creature.show(self._blueprint, self._world, make_skin(self._world, FINE_TRIANGLES // 3))
        self._floor = TiledFloor(self._studio)
