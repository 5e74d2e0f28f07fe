"""Creatures on a piece of ground, in Bullet, at a fixed step."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from panda3d.bullet import BulletWorld
from panda3d.core import load_prc_file_data, unload_prc_file

from oe.arrays import Array
from oe.blueprint.blueprint import Blueprint
from oe.body.components import AXES, COLLIDERS, LEGS, LINKS
from oe.body.grow import grow
from oe.body.rig import EARTH_GRAVITY, add_rig
from oe.ecs.schedule import Schedule, System
from oe.ecs.world import NO_ROW, World
from oe.errors import InputError
from oe.geometry.frames import about_x, about_y, about_z
from oe.geometry.heightfield import Heightfield
from oe.motion.components import HABITS, STEPS, WALKERS
from oe.motion.walkers import add_walker
from oe.physics.bullet_rig import BulletRig
from oe.physics.ground import BODY_GROUP, CRUST_SHARE, THICKEST_CRUST, ground_body
from oe.physics.harness import Harness
from oe.settings import configure

BASE_RATE = 120  # steps a second, for hips of BASE_HEIGHT or more. Smaller bodies are quicker, and get more.
BASE_HEIGHT = 0.4  # metres
FASTEST_RATE = 12 * BASE_RATE
CONTROL_EVERY = 2  # steps
# Bullet reads these when a world is made.
BULLET_SETTINGS = "bullet-solver-iterations 20\nbullet-filter-algorithm groups-mask\nbullet-max-objects 4096"


class BlewUpError(InputError):
    """The body is beyond what the physics can hold together."""


class Placement(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0  # radians anticlockwise from +Y
    roll: float = 0.0  # radians about its own length: pi puts it on its back


def rigged(blueprint: Blueprint) -> World:
    """A World with one creature that is ready to be simulated."""
    world = grow(blueprint)
    add_rig(world)
    add_walker(world)
    return world


def kernel_calls(world: World, ground: Heightfield, gravity: float, step: float) -> dict[str, partial[Any]]:
    """The controllers, bound to a World's tables. The first call of each compiles it or loads it from the cache."""
    from oe.motion.kernels.get_up import get_up
    from oe.motion.kernels.sense import sense
    from oe.motion.kernels.walk import walk

    tick = CONTROL_EVERY * step
    tables = (world[WALKERS], world[LEGS], world[STEPS], world[LINKS], world[AXES], world[HABITS])
    return {
        "sense": partial(sense, world[WALKERS], world[LINKS], world[AXES], tick, step),
        "walk": partial(walk, *tables, ground.heights, float(ground.cell), gravity, tick),
        "get up": partial(get_up, *tables, ground.heights, float(ground.cell), gravity, tick),
    }


class Simulation:
    """All creatures share one World and one Bullet world. They are entities 0, 1, ... in the order given."""

    def __init__(self, creatures: Sequence[tuple[World, Placement]], ground: Heightfield) -> None:
        configure()
        self.ground, self.gravity, self.world = ground, EARTH_GRAVITY, World()
        for creature, placement in creatures:
            (entity,) = self.world.merge(creature)
            _put_down(self.world, entity, placement, ground)
        self.walkers = self.world[WALKERS]
        quickening = math.ceil(math.sqrt(BASE_HEIGHT / self.walkers["hip_height"].min()))
        self.rate = min(BASE_RATE * quickening, FASTEST_RATE)
        step = 1 / self.rate

        settings = load_prc_file_data("physics", BULLET_SETTINGS)
        self.physics = BulletWorld()
        unload_prc_file(settings)
        self.physics.set_gravity(0, 0, -self.gravity)
        self.physics.set_group_collision_flag(BODY_GROUP, BODY_GROUP, False)
        self.physics.set_group_collision_flag(0, BODY_GROUP, True)
        self.physics.attach(
            ground_body(ground, min(THICKEST_CRUST, CRUST_SHARE * float(self.walkers["hip_height"].min())))
        )
        self.rig = BulletRig(self.world, self.physics, step)
        self.harness = Harness(self.walkers, self.world[LINKS], self.rig.bodies, self.gravity, step)

        self.kernels = kernels = kernel_calls(self.world, ground, self.gravity, step)
        kernels["sense"].func(self.walkers, self.world[LINKS], self.world[AXES], 0.0, step)
        self.schedule = Schedule(
            [
                System(kernels["walk"], CONTROL_EVERY),
                System(kernels["get up"], CONTROL_EVERY),
                System(self.rig.write, CONTROL_EVERY),
                System(self.harness.apply),
                # With no substeps: the other form reports poses a step late.
                System(partial(self.physics.do_physics, step, 0)),
                System(self.rig.read, CONTROL_EVERY, last=True),
                System(kernels["sense"], CONTROL_EVERY, last=True),
            ]
        )

    @property
    def time(self) -> float:
        return self.schedule.steps / self.rate

    def advance(self, seconds: float) -> None:
        """Run the whole number of steps nearest to `seconds`."""
        try:
            self.schedule.run(round(seconds * self.rate))
            finite = math.isfinite(self.walkers["centre"].sum())
        except AssertionError:  # How Panda3D reports a NaN.
            finite = False
        if not finite:
            raise BlewUpError("The simulation blew up: this body is too extreme in size or shape for the physics.")

    def joint_gaps(self) -> Array:
        """How far apart the two halves of each creature's worst joint are, in metres."""
        links = self.world[LINKS]
        rows = np.flatnonzero(links["parent"] != NO_ROW)
        ends = np.stack([rows, links["parent"][rows]])
        poses, arms = links["pose"][ends], links["pivot"][rows] - links["centre"][ends]
        child, parent = (arms[..., None] * poses[..., :3, :3]).sum(2) + poses[..., 3, :3]
        worst = np.zeros(len(self.walkers))
        np.maximum.at(worst, links["entity"][rows], np.linalg.norm(child - parent, axis=1))
        return worst


def _put_down(world: World, entity: int, placement: Placement, ground: Heightfield) -> None:
    """Pose a creature at rest, leaning with the ground if it has the legs to, with its lowest point just clear."""
    walker, all_links = world[WALKERS][entity], world[LINKS]
    links, colliders = all_links[world.rows_of(LINKS, entity)], world[COLLIDERS][world.rows_of(COLLIDERS, entity)]
    pitch = math.atan2(walker["level"][1], walker["level"][2])
    lean = np.eye(3)
    if walker["leg_count"] != 2:
        span = float(walker["footprint"])
        east, west, north, south = ground.height_at(
            placement.x + np.array((span, -span, 0, 0)), placement.y + np.array((0, 0, span, -span))
        )
        lean = about_x(math.atan2(north - south, 2 * span)) @ about_y(math.atan2(west - east, 2 * span))
    rotation = lean @ about_z(placement.heading) @ about_y(placement.roll) @ about_x(pitch)
    centre = links["mass"] @ links["centre"] / links["mass"].sum()
    spot = np.array((placement.x, placement.y, 0.0))
    ends = (colliders["ends"].reshape(-1, 3) - centre) @ rotation.T + spot
    spot[2] = (ground.height_at(ends[:, 0], ends[:, 1]) - ends[:, 2] + colliders["radii"].ravel()).max()
    walker["facing"] = placement.heading
    links["pose"] = np.eye(4)
    links["pose"][:, :3, :3] = rotation.T
    links["pose"][:, 3, :3] = (links["centre"] - centre) @ rotation.T + spot
