"""Loops of a body's own motion, recorded on the spot from Bullet, as its bones' places within their parents."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES, LINKS
from oe.body.pose import bone_motions
from oe.body.report import report
from oe.control.components import ACTUATORS
from oe.control.mover import mover_of
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_z, quaternions, rigid_motions, unit
from oe.habitat.conditions import DRY
from oe.sim.creature import gait_of
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.gait_choice import jogging_effort
from oe.tasks.locomotion import GaitFrame, GaitRecorder

FRAMES, IDLE_CYCLES = 24, 3


class Clip(NamedTuple):
    name: str
    seconds: float
    turns: Array  # (frames, bones, 4), x y z w. The last frame is the same as the first.
    places: Array  # (frames, bones, 3)


def within_parents(bones: Table, frames: Array, starts: Array) -> tuple[Array, Array]:
    """From each bone's frame and start in the creature's axes."""
    parents = np.concatenate([frames, np.eye(3)[None]])[bones["parent"]].transpose(0, 2, 1)
    offsets = starts - np.where((bones["parent"] == NO_ROW)[:, None], 0, starts[bones["parent"]])
    return quaternions(parents @ frames), (parents @ offsets[..., None])[..., 0]


def record_clips(blueprint: Blueprint) -> Iterator[Clip]:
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
    cycles, gaits = [], dict[str, str]()
    for name, (way, effort, _) in (pair for pair in wanted.items() if pair[1][2]):
        with suppress(BlewUpError):
            run = GaitRecorder(world, DRY, way)
            cycles.append(run.measure(effort)[2])
            frames, gait = run.film(cycles[-1], FRAMES), gait_of(run.mover)
            is_new = name != "jog" or gait not in gaits.values()  # A jog is kept only if it is a gait of its own.
            if is_new and not (effort and run.mover.status["falls"]):
                gaits[name] = gait
                yield _looped(name, world, frames, cycles[-1], way == LAND)
    with suppress(BlewUpError):
        run, seconds = GaitRecorder(world, DRY, LAND if grounded else WATER), IDLE_CYCLES * max(cycles, default=1.0)
        run.idle()
        yield _looped("idle", world, run.film(seconds, FRAMES), seconds, grounded)


def _looped(name: str, world: World, frames: list[GaitFrame], seconds: float, grounded: bool) -> Clip:
    """No two cycles are quite alike, so what the last frame lacks of the first is spread over them all."""
    bones, links, posed = world[BONES], world[LINKS].copy(), []
    turn = about_z(float(np.angle(np.mean([np.exp(1j * frame.mover.now["heading"]) for frame in frames]))))
    x, y, z = (body := world[BODIES][0])["centre"]
    for frame in frames:
        poses, links["furl"] = frame.poses.copy(), frame.furls
        poses[:, :, :3] = poses[:, :, :3] @ turn
        poses[:, 3, :3] += (x, y, frame.mover.build["stand_height"] + body["low"][2] if grounded else z)
        rotations, shifts = rigid_motions(bone_motions(bones, links, poses, np.zeros(1)))
        starts = (rotations @ bones["start"][..., None])[..., 0] + shifts
        posed.append(within_parents(bones, rotations @ bones["frame"], starts))
    turns, places = map(np.array, zip(*posed, strict=True))
    turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(2) < 0, -1, 1), 0)[..., None]
    shares, sign = np.linspace(0, 1, len(frames))[:, None, None], np.where((turns[0] * turns[-1]).sum(1) < 0, -1, 1)
    turns = unit(turns + shares * (turns[0] * sign[:, None] - turns[-1]))
    return Clip(name, seconds, turns, places + shares * (places[0] - places[-1]))
