"""A sprite sheet: one cycle of a creature's own motion, recorded from the physics and drawn from all round."""

import math
from typing import Literal

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES, CONES, LINKS
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.core.elements import LAND, WATER
from oe.core.errors import InputError
from oe.geometry import cones
from oe.geometry.frames import about_z, length, rigid_motions
from oe.habitat.conditions import DRY
from oe.mesh.coverings.face import EXPRESSIONS
from oe.mesh.coverings.outfit import FrameState
from oe.mesh.skin import make_skin
from oe.render.cameras import Orbit
from oe.render.layers import Style
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points
from oe.sim.simulation import rigged
from oe.tasks.gait_choice import jogging_effort
from oe.tasks.locomotion import GaitRecorder

SpriteClip = Literal["walk", "jog", "run"]
DIRECTIONS, FRAMES, SIDE = 8, 8, 256
PITCH, FIELD_OF_VIEW = math.radians(-25), math.radians(8)


def record_cycle(blueprint: Blueprint, clip: SpriteClip = "walk") -> list[tuple[Array, float]]:
    """Each frame's bone motions, on the spot and facing ahead, and how long it lasts. Without legs, it swims."""
    world = rigged(blueprint)
    recorder = GaitRecorder(world, DRY, LAND if world[BODIES]["hip_height"][0] > 0 else WATER)
    _, _, seconds = recorder.measure({"walk": 0.0, "jog": jogging_effort(recorder.mover), "run": 1.0}[clip])
    frames, links, cycle = recorder.film(seconds, FRAMES), world[LINKS].copy(), []
    if frames[0].mover.status["phase"] == frames[-1].mover.status["phase"]:
        raise InputError(f"{blueprint.name} has no cycle to record: it neither steps nor swims.")
    if clip != "walk" and recorder.mover.status["falls"]:
        raise InputError(f"{blueprint.name} falls when it tries to {clip}, so it has no such cycle to record.")
    for frame in frames[:-1]:
        poses, links["furl"] = frame.poses.copy(), frame.furls
        poses[:, :, :3] = poses[:, :, :3] @ about_z(float(frame.mover.now["heading"]))
        cycle.append((bone_motions(world[BONES], links, poses, np.zeros(1)), seconds / FRAMES))
    return cycle


def sprite_sheet(
    host: GraphicsOutput, blueprint: Blueprint, cycle: list[tuple[Array, float]], style: Style, side: int = SIDE
) -> Image.Image:
    """A row for each direction, from facing the eye and on anticlockwise, and a column for each frame."""
    world, studio = grow(blueprint), Studio(host, (2 * side, 2 * side), Quality.MEDIUM)
    studio.creature.show(blueprint, world, make_skin(world), style=style)
    studio.plinth.hide()
    rest, flesh = world[BODIES][0], world[CONES]
    rotations, shifts = (values[flesh["bone"]] for values in rigid_motions(cycle[0][0]))
    middle = ((rotations @ cones.ends(flesh).mean(1)[..., None])[..., 0] + shifts).mean(0) * (0, 0, 1)
    drop = middle[2] - cones.ends(flesh).mean((0, 1))[2]
    outline = outline_points(world) - (*rest["centre"][:2], -drop)
    camera = Orbit(pitch=PITCH, fov=FIELD_OF_VIEW, size=(side, side))
    camera.fit(np.vstack([outline @ about_z(math.tau * k / 16) for k in range(16)]), 0.9)
    target, sheet = camera.target * (0, 0, 1), Image.new("RGBA", (FRAMES * side, DIRECTIONS * side))
    target[2] += (camera.target[:2] @ camera.frame[:2, 2]) / camera.frame[2, 2]
    studio.centre_on(target, 0.7 * length(rest["high"] - rest["low"]))
    for column, (motions, seconds) in enumerate(2 * cycle, -FRAMES):  # The first round sets hair and cloth swinging.
        studio.creature.pose(motions, FrameState(seconds, EXPRESSIONS[blueprint.mood]))
        for row in range(DIRECTIONS) if column >= 0 else ():
            camera.target, camera.yaw = target, math.pi - math.tau * row / DIRECTIONS
            studio.look(camera)
            sheet.paste(_cut_out(studio).reduce(2), (column * side, row * side))
    studio.canvas.close()
    return sheet


def _cut_out(studio: Studio) -> Image.Image:
    """What is the same over black and over white is the creature."""
    shots = []
    for level in (0, 1):
        studio.backdrop.set_shader_input("backdrop_tint", (level, level, level, 1))
        shots.append(np.asarray(studio.canvas.snapshot()).astype(np.int16))
    alpha = (255 - (shots[1] - shots[0]).max(2)).clip(0, 255)
    return Image.frombytes("RGBa", alpha.shape, np.dstack([shots[0], alpha]).astype(np.uint8).tobytes()).convert("RGBA")
