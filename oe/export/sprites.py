"""A sprite sheet: one cycle of a creature's own motion, recorded from the physics and drawn from all round."""

import math

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES, CONES, LINKS
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry import cones
from oe.geometry.frames import about_z, length, rigid_motions
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY, Conditions
from oe.habitat.landscape import Landscape
from oe.mesh.coverings.face import EXPRESSIONS
from oe.mesh.coverings.outfit import Moment
from oe.mesh.skin import make_skin
from oe.render.cameras import Orbit
from oe.render.layers import Style
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points
from oe.sim.engine import Simulation, rigged
from oe.sim.placement import Placement

DIRECTIONS, FRAMES, SIDE = 8, 8, 256
RUN_UP, PATIENCE = 4, 30.0  # cycles before the one that is kept, and seconds for a body of 1 m
PITCH, FIELD_OF_VIEW = math.radians(-25), math.radians(8)


def record_cycle(blueprint: Blueprint) -> list[tuple[Array, float]]:
    """Each frame's bone motions, on the spot and facing ahead, and how long it lasts. Without legs, it swims."""
    world = rigged(blueprint)
    size = length(world[BODIES]["high"][0] - world[BODIES]["low"][0])
    land, legged = Landscape.bare(Heightfield(np.zeros((65, 65)), max(4.0, size))), world[BODIES]["hip_height"][0] > 0
    placement, conditions = (Placement(), DRY) if legged else (Placement(z=150), Conditions(water_level=300))
    simulation = Simulation([(world, placement)], land, conditions)
    simulation.set_needs(False)
    mover, links, frames = simulation.movers.of(0), simulation.world[LINKS], list[tuple[Array, float]]()
    mover.controls["forward"], first, shot_at = 1, float(mover.status["phase"]), 0.0
    while len(frames) < FRAMES:
        simulation.advance(2 / simulation.rate)
        if simulation.time > PATIENCE * math.sqrt(max(size, 1)):
            raise InputError(f"{blueprint.name} has no cycle to record: it neither steps nor swims.")
        if abs(mover.status["phase"] - first) >= RUN_UP + len(frames) / FRAMES:
            poses, turn = links["pose"].copy(), about_z(float(mover.now["heading"]))
            poses[:, 3, :3] -= mover.now["centre"] * (1, 1, not legged)
            poses[:, :, :3] = poses[:, :, :3] @ turn
            frames.append((bone_motions(simulation.world[BONES], links, poses, np.zeros(1)), simulation.time - shot_at))
            shot_at = simulation.time
    return [(motions, frames[-1][1]) for motions, _ in frames]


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
        studio.creature.pose(motions, Moment(seconds, EXPRESSIONS[blueprint.mood]))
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
        studio.backdrop.set_shader_input("wash", (level, level, level, 1))
        shots.append(np.asarray(studio.canvas.snapshot()).astype(np.int16))
    alpha = (255 - (shots[1] - shots[0]).max(2)).clip(0, 255)
    return Image.frombytes("RGBa", alpha.shape, np.dstack([shots[0], alpha]).astype(np.uint8).tobytes()).convert("RGBA")
