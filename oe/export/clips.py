"""Loops of a body's own motion, recorded on the spot from Bullet, as its bones' poses."""

from collections.abc import Callable, Iterator

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES, LINKS
from oe.body.pose import bone_motions
from oe.body.report import report
from oe.control.components import ACTUATORS
from oe.control.mover import mover_of
from oe.core.arrays import Array
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import World
from oe.export.skeleton import Clip, Skeleton, continuous, matrices
from oe.geometry.frames import about_z, rigid_motions, unit
from oe.habitat.conditions import DRY
from oe.sim.creature import gait_of
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.gait_choice import jogging_effort
from oe.tasks.locomotion import GaitFrame, GaitRecorder

FRAMES, IDLE_CYCLES = 24, 3


def record_clips(blueprint: Blueprint, warn: Callable[[str], None]) -> Iterator[Clip]:
    """`idle`, and whichever it can do of `walk`, `run`, `jog`, `crawl`, `swim` and `fly`."""
    world = rigged(blueprint)
    mover, can = mover_of(world), report(world, DRY).can
    grounded = can.walk or can.crawl or len(world[ACTUATORS]) > 0 or not can.swim
    runs = can.walk and not len(world[ACTUATORS])
    wanted = {
        "walk" if mover.build["leg_count"] or not can.crawl else "crawl": (LAND, 0.0, grounded),
        "run": (LAND, 1.0, runs),
        "jog": (LAND, jogging_effort(mover), runs),
        "swim": (WATER, 0.0, can.swim),
        "fly": (AIR, 0.0, mover.build["winged"] and can.fly),
    }
    cycles, gaits, skeleton = [], dict[str, str](), Skeleton.of(blueprint, world)
    for name, (way, effort, _) in (pair for pair in wanted.items() if pair[1][2]):
        try:
            run = GaitRecorder(world, DRY, way)
            cycles.append(run.measure(effort)[2])
            frames, gait = run.film(cycles[-1], FRAMES), gait_of(run.mover)
        except BlewUpError:
            warn(f"It has no '{name}' clip, since that was more than the physics could hold together.")
            continue
        if effort and run.mover.status["falls"]:
            warn(f"It has no '{name}' clip, since it falls at that pace.")
        elif name != "jog" or gait not in gaits.values():  # A jog is kept only if it is a gait of its own.
            gaits[name] = gait
            yield Clip(name, cycles[-1], _looped(skeleton, _poses(world, frames, way == LAND)), way == LAND)
    try:
        run, seconds = GaitRecorder(world, DRY, LAND if grounded else WATER), IDLE_CYCLES * max(cycles, default=1.0)
        run.idle()
        yield Clip("idle", seconds, _looped(skeleton, _poses(world, run.film(seconds, FRAMES), grounded)), grounded)
    except BlewUpError:
        warn("It has no 'idle' clip, since that was more than the physics could hold together.")


def _poses(world: World, frames: list[GaitFrame], grounded: bool) -> Array:
    """Each bone's pose in each frame, facing +Y on the spot. The ground is at Z = 0."""
    bones, links, posed = world[BONES], world[LINKS].copy(), []
    turn = about_z(float(np.angle(np.mean([np.exp(1j * frame.mover.now["heading"]) for frame in frames]))))
    x, y, z = world[BODIES]["centre"][0]
    for frame in frames:
        poses, links["furl"] = frame.poses.copy(), frame.furls
        poses[:, :, :3] = poses[:, :, :3] @ turn
        poses[:, 3, :3] += (x, y, frame.mover.build["stand_height"] if grounded else z)
        rotations, shifts = rigid_motions(bone_motions(bones, links, poses, np.zeros(1)))
        posed.append(matrices(rotations @ bones["frame"], (rotations @ bones["start"][..., None])[..., 0] + shifts))
    return np.array(posed)


def _looped(skeleton: Skeleton, poses: Array) -> Array:
    """No two cycles are quite alike, so what the last frame lacks of the first is spread over them all."""
    turns, places = skeleton.within_parents(poses)
    turns = continuous(turns)
    shares, sign = np.linspace(0, 1, len(poses))[:, None, None], np.where((turns[0] * turns[-1]).sum(1) < 0, -1, 1)
    turns = unit(turns + shares * (turns[0] * sign[:, None] - turns[-1]))
    return skeleton.posed(turns, places + shares * (places[0] - places[-1]))
