"""A host's Bullet world, as a Panda3D game would build it with default settings, and walks in it."""

import math

import numpy as np
from panda3d.bullet import (
    BulletBoxShape,
    BulletPlaneShape,
    BulletRigidBodyNode,
    BulletTriangleMesh,
    BulletTriangleMeshShape,
    BulletWorld,
)
from panda3d.core import TransformState, Vec3

import oe
from oe.control.mover import mover_of
from oe.sim import rigged


def add_body(physics, shape, pos=(0, 0, 0), pitch=0.0, mass=0.0, name="scenery"):
    body = BulletRigidBodyNode(name)
    body.add_shape(shape)
    body.set_mass(mass)
    body.set_transform(TransformState.make_pos_hpr(Vec3(*pos), Vec3(0, pitch, 0)))
    physics.attach(body)
    return body


def add_box(physics, size, pos, **options):
    return add_body(physics, BulletBoxShape(Vec3(*size) / 2), pos, **options)


def host_world(floor="box", side=100.0):
    """Its floor is at Z = 0: a box, a plane, a mesh of triangles, or None."""
    physics = BulletWorld()
    physics.set_gravity(0, 0, -9.81)
    if floor == "box":
        add_box(physics, (side, side, 1), (0, 0, -0.5), name="floor")
    elif floor == "plane":
        add_body(physics, BulletPlaneShape(Vec3(0, 0, 1), 0), name="floor")
    elif floor == "mesh":
        add_mesh(physics, lambda x, y: 0.0, side)
    return physics


def add_mesh(physics, height, side, cells=40):
    mesh, along = BulletTriangleMesh(), np.linspace(-side / 2, side / 2, cells + 1)
    points = [[Vec3(x, y, height(x, y)) for y in along] for x in along]
    for i, j in np.ndindex(cells, cells):
        mesh.add_triangle(points[i][j], points[i + 1][j], points[i + 1][j + 1])
        mesh.add_triangle(points[i][j], points[i + 1][j + 1], points[i][j + 1])
    return add_body(physics, BulletTriangleMeshShape(mesh, dynamic=False), name="floor")


def add_ramp(physics, foot, length, degrees):
    """It rises along +Y from `foot` metres, and is as wide as it is long."""
    angle, thickness = math.radians(degrees), length / 10
    y = foot + length / 2 * math.cos(angle) + thickness / 2 * math.sin(angle)
    z = length / 2 * math.sin(angle) - thickness / 2 * math.cos(angle)
    add_box(physics, (length, length, thickness), (0, y, z), pitch=degrees)


def add_stairs(physics, foot, rise, tread, count):
    """They go up along +Y from `foot` metres, to a long landing."""
    for k in range(count):
        depth = (count - k + 60) * tread
        add_box(physics, (40 * tread, depth, rise), (0, foot + k * tread + depth / 2, (k + 0.5) * rise))


def measures(blueprint):
    """Its hip height, its size, and the time that its gait scales with."""
    build = mover_of(rigged(blueprint)).build
    return float(build["hip_height"]), float(build["size"]), math.sqrt(build["hip_height"] / 9.81)


def play(simulation, seconds, rate=60, jitter=0.3, seed=0):
    """Frames of uneven length, as a game has them. Yields after each."""
    rng, end = np.random.default_rng(seed), simulation.time + seconds
    while simulation.time < end:
        simulation.update(rng.uniform(1 - jitter, 1 + jitter) / rate)
        yield


def walk(simulation, creature, seconds, rate=60):
    """Forwards, steering for +Y. Returns the metres that it gained, and whether it ever fell."""
    start, fell = creature.position, False
    creature.controls.forward = 1
    for _ in play(simulation, seconds, rate):
        creature.controls.turn = -2 * creature.heading
        fell |= creature.fallen
    return creature.position - start, fell


def level_speed(blueprint, physics, rate=60):
    """Once it is in its stride, or 0 if it falls."""
    simulation, (_, _, beat) = oe.Simulation(physics), measures(blueprint)
    creature = simulation.spawn(blueprint)
    _, fell = walk(simulation, creature, 14 * beat, rate)
    began = simulation.time
    gained, fell_later = walk(simulation, creature, 20 * beat, rate)
    return 0.0 if fell or fell_later else gained.y / (simulation.time - began)


def climbs(blueprint, physics, height, rate=60):
    """Whether it gains this height, straight ahead and without a fall."""
    simulation, (_, _, beat) = oe.Simulation(physics), measures(blueprint)
    creature = simulation.spawn(blueprint)
    top = creature.position.z + height
    while simulation.time < 120 * beat and creature.position.z < top:
        if walk(simulation, creature, beat, rate)[1]:
            return False
    return creature.position.z >= top


def climbs_ramp(blueprint, physics, degrees=15, rate=60):
    """From level ground, until it has gone two body lengths up the ramp."""
    hip, size, _ = measures(blueprint)
    add_ramp(physics, size, 8 * size + 4 * hip, degrees)
    return climbs(blueprint, physics, (2 * size + 2 * hip) * math.sin(math.radians(degrees)), rate)


def climbs_stairs(blueprint, physics, rise=0.17, tread=0.45, distance=1.0):
    """Six steps, whose rise and tread are in hip heights. The first is `distance` body sizes ahead."""
    hip, size, _ = measures(blueprint)
    add_stairs(physics, distance * size, rise * hip, tread * hip, 6)
    return climbs(blueprint, physics, 5.3 * rise * hip)
