"""The pictures of a race: the track with all its lanes, and a close view of one racer."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from panda3d.core import GraphicsOutput, NodePath

from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.editor.breeding.racers import Replay, refined
from oe.geometry.frames import vec
from oe.mesh.coverings.outfit import NO_MOTION
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.creature import ANY_COAT, CreatureView
from oe.render.floor import BACKDROP_TINTS, TiledFloor
from oe.render.layers import Layer, Style
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.studio import Studio
from oe.render.surfaces import set_pictures
from oe.render.uploads import attach, make_geom, vertex_table

LANE_PAINTS: dict[Element, tuple[float, float, float]] = {
    "land": (0.25, 0.27, 0.3),
    "water": (0.12, 0.29, 0.36),
    "air": (0.2, 0.26, 0.22),
}
LEADER_PAINT, RAMP_PAINT, STRIPE = (0.5, 0.39, 0.2), (0.45, 0.42, 0.36), 1.12
RAMP = 0.65  # The length of the piece of hill under a climber, in body sizes.
UPLOADS_A_FRAME = 8  # More new models than this would stall the window.
SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])


class Placed(NamedTuple):
    replay: Replay
    frame: int
    centre: Array


class Lane(NamedTuple):
    x: float  # of its middle, in metres. Lanes run along Y.
    width: float
    is_lit: bool


class RacerView:
    """One racer's model, and on a climb the piece of the hill that is under it."""

    def __init__(self, canvas: Canvas) -> None:
        self._creature, self._ramp = CreatureView(canvas), _plate(canvas)
        self._ramp.set_shader_input("paint", (*RAMP_PAINT, 0))
        self.replay: Replay | None = None
        self.hide()

    def hide(self) -> None:
        self._creature.root.stash()
        self._ramp.stash()

    def show(self, placed: Placed, ramp_width: float) -> None:
        """A `ramp_width` of 0 shows no hill."""
        replay, frame, centre = placed
        if replay is not self.replay:
            self._load(replay)
        recording, world = replay.recording, replay.model.world
        poses = recording.poses[frame].astype(float)
        poses[:, 3] += centre
        world[LINKS]["furl"] = recording.furls[frame]
        self._creature.pose(np.concatenate([bone_motions(world[BONES], world[LINKS], poses, np.zeros(1)), NO_MOTION]))
        self._creature.root.unstash()
        if ramp_width:
            self._ramp.set_pos(*centre - vec(0, 0, recording.clearance[frame]))
            self._ramp.set_p(math.degrees(math.atan(recording.slope[frame])))
            self._ramp.set_scale(ramp_width, RAMP * replay.size, 1)
            self._ramp.unstash()

    def _load(self, replay: Replay) -> None:
        self.replay, creature, model = replay, self._creature, replay.model
        creature.show_meshes(model.world, model.levels[0], Layer.SKIN, Style.NATURAL, None)
        set_pictures(creature.root, model.outlines, model.materials)
        creature.coat.show_tiles(replay.tiles)
        creature.coat.show_coat(model.blueprint.coat, model.world)
        creature.coat.show_paint(replay.paint)
        creature.set_shaders()


class TrackStage:
    def __init__(self, host: GraphicsOutput, quality: Quality) -> None:
        self._studio = Studio(host, (8, 8), quality, ANY_COAT)
        self._studio.plinth.hide()
        self._studio.creature.root.stash()
        self.canvas = self._studio.canvas
        self._lanes: list[NodePath] = []
        self._views: list[RacerView] = []

    def show(
        self, lanes: Mapping[int, Lane], racers: Mapping[int, Placed], camera: Orbit, element: Element, climbing: bool
    ) -> None:
        """`lanes` and `racers` are by the lane's number. The numbers of `lanes` have no gaps."""
        while len(self._lanes) < len(lanes):
            self._lanes.append(_plate(self.canvas))
            self._views.append(RacerView(self.canvas))
        for path, view in zip(self._lanes, self._views, strict=True):
            path.stash()
            view.hide()
        width, height = np.multiply(camera.size, camera.pixel_size(camera.target)).tolist()
        uploads = 0
        for number, lane in lanes.items():
            path, view = self._lanes[number % len(lanes)], self._views[number % len(lanes)]
            paint = LEADER_PAINT if lane.is_lit else np.multiply(LANE_PAINTS[element], STRIPE ** (number % 2)).tolist()
            path.set_shader_input("paint", (*paint, 0))
            path.set_pos(lane.x, camera.target[1], 0)
            path.set_scale(lane.width, 1.1 * width, 1)
            path.unstash()
            if placed := racers.get(number):
                uploads += placed.replay is not view.replay
                if placed.replay is view.replay or uploads <= UPLOADS_A_FRAME:
                    view.show(placed, 0.8 * lane.width * climbing)
        radius = math.hypot(width, height / math.sin(camera.pitch)) / 2
        self._studio.centre_on(camera.target, radius)
        self._studio.look(camera)
        self._studio.backdrop.set_shader_input("backdrop_tint", BACKDROP_TINTS[element])
        self.canvas.look(camera, camera.distance - 2 * radius, camera.distance + 2 * radius)


class CloseUpStage:
    def __init__(self, host: GraphicsOutput, quality: Quality) -> None:
        studio = Studio(host, (8, 8), quality, ANY_COAT)
        studio.creature.root.stash()
        self.canvas, self._floor, self._view = studio.canvas, TiledFloor(studio), RacerView(studio.canvas)
        self._source: Replay | None = None

    def show(self, replay: Replay, frame: int, size: tuple[float, float], element: Element, climbing: bool) -> None:
        """Follow a racer over the floor's tiles, at its true speed and height."""
        recording, body_size = replay.recording, replay.size
        height = recording.clearance[frame] + climbing * RAMP * body_size / 2
        centre = vec(0, recording.progress[frame], height)
        fine = self._view.replay if replay is self._source and self._view.replay else refined(replay)
        self._source = replay
        self._view.hide()
        self._view.show(Placed(fine, frame, centre), 0.4 * body_size * climbing)
        steady = recording.clearance[0] + climbing * RAMP * body_size / 2  # The camera does not bob with a stride.
        target = vec(0, centre[1], np.clip(steady, height - 0.1 * body_size, height + 0.1 * body_size))
        camera = Orbit(target, 1.7 * body_size, math.radians(115), math.radians(-16), size=size)
        self._floor.look(
            camera, target, 1.3 * body_size, body_size, body_size * (5 if element == "air" else 1), element
        )


def _plate(canvas: Canvas) -> NodePath:
    """A level square of 1 m, which takes shadows."""
    vertices = vertex_table(vertex=SQUARE, normal=np.tile((0, 0, 1), (4, 1)))
    path = attach(canvas.scene, "plate", make_geom(np.array([(0, 1, 2), (0, 2, 3)]), vertices))
    path.set_shader(program("solid", "prop", canvas.quality))
    path.set_shader_input("glow", 0.0)
    return path
